package framework

import (
	"context"
	"crypto/sha256"
	_ "embed" // For the Java source.
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed Lookups.java
var lookupsSource string

// compileOnce compiles on the request's class path, unless the rehearsal has.
func (w *Workspace) compileOnce(ctx context.Context, sources, classes string) error {
	if names, err := listFiles(sources); len(names) == 0 || err != nil {
		return err
	}
	key, err := w.key(filepath.Base(classes), sources, classes)
	if err != nil {
		return err
	}
	if done, found := w.rehearsal.find(key); found {
		return w.restore(done)
	}
	if err := w.compile(ctx, sources, classes, w.classPath); err != nil || !w.rehearsal.recording {
		return err
	}
	files := map[string][]byte{}
	if err := readFiles(files, classes); err != nil {
		return err
	}
	w.rehearsal.record(key, result{Files: map[string]map[string][]byte{filepath.Base(classes): files}})
	return nil
}

// runOnce runs a rehearsable program, unless the rehearsal has.
func (w *Workspace) runOnce(ctx context.Context, program Program) error {
	anywhere := program
	anywhere.Args = w.moveOutputs(program.Args, "")
	key, err := w.key(anywhere)
	if err != nil {
		return err
	}
	done, found := w.rehearsal.find(key)
	switch {
	case w.rehearsal.recording:
		if done, err = w.runWatched(ctx, program); err != nil {
			return err
		}
		w.rehearsal.record(key, done)
	case !found:
		return w.run(ctx, program, w.classPathOf(program))
	}
	return w.restore(done)
}

// runWatched gives the program output directories of its own, and notes what it seeks on the class path.
func (w *Workspace) runWatched(ctx context.Context, program Program) (result, error) {
	dir, err := os.MkdirTemp(w.root, "watched")
	if err != nil {
		return result{}, err
	}
	sources, loader, lookups := filepath.Join(dir, "loader-sources"), filepath.Join(dir, "loader"), filepath.Join(dir, "lookups")
	if err := writeFiles(map[string]string{"Lookups.java": lookupsSource}, sources, loader); err != nil {
		return result{}, err
	}
	if err := w.compile(ctx, sources, loader, nil); err != nil {
		return result{}, err
	}
	done := result{Files: map[string]map[string][]byte{}}
	for _, output := range w.outputs() {
		done.Files[filepath.Base(output)] = map[string][]byte{}
		err = errors.Join(err, os.Mkdir(filepath.Join(dir, filepath.Base(output)), 0o700))
	}
	program.Args = w.moveOutputs(program.Args, dir)
	program.Options = append(slices.Clone(program.Options), "-Djava.system.class.loader=Lookups", "-Drulesaot.path="+w.classPathOf(program), "-Drulesaot.lookups="+lookups)
	if err := errors.Join(err, w.run(ctx, program, loader)); err != nil {
		return result{}, err
	}
	sought, err := os.ReadFile(lookups)
	names := strings.Split(string(sought), "\x00")
	done.Lookups = slices.Compact(slices.Sorted(slices.Values(names[:len(names)-1])))
	for name, files := range done.Files {
		err = errors.Join(err, readFiles(files, filepath.Join(dir, name)), w.makeStable(files))
	}
	return done, err
}

func (w *Workspace) outputs() []string { return []string{w.Sources, w.Resources, w.Classes} }

// moveOutputs returns args with the output directories in dir.
func (w *Workspace) moveOutputs(args []string, dir string) []string {
	moved := slices.Clone(args)
	for i, arg := range moved {
		if slices.Contains(w.outputs(), arg) {
			moved[i] = filepath.Join(dir, filepath.Base(arg))
		}
	}
	return moved
}

// key digests what decides a piece of work besides the request's class path: the JDK, its description,
// the contents of dirs, and what known fixes add to that path.
func (w *Workspace) key(work any, dirs ...string) (string, error) {
	jdk, _ := os.ReadFile(filepath.Join(w.Request.JavaHome, "release")) // The work reports a JDK that is none.
	inputs := []any{jdk, w.Request.GraalVM, work}
	for _, dir := range slices.Concat(dirs, w.classPath[len(w.Request.ClassPath.Entries()):]) {
		files := map[string][]byte{}
		if err := readFiles(files, dir); err != nil {
			return "", err
		}
		inputs = append(inputs, files)
	}
	sum := sha256.New()
	err := json.NewEncoder(sum).Encode(inputs)
	return hex.EncodeToString(sum.Sum(nil)), err
}

func (w *Workspace) restore(done result) error {
	for dir, files := range done.Files {
		for name, content := range files {
			name, err := filepath.Localize(dir + "/" + name)
			if err == nil {
				err = writeFile(w.path(name), content)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
