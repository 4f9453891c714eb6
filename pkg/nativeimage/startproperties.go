package nativeimage

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rules-aot/rules_aot/internal/hermetic"
	"github.com/rules-aot/rules_aot/pkg/jvm"
)

// No option of the builder gives the executable a system property; only a Feature can.
//
//go:embed StartProperties.java
var startPropertiesSource []byte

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

// stageStartProperties compiles the Feature into featureDir.
func (r Request) stageStartProperties(ctx context.Context, scratch string) error {
	const source = tempDir + "/StartProperties.java"
	home, err := filepath.Abs(r.GraalVM.home())
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(scratch, source), startPropertiesSource, 0o644); err != nil {
		return err
	}
	var output strings.Builder
	javac := hermetic.Command{
		Path: filepath.Join(home, "bin", "javac"+r.GraalVM.onWindows(".exe", "")),
		// Where the Feature API is no module of the JDK, as in Mandrel, it is this jar.
		Args: []string{"-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData", "-proc:none", "-cp", filepath.Join(home, "lib", "jvmci", "nativeimage.jar"), "-d", featureDir, source},
		Env:  r.environment(scratch), Dir: scratch, Output: &output,
	}
	if err := javac.Run(ctx); err != nil {
		return fmt.Errorf("GraalVM's javac failed on the Feature for known fixes: %w\n%s", err, &output)
	}
	return nil
}
