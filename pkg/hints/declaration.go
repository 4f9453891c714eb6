// Package hints turns short declarations into manifest entries, by looking at the class path.
//
// Its hints are in the legacy dialect, which GraalVM 21 and 25 both read, and whose conditions are
// decided at build time.
package hints

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/jsonfile"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

// Declaration is the content of one native_hints target.
//
// A selector is a binary class name ("a.B$C", "a.B[]", "[I"), a package ("a.*"), or a package with
// its subpackages ("a.**").
type Declaration struct {
	// Label names the declaration in errors and origins.
	Label string `json:"label"`
	// Condition, if set, is a class without which the hints do not apply.
	Condition string `json:"condition"`

	// Reflection and JNI select types to open with all their members.
	Reflection []string `json:"reflection"`
	JNI        []string `json:"jni"`
	// DataBinding and Serialization select the types from which a [Walker] starts.
	DataBinding   []string `json:"data_binding"`
	Serialization []string `json:"serialization"`
	// The jar lists select every class of class path entries, by their paths.
	ReflectionJars    []string `json:"reflection_jars"`
	DataBindingJars   []string `json:"data_binding_jars"`
	SerializationJars []string `json:"serialization_jars"`
	// The annotation lists select the classes and packages that bear one of the named annotations,
	// with their nested classes and the classes that the annotation's elements name.
	ReflectionAnnotations    []string `json:"reflection_annotations"`
	DataBindingAnnotations   []string `json:"data_binding_annotations"`
	SerializationAnnotations []string `json:"serialization_annotations"`
	// ScanPackages are packages of published jars in which to seek annotations, besides those of the
	// user's and of the annotation's organization.
	ScanPackages []string `json:"scan_packages"`

	// Proxies holds the ordered interfaces of each proxy class.
	Proxies [][]string `json:"proxies"`
	// Resources are globs, and ResourcePatterns are Java regular expressions.
	Resources        []string `json:"resources"`
	ResourcePatterns []string `json:"resource_patterns"`
	Bundles          []string `json:"bundles"`

	// The initialization lists name classes or packages.
	InitializeAtBuildTime []string `json:"initialize_at_build_time"`
	InitializeAtRunTime   []string `json:"initialize_at_run_time"`
	Features              []string `json:"features"`
}

// Parse reads a declaration in JSON. It must have a label, and an unknown key is an error.
func Parse(content []byte, at diag.Position) (*Declaration, error) {
	const id = "bad-declaration"
	var values map[string]json.RawMessage
	if err := jsonfile.Decode(content, &values, id, at); err != nil {
		return nil, err
	}
	var keys []string
	for field := range reflect.TypeFor[Declaration]().Fields() {
		keys = append(keys, field.Tag.Get("json"))
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(keys, key) {
			return nil, &diag.Error{ID: id, Position: at, Message: fmt.Sprintf("unknown key %q", key), Fix: "use one of " + strings.Join(keys, ", ")}
		}
	}
	d := &Declaration{}
	if err := jsonfile.Decode(content, d, id, at); err != nil {
		return nil, err
	}
	if d.Label == "" {
		return nil, &diag.Error{ID: id, Position: at, Message: "the declaration has no label", Fix: `add "label": "NAME"`}
	}
	return d, nil
}
