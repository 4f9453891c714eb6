package mvn

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

// Element is a part of a POM. Plugins' configurations have no schema, so all of it stays a tree.
// The methods take nil for an element that is absent.
type Element struct {
	XMLName  xml.Name
	Text     string     `xml:",chardata"`
	Children []*Element `xml:",any"`
}

// Name returns the element's name without its namespace.
func (e *Element) Name() string { return e.XMLName.Local }

// All returns the elements at a slash-separated path, in which * stands for any name.
func (e *Element) All(path string) []*Element {
	if e == nil {
		return nil
	}
	name, rest, deeper := strings.Cut(path, "/")
	var found []*Element
	for _, child := range e.Children {
		switch {
		case name != "*" && name != child.Name():
		case deeper:
			found = append(found, child.All(rest)...)
		default:
			found = append(found, child)
		}
	}
	return found
}

// Get returns the first element at path, or nil.
func (e *Element) Get(path string) *Element {
	if all := e.All(path); len(all) > 0 {
		return all[0]
	}
	return nil
}

// Values returns the texts at path that are not empty.
func (e *Element) Values(path string) (values []string) {
	for _, element := range e.All(path) {
		if element.Text != "" {
			values = append(values, element.Text)
		}
	}
	return values
}

// Value returns the first text at path, or "".
func (e *Element) Value(path string) string {
	if values := e.Values(path); len(values) > 0 {
		return values[0]
	}
	return ""
}

// List returns a list parameter of a plugin, which Maven takes as children or as text with commas.
func (e *Element) List(name string) []string {
	values := e.Values(name + "/*")
	for item := range strings.SplitSeq(e.Value(name), ",") {
		if item = strings.TrimSpace(item); item != "" {
			values = append(values, item)
		}
	}
	return values
}

// walk calls visit for each element below e.
func (e *Element) walk(visit func(parent, child *Element)) {
	for _, child := range e.Children {
		visit(e, child)
		child.walk(visit)
	}
}

// Expression matches a reference to a property.
var Expression = regexp.MustCompile(`\$\{([^${}]+)\}`)

var declaredEncoding = regexp.MustCompile(`^<\?xml[^>]*encoding\s*=\s*["']([^"']+)`)

// ReadXML reads a file in the encoding that its byte order mark or else its declaration names. As
// for Maven, a byte that does not fit is no error.
func ReadXML(path string) (*Element, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	charset := unicode.UTF8
	if label := declaredEncoding.FindSubmatch(content); label != nil {
		if charset, err = htmlindex.Get(string(label[1])); err != nil {
			return nil, &diag.Error{ID: "malformed-pom", Position: diag.Position{Source: path}, Message: fmt.Sprintf("the encoding %q is unknown", label[1]), Fix: "save the file as UTF-8"}
		}
	}
	return parseXML(path, content, charset)
}

// readOutput reads a file of maven-help-plugin, which is in UTF-8 though it declares the POM's encoding.
func readOutput(path string) (*Element, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parseXML(path, content, unicode.UTF8)
}

func parseXML(path string, content []byte, charset encoding.Encoding) (*Element, error) {
	decoder := xml.NewDecoder(transform.NewReader(bytes.NewReader(content), unicode.BOMOverride(charset.NewDecoder())))
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	root := new(Element)
	if err := decoder.Decode(root); err != nil {
		fault := &diag.Error{ID: "malformed-pom", Position: diag.Position{Source: path}, Message: err.Error(), Cause: err}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			fault.Position.Line, fault.Message = syntax.Line, syntax.Msg
		} else if errors.Is(err, io.EOF) {
			fault.Message = "the file holds no XML"
		}
		return nil, fault
	}
	root.walk(func(_, child *Element) { child.Text = strings.TrimSpace(child.Text) })
	return root, nil
}
