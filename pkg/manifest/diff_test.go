package manifest_test

import (
	"encoding/json"
	"regexp"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/rules-aot/rules_aot/pkg/manifest"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// The changes to hints and options are in the command's scripts.
func TestDiff(t *testing.T) {
	type m = aotv1.Manifest
	before := &m{
		MainClass:         "a.Main",
		Origins:           []*aotv1.Origin{{Kind: aotv1.Origin_KIND_CLASS_PATH, Source: "a.jar"}, {Kind: aotv1.Origin_KIND_CLASS_PATH, Source: "b.jar"}},
		ClassPath:         []*aotv1.ClassPathEntry{{Name: "a.jar"}, {Name: "b.jar"}},
		Hints:             []*aotv1.Hint{{Origins: []uint32{0}, Kind: &aotv1.Hint_Glob{Glob: &aotv1.Glob{Glob: "a.txt"}}}},
		PropertiesFiles:   []*aotv1.PropertiesFile{{Args: []string{"-Da=1", "-Da=2", "--features=a.F,a.G"}}},
		FrameworkRuns:     []*aotv1.FrameworkRun{{Framework: "spring", Version: "3", FrozenBeans: []*aotv1.FrozenBean{{ClassName: "a.B", Profiles: "dev"}}}},
		Fixes:             []*aotv1.AppliedFix{{Id: "f", Artifact: "g:a:1"}},
		RepositoryMatches: []*aotv1.RepositoryMatch{{Artifact: "g:a:1", Directory: "g/a/1", Match: "tested"}},
	}
	noise := regexp.MustCompile(`"\w+":\[\],?|"equal":\w+,|[{}"]`)
	for want, change := range map[string]func(*m){
		"": func(b *m) {
			b.Hints[0].Origins[0], b.Fixes[0].Artifact, b.RepositoryMatches[0].Artifact = 1, "g:a:2", "g:a:2"
			b.PropertiesFiles[0].Args[2] = "--features=a.G,a.F"
		},
		"settings:[subject:main class,kind:changed,removed:[a.Main],added:[b.Main]],": func(b *m) { b.MainClass = "b.Main" },
		"settings:[subject:spring profiles,kind:added,added:[dev]],":                  func(b *m) { b.FrameworkRuns[0].Profiles = []string{"dev"} },
		"fixes:[subject:f,kind:changed,removed:[in force],added:[turned off]],":       func(b *m) { b.Fixes[0].Disabled = true },
		"repository:[subject:g:a,kind:changed,removed:[g/a/1],added:[g/a/2]],":        func(b *m) { b.RepositoryMatches[0].Directory = "g/a/2" },
		"options:[subject:--features=a.G,kind:removed,sources:[class-path a.jar]],":   func(b *m) { b.PropertiesFiles[0].Args[2] = "--features=a.F" },
		"options:[subject:the order of the options,kind:changed],":                    func(b *m) { copy(b.PropertiesFiles[0].Args, []string{"-Da=2", "-Da=1"}) },
		"artifacts:[subject:the order of the class path,kind:changed],":               func(b *m) { b.ClassPath[0].Name, b.ClassPath[1].Name = "b.jar", "a.jar" },
		"beans:[subject:a.B,kind:removed,removed:[left out by the profiles dev]],":    func(b *m) { b.FrameworkRuns[0].FrozenBeans = nil },
		"duplicates:[subject:a.jar shadows b.jar,kind:added,added:[a.C]],": func(b *m) {
			b.DuplicateClasses = []*aotv1.DuplicateClasses{{Entries: []uint32{0, 1}, Classes: []string{"a.C"}}}
		},
	} {
		after := proto.CloneOf(before)
		change(after)
		difference := manifest.Diff(before, after)
		text, _ := json.Marshal(difference)
		if got := noise.ReplaceAllString(string(text), ""); got != want || difference.Equal != (want == "") {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
