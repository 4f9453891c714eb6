package nativeimage

import (
	"context"
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rules-aot/rules_aot/internal/hermetic"
	"github.com/rules-aot/rules_aot/pkg/jvm"
)

//go:embed ExceptionTraces.java StartProperties.java
var featureSources embed.FS

// ownFeatures names the Features of this package that the build may use.
func (r Request) ownFeatures() (names []string) {
	if r.startPropertyArguments() != nil {
		names = append(names, "StartProperties")
	}
	if r.takesShortcuts() {
		names = append(names, "ExceptionTraces")
	}
	return names
}

// No option of the builder gives the executable a system property; only a Feature can.
func (r Request) startPropertyArguments() (args []string) {
	for _, property := range jvm.StartProperties(r.Manifest) {
		// A class that the builder initializes must see the same.
		args = append(args, "-D"+property, "-Drulesaot.start."+property)
	}
	if args != nil {
		args = append(args, "--features=rulesaot.StartProperties")
	}
	return args
}

func (g GraalVM) javac() string { return "bin/javac" + g.onWindows(".exe", "") }

// stageFeatures compiles them into featureDir.
func (r Request) stageFeatures(ctx context.Context, scratch string) error {
	home, err := filepath.Abs(r.GraalVM.home())
	if err != nil {
		return err
	}
	// Where the Feature API is no module of the JDK, as in Mandrel, it is this jar.
	api := filepath.Join(home, "lib", "jvmci", "nativeimage.jar")
	args := []string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-XX:-UsePerfData", "-proc:none", "-cp", api, "-d", featureDir}
	for _, name := range r.ownFeatures() {
		source, err := featureSources.ReadFile(name + ".java")
		if err != nil {
			return err
		}
		file := tempDir + "/" + name + ".java"
		if err := os.WriteFile(filepath.Join(scratch, file), source, 0o644); err != nil {
			return err
		}
		args = append(args, file)
	}
	var output strings.Builder
	javac := hermetic.Command{Path: filepath.Join(home, r.GraalVM.javac()), Args: args, Env: r.environment(scratch), Dir: scratch, Output: &output}
	if err := javac.Run(ctx); err != nil {
		return fmt.Errorf("GraalVM's javac failed on the Features of rules_aot: %w\n%s", err, &output)
	}
	return nil
}
