package gazelle

import (
	"path"
	"slices"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/repo"
	"github.com/bazelbuild/bazel-gazelle/resolve"
	"github.com/bazelbuild/bazel-gazelle/rule"
	bzl "github.com/bazelbuild/buildtools/build"
)

// hintsWanted asks for the hints of the program in dir to be put into an image's deps.
type hintsWanted struct {
	pkg   *buildPackage
	image *rule.Rule
	dir   string
}

// Imports indexes a native_hints under the scopes of its folders.
func (*extension) Imports(_ *config.Config, r *rule.Rule, f *rule.File) []resolve.ImportSpec {
	roots := hintRootsOf(r, f.Pkg)
	if len(roots) == 0 || isSet(r, "testonly", true) || isPassedOn(r, f) {
		return nil
	}
	isPrivate := r.Attr("visibility") == nil && !f.HasDefaultVisibility() || slices.Contains(r.AttrStrings("visibility"), "//visibility:private")
	var specs []resolve.ImportSpec
	for _, root := range roots {
		for _, scope := range scopesOfHints(root) {
			if isPrivate {
				scope = privateTo(f.Pkg, scope)
			}
			specs = append(specs, resolve.ImportSpec{Lang: languageName, Imp: scope})
		}
	}
	return specs
}

func privateTo(pkg, scope string) string { return scope + " in //" + pkg }

// hintRootsOf returns the roots of the folders that a rule's srcs name, by file or by glob.
func hintRootsOf(r *rule.Rule, pkg string) (roots []string) {
	for _, src := range literals(r.Attr("srcs")) {
		if root, found := hintRoot(path.Join(pkg, src)); found && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

// isPassedOn reports whether a library beside some hints carries them to its images.
func isPassedOn(hints *rule.Rule, f *rule.File) bool {
	return slices.ContainsFunc(f.Rules, func(r *rule.Rule) bool {
		return slices.Contains(literals(r.Attr("runtime_deps")), ":"+hints.Name())
	})
}

func literals(expr bzl.Expr) (texts []string) {
	if expr != nil {
		bzl.Walk(expr, func(part bzl.Expr, _ []bzl.Expr) {
			if text, is := part.(*bzl.StringExpr); is {
				texts = append(texts, text.Value)
			}
		})
	}
	return texts
}

// Resolve brings the hints in an image's deps up to date.
func (e *extension) Resolve(c *config.Config, index *resolve.RuleIndex, _ *repo.RemoteCache, _ *rule.Rule, imports any, from label.Label) {
	wanted, isImage := imports.(*hintsWanted)
	if !isImage {
		return
	}
	var hints []string
	for _, scope := range scopesOfProgram(wanted.dir) {
		for _, spec := range []string{scope, privateTo(from.Pkg, scope)} {
			for _, found := range index.FindRulesByImportWithConfig(c, resolve.ImportSpec{Lang: languageName, Imp: spec}, languageName) {
				hints = append(hints, found.Label.Rel(from.Repo, from.Pkg).String())
			}
		}
	}
	slices.Sort(hints)
	removeLabels(wanted.image, "deps", func(dep string) bool { return e.deletedHints[wanted.pkg.absolute(dep)] })
	if settingsOf(c).hints {
		wanted.pkg.addLabels(wanted.image, "deps", slices.Compact(hints))
	}
}
