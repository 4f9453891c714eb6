package gazelle

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/rule"
)

// program is a main class, with either the java_binary that runs it or the library that holds it.
type program struct {
	class, binary, library string
	// dir is where it lies in the repository, which decides the hints that it gets.
	dir string
}

// updateImages gives each program an image, and follows programs that were renamed or are gone.
func (p *buildPackage) updateImages() error {
	programs, readLibraries, err := p.programs()
	if err != nil {
		return err
	}
	var (
		images    = p.ofKind(p.existing, imageKind)
		stale     = slices.Clone(images)
		imageless []program
	)
	for _, program := range programs {
		own := slices.DeleteFunc(slices.Clone(images), func(image *rule.Rule) bool { return !p.runs(image, program) })
		stale = slices.DeleteFunc(stale, func(image *rule.Rule) bool { return slices.Contains(own, image) })
		if p.settings.excludes(program.class) {
			continue
		}
		for _, image := range own {
			p.updateImage(image, program)
		}
		if len(own) == 0 {
			imageless = append(imageless, program)
		}
	}

	stale = slices.DeleteFunc(stale, func(image *rule.Rule) bool { return !p.lostProgram(image, readLibraries) })
	for _, image := range stale {
		successor := slices.IndexFunc(imageless, func(next program) bool { return p.imageName(next) == image.Name() })
		untouched := p.isAsGenerated(image)
		if !untouched && len(stale) == 1 && len(imageless) == 1 {
			successor = 0
		}
		switch {
		case successor >= 0:
			p.setProgram(image, imageless[successor])
			p.updateImage(image, imageless[successor])
			imageless = slices.Delete(imageless, successor, successor+1)
		case untouched:
			p.delete(image)
		default:
			p.warn(image.Name(), "its program is gone, but it was edited by hand: correct it, delete it or mark it # keep")
		}
	}
	for _, program := range imageless {
		image := p.newRule(imageKind, p.imageName(program))
		p.setProgram(image, program)
		p.setConfig(image)
		if len(p.settings.tags) > 0 {
			image.SetAttr("tags", p.settings.tags)
		}
		p.emit(image, &hintsWanted{p, image, program.dir})
	}
	return nil
}

// programs also returns the libraries whose sources are all Java files that it has read.
func (p *buildPackage) programs() (programs []program, readLibraries map[string]bool, err error) {
	classes, binaries := map[string]bool{}, map[string]bool{}
	// The Java extension leaves an existing binary's main class as it is, but rewrites a library's srcs.
	for _, r := range p.ofKind(slices.Concat(p.existing, p.OtherGen), "java_binary") {
		class := r.AttrString("main_class")
		ships := !isSet(r, "testonly", true) && !isSet(r, "create_executable", false) && !isTestCode(p.Rel)
		if ships && !binaries[r.Name()] && r.Name() != "" && class != "" {
			classes[sourceName(class)] = true
			programs = append(programs, program{class: class, binary: r.Name(), dir: p.Rel})
		}
		binaries[r.Name()] = true
	}
	readLibraries = map[string]bool{}
	for _, r := range p.ofKind(slices.Concat(p.OtherGen, p.existing), "java_library") {
		if _, seen := readLibraries[r.Name()]; seen || r.Name() == "" || isSet(r, "testonly", true) || isSet(r, "neverlink", true) {
			continue
		}
		srcs, complete := p.values(r, "srcs")
		for _, src := range srcs {
			file := p.local(src)
			if path.Ext(file) != ".java" || !p.has(file) || isTestCode(path.Join(p.Rel, file)) {
				complete = complete && path.Ext(file) == ".java" && p.lost(file)
				continue
			}
			source, err := p.read(file)
			if err != nil {
				return nil, nil, fmt.Errorf("reading the srcs of %s: %w", r.Name(), err)
			}
			for _, class := range mainClasses(source, strings.TrimSuffix(path.Base(file), ".java")) {
				if !classes[sourceName(class)] {
					classes[sourceName(class)] = true
					programs = append(programs, program{class: class, library: r.Name(), dir: parent(path.Join(p.Rel, file))})
				}
			}
		}
		readLibraries[r.Name()] = complete
	}
	return programs, readLibraries, nil
}

