package migrate

import (
	"fmt"

	"github.com/rules-aot/rules_aot/internal/mvn"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

// The IDs of omissions.
const (
	omittedDependency = "dependency-not-carried"
	omittedOption     = "option-not-carried"
	omittedPlugin     = "plugin-not-carried"
	omittedRepository = "repository-not-carried"
	omittedResource   = "resource-not-carried"
	omittedSource     = "source-not-carried"
	omittedTests      = "tests-not-carried"
	omittedValue      = "value-not-carried"
	differentClasses  = "class-path-differs"
	noMainClass       = "no-main-class"
	needsCredentials  = "needs-credentials"
	localPath         = "path-of-this-machine"
)

// omissions lists once what many modules inherit.
type omissions struct {
	all     []*diag.Error
	sources map[string]map[string]bool
}

func (o *omissions) add(source, id, message, fix string) {
	if o.sources == nil {
		o.sources = map[string]map[string]bool{}
	}
	if o.sources[message] == nil {
		o.sources[message] = map[string]bool{}
		o.all = append(o.all, &diag.Error{ID: id, Severity: diag.Likely, Position: diag.Position{Source: source}, Message: message, Fix: fix})
	}
	o.sources[message][source] = true
}

func (o *omissions) list() []*diag.Error {
	list := []*diag.Error{}
	for _, omission := range o.all {
		if count := len(o.sources[omission.Message]); count > 1 {
			omission.Message += fmt.Sprintf(" (in %d modules)", count)
		}
		list = append(list, omission)
	}
	return list
}

func (m *module) omit(id, message, fix string) {
	source, _ := within(m.project.root, m.POM)
	m.project.omissions.add(source, id, message, fix)
}

// portable reports whether text may go into a file that is checked in, and lists it if not. what
// names the setting.
func (m *module) portable(what, text string) bool {
	switch expression := mvn.Expression.FindString(text); {
	case expression != "":
		m.omit(omittedValue, fmt.Sprintf("%s needs %s, whose value is not in the POMs", what, expression), "set it in the Bazel files, unless it is a secret")
	case m.project.holdsPath(text):
		m.omit(omittedValue, what+" holds a path of this machine", "list the file in data, and name it by $(execpath) or $(rootpath)")
	default:
		return true
	}
	return false
}

// portableMap returns the children of a parameter such as <systemProperties> that may be checked in.
func (m *module) portableMap(config *mvn.Element, parameters ...string) map[string]string {
	values := map[string]string{}
	for _, parameter := range parameters {
		for _, entry := range config.All(parameter + "/*") {
			name, value := entry.Name(), entry.Text
			if entry.Get("name") != nil { // The form of java.util.Properties.
				name, value = entry.Value("name"), entry.Value("value")
			}
			if m.portable(fmt.Sprintf("%q in <%s>", name, parameter), name+"="+value) {
				values[name] = value
			}
		}
	}
	return values
}
