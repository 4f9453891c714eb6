// Package xmlnames reads XML files for the class names in them.
package xmlnames

import (
	"bytes"
	"encoding/xml"
	"io"
	"strings"
)

// InFile reports whether a jar's file is XML that the program may read.
func InFile(name string) bool {
	return strings.HasSuffix(strings.ToLower(name), ".xml") && !strings.HasPrefix(name, "META-INF/maven/")
}

// NewDecoder takes any encoding in which names are ASCII, such as GBK, and loses its other characters.
func NewDecoder(content []byte) *xml.Decoder {
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(content, []byte("?"))))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	decoder.Strict = false // A DOCTYPE may declare entities.
	return decoder
}
