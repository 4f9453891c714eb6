package nativeimage

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// tracedProgram uses the headers and libraries that every image does.
const tracedProgram = `#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
const char *zlibVersion(void);
int main(void) { return puts(zlibVersion()); }
`

// ToolchainTrace tells one C toolchain from another.
type ToolchainTrace struct {
	// Files are the sorted real paths of its programs, headers and libraries.
	Files []string
	// Output is what it says of its versions and settings.
	Output string
}

// TraceToolchain compiles and links a small program as [Compile] would an image, below the
// directory temp, and returns what took part. It knows the options of GCC and Clang.
func TraceToolchain(ctx context.Context, r Request, temp string) (*ToolchainTrace, error) {
	args := []string{"-v", "-H", "-Wl,-v", "-Wl,-t", "-w", "traced.c", "-o", "traced", "-L" + zlibDir, "-lz", "-ldl", "-lpthread"}
	if r.Options.Link == Static {
		args = append(args, "-static")
	}
	for _, arg := range r.Options.ExtraArgs {
		if library, found := strings.CutPrefix(arg, "-H:NativeLinkerOption=-l"); found {
			args = append(args, "-l"+library)
		} else if dir, found := strings.CutPrefix(arg, "-H:NativeLinkerOption=-L"); found {
			args = append(args, "-L"+dir)
		}
	}
	var trace ToolchainTrace
	err := r.inScratch(temp, func(scratch string) error {
		if err := os.WriteFile(filepath.Join(scratch, "traced.c"), []byte(tracedProgram), 0o600); err != nil {
			return err
		}
		output, err := r.runCompiler(ctx, scratch, args...)
		if err != nil {
			complaints := complaint.FindAllString(output, 1)
			return fmt.Errorf("%s cannot link a C program with zlib: %w%s", r.C.Compiler, err, quote(complaints))
		}
		trace.Files = r.filesIn(output, scratch)
		trace.Output = withoutScratch(output, scratch)
		return nil
	})
	return &trace, err
}

var (
	complaint    = regexp.MustCompile(`(?m)^.*(error:|cannot find|not found|unable to find).*$`)
	absolutePath = regexp.MustCompile(`/[^\s"'():=,]+`)
	// listedPath is a line of -H or -t, where a path may hold spaces.
	listedPath = regexp.MustCompile(`(?m)^(?:\.+ )?(/[^(\r\n]+)`)
)

func (r Request) filesIn(output, scratch string) []string {
	named := append(absolutePath.FindAllString(output, -1), r.C.Compiler)
	for _, match := range listedPath.FindAllStringSubmatch(output, -1) {
		named = append(named, match[1])
	}
	for _, variable := range r.environment(scratch) {
		if dirs, found := strings.CutPrefix(variable, "PATH="); found {
			for _, dir := range filepath.SplitList(dirs) {
				named = append(named, dir+"/as", dir+"/ld", dir+"/objcopy", dir+"/strip")
			}
		}
	}
	slices.Sort(named)
	files, libraryDirs := realFiles(slices.Compact(named), scratch), map[string]bool{}
	// An image may link any archive beside these, since classes can ask for one by name.
	for _, file := range files {
		if dir := filepath.Dir(file); strings.HasPrefix(filepath.Base(file), "lib") && !libraryDirs[dir] {
			libraryDirs[dir] = true
			siblings, _ := os.ReadDir(dir)
			for _, sibling := range siblings {
				if strings.HasSuffix(sibling.Name(), ".a") {
					files = append(files, filepath.Join(dir, sibling.Name()))
				}
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func realFiles(paths []string, scratch string) (files []string) {
	for _, path := range paths {
		path, _ = filepath.EvalSymlinks(path)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !strings.Contains(path, filepath.Base(scratch)) {
			files = append(files, path)
		}
	}
	return files
}

// withoutScratch drops the names that differ from run to run.
func withoutScratch(output, scratch string) string {
	resolved, _ := filepath.EvalSymlinks(scratch)
	names := regexp.MustCompile(`(` + regexp.QuoteMeta(scratch) + `|` + regexp.QuoteMeta(resolved) + `)\S*`)
	// The parts of a compiler write at once, so their lines may come in any order.
	lines := strings.Split(names.ReplaceAllString(output, ""), "\n")
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
