package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A home is an installed GraalVM. java/DescribeBuilder.java writes the exported fields.
type home struct {
	dir     string
	release map[string]string

	Exports    []string                 // --add-exports flags that the builder needs
	Modules    []string                 // the modules on its module path
	Options    map[string]builderOption // by name
	APIOptions []apiOption              // in the order in which they are tried
}

// A builderOption is an option of the form -H:Name=value or -H:±Name.
type builderOption struct {
	Boolean bool
	Stable  bool
	// PathDelimiter is set if the value names files. It is empty if the value is not a list.
	PathDelimiter *string
}

// An apiOption is a documented option, such as --no-fallback, that stands for a builder option.
type apiOption struct {
	Names       []string
	Separators  []string // between name and value; a space means that the next argument is the value
	Bare        string   // the builder argument if no value is given; empty if one is required
	Translation string   // the builder argument up to the value; empty if no value is allowed
	ItemFormat  string   // if set, applied to each item of the comma-separated value
	Deprecated  bool
}

func openHome(dir string) (*home, error) {
	release, err := os.ReadFile(filepath.Join(dir, "release"))
	if err != nil {
		return nil, fmt.Errorf("%s is not a GraalVM that install.sh made: %w", dir, err)
	}
	h := &home{dir: dir, release: assignments(strings.Split(strings.ReplaceAll(string(release), `"`, ""), "\n"))}
	description := filepath.Join(dir, "lib/svm/builder.json")
	data, err := os.ReadFile(description)
	if err == nil {
		err = json.Unmarshal(data, h)
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", description, err)
	}
	return h, nil
}

// assignments turns KEY=VALUE lines into a map.
func assignments(lines []string) map[string]string {
	values := map[string]string{}
	for _, line := range lines {
		if key, value, ok := strings.Cut(line, "="); ok {
			values[key] = value
		}
	}
	return values
}

func (h *home) vendorVersion() string { return "GraalVM CE " + h.release["GRAALVM_VERSION"] }

// version has the three lines that build tools parse.
func (h *home) version() string {
	return fmt.Sprintf("native-image %s %s\n"+
		"GraalVM Runtime Environment %[3]s (build %[4]s)\n"+
		"Substrate VM %[3]s (build %[4]s, serial gc)\n",
		h.release["JAVA_VERSION"], h.release["JAVA_VERSION_DATE"], h.vendorVersion(), h.release["JAVA_RUNTIME_VERSION"])
}

// platform is the GraalVM's own, as OS-ARCH.
func (h *home) platform() string {
	return "linux-" + strings.Replace(h.release["OS_ARCH"], "x86_64", "amd64", 1)
}

// compilerJar replaces an empty module of the JDK, so it is not on the module path.
func (h *home) compilerJar() string { return filepath.Join(h.dir, "lib/jvmci/graal.jar") }

func (h *home) modulePath() ([]string, error) {
	var path []string
	for _, dir := range []string{"lib/jvmci", "lib/truffle", "lib/svm/builder"} {
		jars, err := jarsIn(filepath.Join(h.dir, dir))
		if err != nil {
			return nil, err
		}
		for _, jar := range jars {
			if jar != h.compilerJar() {
				path = append(path, jar)
			}
		}
	}
	return path, nil
}
