package nativeimage

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

// maxCauseLines bounds what is quoted from the log.
const maxCauseLines = 12

// The exit statuses of native-image.
const (
	exitBadArguments = 20
	exitOutOfMemory  = 3
	exitKilled       = 137
	exitWatchdog     = 30
)

var (
	heapObject     = regexp.MustCompile(`An object of type '([^']+)' was found in the image heap|Detected an instance of \S+ in the image heap|Detected a .* in the image heap|No instances of (\S+) are allowed in the image heap`)
	heapHolder     = regexp.MustCompile(`(?:static field|embedded in)\s+([\w.$]+)\.[\w$<>]+`)
	missingMain    = regexp.MustCompile(`Main entry point class '([^']+)' neither found`)
	linkerLine     = regexp.MustCompile(`(?m)^.*(undefined reference|undefined symbol|cannot find|unable to find|library not found|multiple definition|duplicate symbol|unrecognized|unknown option|\berror\b).*$`)
	stagedJar      = regexp.MustCompile(`[^\s'"]*\.aot/cp/\d+/`)
	firstErrorLine = regexp.MustCompile(`(?m)^(Error|Fatal error|Exception in thread|The build process encountered)\b`)
	stackOrRule    = regexp.MustCompile(`^\s*(at \S+\(|Please inspect the generated|# Printing Dashboard|Print of Dashboard|\S+svm_err_|If you are unable|https://graalvm.org/support|\.\.\. \d+ more|[-=]{20,}|$)`)
)

// diagnose cuts a failed builder's output down to its cause and the edit that fixes it.
func (r Request) diagnose(output string, status int) *diag.Error {
	fault := r.memoryFault(output, status)
	for _, find := range []func(string) *diag.Error{heapObjectFault, mainClassFault, linkFault, probeFault} {
		if fault == nil {
			fault = find(output)
		}
	}
	if fault == nil {
		fault = &diag.Error{ID: "builder-failed", Message: fmt.Sprintf("native-image ended with status %d:%s", status, quote(cause(output)))}
		if status == exitBadArguments {
			fault.Fix = "correct the arguments after --; if a jar is named, merge with --exclude-metadata 'JAR!native-image.properties'"
			fault.BazelFix = `correct extra_args; if a jar is named, add "GROUP:ARTIFACT!native-image.properties" to exclude_metadata`
		}
	}
	fault.Message = stagedJar.ReplaceAllString(fault.Message, "")
	if r.Outputs.Log != "" {
		fault.Message += "\n  full log: " + r.Outputs.Log
	}
	return fault
}

func (r Request) memoryFault(output string, status int) *diag.Error {
	switch {
	case status == exitOutOfMemory || status == exitWatchdog || strings.Contains(output, "java.lang.OutOfMemoryError"):
		what := "ran out of memory"
		if status == exitWatchdog {
			what = "stopped making progress, which mostly means that it is short of memory,"
		}
		return &diag.Error{
			ID:       "builder-out-of-memory",
			Message:  fmt.Sprintf("native-image %s with %d MB", what, r.memoryMB()),
			Fix:      fmt.Sprintf("pass --memory %d", 2*r.memoryMB()),
			BazelFix: `set builder_size to the next of "small", "medium", "large" and "huge"`,
		}
	case status == exitKilled || status < 0 || strings.Contains(output, "insufficient memory for the Java Runtime"):
		return &diag.Error{
			ID:       "builder-killed",
			Message:  fmt.Sprintf("native-image was killed; the machine probably could not spare its %d MB", r.memoryMB()),
			Fix:      "free some memory, or lower --memory",
			BazelFix: "lower builder_size, or tell Bazel what the machine can spare with --local_resources=memory=MB",
		}
	}
	return nil
}

func heapObjectFault(output string) *diag.Error {
	at := heapObject.FindStringSubmatchIndex(output)
	if at == nil {
		return nil
	}
	fault := &diag.Error{ID: "object-in-image-heap", Message: output[at[0]:at[1]]}
	var flags, attributes []string
	offer := func(time, class, when string) {
		flags = append(flags, fmt.Sprintf("pass --initialize-at-%s-time=%s%s", time, class, when))
		attributes = append(attributes, fmt.Sprintf("add %q to initialize_at_%s_time%s", class, time, when))
	}
	if holder := heapHolder.FindStringSubmatch(output[at[1]:]); holder != nil {
		fault.Message += "; it is reached from " + holder[1]
		offer("run", holder[1], ", or else the class whose static field holds the object")
	}
	if at[2] >= 0 {
		offer("build", output[at[2]:at[3]], ", if its state is the same on every machine and holds no secret")
	}
	fault.Fix, fault.BazelFix = strings.Join(flags, "\nor "), strings.Join(attributes, "\nor ")
	return fault
}

func mainClassFault(output string) *diag.Error {
	if found := missingMain.FindStringSubmatch(output); found != nil {
		return &diag.Error{
			ID:       "main-class-missing",
			Message:  fmt.Sprintf("the main class %s is not on the class path", found[1]),
			Fix:      "correct --main-class, or add the class's jar to --classpath",
			BazelFix: "correct main_class, or add the class's library to deps",
		}
	}
	return nil
}

func linkFault(output string) *diag.Error {
	_, linker, found := strings.Cut(output, "Linker command output:")
	if !found {
		return nil
	}
	lines := slices.DeleteFunc(linkerLine.FindAllString(linker, -1), func(line string) bool {
		// The linker runs with -v, which repeats its whole command line.
		return strings.Contains(line, " -o ") || strings.Contains(line, "'-o'") || strings.HasPrefix(line, "Configured with")
	})
	return &diag.Error{
		ID:       "link-failed",
		Message:  "the image did not link:" + quote(slices.Compact(lines)),
		Fix:      "supply what is missing with -H:NativeLinkerOption=ARCHIVE, or correct the link flags",
		BazelFix: `add the missing archive to data and "-H:NativeLinkerOption=$(execpath ARCHIVE)" to extra_args, or correct --linkopt`,
	}
}

func probeFault(output string) *diag.Error {
	if !strings.Contains(output, "Could not load CAPCache file") && !strings.Contains(output, "Missing CAP cache value") {
		return nil
	}
	return &diag.Error{
		ID:       "probe-missing",
		Message:  "the program declares C types of its own, which the target's probes do not cover:" + quote(cause(output)),
		Fix:      "build it on a machine of the target's architecture",
		BazelFix: "build it on workers of the target's architecture, with --@rules_aot//rules:cross=false",
	}
}

// cause returns the lines from the first error on, or the last ones, without stack frames.
func cause(output string) []string {
	start := firstErrorLine.FindStringIndex(output)
	if start != nil {
		output = output[start[0]:]
	}
	lines := slices.DeleteFunc(strings.Split(output, "\n"), stackOrRule.MatchString)
	if start == nil {
		return lines[max(0, len(lines)-maxCauseLines):]
	}
	return lines
}

func quote(lines []string) string {
	return strings.Join(append([]string{""}, lines[:min(len(lines), maxCauseLines)]...), "\n    ")
}
