package classpath

import (
	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

// Parse reads the class's declaration. Its error names the jar and the file.
func (c Class) Parse() (*classfile.Class, error) {
	content, err := c.Entry.Read(c.File)
	if err != nil {
		return nil, err
	}
	parsed, err := classfile.Parse(content)
	if err != nil {
		return nil, c.Malformed(err)
	}
	return parsed, nil
}

// Malformed gives an error of package classfile the position of the class.
func (c Class) Malformed(cause error) error {
	return &diag.Error{
		ID:       "damaged-class",
		Position: c.Entry.Position(c.File),
		Message:  cause.Error(),
		Fix:      "download or build it again",
		Cause:    cause,
	}
}
