// Package fixes holds known fixes: what a library needs, beyond its own metadata, to work in a native image.
package fixes

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

//go:embed data
var builtin embed.FS

// Fix is one record.
type Fix struct {
	// ID is stable across releases. It is the name of the record's file.
	ID string `json:"-"`
	// Artifacts are the "group:artifact" names under which the faulty code is published.
	Artifacts []string `json:"artifacts"`
	// Versions and GraalVM are Maven ranges of the artifact's and of GraalVM's version. Empty means all.
	Versions string `json:"versions"`
	GraalVM  string `json:"graalvm"`
	Reason   string `json:"reason"`
	// Link is a public report of the fault, if there is one.
	Link string `json:"link"`

	// Hides lists the entries of the artifact's jar that the builder must not read.
	Hides []string `json:"hides"`
	// Hints maps the name of a GraalVM metadata file, such as reflect-config.json, to its content.
	Hints map[string]json.RawMessage `json:"hints"`
	// Companions maps an annotation to a suffix. A class whose name is that of an annotated class and
	// the suffix gets its constructors registered.
	Companions map[string]string `json:"companions"`
	// NeverCreated lists classes that cannot work in an image. What an AOT step registers of their
	// constructors can be listed but not called, so that the code behind them is not compiled.
	NeverCreated []string `json:"never_created"`
	// BuilderOptions are arguments for native-image.
	BuilderOptions []string `json:"builder_options"`
	// ProcessProperties are system properties for the JVMs that run frameworks' AOT steps.
	ProcessProperties map[string]string `json:"process_properties"`
	// StartProperties are system properties that the program starts with, natively and on a JVM.
	StartProperties map[string]string `json:"start_properties"`
	// Framework names the AOT step that gets Files, if the program has that step.
	Framework string `json:"framework"`
	// Files are Java sources to compile, and resources, from the directory beside the record's file.
	// Those under output/ go into the step's jar; those under processor/ only onto its class path.
	Files fs.FS `json:"-"`
	// Requires lists the classes of other artifacts that Files need. If one is absent, Files are left out.
	Requires []string `json:"requires"`
}

// Catalog is a list of fixes.
type Catalog []Fix

// Builtin returns the fixes that ship with rules_aot, sorted by ID.
func Builtin() Catalog {
	catalog, err := load(builtin)
	if err != nil {
		panic(err) // The tests read the same embedded data.
	}
	return catalog
}

func load(files fs.FS) (Catalog, error) {
	names, err := fs.Glob(files, "data/*.json")
	if err != nil {
		return nil, err
	}
	catalog := make(Catalog, len(names))
	for i, name := range names {
		content, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		catalog[i].ID = strings.TrimSuffix(path.Base(name), ".json")
		decoder := json.NewDecoder(bytes.NewReader(content))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&catalog[i]); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if catalog[i].Framework != "" {
			if catalog[i].Files, err = fs.Sub(files, strings.TrimSuffix(name, ".json")); err != nil {
				return nil, err
			}
		}
	}
	return catalog, nil
}

// Identify returns a jar's coordinates, or if they are unknown, those that its file name has as an artifact
// of the catalog. Many jars say nothing of themselves, and inside a Spring Boot jar nothing else does.
func (c Catalog) Identify(known maven.Coordinates, fileName string) maven.Coordinates {
	if !known.IsZero() {
		return known
	}
	for _, fix := range c {
		for _, module := range fix.Artifacts {
			group, artifact, _ := strings.Cut(module, ":")
			version, found := strings.CutPrefix(strings.TrimSuffix(fileName, ".jar"), artifact+"-")
			if found && version != "" && '0' <= version[0] && version[0] <= '9' {
				return maven.Coordinates{Group: group, Artifact: artifact, Version: version}
			}
		}
	}
	return known
}

// Query describes a build.
type Query struct {
	// Artifacts are the coordinates of the class path's jars.
	Artifacts []maven.Coordinates
	// GraalVM is a version such as "25" or "25.0.2".
	GraalVM string
	// Disabled lists the IDs that the user turned off.
	Disabled []string
}

// Match is a fix in force.
type Match struct {
	Fix
	// Matched lists the artifacts of the query that the fix is for.
	Matched []maven.Coordinates
}

// Select returns the fixes in force, in the catalog's order. An unknown version, of an artifact or of
// GraalVM, is in every range: a missed fix breaks the build, while a needless one does no harm.
//
// A disabled ID that the catalog lacks is an "unknown-fix" [diag.Error].
func (c Catalog) Select(query Query) ([]Match, error) {
	if err := c.checkIDs(query.Disabled); err != nil {
		return nil, err
	}
	var matches []Match
	for _, fix := range c {
		versions, versionsErr := maven.ParseRange(fix.Versions)
		graalVM, graalVMErr := maven.ParseRange(fix.GraalVM)
		if err := errors.Join(versionsErr, graalVMErr); err != nil {
			return nil, fmt.Errorf("known fix %s: %w", fix.ID, err)
		}
		if slices.Contains(query.Disabled, fix.ID) || !admits(graalVM, query.GraalVM) {
			continue
		}
		match := Match{Fix: fix}
		for _, artifact := range query.Artifacts {
			if slices.Contains(fix.Artifacts, artifact.Module()) && admits(versions, artifact.Version) {
				match.Matched = append(match.Matched, artifact)
			}
		}
		if match.Matched != nil {
			matches = append(matches, match)
		}
	}
	return matches, nil
}

func admits(versions maven.Range, version string) bool {
	return version == "" || versions.Contains(version)
}

func (c Catalog) checkIDs(ids []string) error {
	var known []string
	for _, fix := range c {
		known = append(known, fix.ID)
	}
	choices := ", or name one of: " + strings.Join(known, ", ")
	var faults []error
	for _, id := range ids {
		if !slices.Contains(known, id) {
			faults = append(faults, &diag.Error{
				ID:       "unknown-fix",
				Message:  fmt.Sprintf("there is no known fix %q to turn off", id),
				Fix:      "remove that --disable-fix" + choices,
				BazelFix: "remove it from disabled_fixes" + choices,
			})
		}
	}
	return errors.Join(faults...)
}
