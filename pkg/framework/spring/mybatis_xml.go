package spring

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/xmlnames"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
)

// readXML reads the entry's mapper and configuration files, which MyBatis validates against its DTD or schema.
func (m *myBatis) readXML(entry *classpath.Entry) error {
	for file := range entry.Files("") {
		if !xmlnames.InFile(file) {
			continue
		}
		content, err := entry.Read(file)
		if err != nil {
			return err
		}
		if decoded, err := metadata.Decode(content); err == nil {
			content = decoded
		}
		if bytes.Contains(content, []byte("mybatis")) || bytes.Contains(content, []byte("ibatis.apache.org")) {
			if err := m.readDocument(entry, file, content); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *myBatis) readDocument(entry *classpath.Entry, file string, content []byte) error {
	decoder := xmlnames.NewDecoder(content)
	here := func() diag.Position {
		at := entry.Position(file)
		at.Line, _ = decoder.InputPos()
		return at
	}
	var isOurs, inUse bool
	for {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) || err != nil && !isOurs:
			return nil
		case err != nil:
			return &diag.Error{ID: "mybatis-xml", Position: here(), Message: "MyBatis cannot read this file: " + err.Error(), Fix: "correct the XML", Cause: err}
		}
		switch token := token.(type) {
		case xml.CharData:
			m.readSQL(string(token))
		case xml.StartElement:
			if !isOurs {
				namespace := attribute(token, "namespace")
				if isOurs = namespace != "" && token.Name.Local == "mapper" || isConfiguration(token, content); !isOurs {
					return nil
				}
				inUse = slices.Contains(m.mappers, namespace)
				m.near[entry] = true
				m.addResource(file)
				if m.path.HasClass(namespace) {
					m.mappers = append(m.mappers, namespace)
				}
			}
			if inUse && attribute(token, "fetchType") == "lazy" {
				return lazyLoadingError(here())
			}
			m.readElement(token)
		}
	}
}

// isConfiguration tells MyBatis's root element from Logback's.
func isConfiguration(root xml.StartElement, content []byte) bool {
	return root.Name.Local == "configuration" && (bytes.Contains(content, []byte("-3-config.dtd")) || strings.Contains(root.Name.Space, "mybatis"))
}

func attribute(element xml.StartElement, name string) string {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

func (m *myBatis) readElement(element xml.StartElement) {
	tag := element.Name.Local
	m.caches = m.caches || tag == "cache"
	for _, attribute := range element.Attr {
		switch key, value := attribute.Name.Local, attribute.Value; {
		case slices.Contains([]string{"resultType", "parameterType", "ofType", "javaType"}, key),
			key == "type" && slices.Contains([]string{"resultMap", "parameterMap", "typeAlias"}, tag):
			m.data[value] = true
		case slices.Contains([]string{"type", "typeHandler", "handler", "interceptor", "lang", "eviction"}, key),
			tag == "setting" && key == "value" && strings.Contains(value, "."):
			m.helpers[value] = true
		case tag == "mapper" && key == "class" && m.path.HasClass(value):
			m.mappers = append(m.mappers, value)
		default:
			m.readSQL(value)
		}
	}
}

func lazyLoadingError(at diag.Position) error {
	return &diag.Error{
		ID:       "mybatis-lazy-loading",
		Position: at,
		Message:  "MyBatis loads lazily through a class that it defines at run time, which a native executable cannot do",
		Fix:      "make the fetchType eager",
	}
}
