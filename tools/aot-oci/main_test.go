package main

import (
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"aot-oci": main, "image.push": main})
}

func TestScripts(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the scripts put this machine's own programs into images")
	}
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("REGISTRY", server.Listener.Addr().String())
			env.Setenv("ARCH", runtime.GOARCH)
			tool, err := exec.LookPath("image.push")
			if err != nil {
				return err
			}
			return os.Symlink(tool, filepath.Join(env.WorkDir, "image.push"))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"config": config},
	})
}

// config REFERENCE prints the configuration of an image in the registry.
func config(ts *testscript.TestScript, absent bool, args []string) {
	reference, err := name.ParseReference(args[0])
	ts.Check(err)
	image, err := remote.Image(reference)
	if absent != (err != nil) {
		ts.Fatalf("pulling %s: %v", reference, err)
	}
	if !absent {
		content, err := image.RawConfigFile()
		ts.Check(err)
		_, err = ts.Stdout().Write(content)
		ts.Check(err)
	}
}
