package nativeimage

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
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
	if r.GraalVM.OS != "linux" || libraries == "" || filepath.Dir(filepath.Clean(libraries)) != filepath.Dir(r.Outputs.Image) {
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
	for name, content := range map[string]string{
		// The probes are linked and run, so they need the link flags too.
		compileFlagsFile:  r.responseFile(slices.Concat(r.C.Flags, r.C.LinkFlags)),
		linkFlagsFile:     r.responseFile(r.linkFlags()),
		libraryLookupFile: fmt.Sprintf("#define LIBRARY_DIRECTORY %s\n%s", cString(r.libraryDirectory()), libraryLookupSource),
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(scratch, privateDir, name), []byte(content), 0o600))
	}
	return err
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
