//go:build linux

package main

import (
	"os/exec"
	"path/filepath"
	"time"
)

func (p *project) bazel(args ...string) time.Duration {
	return timed(func() { p.run(exec.Command("bazel", args...)) })
}

func (p *project) expunge() { (&project{dir: p.dir}).bazel("clean", "--expunge") }

func allLabels() (labels []string) {
	for _, s := range services {
		labels = append(labels, s.label())
	}
	return labels
}

// beforeBuilder times all steps but the compile, for four edits in a row. The first may have to
// start Bazel's Java compiler, and to take the jars out of the cache.
func (p *project) beforeBuilder(s service) (edits []time.Duration) {
	for range 4 {
		p.edit(s.name, s.source)
		edits = append(edits, p.bazel("build", "--output_groups=manifest", s.label()))
	}
	return edits
}

// bazelBuild builds with the given arguments and keeps the executable.
func (p *project) bazelBuild(s service, way string, args ...string) *build {
	b := &build{service: s, way: way, took: p.bazel(append([]string{"build"}, args...)...)}
	path := filepath.Join("bazel-bin", s.name, s.target)
	p.keep(b, p.shell(`cat "$1.log"`, path), path, path+".libs")
	return b
}

// freshClone times a build of the service in a copy of the project, whose Bazel has yet to start.
func (p *project) freshClone(s service) time.Duration {
	clone := &project{dir: p.shell(`clone=$(mktemp -d "$PWD-clone.XXXXXX") && tar -c --exclude='./bazel-*' --exclude=target . | tar -x -C "$clone" && printf %s "$clone"`)}
	if p.err != nil {
		return 0
	}
	defer clone.expunge()
	// devenv lends Gazelle the machine's Go build cache, which users' Bazel does not. Downloads stay cached.
	took := clone.bazel("build", "--repo_env=GO_REPOSITORY_USE_HOST_CACHE=0", "--repo_env=GO_REPOSITORY_USE_HOST_MODCACHE=1", s.label())
	p.err = clone.err
	return took
}

// useRelease makes the project depend on the release archive of the checkout's last commit.
func (p *project) useRelease(checkout string) {
	p.shell(`release=$("$1/tools/release.sh" "$PWD-release" 0.0.0)
cp spring-boot/.bazelrc .bazelrc
sed -n '/^archive_override/,/^)/p' "$release/notes.md" | sed "s|https://.*/|file://$release/|" >>MODULE.bazel`, checkout)
}
