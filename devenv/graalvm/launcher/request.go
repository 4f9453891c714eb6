package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Origins of arguments. One that comes from a file has that file's URI.
const (
	originUser   = "user"
	originDriver = "driver"
	// apiSuffix marks an argument that the launcher translated or found. It is never experimental.
	apiSuffix = "+api"
)

const (
	unlock = "-H:+UnlockExperimentalVMOptions"
	relock = "-H:-UnlockExperimentalVMOptions"
)

// A request is what the command line and the class path's metadata ask for.
type request struct {
	*launcher
	args []string // with argument files expanded

	verbose, dryRun bool
	exclusions      []exclusion
	helpArgs        []string // builder arguments that print option help in place of a build
	fromJar         bool     // -jar named the main class

	classPath     orderedSet
	builderArgs   []string
	operands      []operand
	libraryJVM    []string // JVM arguments from jars
	userJVM       []string // JVM arguments from -J and -D, which come later and win
	addModules    orderedSet
	limitModules  orderedSet
	passedEnv     map[string]string
	options       map[string]builderOption // the builder's, and those that jars declare
	unlockDepth   int
	lockedOptions []string // experimental options used outside an unlocked scope
}

// An operand is a word that is no option: the main class or the image's name.
type operand struct {
	text     string
	position int // how many builder arguments precede it
}

type orderedSet struct {
	items []string
	seen  map[string]bool
}

// add reports whether the item is new.
func (s *orderedSet) add(item string) bool {
	if s.seen[item] {
		return false
	}
	if s.seen == nil {
		s.seen = map[string]bool{}
	}
	s.seen[item] = true
	s.items = append(s.items, item)
	return true
}

func (l *launcher) read(args []string) (*request, error) {
	if len(args) == 0 {
		return nil, infoRequest(usage)
	}
	for _, name := range []string{"NATIVE_IMAGE_OPTIONS", "NATIVE_IMAGE_CONFIG_FILE", "NATIVE_IMAGE_DEPRECATED_BUILDER_SANITATION"} {
		if l.env[name] != "" {
			return nil, unsupported("the environment variable " + name)
		}
	}
	args, err := l.expandArgFiles(args)
	if err != nil {
		return nil, err
	}
	r := &request{
		launcher:    l,
		args:        args,
		builderArgs: []string{"-H:Path@driver=" + l.workDir},
		passedEnv:   map[string]string{},
		options:     maps.Clone(l.home.Options),
	}
	if err := r.apply(args, originUser); err != nil {
		return nil, err
	}
	for _, arg := range r.lockedOptions {
		r.warn("%s is experimental; put %s before it", arg, unlock)
	}
	if len(r.lockedOptions) > 0 && strings.EqualFold(l.env["NATIVE_IMAGE_EXPERIMENTAL_OPTIONS_ARE_FATAL"], "true") {
		return nil, errors.New("experimental options are used without being unlocked")
	}
	return r, nil
}

// apply takes one list of arguments: the command line, or the Args of a properties file.
func (r *request) apply(args []string, origin string) error {
	args, err := r.takeLauncherOptions(args, origin)
	if err != nil {
		return err
	}
	if args, err = r.closeUnlockScope(args); err != nil {
		return err
	}
	for list := (&argList{rest: args, origin: origin}); len(list.rest) > 0; {
		if err := r.takeOption(list); err != nil {
			return err
		}
	}
	return nil
}

// closeUnlockScope keeps an unlocked scope from outliving its argument list.
func (r *request) closeUnlockScope(args []string) ([]string, error) {
	open := false
	for _, arg := range args {
		if arg == relock && !open {
			return nil, fmt.Errorf("%s has no %s before it", relock, unlock)
		}
		if arg == unlock && open {
			r.warn("%s is repeated", unlock)
		}
		open = arg == unlock || open && arg != relock
	}
	if open {
		return append(args, relock), nil
	}
	return args, nil
}

// addBuilderArg writes the origin into a -H: argument, for the builder's messages and checks.
func (r *request) addBuilderArg(arg, origin string) error {
	if name, value, hasValue := strings.Cut(arg, "="); strings.HasPrefix(arg, "-H:") {
		if signed := strings.HasPrefix(arg, "-H:+") || strings.HasPrefix(arg, "-H:-"); signed == hasValue {
			return fmt.Errorf("%s must have either a sign or a value", arg)
		}
		arg = name + "@" + origin
		if hasValue {
			arg += "=" + value
		}
	}
	r.builderArgs = append(r.builderArgs, arg)
	return nil
}

// lastValue finds the builder argument -H:name=value that is in force. Its index is -1 if none is.
func (r *request) lastValue(name string) (value string, index int) {
	for i, arg := range slices.Backward(r.builderArgs) {
		if key, value, ok := strings.Cut(arg, "="); ok && withoutOrigin(key) == "-H:"+name {
			return value, i
		}
	}
	return "", -1
}

// mentions reports whether any builder argument starts with one of the prefixes.
func (r *request) mentions(prefixes ...string) bool {
	return slices.ContainsFunc(r.builderArgs, func(arg string) bool { return hasAnyPrefix(arg, prefixes...) })
}

func withoutOrigin(key string) string {
	name, _, _ := strings.Cut(key, "@")
	return name
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
