package main

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

func TestGoldensCoverEveryAPIOption(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/api-options/golden.txtar")
	check(t, err)
	var used []string
	for _, section := range archive.Files {
		used = append(used, splitArgFile(section.Name)...)
	}
	used = append(used, refused...)
	for _, option := range installedHome(t).APIOptions {
		for _, name := range option.Names {
			if !slices.ContainsFunc(used, func(word string) bool { return word == name || strings.HasPrefix(word, name+option.Separators[0]) }) {
				t.Errorf("no golden command line has %s", name)
			}
		}
	}
}

// refused lists what GraalVM's driver accepts and the launcher does not.
var refused = []string{
	"-p mods", "--module-path mods", "-m app/Main", "--module app", "-H:Module=app", "-cp forced.jar",
	"--macro:junit", "--language:js", "--tool:nfi", "-Vkey=value", "--configurations-path dir",
	"--bundle-create", "--bundle-apply=app.nib", "-H:LayerCreate=base.nil",
	"--diagnostics-mode", "--debug-attach", "--expert-options-detail Name", "--server-list",
	"--trace-class-initialization=a.B", "--trace-object-instantiation=a.B",
	"--force-fallback", "-H:+ForeignAPISupport",
	"--exclude-config [a[b]] x", "--exclude-config [a-z&&b] x", `--exclude-config x \p{Alpha}`,
	"NATIVE_IMAGE_OPTIONS=-Ob", "NATIVE_IMAGE_CONFIG_FILE=config",
}

func TestRefusesWhatItDoesNotImplement(t *testing.T) {
	h, dir := installedHome(t), unpack(t, "testdata/metadata/files.txtar")
	for _, args := range refused {
		lines, err := runLauncher(h, dir, strings.Fields(args+" Main"))
		if lines[0] != "exit status 20" || !strings.Contains(err.Error(), "needs an official GraalVM") {
			t.Errorf("%s: %s, %v", args, lines[0], err)
		}
	}
}

func TestVersion(t *testing.T) {
	var out bytes.Buffer
	h := &home{release: map[string]string{
		"GRAALVM_VERSION": "25.0.2", "JAVA_VERSION": "25.0.3", "JAVA_VERSION_DATE": "2026-04-21", "JAVA_RUNTIME_VERSION": "25.0.3+9",
	}}
	status, err := (&launcher{home: h, stdout: &out}).run([]string{"--version"})
	const want = "native-image 25.0.3 2026-04-21\nGraalVM Runtime Environment GraalVM CE 25.0.2 (build 25.0.3+9)\n"
	if status != 0 || err != nil || !strings.HasPrefix(out.String(), want) {
		t.Errorf("status %d, %v, output:\n%s", status, err, &out)
	}
}

// runWithJava runs a build whose bin/java is the given shell script.
func runWithJava(t *testing.T, script string, args ...string) (status int, output string, err error) {
	dir, temp := realTempDir(t), t.TempDir()
	for _, sub := range []string{"bin", "lib/jvmci", "lib/truffle", "lib/svm/builder"} {
		check(t, os.MkdirAll(filepath.Join(dir, sub), 0o755))
	}
	check(t, os.WriteFile(filepath.Join(dir, "bin/java"), []byte("#!/bin/sh\n"+script), 0o755))
	t.Setenv("TMPDIR", temp)
	t.Setenv("SECRET", "canary")
	var out bytes.Buffer
	l := &launcher{home: &home{dir: dir}, workDir: dir, env: assignments(os.Environ()), stdout: &out, stderr: &out}
	status, err = l.run(append(args, "Main"))
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("%s is left behind", left[0].Name())
	}
	return status, out.String(), err
}

func TestExitStatus(t *testing.T) {
	for _, c := range []struct {
		script  string
		status  int
		message string
	}{
		{"exit 0", 0, ""},
		{"exit 1", 1, ""},
		{"exit 2", 2, "--no-fallback"},
		{"exit 3", 3, "out of memory"},
		{"kill -KILL $$", 137, "out of memory"},
		{"exit 30", 30, "exit status 30"},
		{`grep -q svm.rebuild=true "${1#@}" || exit 40`, 0, ""},
		{"exit 40", 40, "exit status 40"},
		// The script signals the launcher, which must pass that on and wait.
		{"kill -TERM $PPID; exec sleep 60", 143, "exit status 143"},
	} {
		status, _, err := runWithJava(t, c.script)
		if status != c.status || (err == nil) != (c.message == "") || err != nil && !strings.Contains(err.Error(), c.message) {
			t.Errorf("%s: status %d, %v; want %d, %q", c.script, status, err, c.status, c.message)
		}
	}
}

func TestBuilderSeesOnlyPassedVariables(t *testing.T) {
	const script = `env; cat "${1#@}" "${2#*=}"`
	if _, output, _ := runWithJava(t, script, "--verbose"); strings.Contains(output, "canary") || !strings.Contains(output, "main-class=Main") {
		t.Errorf("without -E:\n%s", output)
	}
	if _, output, _ := runWithJava(t, script, "-ESECRET"); !strings.Contains(output, "SECRET=canary") {
		t.Errorf("with -E:\n%s", output)
	}
}

func TestPropertyReachesTheJVMUnchanged(t *testing.T) {
	const value = `it's "a" \b #c $d @e`
	var out bytes.Buffer
	l := &launcher{home: installedHome(t), workDir: realTempDir(t), env: map[string]string{}, stdout: io.Discard, stderr: &out}
	status, err := l.run([]string{"-Dtext=" + value, "-J-XshowSettings:properties", "-J--dry-run", "Main"})
	if status != 0 || !strings.Contains(out.String(), "text = "+value+"\n") {
		t.Errorf("status %d, %v, output:\n%s", status, err, &out)
	}
}

func FuzzArgFile(f *testing.F) {
	const alphabet = "an \t\r\n\"'\\#@"
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		text := make([]byte, random.IntN(12))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		f.Add(string(text))
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	f.Fuzz(func(t *testing.T, text string) {
		args := append(splitArgFile(text), text)
		var quoted strings.Builder
		for _, arg := range args {
			quoted.WriteString(`"` + escape.Replace(arg) + "\"\n")
		}
		if got := splitArgFile(quoted.String()); !slices.Equal(got, args) {
			t.Errorf("quoting %q and splitting gives %q", args, got)
		}
	})
}

func FuzzProperties(f *testing.F) {
	for _, seed := range []string{"Args = a \\\n  b", "a\\ b:\\u00e9\\", "#c\\\r\n=", "\\\n\\\n", "a=\\u12", "\xff\\\xfe"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		properties, err := parseProperties([]byte(text + "\n\n\nlast = value"))
		if err == nil && properties["last"] != "value" {
			t.Errorf("%q swallows the line after it: %q", text, properties)
		}
	})
}
