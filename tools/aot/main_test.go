package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"aot": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("AOT_CACHE_DIR", filepath.Join(env.WorkDir, ".cache"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "jar": jar, "cut": cut, "sha256": checksum, "windows": windows, "mainclass": mainClass,
		},
	})
}

// exits CODE COMMAND... runs a command that must fail with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// jar FILE DIR zips a directory.
func jar(ts *testscript.TestScript, _ bool, args []string) {
	dir, err := classpath.OpenEntry(ts.MkAbs(args[1]))
	ts.Check(err)
	var content bytes.Buffer
	ts.Check(dir.WriteJar(context.Background(), &content))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), content.Bytes(), 0o644))
}

// mainclass NAME FILE writes a class with a main method.
func mainClass(ts *testscript.TestScript, _ bool, args []string) {
	method := jartest.Member{Name: "main", Descriptor: "([Ljava/lang/String;)V", Flags: jartest.Public | jartest.Static}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), jartest.Class{Name: args[0], Methods: []jartest.Member{method}}.Bytes(), 0o644))
}

// cut FILE drops the second half of a file.
func cut(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.Truncate(ts.MkAbs(args[0]), int64(len(ts.ReadFile(args[0]))/2)))
}

// sha256 FILE sets $SUM.
func checksum(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv("SUM", fmt.Sprintf("%x", sha256.Sum256([]byte(ts.ReadFile(args[0])))))
}

// windows bom|utf16 FROM TO copies a file as Windows tools save it.
func windows(ts *testscript.TestScript, _ bool, args []string) {
	encoding := unicode.UTF8BOM
	if args[0] == "utf16" {
		encoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	}
	text, err := encoding.NewEncoder().String(strings.ReplaceAll(ts.ReadFile(args[1]), "\n", "\r\n"))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), []byte(text), 0o644))
}

func TestInterruptLeavesNoOutput(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	out := filepath.Join(t.TempDir(), "m.pb")
	var output strings.Builder
	code := run(ctx, []string{"merge", "--classpath", t.TempDir(), "--out", out}, &output, &output)
	if _, err := os.Stat(out); code != exitFailure || output.String() != "error: interrupted\n" || err == nil {
		t.Errorf("exit %d, output %q, stat %v", code, output.String(), err)
	}
}
