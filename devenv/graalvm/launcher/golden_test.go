package main

import (
	"archive/zip"
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
)

var driver = flag.String("driver", "", "rewrite the golden files from this bin/native-image, which must be GraalVM's own driver")

// commonFile holds the whole builder command line for "native-image Main". The other golden files
// refer to its lines by number.
const commonFile = "testdata/common.txt"

// TestGolden compares the launcher with GraalVM's driver. Each folder of testdata has files.txtar,
// the working directory, and golden.txtar, in which a section's name is a command line and its
// content what the driver made of that. Only a line that starts with "launcher:" is our own.
func TestGolden(t *testing.T) {
	h := installedHome(t)
	if *driver != "" {
		lines := runDriver(t, h, realTempDir(t), []string{"Main"})
		check(t, os.WriteFile(commonFile, []byte(strings.Join(lines, "\n")+"\n"), 0o644))
	}
	text, err := os.ReadFile(commonFile)
	check(t, err)
	common := strings.Split(string(text), "\n")
	goldens, err := filepath.Glob("testdata/*/golden.txtar")
	if err != nil || len(goldens) == 0 {
		t.Fatal("found no golden files", err)
	}
	for _, golden := range goldens {
		t.Run(filepath.Base(filepath.Dir(golden)), func(t *testing.T) {
			dir := unpack(t, filepath.Join(filepath.Dir(golden), "files.txtar"))
			archive, err := txtar.ParseFile(golden)
			check(t, err)
			for i, section := range archive.Files {
				words := splitArgFile(section.Name + "\n")
				got, err := runLauncher(h, dir, words)
				note := ""
				if err != nil {
					note = "launcher: " + hidePaths(err.Error(), h.dir, dir) + "\n"
				}
				if *driver != "" {
					archive.Files[i].Data = []byte(abridge(runDriver(t, h, dir, words), common) + note)
				}
				if diff := cmp.Diff(string(archive.Files[i].Data), abridge(got, common)+note); diff != "" {
					t.Errorf("%s (-driver +launcher):\n%s", section.Name, diff)
				}
			}
			if *driver != "" {
				check(t, os.WriteFile(golden, txtar.Format(archive), 0o644))
			}
		})
	}
}

func installedHome(t *testing.T) *home {
	dir, err := filepath.EvalSymlinks(os.Getenv("GRAALVM_HOME"))
	if err == nil {
		_, err = os.Stat(filepath.Join(dir, "lib/svm/builder.json"))
	}
	if err != nil {
		t.Skip("GRAALVM_HOME must name a GraalVM that install.sh made:", err)
	}
	h, err := openHome(dir)
	check(t, err)
	return h
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func realTempDir(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	return dir
}

// unpack writes an archive's files. A name of the form JAR!/ENTRY is an entry of a jar, and
// LINK -> TARGET is a symbolic link.
func unpack(t *testing.T, file string) string {
	archive, err := txtar.ParseFile(file)
	check(t, err)
	dir := realTempDir(t)
	create := func(name string) string {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		return path
	}
	jars := map[string]*zip.Writer{}
	for _, f := range archive.Files {
		if link, target, ok := strings.Cut(f.Name, " -> "); ok {
			check(t, os.Symlink(target, create(link)))
		} else if jar, entry, ok := strings.Cut(f.Name, "!/"); ok {
			if jars[jar] == nil {
				out, err := os.Create(create(jar))
				check(t, err)
				jars[jar] = zip.NewWriter(out)
				defer func() { check(t, jars[jar].Close()); check(t, out.Close()) }()
			}
			w, err := jars[jar].Create(entry)
			check(t, err)
			_, err = w.Write(f.Data)
			check(t, err)
		} else {
			check(t, os.WriteFile(create(f.Name), f.Data, 0o644))
		}
	}
	return dir
}

var variable = regexp.MustCompile(`^[A-Z_]+=`)

// dryRun splits words into an environment and arguments, as a shell would.
func dryRun(dir string, words []string) (env, args []string) {
	env = []string{"PATH=/usr/bin:/bin", "LANG=C.UTF-8", "PWD=" + dir}
	for len(words) > 0 && variable.MatchString(words[0]) {
		env, words = append(env, words[0]), words[1:]
	}
	return env, append([]string{"--dry-run", "--verbose"}, words...)
}

func runLauncher(h *home, dir string, words []string) ([]string, error) {
	env, args := dryRun(dir, words)
	var out bytes.Buffer
	status, err := (&launcher{home: h, workDir: dir, env: assignments(env), stdout: &out, stderr: &out}).run(args)
	return outcome(status, hidePaths(out.String(), h.dir, dir), h), err
}

func runDriver(t *testing.T, h *home, dir string, words []string) []string {
	env, args := dryRun(dir, words)
	cmd := exec.Command(*driver, args...)
	cmd.Dir, cmd.Env = dir, env
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	if err != nil {
		t.Logf("%s\n%s", words, regexp.MustCompile(`(?m)^(Error|Caused by).*\n`).FindAll(out, 2))
	}
	return outcome(cmd.ProcessState.ExitCode(), hidePaths(string(out), filepath.Dir(filepath.Dir(*driver)), dir), h)
}

func hidePaths(text, home, dir string) string {
	return strings.NewReplacer(dir, "$WORK", home, "$GRAALVM_HOME").Replace(text)
}

// varying matches the arguments whose values belong to one run or one machine.
var varying = regexp.MustCompile(`^'?(DRIVER_TEMP_DIR_ENV_VARIABLE=|-XX:MaxRAMPercentage=|-Dsvm.build.memoryUsageReasonText=|/proc/|-H:ImageBuildID@driver=).*`)

// outcome reduces a dry run's output to what both programs must agree on, one argument a line.
func outcome(status int, output string, h *home) []string {
	if status != 0 {
		return []string{fmt.Sprint("exit status ", status)}
	}
	var lines []string
	if strings.Contains(output, "Warning: ") {
		lines = append(lines, "(a warning)")
	}
	_, command, _ := strings.Cut(output, "Executing [\n")
	for line := range strings.SplitSeq(strings.TrimSuffix(command, "\n]\n"), " \\\n") {
		switch {
		case line == withoutForeignAPI, slices.Contains(h.Exports, line):
			continue
		case strings.HasPrefix(line, "--enable-native-access="):
			line = "--enable-native-access=" + sortList(strings.TrimPrefix(line, "--enable-native-access="), ",")
		case len(lines) > 0 && lines[len(lines)-1] == "--module-path":
			line = sortList(line, ":")
		}
		// Whether a path needs quotes depends on where the test runs.
		lines = append(lines, varying.ReplaceAllString(strings.Trim(line, "'"), "${1}*"))
	}
	return lines
}

// sortList is for the lists that the driver gives in the order of a directory or a hash table.
func sortList(list, separator string) string {
	return strings.Join(slices.Sorted(strings.SplitSeq(strings.Trim(list, "'"), separator)), separator)
}

// abridge replaces each run of lines that common has too with their numbers there.
func abridge(lines, common []string) string {
	var text strings.Builder
	for len(lines) > 0 {
		start, length := slices.Index(common, lines[0]), 1
		for start >= 0 && length < min(len(lines), len(common)-start) && lines[length] == common[start+length] {
			length++
		}
		if length > 1 {
			fmt.Fprintf(&text, "(common %d-%d)\n", start+1, start+length)
		} else {
			fmt.Fprintln(&text, lines[0])
		}
		lines = lines[length:]
	}
	return text.String()
}
