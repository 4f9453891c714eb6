//go:build linux

// Command build measures `aot build` on a jar that the cache knows: as it is, and with new timestamps.
//
//	go build ./tools/aot && go -C bench run ./build [-image-mb 87] ../aot JAR
package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

var (
	imageMB = flag.Int("image-mb", 0, "fill the cache with an image of this `size` from a script, in place of a compile")
	runs    = flag.Int("runs", 7, "the `number` of runs for each case")
)

func main() {
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() != 2 || *runs < 1 {
		log.Fatal("usage: build [-image-mb N] [-runs N] AOT JAR")
	}
	scratch, err := os.MkdirTemp("", "aot-bench")
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(run(flag.Arg(0), flag.Arg(1), scratch), os.RemoveAll(scratch)); err != nil {
		log.Fatal(err)
	}
}

func run(aot, original, scratch string) (err error) {
	home, jar := os.Getenv("GRAALVM_HOME"), filepath.Join(scratch, "app.jar")
	if *imageMB > 0 {
		if home, err = scriptedGraalVM(home, filepath.Join(scratch, "graalvm")); err != nil {
			return err
		}
	}
	fmt.Println("case, median wall, median CPU")
	var date uint16
	for _, c := range []struct {
		name    string
		runs    int
		rewrite bool
	}{{"empty cache", 1, true}, {"unchanged", *runs, false}, {"new timestamps", *runs, true}} {
		var walls, cpus []time.Duration
		for range c.runs {
			if date++; c.rewrite {
				if err := redate(original, jar, date); err != nil {
					return err
				}
			}
			command := exec.Command(aot, "build", jar, "--offline", "--graalvm", home, "--cache-dir", filepath.Join(scratch, "cache"))
			start := time.Now()
			output, err := command.CombinedOutput()
			if err != nil || bytes.Contains(output, []byte("compile: cached")) != (date > 1) {
				return errors.Join(fmt.Errorf("%s:\n%s", c.name, output), err)
			}
			walls, cpus = append(walls, time.Since(start)), append(cpus, command.ProcessState.UserTime()+command.ProcessState.SystemTime())
		}
		slices.Sort(walls)
		slices.Sort(cpus)
		fmt.Printf("%s, %.2f s, %.2f s\n", c.name, walls[c.runs/2].Seconds(), cpus[c.runs/2].Seconds())
	}
	return nil
}

// scriptedGraalVM links all of a GraalVM but its driver. A build from the cache never runs that.
func scriptedGraalVM(home, dir string) (string, error) {
	script := fmt.Sprintf("#!/bin/sh\nhead -c %d000000 /dev/urandom | cat /bin/true - >.aot/out/app\necho {} >.aot/out/build-artifacts.json\n", *imageMB)
	err := errors.Join(os.MkdirAll(dir+"/bin", 0o755), os.WriteFile(dir+"/bin/native-image", []byte(script), 0o755))
	for _, name := range []string{"bin/java", "conf", "include", "lib", "release"} {
		err = errors.Join(err, os.Symlink(filepath.Join(home, name), filepath.Join(dir, name)))
	}
	return dir, err
}

// redate copies a jar with another date on every file.
func redate(from, to string, date uint16) error {
	jar, err := zip.OpenReader(from)
	if err != nil {
		return err
	}
	defer jar.Close()
	var content bytes.Buffer
	out := zip.NewWriter(&content)
	for _, file := range jar.File {
		header := file.FileHeader
		header.ModifiedDate = 40<<9 | 1<<5 | date%28 + 1 //nolint:staticcheck // CreateRaw ignores Modified.
		packed, readErr := file.OpenRaw()
		w, writeErr := out.CreateRaw(&header)
		if err := errors.Join(readErr, writeErr); err != nil {
			return err
		}
		if _, err := io.Copy(w, packed); err != nil {
			return err
		}
	}
	if err := out.Close(); err != nil {
		return err
	}
	return os.WriteFile(to, content.Bytes(), 0o644)
}
