package access

import (
	"regexp"
	"slices"
	"sync"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
)

var platformPackage = regexp.MustCompile(`^(java|javax|jdk|sun|com\.sun|org\.(w3c\.dom|xml\.sax|ietf\.jgss|graalvm)|com\.oracle\.(svm|graal))\.`)

// InPlatform reports whether a class may come with the JDK or with GraalVM.
func InPlatform(name string) bool { return platformPackage.MatchString(name) }

// classes reads each class file at most once. It takes one that it cannot read as absent, which
// makes the registry allow: reporting such files is another stage's job.
type classes struct {
	path     *classpath.Path
	parsed   sync.Map
	surveyed sync.Map

	ownSurvey                          func() survey
	providers, mentions, createdArrays func() map[string]bool
}

func newClasses(path *classpath.Path) *classes {
	c := &classes{path: path}
	c.providers, c.mentions, c.createdArrays = sync.OnceValue(c.findProviders), sync.OnceValue(c.findMentions), sync.OnceValue(c.findCreatedArrays)
	c.ownSurvey = sync.OnceValue(func() survey {
		return c.survey(slices.DeleteFunc(slices.Clone(path.Entries()), func(entry *classpath.Entry) bool { return !entry.Own })...)
	})
	return c
}

// load keeps only the declarations and the calls.
func (c *classes) load(name string) *classfile.Class {
	if class, found := c.parsed.Load(name); found {
		return class.(*classfile.Class)
	}
	var class *classfile.Class
	if file, found := c.path.FindClass(name); found {
		class, _ = file.Parse()
	}
	if class != nil {
		calls := class.Calls
		class.DropCode()
		class.Calls = calls
	}
	c.parsed.Store(name, class)
	return class
}

// exists is true for every class of the platform, which cannot be seen.
func (c *classes) exists(name string) bool {
	_, found := c.path.FindClass(name)
	return found || InPlatform(name) || classfile.IsPrimitive(name)
}

func (c *classes) isAnnotation(name string) bool {
	class := c.load(name)
	return class != nil && class.Flags.Has(classfile.AnnotationType)
}

func supers(class *classfile.Class) []string {
	return slices.DeleteFunc(append([]string{class.Super}, class.Interfaces...), func(name string) bool { return name == "" })
}

// hierarchy returns a class and its super types, nearest first, up to the first ones of the platform.
func (c *classes) hierarchy(name string) []string {
	names := []string{name}
	for i := 0; i < len(names); i++ {
		if class := c.load(names[i]); class != nil {
			for _, super := range supers(class) {
				if !slices.Contains(names, super) {
					names = append(names, super)
				}
			}
		}
	}
	return names
}

// survey is what the classes of some entries do with other classes.
type survey struct{ extended, instantiated map[string]bool }

func (c *classes) survey(entries ...*classpath.Entry) survey {
	s := survey{extended: map[string]bool{}, instantiated: map[string]bool{}}
	for _, entry := range entries {
		for _, name := range entry.Classes("") {
			class := c.load(name)
			if class == nil {
				continue
			}
			for _, super := range supers(class) {
				s.extended[super] = true
			}
			for _, call := range class.Calls {
				if call.Name == constructorName && call.Class != class.Super {
					s.instantiated[call.Class] = true
				}
			}
		}
	}
	return s
}

// nearby reports whether the survey of the class's own entry, or of the user's code, has the class.
func (c *classes) nearby(name string, in func(survey) map[string]bool) bool {
	file, _ := c.path.FindClass(name)
	if file.Entry != nil && !file.Entry.Own {
		once, _ := c.surveyed.LoadOrStore(file.Entry, sync.OnceValue(func() survey { return c.survey(file.Entry) }))
		if in(once.(func() survey)())[name] {
			return true
		}
	}
	return in(c.ownSurvey())[name]
}

// findProviders returns the classes that the builder registers for ServiceLoader.
func (c *classes) findProviders() map[string]bool {
	providers := map[string]bool{}
	for _, entry := range c.path.Entries() {
		for service := range entry.Services() {
			if !c.exists(service) {
				continue
			}
			for _, name := range entry.Providers(service) {
				providers[name] = true
			}
		}
	}
	return providers
}
