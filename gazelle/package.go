package gazelle

import (
	"fmt"
	"log"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/bazel-gazelle/rule"
	"github.com/bazelbuild/bazel-gazelle/walk"

	"github.com/rules-aot/rules_aot/pkg/metadata"
)

// buildPackage is a Bazel package while its rules are updated. Paths are relative to it.
type buildPackage struct {
	language.GenerateArgs
	settings settings
	// files are sorted, and leave out those of subpackages and what Gazelle excludes.
	files       []string
	subpackages []string
	// existing are the rules of the BUILD file, without those that earlier extensions generate.
	existing []*rule.Rule
	// names are those of all rules, existing and generated.
	names  map[string]bool
	result language.GenerateResult
}

func loadPackage(args language.GenerateArgs, newPackages map[string]bool) (*buildPackage, error) {
	p := &buildPackage{GenerateArgs: args, settings: settingsOf(args.Config), names: map[string]bool{}}
	if args.File != nil {
		p.existing = args.File.Rules
	}
	for _, r := range slices.Concat(p.existing, p.OtherGen) {
		p.names[r.Name()] = true
	}
	err := p.listFiles("", newPackages)
	slices.Sort(p.files)
	return p, err
}

func (p *buildPackage) listFiles(dir string, newPackages map[string]bool) error {
	rel := path.Join(p.Rel, dir)
	info, err := walk.GetDirInfo(rel) //nolint:staticcheck // Its successor is missing from the oldest Gazelle that we support.
	if err != nil {
		return err
	}
	if dir != "" && (info.File != nil || newPackages[rel]) {
		p.subpackages = append(p.subpackages, dir+"/")
		return nil
	}
	// With "generation_mode update_only", Gazelle lists the contents of subdirectories too.
	for _, file := range info.RegularFiles {
		if !strings.Contains(file, "/") {
			p.files = append(p.files, path.Join(dir, file))
		}
	}
	for _, subdir := range info.Subdirs {
		if !strings.Contains(subdir, "/") {
			if err := p.listFiles(path.Join(dir, subdir), newPackages); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *buildPackage) has(file string) bool {
	_, found := slices.BinarySearch(p.files, file)
	return found
}

// lost reports whether a file has left the package. One that Gazelle is told to overlook has not.
func (p *buildPackage) lost(file string) bool {
	if slices.ContainsFunc(p.subpackages, func(dir string) bool { return strings.HasPrefix(file, dir) }) {
		return true
	}
	_, err := os.Lstat(filepath.Join(p.Dir, file))
	return os.IsNotExist(err) && !slices.Contains(p.GenFiles, file)
}

func (p *buildPackage) read(file string) ([]byte, error) {
	content, err := os.ReadFile(filepath.Join(p.Dir, file))
	if err != nil {
		return nil, err
	}
	return metadata.Decode(content)
}

// ofKind returns the rules of a kind, also under the names that map_kind and alias_kind give it.
func (p *buildPackage) ofKind(rules []*rule.Rule, kind string) []*rule.Rule {
	mapped := p.Config.KindMap[kind].KindName
	return slices.DeleteFunc(slices.Clone(rules), func(r *rule.Rule) bool {
		return r.Kind() != kind && r.Kind() != mapped && p.Config.AliasMap[r.Kind()] != kind
	})
}

// absolute parses a label as it is written in this package. It returns label.NoLabel for other text.
func (p *buildPackage) absolute(text string) label.Label {
	parsed, err := label.Parse(text)
	if err != nil {
		return label.NoLabel
	}
	if parsed.Repo == "@" || parsed.Repo == p.Config.RepoName {
		parsed.Repo = ""
	}
	return label.New(parsed.Repo, parsed.Abs("", p.Rel).Pkg, parsed.Name)
}

// local returns the name of the target in this package that a label stands for, or "".
func (p *buildPackage) local(text string) string {
	if target := p.absolute(text); target.Repo == "" && target.Pkg == p.Rel {
		return target.Name
	}
	return ""
}

// dangles reports whether a label names a target that this package lacks. A macro's targets start
// with its name.
func (p *buildPackage) dangles(text string) bool {
	target := p.local(text)
	for length := len(target); length > 0; length-- {
		if p.names[target[:length]] {
			return false
		}
	}
	return target != "" && p.lost(target)
}

// newRule adds a rule under the given name, or with a number after it if that name is taken.
func (p *buildPackage) newRule(kind, name string) *rule.Rule {
	free := name
	for n := 2; p.names[free] || p.has(free); n++ {
		free = fmt.Sprintf("%s_%d", name, n)
	}
	p.names[free] = true
	return rule.NewRule(kind, free)
}

func (p *buildPackage) emit(r *rule.Rule, imports any) {
	p.result.Gen = append(p.result.Gen, r)
	p.result.Imports = append(p.result.Imports, imports)
}

func (p *buildPackage) delete(r *rule.Rule) {
	r.Delete()
	delete(p.names, r.Name())
}

func (p *buildPackage) warn(name, format string, args ...any) {
	log.Printf("//%s:%s: %s", p.Rel, name, fmt.Sprintf(format, args...))
}
