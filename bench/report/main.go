// Command report measures aot report, diff and explain on generated inputs of the Dubbo example's
// size, and of ten times that.
//
//	go -C bench run ./report -aot "$(command -v aot)"
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The Dubbo example has about this many jars and hints. Its jars have 230 classes each, and the JDK adds more.
const (
	jars          = 67
	classesPerJar = 400
	hintsPerJar   = 40
	runs          = 5
)

var aot = flag.String("aot", "aot", "the aot `command` to measure")

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := errors.Join(measureAt(1), measureAt(10)); err != nil {
		log.Fatal(err)
	}
}

func measureAt(scale int) error {
	dir, err := os.MkdirTemp("", "aot-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := errors.Join(generate(dir, scale*jars, 1), generate(dir, scale*jars, 2)); err != nil {
		return err
	}
	fmt.Printf("%d jars, %d classes, %d hints\n", scale*jars, scale*jars*classesPerJar, scale*jars*hintsPerJar)
	for _, line := range []string{
		"report 1.json", "report 1.json --html page.html", "diff 1.json 2.json", "diff 1.pb 2.pb",
		"explain 1.pb org.lib7.Class7", "explain 1.pb org.lib7.Clsas7",
	} {
		var walls, cpus []time.Duration
		for range runs {
			start := time.Now()
			state, err := run(dir, strings.Fields(line)...)
			if err != nil {
				return err
			}
			walls, cpus = append(walls, time.Since(start)), append(cpus, state.UserTime()+state.SystemTime())
		}
		slices.Sort(walls)
		slices.Sort(cpus)
		fmt.Printf("  %-32s %6.2f s wall %6.2f s CPU\n", line, walls[runs/2].Seconds(), cpus[runs/2].Seconds())
	}
	return nil
}

// run accepts the exit status of a difference and of a name that is not registered.
func run(dir string, args ...string) (*os.ProcessState, error) {
	var stderr strings.Builder
	command := exec.Command(*aot, args...)
	command.Dir, command.Stderr = dir, &stderr
	err := command.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err == nil || exited && (stderr.Len() == 0 || strings.Contains(stderr.String(), "[not-registered]")) {
		return command.ProcessState, nil
	}
	return nil, fmt.Errorf("aot %s: %w\n%s", args[0], err, &stderr)
}

type part struct {
	Format int     `json:"reportFormat,omitempty"`
	Name   string  `json:"name"`
	Size   int     `json:"size"`
	Code   int     `json:"code"`
	Parts  []*part `json:"parts,omitempty"`
}

func (p *part) add(inner *part) {
	p.Parts, p.Size, p.Code = append(p.Parts, inner), p.Size+inner.Size, p.Code+inner.Code
}

// generate writes VERSION.json and VERSION.pb. Each size and each tenth hint depends on the version.
func generate(dir string, count, version int) error {
	image := &part{Format: 1, Name: "server"}
	merge := []string{"merge", "--out", fmt.Sprint(version, ".pb")}
	for lib := range count {
		jar := &part{Name: fmt.Sprintf("lib%d-%d.jar", lib, version)}
		for class := range classesPerJar / 20 {
			pkg := &part{Name: fmt.Sprintf("org.lib%d.part%d", lib, class)}
			for i := range 20 {
				size := version + 40_000/(1+class)/(1+i)
				pkg.add(&part{Name: fmt.Sprint("GeneratedClass", i), Size: size, Code: size})
			}
			jar.add(pkg)
		}
		image.add(jar)

		var hints []string
		for class := range hintsPerJar {
			field := "value"
			if class%10 == 0 {
				field += fmt.Sprint(version)
			}
			hints = append(hints, fmt.Sprintf(`{"name": "org.lib%d.Class%d", "allDeclaredMethods": true, "fields": [{"name": %q}]}`, lib, class, field))
		}
		// A directory serves as well as a jar of that name.
		metadata := filepath.Join(dir, jar.Name, "META-INF", "native-image")
		if err := errors.Join(os.MkdirAll(metadata, 0o755), os.WriteFile(filepath.Join(metadata, "reflect-config.json"), []byte("["+strings.Join(hints, ",")+"]"), 0o644)); err != nil {
			return err
		}
		merge = append(merge, "--classpath", jar.Name)
	}
	content, errEncode := json.Marshal(image)
	_, errMerge := run(dir, merge...)
	return errors.Join(errEncode, errMerge, os.WriteFile(filepath.Join(dir, fmt.Sprint(version, ".json")), content, 0o644))
}
