// Package metadata reads, unites and writes GraalVM's reachability metadata without loss.
//
// It follows the parsers of GraalVM 25 and not the published schemas: what they refuse is an error
// here, and what they skip is carried along. Each hint keeps its dialect, since no conversion
// between the legacy files and reachability-metadata.json is exact.
package metadata

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

// Kind is a file format. Its value is the name that GraalVM looks for.
type Kind string

// The formats.
const (
	Unified           Kind = "reachability-metadata.json"
	Reflect           Kind = "reflect-config.json"
	JNI               Kind = "jni-config.json"
	Resource          Kind = "resource-config.json"
	Proxy             Kind = "proxy-config.json"
	Serialization     Kind = "serialization-config.json"
	SerializationDeny Kind = "serialization-deny-config.json"
	PredefinedClasses Kind = "predefined-classes-config.json"
	// Properties is read by [ParseProperties], all others by [Parse].
	Properties Kind = "native-image.properties"
)

const (
	// Root is the directory that GraalVM searches in each class path entry, at any depth.
	Root = "META-INF/native-image/"
	// ClassDataDirectory lies beside a [PredefinedClasses] file and holds the classes' bytes.
	ClassDataDirectory = "agent-extracted-predefined-classes"
)

// Limits on one file.
const (
	MaxFileSize = 64 << 20
	MaxDepth    = 100
	MaxValues   = 4_000_000
)

// JSONKinds returns every kind but [Properties].
func JSONKinds() []Kind {
	return []Kind{Unified, Reflect, JNI, Resource, Proxy, Serialization, SerializationDeny, PredefinedClasses}
}

// KindOf returns the kind of a file that a user named. It accepts any letter case and a prefix,
// as in App-Reflect-Config.json.
func KindOf(fileName string) (Kind, bool) {
	fileName = strings.ReplaceAll(strings.ToLower(fileName), "_", "-")
	fileName = strings.Replace(fileName, "reflection-config.", "reflect-config.", 1)
	for _, kind := range append(JSONKinds(), Properties) {
		if strings.HasSuffix(fileName, string(kind)) {
			return kind, true
		}
	}
	return "", false
}

// Discovered returns the kind of the file at path in a class path entry, if GraalVM finds it there.
func Discovered(path string) (Kind, bool) {
	base := path[strings.LastIndexByte(path, '/')+1:]
	kind, ok := KindOf(base)
	return kind, ok && base == string(kind) && strings.HasPrefix(path, Root)
}

// Decode turns text as editors save it, with a byte order mark or as UTF-16, into plain UTF-8.
func Decode(content []byte) ([]byte, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return decoded, err
}

// ClassDataPath returns where a predefined class's bytes are, relative to the file that lists it.
func ClassDataPath(hash string) string { return ClassDataDirectory + "/" + hash + ".classdata" }

const oldestGraalVM = 21

var versionSyntax = regexp.MustCompile(`^(\d{1,3})([.+-].*)?$`)

// MajorVersion returns the JDK feature release of a GraalVM version such as "25" or "21.0.2".
func MajorVersion(version string) (int, error) {
	major := 0
	if match := versionSyntax.FindStringSubmatch(version); match != nil {
		major, _ = strconv.Atoi(match[1])
	}
	if major < oldestGraalVM {
		return 0, unsupportedVersion(version)
	}
	return major, nil
}

func unsupportedVersion(version string) error {
	return &diag.Error{
		ID:      "unsupported-graalvm",
		Message: fmt.Sprintf("%q is not a GraalVM version from %d on", version, oldestGraalVM),
		Fix:     "give the version of its JDK, such as 21 or 25.0.2",
	}
}

func tooLarge(limit int, at diag.Position) error {
	return &diag.Error{
		ID:       "limit-exceeded",
		Position: at,
		Message:  fmt.Sprintf("the file is larger than the limit of %d MiB", limit>>20),
		Fix:      "split it into several files",
	}
}
