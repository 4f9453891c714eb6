package mvn

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func parse(t *testing.T, text string) *Element {
	t.Helper()
	element, err := ReadXML(write(t, filepath.Join(t.TempDir(), "pom.xml"), text))
	if err != nil {
		t.Fatal(err)
	}
	return element
}

func TestReadsPOMsAsTheyAreSaved(t *testing.T) {
	for label, charset := range map[string]encoding.Encoding{
		"UTF-8": unicode.UTF8, "utf-8": unicode.UTF8BOM, "UTF-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"utf-16": unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "ISO-8859-1": charmap.ISO8859_1, "GBK": simplifiedchinese.GBK,
	} {
		text, err := charset.NewEncoder().String(`<?xml version="1.0" encoding="` + label + "\"?>\r\n<project>\r\n<name>\r\n café&copy; </name></project>")
		if got := parse(t, text).Value("name"); got != "café©" || err != nil {
			t.Errorf("%s: got %q, %v", label, got, err)
		}
	}
	// Maven lets a byte of another encoding pass.
	if got := parse(t, "<project><name>caf\xe9</name><id>a</id></project>").Value("id"); got != "a" {
		t.Errorf("got %q", got)
	}
}

func TestMalformedPOMIsNamed(t *testing.T) {
	for content, want := range map[string]string{
		"":                            "pom.xml: the file holds no XML",
		"<project>\n<a>\n</project>":  "pom.xml:3: element <a> closed by </project>",
		strings.Repeat("<a>", 20_000): "pom.xml: exceeded max depth",
		strings.Repeat(" ", 17<<20):   "pom.xml: a POM may have at most 16 MiB",
	} {
		dir := filepath.Dir(write(t, filepath.Join(t.TempDir(), "pom.xml"), content))
		if _, err := readSources(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFindsModulesAndTheNativeProfile(t *testing.T) {
	root := t.TempDir()
	write(t, root+"/pom.xml", `<project><modules><module>a</module><module>absent</module></modules>
		<profiles><profile><id>more</id><modules><module>b\other.xml</module></modules></profile></profiles></project>`)
	write(t, root+"/a/pom.xml", `<project><modules><module>..</module></modules></project>`)
	write(t, root+"/b/other.xml", `<project><profiles><profile><id>graal</id>
		<build><plugins><plugin><artifactId>native-maven-plugin</artifactId></plugin></plugins></build></profile></profiles></project>`)
	sources, err := readSources(root)
	if len(sources) != 3 || err != nil || nativeProfile(sources) != "graal" || nativeProfile(sources[:2]) != "" {
		t.Errorf("got %v, %v, profile %q", sources, err, nativeProfile(sources))
	}
}

func TestOutsideValuesBecomeExpressions(t *testing.T) {
	o := newOutside("/home/someone/shop",
		[]string{"PIN=x7q", "UNSEEN=long-canary", "HOME=/home/someone", "OLDPWD=/home/someone/shop/src", "SRC=src/main/java", "TERM=xterm", "JDK=17", "APP=example.App", "KEY=first-line\nsecond-line\n", "MAVEN_OPTS=-Xmx1g -Dopt=opt-canary"},
		[]string{"-Pprod", "-Darg=arg-canary"})
	o.add("token", "s3t")
	o.state(parse(t, `<project><a>${PIN} ${token} ${env.JDK}</a><b>example.App</b></project>`))
	masked := o.masker()
	for text, want := range map[string]string{
		"-Da=x7q,s3t":            "-Da=${env.PIN},${token}",
		"by a long-canary":       "by a ${env.UNSEEN}",
		"opt-canary arg-canary":  "${opt} ${arg}",
		"first-line second-line": "${env.KEY} ${env.KEY}",
		// These are coincidences, no secrets, or in the POM for all to read.
		"xterm 17 /home/someone/shop/src/main/java": "xterm 17 /home/someone/shop/src/main/java",
		"example.App": "example.App",
	} {
		if got := masked(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestFailureShowsNoSecret(t *testing.T) {
	s := &Session{root: "/p", outside: newOutside("/p", []string{"TOKEN=env-canary"}, nil)}
	got := s.failure("\x1b[0m[ERROR] bad version env-canary from https://me:canary@host/repo?key=canary\n" +
		"[ERROR] Non-parseable settings (position: TEXT seen ...<password>canary</pass>... @3:4)\n[ERROR] Re-run Maven using -X\n").Error()
	if strings.Contains(got, "canary") || strings.Contains(got, "Re-run") || !strings.Contains(got, "bad version ${env.TOKEN} from https://host/repo\n") {
		t.Error(got)
	}
}
