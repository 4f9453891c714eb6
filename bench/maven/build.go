//go:build linux

package main

import (
	"log"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

var peakMemory = regexp.MustCompile(`Peak RSS: ([\d.]+\w+)`)

// A build is what one way of compiling a service cost, and what it made.
type build struct {
	service    service
	way        string
	took       time.Duration
	peak       string
	executable string
	size       int64
	runs       []serverRun
	// err says why the executable did not answer.
	err error
}

// keep copies the executable and its libraries out of the next build's way.
func (p *project) keep(b *build, builderLog, executable string, libraries ...string) {
	dir := filepath.Join(p.dir+"-executables", b.service.name, b.way)
	p.shell(`mkdir -p "$1" && cp -rL --no-preserve=mode -t "$@" && chmod -R u+x "$1"`, append([]string{dir, executable}, libraries...)...)
	if p.err != nil {
		return
	}
	b.executable = filepath.Join(dir, filepath.Base(executable))
	var info os.FileInfo
	if info, p.err = os.Stat(b.executable); p.err == nil {
		b.size = info.Size()
	}
	if match := peakMemory.FindStringSubmatch(builderLog); match != nil {
		b.peak = match[1]
	}
	log.Printf("%s, %s: %.0f s, %s", b.service.name, b.way, b.took.Seconds(), b.peak)
}

// untilRunning is the time from the command to the executable's first answer.
func (b *build) untilRunning() time.Duration {
	return b.took + median(b.runs, func(r serverRun) time.Duration { return r.StartUp })
}
