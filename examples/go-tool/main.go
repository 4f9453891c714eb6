// Command go-tool is a company's release tool: it compiles each jar with the company's hints and
// settings, and writes a bill of materials beside each executable.
//
//	go run ./examples/go-tool target/orders.jar target/billing.jar
package main

import (
	"context"
	"embed"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/rules-aot/rules_aot/pkg/build"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/repository"
	"github.com/rules-aot/rules_aot/pkg/sbom"
)

//go:embed hints
var company embed.FS

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	ok := releaseAll(ctx, os.Args[1:], repository.Upstream, os.Stdout)
	stop()
	if !ok {
		os.Exit(1)
	}
}

// releaseAll goes on after a jar that fails, so that one run tells all that is wrong.
func releaseAll(ctx context.Context, jars []string, downloadFrom string, out io.Writer) bool {
	ok := true
	for _, jar := range jars {
		for _, fault := range diag.List(release(ctx, jar, downloadFrom, out)) {
			ok = false
			fmt.Fprintf(out, "%s: %v\n", jar, fault)
			if fault.ID == "too-large" {
				fmt.Fprintln(out, "  or ask the platform team for a larger budget")
			}
		}
		if ctx.Err() != nil {
			return false
		}
	}
	return ok
}

func release(ctx context.Context, jar, downloadFrom string, out io.Writer) error {
	r := build.NewRequest(jar)
	r.Sources = append(r.Sources, classpath.Source{FS: company, Path: "hints"})
	r.Repository.DownloadFrom = downloadFrom
	r.Process.Profiles = []string{"production"}
	r.Compile.Options.Optimization = "2"
	r.Compile.MaxSize = 150e6
	r.Observe = func(event build.Event) {
		if event.Warning != nil {
			fmt.Fprintf(out, "%s: warning: %v\n", jar, event.Warning)
		} else if event.Step == "compile" {
			fmt.Fprintf(out, "%s: compile %s\n", jar, event.State)
		}
	}
	result, err := build.Run(ctx, r)
	if err != nil {
		return err
	}
	bill, err := sbom.CycloneDX(result.Manifest, filepath.Base(result.Image))
	if err != nil {
		return err
	}
	return os.WriteFile(result.Image+".cdx.json", bill, 0o644)
}
