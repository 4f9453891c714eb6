package hints

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
)

// loader reads the declarations of each class once, and keeps its first error.
type loader struct {
	path   *classpath.Path
	parsed map[string]*classfile.Class
	err    error
}

func newLoader(path *classpath.Path) loader {
	return loader{path: path, parsed: map[string]*classfile.Class{}}
}

// load returns nil for a class that is not on the class path.
func (l *loader) load(name string) *classfile.Class {
	class, known := l.parsed[name]
	if known || strings.HasPrefix(name, "java.") {
		return class
	}
	if file, found := l.path.FindClass(name); found {
		var err error
		if class, err = file.Parse(); err == nil && class.Name != name {
			class, err = nil, file.Malformed(fmt.Errorf("it defines the class %s, not %s", class.Name, name))
		}
		l.err = cmp.Or(l.err, err)
	}
	if class != nil {
		class.DropCode()
	}
	l.parsed[name] = class
	return class
}
