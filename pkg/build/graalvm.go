package build

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	"github.com/rules-aot/rules_aot/pkg/nativeimage"
)

// GraalVM is an installation on this machine.
type GraalVM struct {
	nativeimage.GraalVM
	// Home is the absolute path of the directory with bin and release.
	Home string
}

var distributions = map[string]string{"GraalVM Community": "community", "Oracle Corporation": "oracle"}

// OpenGraalVM reads the version and distribution of the GraalVM in dir from its release file.
func OpenGraalVM(dir string) (GraalVM, error) {
	home, err := filepath.Abs(dir)
	if err != nil {
		return GraalVM{}, err
	}
	refuse := func(reason string, cause error) (GraalVM, error) {
		return GraalVM{}, &diag.Error{
			ID:       "bad-graalvm",
			Position: diag.Position{Source: dir},
			Message:  "not a usable GraalVM: " + reason,
			Fix:      "set GRAALVM_HOME or --graalvm to the directory with bin/native-image, which on macOS is Contents/Home",
			Cause:    cause,
		}
	}
	content, err := os.ReadFile(filepath.Join(home, "release"))
	if err != nil {
		return refuse("cannot read its release file: "+errors.Unwrap(err).Error(), err)
	}
	release := map[string]string{}
	for line := range strings.Lines(string(content)) {
		key, value, _ := strings.Cut(line, "=")
		release[key] = strings.Trim(value, "\" \r\n")
	}

	g := GraalVM{Home: home}
	g.Version, g.Distribution = release["JAVA_VERSION"], distributions[release["IMPLEMENTOR"]]
	if _, err := metadata.MajorVersion(g.Version); err != nil {
		return refuse("JAVA_VERSION in its release file: "+err.Error(), err)
	}
	if !strings.Contains(g.Version, ".") { // The first release of a JDK calls itself "25".
		g.Version += ".0.0"
	}
	// Mandrel keeps the release file of the JDK that it is built on.
	if _, err := os.Stat(filepath.Join(strings.TrimSuffix(home, "/Contents/Home"), "mandrel.release")); err == nil {
		g.Distribution = "mandrel"
	}
	g.OS, g.CPU = hostOS(), runtime.GOARCH
	g.Driver = filepath.Join(home, "bin", "native-image")
	if g.OS == "windows" {
		g.Driver += ".cmd"
	}
	if _, err := os.Stat(g.Driver); err != nil {
		return refuse("it has no bin/"+filepath.Base(g.Driver), err)
	}
	return g, nil
}

// FindJDK returns $GRAALVM_HOME, else $JAVA_HOME, else the JDK of the java on PATH, else "".
func FindJDK() string {
	if home := cmp.Or(os.Getenv("GRAALVM_HOME"), os.Getenv("JAVA_HOME")); home != "" {
		return home
	}
	return homeOf("java")
}

// FindGraalVM opens $GRAALVM_HOME, else $JAVA_HOME if that is a GraalVM, else the GraalVM of the
// native-image on PATH.
func FindGraalVM() (GraalVM, error) {
	if home := os.Getenv("GRAALVM_HOME"); home != "" {
		return OpenGraalVM(home)
	}
	if home := os.Getenv("JAVA_HOME"); graalVMVersionOf(home) != "" {
		return OpenGraalVM(home)
	}
	if home := homeOf("native-image"); home != "" {
		return OpenGraalVM(home)
	}
	return GraalVM{}, &diag.Error{
		ID:      "no-graalvm",
		Message: "found no GraalVM in GRAALVM_HOME, in JAVA_HOME or on PATH",
		Fix:     "unpack GraalVM 25 or 21 from https://www.graalvm.org/downloads/, then set GRAALVM_HOME, or pass --graalvm DIR",
	}
}

// graalVMVersionOf returns "" if home is no usable GraalVM.
func graalVMVersionOf(home string) string {
	if home == "" {
		return ""
	}
	g, _ := OpenGraalVM(home)
	return g.Version
}

// homeOf returns the JDK that a program on PATH really lies in, or "".
func homeOf(program string) string {
	path, err := exec.LookPath(program)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return ""
	}
	for _, up := range []string{"../..", "../../../.."} { // bin/native-image is a link to lib/svm/bin.
		if _, err := os.Stat(filepath.Join(path, up, "release")); err == nil {
			return filepath.Join(path, up)
		}
	}
	return ""
}

// FindCompiler returns the path of a C compiler, given as a path or as a name on PATH. The default is cc, or cl on Windows.
func FindCompiler(name string) (string, error) {
	usual := "cc"
	if runtime.GOOS == "windows" {
		usual = "cl"
	}
	path, err := exec.LookPath(cmp.Or(name, usual))
	if err != nil {
		return "", &diag.Error{
			ID:      "no-c-compiler",
			Message: "native-image links with a C compiler: " + err.Error(),
			Fix:     toolchainFix() + "\nor pass --cc",
			Cause:   err,
		}
	}
	return path, nil
}

func hostOS() string { return strings.Replace(runtime.GOOS, "darwin", "macos", 1) }
