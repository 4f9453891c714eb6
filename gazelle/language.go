// Package gazelle is the Gazelle extension that writes a native_image for each main class and a
// native_hints for each META-INF/native-image folder. See docs/gazelle.md.
//
// It edits existing rules itself and declares no attribute as mergeable, since Gazelle's merge
// drops every value that was added by hand without a "# keep".
package gazelle

import (
	"cmp"
	"log"

	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/bazel-gazelle/rule"
)

const (
	languageName = "aot"
	imageKind    = "native_image"
	hintsKind    = "native_hints"
)

type extension struct {
	language.BaseLang
	// javaIsEarlier holds if the Java extension runs before this one.
	javaIsEarlier bool
	// newPackages are the directories that get their first BUILD file in this run.
	newPackages map[string]bool
	// deletedHints are the native_hints that this run deletes, which images must no longer name.
	deletedHints map[label.Label]bool
}

// NewLanguage returns the extension. gazelle_binary calls it.
func NewLanguage() language.Language {
	return &extension{newPackages: map[string]bool{}, deletedHints: map[label.Label]bool{}}
}

func (*extension) Name() string { return languageName }

func (*extension) Kinds() map[string]rule.KindInfo {
	return map[string]rule.KindInfo{imageKind: {}, hintsKind: {}}
}

func (e *extension) Loads() []rule.LoadInfo {
	return e.ApparentLoads(func(string) string { return "" })
}

func (*extension) ApparentLoads(apparentName func(module string) string) []rule.LoadInfo {
	repository := cmp.Or(apparentName("rules_aot"), "rules_aot")
	return []rule.LoadInfo{{Name: "@" + repository + "//rules:defs.bzl", Symbols: []string{hintsKind, imageKind}}}
}

func (e *extension) GenerateRules(args language.GenerateArgs) language.GenerateResult {
	if args.File == nil {
		if args.Rel != "" && len(args.OtherGen) == 0 {
			return language.GenerateResult{}
		}
		e.newPackages[args.Rel] = true
	}
	p, err := loadPackage(args, e.newPackages)
	if err == nil && p.settings.hints {
		err = p.updateHints(e.deletedHints)
	}
	if err == nil && p.settings.images {
		err = p.updateImages()
	}
	if err != nil {
		// This interface returns no error, and to go on would delete the rules of unread files.
		log.Fatalf("//%s: %v", args.Rel, err)
	}
	return p.result
}
