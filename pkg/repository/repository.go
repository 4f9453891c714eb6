// Package repository chooses metadata for a class path from GraalVM's reachability metadata repository.
package repository

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/jsonfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

const indexFile = "index.json"

// Repository is an open metadata repository. Its methods are safe for concurrent use.
type Repository struct {
	contents *classpath.Entry
	// modules maps "group:artifact" to what is known before reading the artifact's own index.
	modules map[string]module
}

// module is also an element of the root index, which only releases before 1.0 have.
type module struct {
	Module          string   `json:"module"`
	Directory       string   `json:"directory"`
	Requires        []string `json:"requires"`
	AllowedPackages []string `json:"allowed-packages"`
}

// indexEntry is an element of an artifact's index.
type indexEntry struct {
	module
	MetadataVersion   string   `json:"metadata-version"`
	TestedVersions    []string `json:"tested-versions"`
	DefaultFor        string   `json:"default-for"`
	Override          bool     `json:"override"`
	NotForNativeImage bool     `json:"not-for-native-image"`
	Reason            string   `json:"reason"`
}

// artifact is all that the indexes say about one "group:artifact".
type artifact struct {
	module
	entries []indexEntry
}

// Open reads a release zip of the repository, a directory that it was unpacked into, or a checkout.
// Unless checksum is empty, it is the SHA-256 in hexadecimal that the zip must have.
func Open(location, checksum string) (*Repository, error) { return open(nil, location, checksum) }

// OpenFS is [Open] for a zip or directory in fsys, where "." is fsys itself.
func OpenFS(fsys fs.FS, location string) (*Repository, error) { return open(fsys, location, "") }

func open(fsys fs.FS, location, checksum string) (*Repository, error) {
	contents, err := classpath.OpenEntryFS(fsys, location)
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		fault.Message = "the metadata repository is unusable: " + fault.Message
	}
	if err != nil {
		return nil, err
	}
	if checksum != "" {
		if err := verify(contents, checksum); err != nil {
			return nil, err
		}
	}
	r := &Repository{contents: contents, modules: map[string]module{}}
	for _, root := range []string{"metadata/", ""} {
		if err := r.listModules(root); err != nil {
			return nil, err
		}
		if len(r.modules) > 0 {
			return r, nil
		}
	}
	return nil, &diag.Error{
		ID:       "not-a-repository",
		Position: contents.Position(""),
		Message:  "this is not a metadata repository: it has no GROUP/ARTIFACT/index.json",
		Fix:      "give --repository a release zip of graalvm-reachability-metadata, or its unpacked directory",
		BazelFix: "set metadata_repository to a release zip of graalvm-reachability-metadata",
	}
}

// Contents reads the files that a [Selection] names.
func (r *Repository) Contents() *classpath.Entry { return r.contents }

func verify(contents *classpath.Entry, want string) error {
	fault := &diag.Error{ID: "repository-checksum", Position: contents.Position("")}
	if contents.IsDirectory() {
		fault.Message, fault.Fix = "a directory has no SHA-256 to check", "give --repository the zip, or drop --repository-sha256"
		return fault
	}
	file, err := os.Open(contents.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return err
	}
	if got := hex.EncodeToString(hash.Sum(nil)); !strings.EqualFold(got, strings.TrimSpace(want)) {
		fault.Message = fmt.Sprintf("the metadata repository has the SHA-256 %s, not %s", got, want)
		fault.Fix = "download it again, or correct --repository-sha256"
		fault.BazelFix = "download it again, or correct the checksum of the file in metadata_repository"
		return fault
	}
	return nil
}

func (r *Repository) listModules(root string) error {
	for name := range r.contents.Files(root) {
		if dir, ok := strings.CutSuffix(name[len(root):], "/"+indexFile); ok && strings.Count(dir, "/") == 1 {
			id := strings.Replace(dir, "/", ":", 1)
			r.modules[id] = module{Module: id, Directory: root + dir}
		}
	}
	if !r.contents.Has(root + indexFile) {
		return nil
	}
	var listed []module
	if err := r.readIndex(root+indexFile, &listed); err != nil {
		return err
	}
	for _, m := range listed {
		if m.Directory != "" {
			m.Directory = path.Join(root, m.Directory)
		}
		m.Directory = cmp.Or(m.Directory, r.modules[m.Module].Directory)
		if m.Module != "" {
			r.modules[m.Module] = m
		}
	}
	return nil
}

func (r *Repository) readIndex(name string, into any) error {
	content, err := r.contents.Read(name)
	if err != nil {
		return err
	}
	return jsonfile.Decode(content, into, "bad-repository-index", r.contents.Position(name))
}

// artifact reads the index of a listed module. As in the Maven and Gradle plugins, what any of its
// versions requires counts for all of them.
func (r *Repository) artifact(id string) (artifact, error) {
	a := artifact{module: r.modules[id]}
	if a.Directory == "" {
		return a, nil
	}
	if err := r.readIndex(a.Directory+"/"+indexFile, &a.entries); err != nil {
		return artifact{}, err
	}
	a.entries = slices.DeleteFunc(a.entries, func(e indexEntry) bool { return e.Module != "" && e.Module != id })
	for _, e := range a.entries {
		a.Requires = slices.Concat(a.Requires, e.Requires)
		a.AllowedPackages = slices.Concat(a.AllowedPackages, e.AllowedPackages)
	}
	return a, nil
}

// metadataFiles returns the JSON files directly in dir. There may be none: some entries exist only
// to override or to require.
func (r *Repository) metadataFiles(dir string) []string {
	return slices.DeleteFunc(slices.Collect(r.contents.Files(dir+"/")), func(name string) bool {
		return path.Dir(name) != dir || path.Ext(name) != ".json" || path.Base(name) == indexFile
	})
}
