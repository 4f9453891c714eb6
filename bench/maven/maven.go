//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"
)

// moduleTime is a row of the reactor's summary, which says "41.5 s" or "04:12 min".
var moduleTime = regexp.MustCompile(`(?m)^\[INFO\] (\S+) \.+ SUCCESS \[ *(?:(\d+):)?([\d.]+) (?:s|min)\]`)

func (p *project) mavenHome() string { return p.dir + "-graalvm" }

func (p *project) maven(args ...string) *exec.Cmd {
	cmd := exec.Command("mvn", append([]string{"-B", "-Pnative"}, args...)...)
	cmd.Dir = p.dir
	cmd.Env = append(os.Environ(), "GRAALVM_HOME="+p.mavenHome(), "JAVA_HOME="+p.mavenHome())
	return cmd
}

// prepareMaven gives Maven what it needs to work, and lets it fetch its plugins.
func (p *project) prepareMaven() {
	p.shell(`cp -a "$GRAALVM_HOME/." "$1"`, p.mavenHome())
	p.run(p.maven("--non-recursive", "dependency:copy", "-DoutputDirectory=target",
		"-Dartifact=org.graalvm.buildtools:graalvm-reachability-metadata:${native-build-tools-plugin.version}:zip:repository"))
	// The plugin refuses a GraalVM without this schema.
	p.shell(`schema=$1/lib/svm/schemas/reachability-metadata-schema.json
[[ -e $schema ]] || { mkdir -p "${schema%/*}" && unzip -p target/*.zip 'schemas/reachability-metadata-schema*' >"$schema"; }`, p.mavenHome())
	p.shell(`mkdir -p dubbo/src/main/java/example
ln -s "$PWD"/dubbo/{api,shop}/src/main/java/example/* dubbo/src/main/java/example
unzip -q bazel-bin/dubbo/provider.aot/dubbo-aot.jar -d dubbo/given`)
	p.run(p.maven("package", "-DskipNativeBuild"))
}

// mavenBuild builds the service's module and keeps the executable. Its time is the module's own,
// without Maven's start, so that those of all services add up to no more than a whole build.
func (p *project) mavenBuild(s service, way string, args ...string) *build {
	output := p.run(p.maven(append(args, "--projects", s.name, "--also-make", "package")...))
	b := &build{service: s, way: way}
	for _, row := range moduleTime.FindAllStringSubmatch(output, -1) {
		if row[1] == s.name {
			b.took, _ = time.ParseDuration("0" + row[2] + "m" + row[3] + "s")
		}
	}
	_, builderLog, started := strings.Cut(output, "Generating '"+s.name+"'")
	if p.err == nil && (!started || b.took == 0) {
		p.err = fmt.Errorf("no builder or no time for %s in Maven's output:\n%s", s.name, output)
	}
	libraries, _ := filepath.Glob(filepath.Join(p.dir, s.name, "target/*.so"))
	p.keep(b, builderLog, filepath.Join(s.name, "target", s.name), libraries...)
	return b
}

// wantMavenToCompileAgain sees that the plugin starts the builder though nothing has changed, so
// that one build is its time for every kind of work.
func (p *project) wantMavenToCompileAgain() {
	if p.err != nil {
		return
	}
	cmd := p.maven("package")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	output, err := cmd.StdoutPipe()
	if p.err = errors.Join(err, cmd.Start()); p.err != nil {
		return
	}
	p.err = errors.New("with nothing changed Maven did not start the builder, so its own time for that must be measured")
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.Contains(lines.Text(), "Generating '"+services[0].name+"'") {
			p.err = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
			break
		}
	}
	_ = cmd.Wait() // It was killed.
}
