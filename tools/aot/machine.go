package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/internal/cli"
	"github.com/rules-aot/rules_aot/pkg/build"
	"github.com/rules-aot/rules_aot/pkg/report"
	"github.com/rules-aot/rules_aot/pkg/repository"
)

// upstream is a variable so that tests can empty it, in Go or with the linker's -X.
var upstream = repository.Upstream

// machineFlags say where results and downloads are kept, and where the latter come from.
type machineFlags struct {
	cacheDir, cacheSize  string
	mayDownload, offline bool
}

func (f *machineFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.cacheDir, "cache-dir", "", "the cache's `DIR` (default $AOT_CACHE_DIR, or aot in your cache directory)")
	cmd.Flags().StringVar(&f.cacheSize, "cache-size", "", "the `SIZE` that the cache is kept under (default $AOT_CACHE_SIZE, or 5GB)")
}

func (f *machineFlags) registerDownload(cmd *cobra.Command) {
	f.mayDownload = true
	cmd.Flags().BoolVar(&f.offline, "offline", false, "never download the metadata repository (also if $AOT_OFFLINE is set)")
}

func (f *machineFlags) request() (build.Request, error) {
	r := build.NewRequest()
	if f.cacheDir != "" {
		r.Cache.Dir, r.Repository.CacheDir = f.cacheDir, f.cacheDir
	}
	if text := cmp.Or(f.cacheSize, os.Getenv("AOT_CACHE_SIZE")); text != "" {
		size, err := report.ParseBytes(text)
		if err != nil || size <= 0 {
			return r, cli.UsageErrorf("the cache size %q: want one such as 500MB or 10GB", text)
		}
		r.Cache.MaxSize = int64(size)
	}
	if f.mayDownload && !f.offline && os.Getenv("AOT_OFFLINE") == "" {
		r.Repository.DownloadFrom = cmp.Or(os.Getenv("AOT_REPOSITORY_MIRROR"), upstream)
	}
	return r, nil
}
