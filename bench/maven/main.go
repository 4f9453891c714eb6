//go:build linux

// Command maven builds three services with rules_aot and with native-maven-plugin, on one GraalVM,
// and prints the ratios. It compiles thirteen executables and needs a quiet machine.
//
//	make bench
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
)

// The ways to build a service.
const (
	mavenDefault = "Maven"
	mavenQuick   = "Maven quickBuild"
	ourDefault   = "rules_aot"
	ourRelease   = "rules_aot -c opt"
)

func main() {
	log.SetFlags(log.Ltime)
	name := flag.String("serve", "", "in place of the benchmark, measure one start of this `service`, whose executable is the argument")
	flag.Parse()
	var err error
	if i := slices.IndexFunc(services, func(s service) bool { return s.name == *name }); i >= 0 {
		err = serve(services[i], flag.Arg(0))
	} else if *name != "" {
		err = fmt.Errorf("-serve %s: there is no such service", *name)
	} else {
		err = benchmark()
	}
	if err != nil {
		log.Fatal(err)
	}
}

func benchmark() (err error) {
	checkout, err := filepath.Abs("..")
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "aot-bench")
	if err != nil {
		return err
	}
	p := newProject(filepath.Join(scratch, "services"), checkout)
	defer func() {
		p.expunge()
		err = errors.Join(err, os.RemoveAll(scratch))
	}()

	log.Print("fetching dependencies and building the tools")
	for _, mode := range []string{"opt", "fastbuild"} {
		// Maven needs that jar, which Bazel would leave in a warm cache.
		p.bazel(append([]string{"build", "-c", mode, "--output_groups=manifest", "--remote_download_regex=.*/dubbo-aot.jar"}, allLabels()...)...)
	}
	p.prepareMaven()

	var r results
	for _, s := range services {
		r.beforeBuilder = append(r.beforeBuilder, p.beforeBuilder(s))
	}
	// The first service comes last, and is built beside the others.
	for _, s := range slices.Backward(services) {
		r.measureBuilds(p, s)
	}
	r.measureReuse(p, checkout)
	p.wantMavenToCompileAgain()
	if p.err != nil {
		return p.err
	}
	p.bazel("shutdown")
	runExecutables(r.builds)
	return r.print(os.Stdout)
}

// measureBuilds puts each of our builds next to those that it is compared with, since a machine's
// speed can drift by a third in a quarter of an hour.
func (r *results) measureBuilds(p *project, s service) {
	p.bazel("clean")
	p.edit(s.name, s.source)
	release := p.bazelBuild(s, ourRelease, "-c", "opt", s.label())
	maven := p.mavenBuild(s, mavenDefault)

	// An edit follows a build, of which the clean has left nothing.
	p.bazel("build", "--output_groups=manifest", s.label())
	labels := []string{s.label()}
	if s == services[0] {
		labels = allLabels()
		p.bazel(append([]string{"build"}, labels[1:]...)...)
	}
	p.edit(s.name, s.source)
	ours := p.bazelBuild(s, ourDefault, labels...)
	quick := p.mavenBuild(s, mavenQuick, "-DquickBuild=true")
	r.builds = append(r.builds, release, maven, ours, quick)
}

// measureReuse times the builds of the first service that need no compile.
func (r *results) measureReuse(p *project, checkout string) {
	first := services[0]
	withTest := []string{"build", first.label(), first.label() + "_test"}
	p.bazel(withTest...)
	r.unchanged = p.bazel(withTest...)
	p.edit(first.name, "src/test/java/example/ServerTest.java")
	r.testEdit = p.bazel(withTest...)

	r.cloneOfSource = p.freshClone(first)
	p.useRelease(checkout)
	p.freshClone(first) // Fills the cache, since a release's commands have other bytes.
	r.cloneOfRelease = p.freshClone(first)
	log.Printf("unchanged %v, test %v, clones %v and %v", r.unchanged, r.testEdit, r.cloneOfRelease, r.cloneOfSource)
}
