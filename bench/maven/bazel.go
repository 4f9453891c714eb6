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

// bazelBuild edits the service, builds with the given arguments and keeps the executable.
func (p *project) bazelBuild(s service, way string, args ...string) *build {
	p.edit(s.name, s.source)
	b := &build{service: s, way: way, took: p.bazel(append([]string{"build"}, args...)...)}
	path := filepath.Join("bazel-bin", s.name, s.target)
	p.keep(b, p.shell(`cat "$1.log"`, path), path, path+".libs")
	return b
}

// freshClone times a build of the service in a copy of the project, whose Bazel has yet to start.
func (p *project) freshClone(s service) time.Duration {
	clone := &project{dir: p.dir + "-clone"}
	p.shell(`mkdir "$1" && tar -c --exclude='./bazel-*' --exclude=target . | tar -x -C "$1"`, clone.dir)
	if p.err != nil {
		return 0
	}
	defer clone.expunge()
	took := clone.bazel("build", s.label())
	p.err = clone.err
	return took
}
