package recorder

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/access"
)

// Each JVM writes two files, named by its process ID. That of the agent has lines of fields, with
// tabs between them:
//
//	begin
//	frame   CLASS METHOD FILE LINE                      numbered from 0 after each begin
//	access  KIND FLAGS CLASS NAME LIST VIA FRAMES TIME
//
// LIST holds types with semicolons between them, or the full name of a bundle's file. The letters of
// FLAGS are those in parseAccess.
const (
	accessesSuffix        = ".accesses"
	initializationsSuffix = ".initializations"
)

// SerialFilter is the kind of an event that is no access: the program made a filter for Java
// serialization from the pattern in Name.
const SerialFilter access.Kind = "serial-filter"

// Frame is a method on a stack.
type Frame struct {
	Class, Method, File string
	// Line is not positive if the class file does not tell it.
	Line int
}

// String returns the frame as Java prints it.
func (f Frame) String() string {
	place := f.File
	if f.Line > 0 {
		place += ":" + strconv.Itoa(f.Line)
	}
	return f.Class + "." + f.Method + "(" + place + ")"
}

// Event is an access that a JVM allowed, when it was first made with this stack. The class of a
// member is the one that declares it.
type Event struct {
	access.Access
	// Via is the class in which a member was looked up.
	Via string
	// Stack starts at the innermost method.
	Stack []*Frame
	// Time compares with those in [Recording.Initialized].
	Time int64

	// Direct says that one call both finds the member and uses it, as for a method handle.
	Direct bool
	// Indirect says that the caller is the JDK or a method reference, and no call in the program's code.
	Indirect bool
	// Element says that the JDK looked Class up as the element of an array in a generic signature.
	Element bool
	// InJDK and Abstract describe Class. An interface is abstract.
	InJDK, Abstract bool
}

// Recording is what one JVM did.
type Recording struct {
	Events []Event
	// Initialized holds the time at which each class started to initialize.
	Initialized map[string]int64
}

// Read returns a recording for each JVM that ran with the [Options] for dir, however it ended.
func Read(dir string) ([]*Recording, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var recordings []*Recording
	for _, file := range files {
		process, found := strings.CutSuffix(filepath.Join(dir, file.Name()), accessesSuffix)
		if !found {
			continue
		}
		accesses, err := os.ReadFile(process + accessesSuffix)
		if err != nil {
			return nil, err
		}
		initializations, err := os.ReadFile(process + initializationsSuffix)
		if err != nil {
			return nil, err
		}
		events, err := parseEvents(string(accesses))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", process+accessesSuffix, err)
		}
		recordings = append(recordings, &Recording{Events: events, Initialized: parseInitializations(string(initializations))})
	}
	return recordings, nil
}

var unescape = strings.NewReplacer(`\\`, `\`, `\t`, "\t", `\n`, "\n")

func parseEvents(text string) (events []Event, err error) {
	var frames []*Frame
	number := 0
	for line := range strings.Lines(text) {
		line, whole := strings.CutSuffix(line, "\n")
		if !whole {
			break // The JVM was killed as it wrote.
		}
		number++
		fields := strings.Split(line, "\t")
		if strings.Contains(line, `\`) {
			for i := range fields {
				fields[i] = unescape.Replace(fields[i])
			}
		}
		switch {
		case line == "begin":
			frames = nil
		case fields[0] == "frame" && len(fields) == 5:
			frame := &Frame{Class: fields[1], Method: fields[2], File: fields[3]}
			frame.Line, err = strconv.Atoi(fields[4])
			frames = append(frames, frame)
		case fields[0] == "access" && len(fields) == 9:
			event := parseAccess(fields[1:7])
			if event.Stack, err = parseStack(fields[7], frames); err == nil {
				event.Time, err = strconv.ParseInt(fields[8], 10, 64)
			}
			events = append(events, event)
		default:
			err = strconv.ErrSyntax
		}
		if err != nil {
			return nil, fmt.Errorf("line %d of the recording: %w", number, err)
		}
	}
	return events, nil
}

func parseAccess(fields []string) Event {
	has := func(flag string) bool { return strings.Contains(fields[1], flag) }
	event := Event{
		Kind: access.Kind(fields[0]), Class: fields[2], Name: fields[3], Use: has("u"), Public: has("p"),
		Via: fields[5], Direct: has("h"), Indirect: has("i"), Element: has("e"), InJDK: has("j"), Abstract: has("a"),
	}
	var list []string
	if fields[4] != "" {
		list = strings.Split(fields[4], ";")
	}
	switch event.Kind {
	case access.Bundle:
		event.Locale = strings.TrimPrefix(strings.TrimPrefix(fields[4], event.Name), "_")
	case access.Proxy:
		event.Interfaces = list
	case access.LambdaSerialization, access.Definition: // A hidden class is given by a name.
		event.Class, event.Name, event.Interfaces = event.Class+event.Name, "", list
	default:
		event.Parameters = list
	}
	return event
}

func parseStack(numbers string, frames []*Frame) ([]*Frame, error) {
	stack := make([]*Frame, 0, strings.Count(numbers, " "))
	for word := range strings.FieldsSeq(numbers) {
		i, err := strconv.Atoi(word)
		if err != nil || i < 0 || i >= len(frames) {
			return nil, strconv.ErrRange
		}
		stack = append(stack, frames[i])
	}
	return slices.DeleteFunc(stack, func(f *Frame) bool { return strings.HasPrefix(f.Class, agentPackage) }), nil
}

// parseInitializations reads lines such as "[123ns] 4 Initializing 'a/B'(no method) (0x1)".
func parseInitializations(log string) map[string]int64 {
	times := map[string]int64{}
	for line := range strings.Lines(log) {
		stamp, rest, _ := strings.Cut(strings.TrimPrefix(line, "["), "ns")
		_, rest, found := strings.Cut(rest, " Initializing '")
		name, _, closed := strings.Cut(rest, "'")
		name = strings.ReplaceAll(name, "/", ".")
		if time, err := strconv.ParseInt(stamp, 10, 64); found && closed && err == nil && times[name] == 0 {
			times[name] = time
		}
	}
	return times
}