// sourceName spells a nested class as Java source does, and as the Java extension writes main_class.
func sourceName(class string) string { return strings.ReplaceAll(class, "$", ".") }

func (p *buildPackage) runs(image *rule.Rule, program program) bool {
	if image.Attr("main_class") == nil {
		return program.binary != "" && p.local(image.AttrString("binary")) == program.binary
	}
	classes, _ := p.values(image, "main_class")
	return slices.ContainsFunc(classes, func(class string) bool { return sourceName(class) == sourceName(program.class) })
}

func (p *buildPackage) imageName(program program) string {
	name := program.binary
	if name == "" {
		name = program.class[strings.LastIndexAny(program.class, ".$")+1:]
	}
	return p.settings.nameImage(name, filepath.Base(p.Dir))
}

// isOurs reports whether an image has the name that it would be generated with. Only such an image
// is ever deleted or pointed at another program.
func (p *buildPackage) isOurs(image *rule.Rule) bool {
	was := program{class: image.AttrString("main_class"), binary: p.local(image.AttrString("binary"))}
	name := p.imageName(was)
	number, isNumbered := strings.CutPrefix(image.Name(), name+"_")
	return image.Name() == name || isNumbered && strings.Trim(number, "0123456789") == ""
}

// lostProgram reports whether an image of ours, which runs none of the package's programs, is sure
// to have lost its own.
func (p *buildPackage) lostProgram(image *rule.Rule, readLibraries map[string]bool) bool {
	if !p.isOurs(image) || kept(image, "binary") || kept(image, "main_class") {
		return false
	}
	if image.Attr("binary") != nil {
		return p.dangles(image.AttrString("binary"))
	}
	deps, complete := p.values(image, "deps")
	return complete && image.AttrString("main_class") != "" && slices.ContainsFunc(deps, func(dep string) bool {
		return readLibraries[p.local(dep)] || p.dangles(dep)
	})
}

// isAsGenerated reports whether nothing that was written by hand goes with an image.
func (p *buildPackage) isAsGenerated(image *rule.Rule) bool {
	libraries := slices.DeleteFunc(image.AttrStrings("deps"), isGeneratedHints)
	if image.Attr("binary") == nil && len(libraries) > 0 {
		libraries = libraries[1:]
	}
	return hasOnly(image, "binary", "config", "deps", "main_class", "tags") && len(libraries) == 0 && len(image.Comments()) == 0 &&
		(image.Attr("deps") == nil || image.AttrStrings("deps") != nil) &&
		(image.Attr("config") == nil || p.absolute(image.AttrString("config")) == p.absolute(p.settings.config.String())) &&
		slices.Equal(slices.Sorted(slices.Values(image.AttrStrings("tags"))), slices.Sorted(slices.Values(p.settings.tags)))
}

func isGeneratedHints(dep string) bool { return strings.HasSuffix(dep, hintsKind) }

func (p *buildPackage) setProgram(image *rule.Rule, program program) {
	if program.binary != "" {
		removeLabels(image, "deps", p.dangles)
		image.DelAttr("main_class")
		image.SetAttr("binary", ":"+program.binary)
		return
	}
	image.DelAttr("binary")
	image.SetAttr("main_class", program.class)
	p.setLibrary(image, program.library)
}

func (p *buildPackage) setLibrary(image *rule.Rule, library string) {
	if deps, _ := p.values(image, "deps"); !slices.ContainsFunc(deps, func(dep string) bool { return p.local(dep) == library }) {
		p.addLabels(image, "deps", []string{":" + library})
		removeLabels(image, "deps", p.dangles)
	}
}

func (p *buildPackage) setConfig(image *rule.Rule) {
	if p.settings.config != label.NoLabel && image.Attr("config") == nil {
		image.SetAttr("config", p.settings.config.Rel("", p.Rel).String())
	}
}

func (p *buildPackage) updateImage(image *rule.Rule, program program) {
	if image.ShouldKeep() || image.Name() == "" {
		return
	}
	if program.library != "" && image.Attr("binary") == nil && p.isOurs(image) {
		p.setLibrary(image, program.library)
	}
	p.setConfig(image)
	// Gazelle resolves only generated rules, so one without attributes stands in for the image.
	p.emit(rule.NewRule(imageKind, image.Name()), &hintsWanted{p, image, program.dir})
}
