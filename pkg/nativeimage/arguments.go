package nativeimage

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/metadata"
)

// Left to itself, the builder chooses by the host's CPU. These are GraalVM 25's usual choices.
var defaultMarch = map[string]string{"amd64": "x86-64-v3", "arm64": "armv8.1-a"}

// Arguments returns what [Compile] would pass to native-image, or why the request cannot be built.
func Arguments(r Request) ([]string, error) {
	major, err := r.accept()
	if err != nil {
		return nil, err
	}
	return r.arguments(major, r.firstAttempt()), nil
}

// accept returns the GraalVM's major version, or why the request cannot be built.
func (r Request) accept() (int, error) {
	major, err := metadata.MajorVersion(r.GraalVM.Version)
	if err != nil {
		return 0, err
	}
	if err := r.validate(); err != nil {
		return 0, err
	}
	if merged, err := metadata.MajorVersion(r.Manifest.GetGraalvmVersion()); err == nil && merged != major {
		return 0, &diag.Error{
			ID:       "graalvm-changed",
			Message:  fmt.Sprintf("the manifest has the known fixes of GraalVM %d, and the builder is %s", merged, r.GraalVM.Version),
			Fix:      "merge again with --graalvm " + r.GraalVM.Version,
			BazelFix: "use one major version of GraalVM on all platforms",
		}
	}
	return major, nil
}

// An attempt says which of the arguments that a build can do without are passed.
type attempt struct{ sizes, shortcuts bool }

func (r Request) firstAttempt() attempt {
	return attempt{sizes: r.listsSizes(), shortcuts: r.takesShortcuts()}
}

func (r Request) arguments(major int, with attempt) []string {
	experimental := r.experimentalArguments()
	if with.sizes {
		experimental = append(experimental, sizeArguments...)
	}
	if with.shortcuts {
		experimental = append(experimental, shortcutArguments...)
	}
	// A jar's own options take effect at -cp and the last value wins, so ours follow it.
	return slices.Concat(
		r.classPathArguments(),
		manifest.DriverArguments(r.Manifest),
		r.startPropertyArguments(),
		r.imageArguments(major),
		r.optionArguments(),
		r.toolchainArguments(),
		r.crossArguments(),
		heapArguments(r.memoryMB(), r.GraalVM.OS),
		collectorArguments,
		symbolArguments,
		r.GraalVM.jitArguments(),
		scratchArguments(experimental...),
		r.Options.ExtraArgs,
	)
}

// classPathArguments hide the metadata in the entries, so that the manifest alone speaks for them.
func (r Request) classPathArguments() []string {
	var args, paths []string
	for index, entry := range r.Manifest.GetClassPath() {
		if entry.GetRemoved() {
			continue
		}
		paths = append(paths, entryPath(index, entry.GetName()))
		files := slices.Clone(entry.GetMergedFiles())
		for _, hidden := range entry.GetHiddenFiles() {
			if !isRemoved(hidden) {
				files = append(files, hidden.GetPath())
			}
		}
		for i, file := range files {
			files[i] = regexp.QuoteMeta(file)
		}
		if len(files) > 0 {
			args = append(args, "--exclude-config", entryPattern(index), "/(?:"+strings.Join(files, "|")+")$")
		}
	}
	if r.ownFeatures() != nil {
		paths = append(paths, featureDir)
	}
	return append(args,
		"-cp", strings.Join(paths, r.GraalVM.listSeparator()),
		"-H:ConfigurationFileDirectories="+metadataDir)
}

func (r Request) imageArguments(major int) []string {
	args := []string{"--no-fallback", "-o", outputDir + "/" + r.imageName()}
	if r.Options.SharedLibrary {
		args = append(args, "--shared")
	} else if major < 25 {
		// The default from 25. Without it, SIGTERM skips the shutdown hooks.
		args = append(args, "--install-exit-handlers")
	}
	if class := r.Manifest.GetMainClass(); class != "" {
		args = append(args, "-H:Class="+class)
	}
	return args
}

func (r Request) optionArguments() []string {
	o := r.Options
	args := []string{"-O" + cmp.Or(o.Optimization, "b"), "-march=" + cmp.Or(o.March, defaultMarch[r.targetCPU()])}
	if o.Debug {
		args = append(args, "-g")
	}
	if o.Link == Static {
		args = append(args, "--static", "--libc=musl")
	}
	if o.Instrument {
		args = append(args, "--pgo-instrument")
	}
	var profiles []string
	for index := range o.Profiles {
		profiles = append(profiles, profilePath(index))
	}
	for _, option := range [][2]string{
		{"--gc=", o.GC},
		{"-R:MinHeapSize=", o.MinHeapSize},
		{"-R:MaxHeapSize=", o.MaxHeapSize},
		{"--enable-url-protocols=", strings.Join(o.URLProtocols, ",")},
		{"-H:IncludeLocales=", strings.Join(o.Locales, ",")},
		{"--enable-monitoring=", strings.Join(o.Monitoring, ",")},
		{"--pgo=", strings.Join(profiles, ",")},
	} {
		if option[1] != "" {
			args = append(args, option[0]+option[1])
		}
	}
	for _, property := range o.SystemProperties {
		args = append(args, "-D"+property)
	}
	return args
}

func (r Request) experimentalArguments() []string {
	args := []string{"-H:+GenerateBuildArtifactsFile", "-H:BuildOutputJSONFile=" + outputDir + "/" + statisticsFile}
	if r.C.SkipCheck {
		args = append(args, "-H:-CheckToolchain")
	}
	if r.Options.Link == MostlyStatic { // GraalVM 21 has no --static-nolibc.
		args = append(args, "-H:+StaticExecutableWithDynamicLibC")
	}
	if r.isCross() {
		args = append(args, "-H:CAPCacheDir="+probesDir)
	}
	return args
}

// scratchArguments keep the builder's temporary files in the scratch directory, and unlock the
// given options.
func scratchArguments(experimental ...string) []string {
	return slices.Concat(
		[]string{"--color=never", "-J-Djava.io.tmpdir=" + tempDir, "-H:+UnlockExperimentalVMOptions", "-H:TempDirectory=" + tempDir},
		experimental,
		[]string{"-H:-UnlockExperimentalVMOptions"},
	)
}

func (r Request) memoryMB() int { return cmp.Or(r.Options.MemoryMB, DefaultMemoryMB) }

// imageName is the image's file name without the extension that the builder adds.
func (r Request) imageName() string {
	return strings.TrimSuffix(cmp.Or(r.Outputs.Name, filepath.Base(r.Outputs.Image)), r.ImageExtension())
}

// imageFile is what the builder calls the file.
func (r Request) imageFile() string { return r.imageName() + r.ImageExtension() }

// ImageExtension is what the builder adds to an image's name, such as ".so".
func (r Request) ImageExtension() string {
	if r.Options.SharedLibrary {
		return map[string]string{"linux": ".so", "macos": ".dylib", "windows": ".dll"}[r.GraalVM.OS]
	}
	return r.GraalVM.onWindows(".exe", "")
}

func (g GraalVM) listSeparator() string { return g.onWindows(";", ":") }

func (g GraalVM) onWindows(there, elsewhere string) string {
	if g.OS == "windows" {
		return there
	}
	return elsewhere
}
