package verify

import (
	"path"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/recorder"
	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classpath"
)

// origin is where a class of a run comes from.
type origin int

const (
	// runtime is the JDK, and the classes that are made while the program runs.
	runtime origin = iota
	library
	// application is the user's own code, without what AOT steps generate from it.
	application
	// test is all that is not in the image: the tests and their frameworks.
	test
)

// program tells the parts of a run apart.
type program struct {
	Request
	registry *access.Registry
	origins  map[string]origin
	// mainEntry counts as the user's own even if nobody said so.
	mainEntry   *classpath.Entry
	code        *code
	hasMetadata map[*classpath.Entry]bool
}

func newProgram(request Request) *program {
	main, _ := request.ClassPath.FindClass(request.Manifest.GetMainClass())
	code := &code{path: request.ClassPath, classes: map[string]*class{}}
	arguments := slices.Concat(code.quarkusArguments(), request.BuilderArguments)
	return &program{
		Request: request, registry: access.New(request.Manifest, request.ClassPath, arguments...), origins: map[string]origin{},
		mainEntry: main.Entry, code: code,
		hasMetadata: entriesWithMetadata(request.Manifest, request.ClassPath),
	}
}

func (p *program) origin(class string) origin {
	found, known := p.origins[class]
	if known {
		return found
	}
	if file, inImage := p.ClassPath.FindClass(access.Element(class)); inImage {
		if found = library; file.Entry.Own || file.Entry == p.mainEntry {
			found = application
		}
	} else if tests := p.Workload.Tests; tests != nil {
		if _, inTests := tests.FindClass(access.Element(class)); inTests {
			found = test
		}
	}
	p.origins[class] = found
	return found
}

// ranIn reports whether any JVM got to the program's code.
func (p *program) ranIn(recordings []*recorder.Recording) bool {
	hasOwn := p.mainEntry != nil || slices.ContainsFunc(p.ClassPath.Entries(), func(e *classpath.Entry) bool { return e.Own })
	for _, recording := range recordings {
		for class := range recording.Initialized {
			if from := p.origin(class); from == application || from == library && !hasOwn {
				return true
			}
		}
	}
	return false
}

// sighting is an event, with the frames that matter.
type sighting struct {
	*recorder.Event
	// caller indexes the innermost frame that has a class file in the image, and owner the innermost
	// one of the application. Either may be -1.
	caller, owner int
}

// servlet handles requests as the program's, even those that a test hands it without a network.
const servlet = "jakarta.servlet.http.HttpServlet"

// sight returns false for an event that the executable cannot have: one of test code, or of a library
// that test code called, or one about a class that is not in the image.
func (p *program) sight(event *recorder.Event) (sighting, bool) {
	s := sighting{Event: event, caller: -1, owner: -1}
	for _, class := range slices.Concat([]string{event.Class, event.Via}, event.Interfaces) {
		if class != "" && p.origin(class) == test {
			return s, false
		}
	}
	if event.Class != "" && !event.InJDK && event.Kind != access.Definition && p.origin(event.Class) == runtime {
		return s, false
	}
	if event.Kind == access.Resource && !p.locate(event) {
		return s, false
	}
	for i, frame := range event.Stack {
		from := p.origin(frame.Class)
		if from == test {
			return s, false
		}
		if from != runtime && s.caller < 0 {
			s.caller = i
		}
		if from == application {
			s.owner = i
			break
		}
		if frame.Class == servlet {
			break
		}
	}
	return s, s.caller >= 0 || event.Class != "" && !event.InJDK
}

// locate gives a resource the name that it has on the class path, which for a directory ends in a
// slash, or reports that it has none. So no text that a program got from outside is ever reported.
func (p *program) locate(event *recorder.Event) bool {
	event.Name = strings.TrimPrefix(path.Clean("/"+event.Name), "/")
	if _, found := p.ClassPath.Find(event.Name); found {
		return true
	}
	event.Name += "/"
	return len(p.ClassPath.Under(event.Name)) > 0
}

// byApplication reports whether the user's code makes the access, with no library in between.
func (s sighting) byApplication() bool { return s.owner >= 0 && s.owner == s.caller }

// site returns the frame at which the user looks first, or nil if the JDK acts on its own.
func (s sighting) site() *recorder.Frame {
	if i := max(s.owner, s.caller); i >= 0 {
		return s.Stack[i]
	}
	return nil
}
