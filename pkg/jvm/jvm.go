// Package jvm says how to run an image's class path on a JVM, with the output of the AOT steps active.
package jvm

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/fixes"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// imageCode makes libraries, Dubbo among them, take the paths that they take in an executable. The
// value is that of GraalVM's tracing agent: under "runtime" they would also call into SubstrateVM.
const imageCode = "org.graalvm.nativeimage.imagecode=agent"

// Options returns the options for java that make the program of a manifest act as its executable
// does. The class path must start with the jars of the AOT steps.
func Options(m *aotv1.Manifest) []string {
	options := []string{"-D" + imageCode}
	for _, run := range m.GetFrameworkRuns() {
		options = append(options, run.GetJvmOptions()...)
		properties := run.GetJvmProperties()
		if run.GetFramework() == "spring" && len(properties) == 0 { // A stored manifest may predate the field.
			properties = []string{"spring.aot.enabled=true"}
		}
		for _, property := range properties {
			options = append(options, "-D"+property)
		}
	}
	// What a library needs to start in an AOT step's JVM, it needs in this one.
	forSteps := propertiesOfFixes(m, func(fix fixes.Fix) map[string]string { return fix.ProcessProperties })
	for _, property := range append(forSteps, StartProperties(m)...) {
		options = append(options, "-D"+property)
	}
	return options
}

// StartProperties returns, as KEY=VALUE, the system properties that known fixes give to the program.
func StartProperties(m *aotv1.Manifest) []string {
	return propertiesOfFixes(m, func(fix fixes.Fix) map[string]string { return fix.StartProperties })
}

func propertiesOfFixes(m *aotv1.Manifest, of func(fixes.Fix) map[string]string) (properties []string) {
	for _, fix := range fixes.Builtin() {
		inForce := func(applied *aotv1.AppliedFix) bool { return applied.GetId() == fix.ID && !applied.GetDisabled() }
		if slices.ContainsFunc(m.GetFixes(), inForce) {
			for _, key := range slices.Sorted(maps.Keys(of(fix))) {
				properties = append(properties, key+"="+of(fix)[key])
			}
		}
	}
	return properties
}

// ClassPath returns the value for java's -cp, with absolute paths. What java cannot read in place, such
// as the parts of a Spring Boot jar, is copied into the directory scratch.
func ClassPath(ctx context.Context, path *classpath.Path, scratch string) (string, error) {
	const separator = string(filepath.ListSeparator)
	var files []string
	for i, entry := range path.Entries() {
		file, err := filepath.Abs(entry.Path)
		if err == nil && (isPart(entry) || strings.Contains(file, separator)) {
			name := strconv.Itoa(i) + "-" + strings.ReplaceAll(entry.Name, separator, "_")
			if file, err = filepath.Abs(filepath.Join(scratch, name)); err == nil {
				err = entry.Stage(ctx, file)
			}
		}
		if err != nil {
			return "", err
		}
		files = append(files, file)
	}
	return strings.Join(files, separator), nil
}

// isPart reports whether an entry is less than the file that holds it.
func isPart(entry *classpath.Entry) bool {
	return entry.Location != entry.Path || entry.Attribute("Start-Class") != ""
}
