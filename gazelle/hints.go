package gazelle

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/rule"

	"github.com/rules-aot/rules_aot/pkg/metadata"
)

// updateHints puts the files of each META-INF/native-image folder into a native_hints, and adds
// the targets that it deletes to deleted.
func (p *buildPackage) updateHints(deleted map[label.Label]bool) error {
	folders := map[string][]string{}
	for _, file := range p.files {
		if root, found := hintRoot(path.Join(p.Rel, file)); found {
			folders[root] = append(folders[root], file)
		}
	}
	existing := p.ofKind(p.existing, hintsKind)
	owners, listed := map[string]*rule.Rule{}, map[string]bool{}
	for _, r := range slices.Backward(existing) {
		for _, root := range hintRootsOf(r, p.Rel) {
			owners[root] = r
		}
		srcs, _ := p.values(r, "srcs")
		for _, src := range srcs {
			listed[p.local(src)] = true
		}
	}
	for _, trace := range p.ofKind(p.existing, "native_trace") {
		listed[trace.AttrString("file")] = true
	}

	shipped := sync.OnceValue(p.shippedFiles)
	for _, root := range slices.Sorted(maps.Keys(folders)) {
		files := slices.DeleteFunc(slices.Clone(folders[root]), func(file string) bool { return isListed(file, listed) })
		srcs, err := p.hintFiles(files, folders[root], shipped())
		switch {
		case err != nil:
			return err
		case owners[root] != nil:
			p.addLabels(owners[root], "srcs", srcs)
		case len(srcs) > 0:
			p.newHints(root, srcs)
		}
	}
	for _, r := range existing {
		if removeLabels(r, "srcs", p.isLostHintFile) && hasOnly(r, "testonly", "visibility") {
			p.delete(r)
			deleted[label.New("", p.Rel, r.Name())] = true
		}
	}
	return nil
}

// isListed reports whether a file, or a directory above it, is in listed.
func isListed(file string, listed map[string]bool) bool {
	return file != "" && (listed[file] || isListed(parent(file), listed))
}

func (p *buildPackage) isLostHintFile(src string) bool {
	file := p.local(src)
	_, inFolder := hintRoot(path.Join(p.Rel, file))
	return file != "" && inFolder && !p.names[file] && p.lost(file)
}

// hintFiles returns those of files that native_hints can read. folder is all that lies with them.
func (p *buildPackage) hintFiles(files, folder []string, shipped map[string]bool) ([]string, error) {
	// A properties file that reaches GraalVM in a jar stays there, with the files that it names,
	// because its options would apply twice, and mean something else outside the jar.
	var namedInJar, namedInHints []byte
	for _, file := range folder {
		if kind, _ := metadata.KindOf(file); kind == metadata.Properties {
			content, err := p.read(file)
			if err != nil {
				return nil, err
			}
			if shipped[file] {
				namedInJar = append(namedInJar, content...)
			} else {
				namedInHints = append(namedInHints, content...)
			}
		}
	}
	var srcs []string
	for _, file := range files {
		base := path.Base(file)
		kind, known := metadata.KindOf(base)
		switch {
		case strings.HasPrefix(base, "."), kind == metadata.Properties && shipped[file]:
		case known, path.Base(parent(file)) == metadata.ClassDataDirectory:
			srcs = append(srcs, file)
		case !strings.EqualFold(path.Ext(base), ".json"), base == "index.json", bytes.Contains(namedInJar, []byte(base)):
		case bytes.Contains(namedInHints, []byte(base)):
			srcs = append(srcs, file)
		default:
			p.warn(file, "left out, since its name tells none of GraalVM's formats: end it with one, such as reflect-config.json, or add # gazelle:exclude %s", file)
		}
	}
	return srcs, nil
}

// shippedFiles returns the files whose folder is at the root of a library's jar, where GraalVM looks.
func (p *buildPackage) shippedFiles() map[string]bool {
	shipped := map[string]bool{}
	for _, r := range slices.Concat(p.existing, p.OtherGen) {
		attribute := "resources"
		if r.Kind() == "pkg_files" || r.Kind() == "filegroup" { // The Java extension's resources are a pkg_files.
			attribute = "srcs"
		}
		resources, _ := p.values(r, attribute)
		for _, resource := range resources {
			file := p.local(resource)
			root, _ := hintRoot(path.Join(p.Rel, file))
			stripped := r.AttrString("resource_strip_prefix")
			if project, set, found := sourceSet(root); found && stripped == "" {
				stripped = path.Join(project, "src", set, "resources")
			}
			shipped[file] = shipped[file] || stripped != "" && path.Clean(stripped) == root
		}
	}
	return shipped
}

func (p *buildPackage) newHints(root string, srcs []string) {
	var name []string
	if below, isBelow := strings.CutPrefix(root, p.Rel); isBelow {
		name = slices.DeleteFunc(strings.Split(below, "/"), func(dir string) bool {
			return slices.Contains([]string{"", "src", "main", "resources"}, dir)
		})
	}
	r := p.newRule(hintsKind, strings.Join(append(name, hintsKind), "_"))
	r.SetAttr("srcs", srcs)
	if isTestCode(root) {
		r.SetAttr("testonly", true)
	}
	r.SetAttr("visibility", []string{"//:__subpackages__"})
	p.emit(r, nil)
}
