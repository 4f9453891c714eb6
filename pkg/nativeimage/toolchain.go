package nativeimage

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/hermetic"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

//go:embed embedded/library_lookup.c
var libraryLookupSource string

// toolchainArguments name response files, since the flags themselves hold paths of this machine.
func (r Request) toolchainArguments() []string {
	args := []string{"--native-compiler-path=" + compilerDir + "/" + filepath.Base(r.C.Compiler)}
	if len(r.C.Flags)+len(r.C.LinkFlags) > 0 {
		args = append(args, "--native-compiler-options=@"+privateFromCompiler+compileFlagsFile)
	}
	if len(r.linkFlags()) > 0 {
		args = append(args, "-H:NativeLinkerOption=@"+privateFromCompiler+linkFlagsFile)
	}
	if r.C.Zlib != "" {
		args = append(args, "-H:CLibraryPath="+zlibDir)
	}
	for _, entry := range r.C.Environment {
		name, _, _ := strings.Cut(entry, "=")
		args = append(args, "-E"+name)
	}
	return args
}

func (r Request) linkFlags() []string {
	if r.libraryDirectory() == "" {
		return r.C.LinkFlags
	}
	return append([]string{privateFromCompiler + libraryLookupFile, "-Wl,--wrap=dlopen"}, r.C.LinkFlags...)
}

// libraryDirectory is the name of the directory beside the image that it must also search, if any.
func (r Request) libraryDirectory() string {
	libraries := r.Outputs.Libraries
	if r.GraalVM.OS != "linux" || r.Options.Link == Static || libraries == "" || filepath.Dir(filepath.Clean(libraries)) != filepath.Dir(r.Outputs.Image) {
		return ""
	}
	return filepath.Base(libraries)
}

func (r Request) stageToolchain(scratch string) error {
	// The whole directory is linked, because a compiler finds its parts relative to itself.
	err := link(filepath.Dir(r.C.Compiler), filepath.Join(scratch, compilerDir))
	if r.C.Zlib != "" {
		err = errors.Join(err, link(r.C.Zlib, filepath.Join(scratch, zlibDir, "libz.a")))
	}
	if r.C.Objcopy != "" && r.Options.Debug { // The builder looks for it by this name on PATH.
		err = errors.Join(err, link(r.C.Objcopy, filepath.Join(scratch, toolsDir, "objcopy")))
	}
	// The probes are linked and run, so they need the link flags too.
	compileFlags := r.responseFile(slices.Concat(r.C.Flags, r.C.LinkFlags))
	for path, content := range map[string]string{
		privateDir + "/" + compileFlagsFile:  compileFlags,
		tempDir + "/" + compileFlagsFile:     compileFlags, // For the JDK libraries' shims.
		privateDir + "/" + linkFlagsFile:     r.responseFile(r.linkFlags()),
		privateDir + "/" + libraryLookupFile: fmt.Sprintf("#define LIBRARY_DIRECTORY %s\n%s", cString(r.libraryDirectory()), libraryLookupSource),
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(scratch, path), []byte(content), 0o600))
	}
	return err
}

// checkLibc refuses a compiler for another libc than the JDK's libraries were chosen for. Such an
// image may well link, and then crash.
func (r Request) checkLibc(ctx context.Context, scratch string) error {
	if r.GraalVM.OS != "linux" {
		return nil
	}
	// A compiler that does not run is for the builder to report.
	if macros, err := r.runCompiler(ctx, scratch, "-E", "-dM", "-include", "limits.h", "-xc", os.DevNull); err == nil {
		switch glibc := strings.Contains(macros, "#define __GLIBC__ "); {
		case glibc && r.Options.Link == Static:
			return &diag.Error{
				ID:       "wrong-libc",
				Message:  "a static image needs a C toolchain for musl, and " + r.C.Compiler + " is for glibc",
				Fix:      "pass such a compiler with --cc, or use --link mostly_static",
				BazelFix: `register a musl C toolchain, or set link = "mostly_static"`,
			}
		case !glibc && r.Options.Link != Static:
			return &diag.Error{
				ID:       "wrong-libc",
				Message:  r.C.Compiler + " is not for glibc, which every image needs unless it is static",
				Fix:      "pass --link static, or a compiler for glibc",
				BazelFix: `set link = "static", or use a C toolchain for glibc`,
			}
		}
	}
	return nil
}

// runCompiler calls the staged C compiler with the toolchain's flags.
func (r Request) runCompiler(ctx context.Context, scratch string, args ...string) (string, error) {
	var output strings.Builder
	err := hermetic.Command{
		Path:   filepath.Join(scratch, compilerDir, filepath.Base(r.C.Compiler)),
		Args:   append([]string{"@" + privateDir + "/" + compileFlagsFile}, args...),
		Env:    r.environment(scratch),
		Dir:    scratch,
		Output: &output,
	}.Run(ctx)
	return output.String(), err
}

func (r Request) responseFile(flags []string) string {
	escape := strings.NewReplacer(`"`, `\"`, `\`, r.GraalVM.onWindows(`\`, `\\`))
	var file strings.Builder
	for _, flag := range flags {
		fmt.Fprintf(&file, "\"%s\"\n", escape.Replace(anchorPaths(flag)))
	}
	return file.String()
}

// pathInFlag finds what may be a relative path: a whole word, or what follows an option.
var pathInFlag = regexp.MustCompile(`(^-[ILBF]|^-i(?:system|quote|dirafter|sysroot)|^@|^|[=,])(\w[^=,]*/[^=,]*)`)

// anchorPaths makes the existing relative paths in a flag absolute, since the compiler runs elsewhere.
func anchorPaths(flag string) string {
	return pathInFlag.ReplaceAllStringFunc(flag, func(match string) string {
		parts := pathInFlag.FindStringSubmatch(match)
		absolute, err := filepath.Abs(parts[2])
		if _, missing := os.Stat(absolute); err != nil || missing != nil {
			return match
		}
		if strings.HasSuffix(parts[2], "/") { // -B takes a prefix.
			absolute += "/"
		}
		return parts[1] + absolute
	})
}

// cString escapes every byte, so that any name stays text.
func cString(text string) string {
	var literal []byte
	for _, b := range []byte(text) {
		literal = fmt.Appendf(literal, `\%03o`, b)
	}
	return `"` + string(literal) + `"`
}
