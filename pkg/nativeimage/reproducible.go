package nativeimage

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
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
		// The count decides how many threads the JVM starts, and so the IDs of those in the image.
		"-J-XX:ActiveProcessorCount=2",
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

// stageSteadyBuilder writes the classes that --patch-module names. The inputs must be staged.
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
	inputs, err := fingerprint(scratch)
	if err != nil {
		return err
	}
	var output bytes.Buffer
	err = hermetic.Command{
		Path: java,
		Args: []string{
			"-XX:TieredStopAtLevel=1", "-XX:-UsePerfData",
			"--add-modules=jdk.internal.vm.ci", "--add-exports=jdk.internal.vm.ci/jdk.vm.ci.meta=ALL-UNNAMED",
			steadyBuilderFile, steadyClassesDir, inputs,
		},
		Env: r.environment(scratch), Dir: scratch, Output: &output,
	}.Run(ctx)
	if err != nil && ctx.Err() == nil {
		return notReproducible(fmt.Sprintf("cannot adapt this GraalVM for a reproducible build: %v%s", err, quote(cause(output.String()))))
	}
	return err
}

// fingerprint stands in for a random number that must differ between programs.
func fingerprint(scratch string) (string, error) {
	digest, files := sha256.New(), os.DirFS(scratch)
	for _, root := range []string{argsFile, metadataDir, privateDir + "/cp"} {
		err := fs.WalkDir(files, root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			file, err := files.Open(path)
			if err != nil {
				return err
			}
			defer file.Close()
			_, err = io.Copy(digest, io.MultiReader(strings.NewReader(path), file))
			return err
		})
		if err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(digest.Sum(nil)[:8]), nil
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
