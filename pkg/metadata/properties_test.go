package metadata_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

var propertiesFiles = map[string]*aotv1.PropertiesFile{
	"# a \\\n! b\n\nArgs = -a \\\r\n   -b,\\\n\t c\nJavaArgs:-Xss1m": {Args: []string{"-a", "-b,c"}, JavaArgs: []string{"-Xss1m"}},
	"Args -a\rArgs=-H:R=${.}/x\\":                                    {Args: []string{"-H:R=${.}/x"}},
	`Args=--add-opens m/p=ALL-UNNAMED --exclude-config a b @file`:    {Args: []string{"--add-opens", "m/p=ALL-UNNAMED", "--exclude-config", "a", "b", "@file"}},
	"Args=-D\\u00e9=\xe9\\ud83d\\ude00\\\\\\t-b":                     {Args: []string{`-Dé=é😀\`, "-b"}},
	"Image\\ Name = = x \nempty":                                     {Others: map[string]string{"Image Name": "= x ", "empty": ""}},
}

func TestParseProperties(t *testing.T) {
	for text, want := range propertiesFiles {
		got, err := metadata.ParseProperties([]byte(text), diag.Position{})
		if diff := cmp.Diff(want, got, protocmp.Transform()); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", text, err, diff)
		}
	}
}

func TestParsePropertiesRefuses(t *testing.T) {
	for text, want := range map[string]string{
		`Args = -Dx="a b"`:        "1:15: the word `b\"` in Args is not an option",
		"Args = -a, \\\n  b.C":    "2:3: the word `b.C` in Args is not an option",
		`JavaArgs = "-Xss2m"`:     "1:12: the word `\"-Xss2m\"` in JavaArgs is not an option",
		"\nArgs =":                "2:1: GraalVM refuses an empty Args",
		"Args = --add-opens":      "1:8: --add-opens in Args lacks its value",
		`Args = -Dx=C:\users`:     `1:14: \u needs four hexadecimal digits`,
		"\uFEFFArgs = -a":         "1:1: a byte order mark hides the first key",
		"\xff\xfeA\x00r\x00g\x00": "1:4: the file is binary or UTF-16",
	} {
		_, err := metadata.ParseProperties([]byte(text), diag.Position{Source: "p"})
		wantError(t, err, "p:"+want)
	}
}

func TestUserPropertiesMayBeUnicode(t *testing.T) {
	for _, text := range []string{"Args=-é", "Args=-\xe9", "\uFEFFArgs=-é\r\n", "\xff\xfeA\x00r\x00g\x00s\x00=\x00-\x00\xe9\x00"} {
		got, err := metadata.ParseUserProperties([]byte(text), diag.Position{})
		if err != nil || !cmp.Equal(got.GetArgs(), []string{"-é"}) {
			t.Errorf("%q gives %q, %v", text, got.GetArgs(), err)
		}
	}
}

func TestReferences(t *testing.T) {
	for word, want := range map[string][]metadata.Reference{
		"-H:ReflectionConfigurationResources=a,b":  {{Kind: reflectFile, Name: "a", OnClassPath: true}, {Kind: reflectFile, Name: "b", OnClassPath: true}},
		"-H:SerializationDenyConfigurationFiles=a": {{Kind: denyFile, Name: "a"}},
		"-H:ReachabilityMetadataResources=a":       {{Kind: unifiedFile, Name: "a", OnClassPath: true}},
		"-H:IncludeResources=a":                    nil,
	} {
		if diff := cmp.Diff(want, metadata.References(word)); diff != "" {
			t.Errorf("%s: %s", word, diff)
		}
	}
}

func FuzzParseProperties(f *testing.F) {
	for text := range propertiesFiles {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		for _, read := range []func([]byte, diag.Position) (*aotv1.PropertiesFile, error){metadata.ParseProperties, metadata.ParseUserProperties} {
			file, err := read(content, diag.Position{})
			if err != nil {
				continue
			}
			if _, err := proto.Marshal(file); err != nil {
				t.Fatal(err)
			}
			for _, word := range file.GetArgs() {
				if word == "" || strings.ContainsAny(word, " \t\r\n") {
					t.Fatalf("%q is not one word", word)
				}
			}
		}
	})
}
