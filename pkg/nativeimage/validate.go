package nativeimage

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

var heapSize = regexp.MustCompile(`^([0-9]+[kKmMgG]?)?$`)

// reservedArguments would undo a promise of this package, each with what to do instead.
var reservedArguments = []struct {
	pattern                *regexp.Regexp
	reason, fix, attribute string
}{
	{regexp.MustCompile(`^(--(force|auto)-fallback|-H:FallbackThreshold=0*[1-9])`), "allows a fallback image, which needs a JVM to run", "", ""},
	{regexp.MustCompile(`^-J-(Xm[xsn]|XX:(Max|Initial)(RAM|HeapSize))`), "sizes the builder's heap", "--memory", "builder_size"},
	{regexp.MustCompile(`^(-o$|-H:(Name|Path)=)`), "moves the output", "--out", "executable_name"},
	{regexp.MustCompile(`^--shared$`), "changes the kind of output", "--shared", "shared_library"},
	{regexp.MustCompile(`^(-cp|-classpath|--class-path|-jar)(=|$)`), "changes the class path behind the manifest", "--classpath", "deps"},
	{regexp.MustCompile(`^(--static|--libc=musl)$`), "changes how the image is linked", "--link", "link"},
	{regexp.MustCompile(`^--target(=|$)`), "changes the platform", "--target", "platforms"},
	{regexp.MustCompile(`^-march=`), "chooses the CPU", "--march", "march"},
}

// validate finds what the builder would refuse late, or would accept and get wrong.
func (r Request) validate() error {
	var faults []error
	refuse := func(message, flag, attribute string) {
		faults = append(faults, &diag.Error{ID: "bad-option", Message: message, Fix: "change " + flag, BazelFix: "change the attribute " + attribute})
	}
	o := r.Options
	if defaultMarch[r.GraalVM.CPU] == "" || !slices.Contains([]string{"linux", "macos", "windows"}, r.GraalVM.OS) {
		return &diag.Error{ID: "bad-option", Message: fmt.Sprintf("GraalVM does not run on %s %s", r.GraalVM.OS, r.GraalVM.CPU)}
	}
	if r.Manifest.GetMainClass() == "" && !o.SharedLibrary {
		refuse("an executable needs a main class, and the manifest has none", "--main-class of aot merge", "main_class")
	}
	if o.March == "native" {
		refuse(`the CPU "native" is that of whichever machine builds first; name one, such as `+defaultMarch[r.targetCPU()], "--march", "march")
	}
	if !heapSize.MatchString(o.MinHeapSize) {
		refuse(fmt.Sprintf("%q is no size such as 512m", o.MinHeapSize), "--min-heap-size", "min_heap_size")
	}
	if !heapSize.MatchString(o.MaxHeapSize) {
		refuse(fmt.Sprintf("%q is no size such as 512m", o.MaxHeapSize), "--max-heap-size", "max_heap_size")
	}
	if r.memoryMB() < minMemoryMB {
		refuse(fmt.Sprintf("the builder needs at least %d MB", minMemoryMB), "--memory", "builder_size")
	}
	if distribution := r.GraalVM.Distribution; distribution != "" && distribution != "oracle" {
		if o.GC == "G1" {
			refuse("G1 needs Oracle GraalVM, and this one is "+distribution, "--gc", "gc")
		}
		if len(o.Profiles) > 0 || o.Instrument {
			refuse("profile-guided optimization needs Oracle GraalVM, and this one is "+distribution, "--pgo-profile or --pgo-instrument", "pgo_profiles or pgo_instrument")
		}
	}
	if len(o.Profiles) > 0 && o.Instrument {
		refuse("an image either records a profile or uses one", "--pgo-instrument", "pgo_instrument")
	}
	switch o.Link {
	case "", Dynamic:
	case MostlyStatic, Static:
		if r.GraalVM.OS != "linux" || o.SharedLibrary || o.Link == Static && r.targetCPU() != "amd64" {
			refuse("GraalVM links only Linux executables statically, and fully so only for amd64", "--link", "link")
		}
	default:
		refuse(fmt.Sprintf("%q is none of dynamic, mostly_static and static", o.Link), "--link", "link")
	}
	faults = append(faults, r.validateTarget())
	if slices.ContainsFunc(o.SystemProperties, func(property string) bool { return strings.ContainsAny(property, "\r\n") }) {
		refuse("native-image cannot pass a line break in a system property", "--system-property", "system_properties")
	}
	for _, file := range r.Files {
		if !filepath.IsLocal(file) || strings.HasPrefix(filepath.ToSlash(filepath.Clean(file))+"/", privateDir+"/") {
			refuse(fmt.Sprintf("%s must lie below the working directory and outside %s", file, privateDir), "--file", "data")
		}
	}
	return errors.Join(append(faults, reservedFaults(o.ExtraArgs)...)...)
}

// IsReserved reports whether a compile refuses arg among [Options.ExtraArgs].
func IsReserved(arg string) bool { return len(reservedFaults([]string{arg})) > 0 }

func reservedFaults(args []string) (faults []error) {
	for _, arg := range args {
		for _, reserved := range reservedArguments {
			if !reserved.pattern.MatchString(arg) {
				continue
			}
			fault := &diag.Error{ID: "reserved-argument", Message: arg + " " + reserved.reason, Fix: "remove it", BazelFix: "remove it from extra_args"}
			if reserved.fix != "" {
				fault.Fix += " and use " + reserved.fix
				fault.BazelFix += " and set " + reserved.attribute
			}
			faults = append(faults, fault)
		}
	}
	return faults
}
