package classpath

import (
	"iter"
	"strings"
)

// ServicesDirectory holds a list of providers for each service, as ServiceLoader reads them.
const ServicesDirectory = "META-INF/services/"

// Services yields the names of the services that the entry lists providers for.
func (e *Entry) Services() iter.Seq[string] {
	return func(yield func(string) bool) {
		for file := range e.Files(ServicesDirectory) {
			if !yield(strings.TrimPrefix(file, ServicesDirectory)) {
				return
			}
		}
	}
}

// Providers returns the classes that the entry lists for a service. A list that cannot be read has none.
func (e *Entry) Providers(service string) (classes []string) {
	content, _ := e.Read(ServicesDirectory + service)
	for line := range strings.Lines(string(content)) {
		if name, _, _ := strings.Cut(line, "#"); strings.TrimSpace(name) != "" {
			classes = append(classes, strings.TrimSpace(name))
		}
	}
	return classes
}
