package nativeimage

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rules-aot/rules_aot/internal/hermetic"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

//go:embed embedded/SteadyBuilder.java
var steadyBuilderSource []byte

const (
	steadyBuilderFile = privateDir + "/SteadyBuilder.java"
	steadyClassesDir  = privateDir + "/steady"
	// SteadyBuilder.java needs the class file API, and was written against this builder.
	minReproducibleMajor = 25
)

var steadyModules = []string{"java.base", "jdk.internal.vm.ci", "org.graalvm.nativeimage.builder"}

// reproducibleArguments make the builder's JVM do the same things in the same order on every run.
// HotSpot draws identity hashes from a fixed sequence in each thread, and they order the builder's
// tables and end up in the image, so one draw more or less changes most of its bytes.
func (r Request) reproducibleArguments() []string {
	if !r.Options.Reproducible {
		return nil
	}
	args := []string{
		// With no workers the main thread runs every task. --parallelism=1 would leave one beside it.
		"-J-Djava.util.concurrent.ForkJoinPool.common.parallelism=0",
		// A request to the optimizing compiler loads classes, at a time that depends on the machine's load.
		"-J-XX:TieredStopAtLevel=1",
		// The line above would shrink this from its usual size.
		"-J-XX:ReservedCodeCacheSize=240m",
		// What a soft cache drops is made again, with new hashes.
		"-J-XX:SoftRefLRUPolicyMSPerMB=1000000",
	}
	for _, module := range steadyModules {
		args = append(args, fmt.Sprintf("-J--patch-module=%s=%s/%[1]s", module, steadyClassesDir))
	}
	return args
}

func (r Request) validateReproducible(major int) error {
	if !r.Options.Reproducible || major >= minReproducibleMajor {
		return nil
	}
	return notReproducible(fmt.Sprintf("a reproducible build needs GraalVM %d, and this one is %s", minReproducibleMajor, r.GraalVM.Version))
}

// stageSteadyBuilder writes the classes that --patch-module names.
func (r Request) stageSteadyBuilder(ctx context.Context, scratch string) error {
	if !r.Options.Reproducible {
		return nil
	}
	java, err := r.GraalVM.java()
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(scratch, steadyBuilderFile), steadyBuilderSource, 0o600); err != nil {
		return err
	}
	var output bytes.Buffer
	err = hermetic.Command{
		Path: java,
		Args: []string{
			"-XX:TieredStopAtLevel=1", "-XX:-UsePerfData",
			"--add-modules=jdk.internal.vm.ci", "--add-exports=jdk.internal.vm.ci/jdk.vm.ci.meta=ALL-UNNAMED",
			steadyBuilderFile, steadyClassesDir,
		},
		Env: r.environment(scratch), Dir: scratch, Output: &output,
	}.Run(ctx)
	if err != nil && ctx.Err() == nil {
		return notReproducible(fmt.Sprintf("cannot adapt this GraalVM for a reproducible build: %v%s", err, quote(cause(output.String()))))
	}
	return err
}

// java finds the JDK's launcher. The driver is in bin, or in lib/svm/bin.
func (g GraalVM) java() (string, error) {
	driver, err := filepath.EvalSymlinks(g.Driver)
	if err != nil {
		return "", err
	}
	home := strings.TrimSuffix(filepath.Dir(filepath.Dir(driver)), filepath.Join("lib", "svm"))
	return filepath.Abs(filepath.Join(home, "bin", g.onWindows("java.exe", "java")))
}

func notReproducible(message string) error {
	return &diag.Error{ID: "not-reproducible", Message: message, Fix: "use another GraalVM, or drop --reproducible", BazelFix: "use another GraalVM, or unset reproducible"}
}
