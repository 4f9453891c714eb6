package maven_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rules-aot/rules_aot/pkg/maven"
)

func Example() {
	netty, _ := maven.ParseCoordinates("io.netty:netty-transport-native-epoll:jar:linux-x86_64:4.1.135.Final")
	affected, _ := maven.ParseRange("[4.1.80,4.2)")
	fmt.Println(netty.Module(), netty.Classifier, affected.Contains(netty.Version))
	// Output: io.netty:netty-transport-native-epoll linux-x86_64 true
}

func TestParseCoordinates(t *testing.T) {
	for text, want := range map[string][3]string{
		"g:a":                         {},
		"g:a:1.0":                     {"1.0"},
		" maven_coordinates=g:a:1.0 ": {"1.0"},
		"g:a:1.0@aar":                 {"1.0", "", "aar"},
		"g:a:jar:1.0":                 {"1.0"},
		"g:a:hk2-jar:1.0":             {"1.0", "", "hk2-jar"},
		"g:a:zip:1.0":                 {"1.0", "", "zip"},
		"g:a:1.0:linux-x86_64":        {"1.0", "linux-x86_64"},
		"g:a:1.0:natives@so":          {"1.0", "natives", "so"},
		"g:a:jar:linux-x86_64:1.0":    {"1.0", "linux-x86_64"},
		"g:a:jar:tests:HEAD":          {"HEAD", "tests"},
		"g:a:{pom_version}":           {"{pom_version}"},
	} {
		got, err := maven.ParseCoordinates(text)
		if err != nil || got.Module() != "g:a" || [3]string{got.Version, got.Classifier, got.Packaging} != want {
			t.Errorf("%q: got %#v, %v; want %q", text, got, err, want)
		}
		if again, _ := maven.ParseCoordinates(got.String()); again != got {
			t.Errorf("%q: %q reads back as %#v", text, got, again)
		}
	}
	for _, text := range []string{"", "guava", ":a:1", "g::1", "g:a:b:c:d:e", "g: a:1"} {
		if got, err := maven.ParseCoordinates(text); err == nil {
			t.Errorf("%q: got %#v, want an error", text, got)
		}
	}
}

func TestCompareVersions(t *testing.T) {
	ascending := [][]string{
		{"0.9"}, {"1-alpha", "1.0.0.Alpha"}, {"1-alpha-1", "1.0a1"}, {"1-alpha2"}, {"1-alpha10"}, {"1-beta1", "1-b1"},
		{"1-M1", "1.0.0.milestone1"}, {"1-RC1", "1.0.CR1"}, {"1-SNAPSHOT"}, {"1", "1.0.0", "1.0.Final", "1-GA", "01.RELEASE"},
		{"1-sp1"}, {"1-android"}, {"1-jre"}, {"1-1"}, {"1.0.1"}, {"1.2"}, {"1.10-rc1"}, {"1.10"}, {"1.99999999999999999999999"}, {"2"},
	}
	for i, lefts := range ascending {
		for j, rights := range ascending {
			for _, a := range lefts {
				for _, b := range rights {
					if got := maven.CompareVersions(a, b); got != cmp.Compare(i, j) {
						t.Errorf("CompareVersions(%q, %q) = %d", a, b, got)
					}
				}
			}
		}
	}
}

func TestOrderIsTotal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{"0", "1", "10", ".", ".", "-", "rc", "sp", "Final", "x", "a"}
	versions := make([]string, 200)
	for i := range versions {
		for range random.IntN(7) {
			versions[i] += parts[random.IntN(len(parts))]
		}
	}
	slices.SortFunc(versions, maven.CompareVersions)
	for i, a := range versions {
		for _, b := range versions[i:] {
			if order := maven.CompareVersions(a, b); order > 0 || order != -maven.CompareVersions(b, a) {
				t.Fatalf("%q and %q are out of order", a, b)
			}
		}
	}
}

func TestPreReleaseAndMajor(t *testing.T) {
	for _, version := range []string{"5.0.0.Alpha2", "10.1.0-M4", "7.0.0.CR1", "1-SNAPSHOT", "21-ea+3", "12.2.0.jre11-preview"} {
		if !maven.IsPreRelease(version) {
			t.Errorf("%q is a pre-release", version)
		}
	}
	for version, major := range map[string]string{"4.1.1.Final": "4", "33.0-android": "33", "1.0.2a": "1", "v07": "7", "0.3": "0", "main": ""} {
		if maven.IsPreRelease(version) || maven.Major(version) != major {
			t.Errorf("%q: pre-release %v, major %q", version, maven.IsPreRelease(version), maven.Major(version))
		}
	}
}

func TestRange(t *testing.T) {
	for text, want := range map[string]string{
		"": "1 1.5 2 3", "[1,2)": "1 1.5", "(1, 2]": "1.5 2", "[2,)": "2 3", "(,1.5)": "1",
		"[1.5]": "1.5", "2.0": "2", "(,1],[3,)": "1 3",
	} {
		r, err := maven.ParseRange(text)
		got := slices.DeleteFunc([]string{"1", "1.5", "2", "3"}, func(v string) bool { return !r.Contains(v) })
		if err != nil || fmt.Sprint(got) != "["+want+"]" {
			t.Errorf("%q holds %v, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"[1", "1,2", "[2,1]", "(1)", "[]", "[1,2,3]", "[1,2)x"} {
		if _, err := maven.ParseRange(text); err == nil {
			t.Errorf("%q: want an error", text)
		}
	}
}
