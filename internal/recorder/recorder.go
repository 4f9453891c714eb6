// Package recorder builds a Java agent that writes down a program's dynamic accesses, and reads what
// it wrote.
//
// The agent is compiled from source by the JDK that will run it, and uses that JDK's own bytecode
// library: the Class-File API from 24 on, and its copy of ASM before. It judges nothing.
package recorder

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/rules-aot/rules_aot/internal/atomicfile"
	"github.com/rules-aot/rules_aot/internal/hermetic"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

const (
	// TestRunner is a main class in the agent's jar. It runs the JUnit 4 and 5 tests among the classes
	// that its arguments name, and exits with [NoTestRan] if there is none.
	TestRunner = agentPackage + "Tests"
	// NoTestRan is an exit status of [TestRunner].
	NoTestRan = 4

	agentPackage = "rulesaot.recorder."
	jarManifest  = "Manifest-Version: 1.0\nPremain-Class: " + agentPackage + "Agent\nCan-Retransform-Classes: true\n"

	oldestJDK, firstWithClassFileAPI = 17, 24
)

//go:embed java
var sources embed.FS

// JDK is a Java installation that the agent works in.
type JDK struct {
	// Java is the absolute path of the launcher.
	Java string
	// Release is the feature release, such as 25.
	Release int
}

var releaseLine = regexp.MustCompile(`(?m)^JAVA_VERSION="(\d+)`)

// OpenJDK looks at the JDK in a directory. An error is a *diag.Error.
func OpenJDK(home string) (JDK, error) {
	fault := &diag.Error{
		ID:       "no-jdk",
		Message:  fmt.Sprintf("the Java home %q has no bin/java and release file", home),
		Fix:      fmt.Sprintf("set JAVA_HOME to a JDK from %d on, or pass --java-home", oldestJDK),
		BazelFix: "list bin/java in the jdk_srcs of the graalvm_toolchain",
	}
	java, err := filepath.Abs(filepath.Join(home, "bin", "java"))
	if err == nil {
		java, err = exec.LookPath(java) // Adds ".exe" on Windows.
	}
	release, readErr := os.ReadFile(filepath.Join(home, "release"))
	match := releaseLine.FindSubmatch(release)
	if fault.Cause = errors.Join(err, readErr); home == "" || fault.Cause != nil || match == nil {
		return JDK{}, fault
	}
	jdk := JDK{Java: java}
	if jdk.Release, _ = strconv.Atoi(string(match[1])); jdk.Release < oldestJDK {
		fault.Message = fmt.Sprintf("the JDK in %s is older than %d", home, oldestJDK)
		return JDK{}, fault
	}
	return jdk, nil
}

// Build compiles the agent for a JDK into the file jar. The same JDK gives the same bytes.
func Build(ctx context.Context, jdk JDK, jar string) (err error) {
	scratch, err := os.MkdirTemp("", "aot-recorder-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	if err := os.CopyFS(scratch, sources); err != nil {
		return err
	}
	args := []string{
		"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "--module", "jdk.compiler/com.sun.tools.javac.Main",
		"-proc:none", "-nowarn", "-XDstringConcat=inline", "-d", "classes",
	}
	weaver := "java/classfile/Weaver.java"
	if jdk.Release < firstWithClassFileAPI {
		weaver = "java/asm/Weaver.java"
		args = append(args, "--add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED")
	}
	common, _ := fs.Glob(sources, "java/common/*.java") // The pattern is well formed.
	var log bytes.Buffer
	javac := hermetic.Command{Path: jdk.Java, Args: append(append(args, weaver), common...), Dir: scratch, Output: &log}
	if err := javac.Run(ctx); err != nil {
		return &diag.Error{
			ID:      "recorder-failed",
			Message: fmt.Sprintf("%s cannot compile the recorder: %v\n%s", jdk.Java, err, bytes.TrimSpace(log.Bytes())),
			Fix:     "use a whole JDK, with the module jdk.compiler",
			Cause:   err,
		}
	}
	files := map[string][]byte{"META-INF/MANIFEST.MF": []byte(jarManifest)}
	classes := os.DirFS(filepath.Join(scratch, "classes"))
	names, _ := fs.Glob(classes, "*/*/*.class")
	for _, name := range names {
		if files[name], err = fs.ReadFile(classes, name); err != nil {
			return err
		}
	}
	return atomicfile.Write(jar, 0o644, func(w io.Writer) error { return classpath.WriteJar(w, files) })
}

// Options returns the options with which java records into the directory dir, which any number of
// JVMs may share. Both paths must be absolute.
func Options(jar, dir string) []string {
	return []string{
		"-Xbootclasspath/a:" + jar,
		"-javaagent:" + jar + "=" + dir,
		// No agent can see when a class is initialized, but the JVM's log can, on the clock of System.nanoTime.
		`-Xlog:class+init=info:file="` + filepath.Join(dir, "%p"+initializationsSuffix) + `":timenanos:filecount=0`,
	}
}
