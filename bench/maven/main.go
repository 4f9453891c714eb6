//go:build linux

// Command maven builds three services with rules_aot and with native-maven-plugin, on one GraalVM,
// and prints the ratios. It compiles twelve executables and needs a quiet machine.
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
	r.measureBazel(p)
	p.bazel("shutdown")
	r.measureMaven(p)
	if p.err != nil {
		return p.err
	}
	runExecutables(r.builds)
	return r.print(os.Stdout)
}

func (r *results) measureBazel(p *project) {
	for _, s := range slices.Backward(services) {
		r.beforeBuilder = slices.Insert(r.beforeBuilder, 0, p.beforeBuilder(s))
		// The first service comes last, and is built beside the others.
		labels := []string{s.label()}
		if s == services[0] {
			labels = allLabels()
		}
		r.builds = append(r.builds, p.bazelBuild(s, ourDefault, labels...))
	}

	first := services[0]
	withTest := []string{"build", first.label(), first.label() + "_test"}
	p.bazel(withTest...)
	r.unchanged = p.bazel(withTest...)
	p.edit(first.name, "src/test/java/example/ServerTest.java")
	r.testEdit = p.bazel(withTest...)
	r.clone = p.freshClone(first)
	log.Printf("before the builder %v, unchanged %v, test %v, clone %v", r.beforeBuilder, r.unchanged, r.testEdit, r.clone)

	for _, s := range services {
		p.bazel("clean")
		r.builds = append(r.builds, p.bazelBuild(s, ourRelease, "-c", "opt", s.label()))
	}
}

func (r *results) measureMaven(p *project) {
	builds, whole := p.mavenBuilds(mavenDefault)
	p.wantMavenToCompileAgain()
	quick, wholeQuick := p.mavenBuilds(mavenQuick, "-DquickBuild=true")
	r.builds, r.whole, r.wholeQuick = slices.Concat(r.builds, builds, quick), whole, wholeQuick
}
