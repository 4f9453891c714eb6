package spring

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

const builderClass = "org.springframework.boot.builder.SpringApplicationBuilder"

// startsApplication reports whether running mainClass starts a SpringApplication.
//
// At run time Spring finds its generated code by the name of the innermost main method on the stack.
// So a main class is wrong if it starts the application through another class's main, and taken for
// wrong if it starts none while another main class of the user's does.
func startsApplication(ctx context.Context, path *classpath.Path, mainClass string) (bool, error) {
	main, found := path.FindClass(mainClass)
	search := search{path: path, parsed: map[string]*classfile.Class{}}
	if found {
		if starts, err := search.reachesRun(ctx, mainClass); starts || err != nil {
			return starts, err
		}
	}
	others, err := search.applications(ctx, main.Entry)
	if err != nil || found && len(others) == 0 {
		return false, err
	}
	fault := &diag.Error{
		ID:       "main-class-missing",
		Subject:  mainClass,
		Message:  fmt.Sprintf("the main class %s is not on the class path", mainClass),
		Fix:      "correct --main-class, or add its jar to the class path",
		BazelFix: "correct main_class, or add its library to deps",
	}
	if found {
		fault.ID, fault.Position = "spring-main-class", main.Entry.Position(main.File)
		fault.Message = fmt.Sprintf("the main method that calls SpringApplication.run is in %s, not in the main class %s", strings.Join(others, " or "), mainClass)
	}
	if len(others) > 0 {
		fault.Fix = "pass --main-class " + others[0]
		fault.BazelFix = fmt.Sprintf("set main_class = %q", others[0])
	}
	return false, fault
}

// search follows calls from class to class.
type search struct {
	path *classpath.Path
	// parsed holds nil for a class that is absent or Spring's own.
	parsed map[string]*classfile.Class
	// delegates are the entries whose main methods were seen to be called.
	delegates []*classpath.Entry
}

func (s *search) class(name string) (*classfile.Class, error) {
	class, seen := s.parsed[name]
	if seen {
		return class, nil
	}
	var err error
	if file, found := s.path.FindClass(name); found && (file.Entry.Own || !strings.HasPrefix(name, "org.springframework.")) {
		class, err = file.Parse()
	}
	s.parsed[name] = class
	return class, err
}

// reachesRun reports whether the class, or one that it calls, runs a SpringApplication.
// It does not follow calls of main methods.
func (s *search) reachesRun(ctx context.Context, start string) (bool, error) {
	seen := map[string]bool{start: true}
	for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
		class, err := s.class(queue[0])
		if err = errors.Join(err, ctx.Err()); err != nil {
			return false, err
		}
		if class == nil {
			continue
		}
		if runsApplication(class) {
			return true, nil
		}
		for _, call := range class.Calls {
			if call.Name == "main" {
				if file, found := s.path.FindClass(call.Class); found {
					s.delegates = append(s.delegates, file.Entry)
				}
			} else if !seen[call.Class] {
				seen[call.Class] = true
				queue = append(queue, call.Class)
			}
		}
	}
	return false, nil
}

func runsApplication(class *classfile.Class) bool {
	isRunner := func(name string) bool { return name == applicationClass || name == builderClass }
	return isRunner(class.Super) || slices.ContainsFunc(class.Calls, func(call classfile.MethodRef) bool {
		return call.Name == "run" && isRunner(call.Class)
	})
}

// applications lists the main classes that start a SpringApplication, in the user's own entries, the
// one with the given main class, which may be nil, and those that it hands over to.
func (s *search) applications(ctx context.Context, mainEntry *classpath.Entry) ([]string, error) {
	near := append(slices.Clone(s.delegates), mainEntry)
	var names []string
	for _, entry := range s.path.Entries() {
		if !entry.Own && !slices.Contains(near, entry) {
			continue
		}
		for _, name := range entry.Classes("") {
			starts, err := s.isApplication(ctx, name)
			if err != nil {
				return nil, err
			}
			if starts {
				names = append(names, name)
			}
		}
	}
	return names, nil
}

func (s *search) isApplication(ctx context.Context, name string) (bool, error) {
	class, err := s.class(name)
	if class == nil || !slices.ContainsFunc(class.Methods, func(method classfile.Member) bool { return method.Name == "main" }) {
		return false, err
	}
	return s.reachesRun(ctx, name)
}
