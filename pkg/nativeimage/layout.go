package nativeimage

import (
	"fmt"
	"regexp"
)

// The scratch directory is the builder's working directory. Our files are in a hidden folder,
// which leaves every other name to [Request.Files].
const (
	privateDir  = ".aot"
	argsFile    = privateDir + "/native-image.args"
	metadataDir = privateDir + "/metadata"
	featureDir  = privateDir + "/feature"
	outputDir   = privateDir + "/out"
	homeDir     = privateDir + "/home"
	tempDir     = privateDir + "/tmp"
	zlibDir     = privateDir + "/zlib"
	compilerDir = privateDir + "/cc"
	toolsDir    = privateDir + "/bin"
	targetHome  = privateDir + "/target"
	probesDir   = privateDir + "/probes"

	// The builder runs the C compiler in a new folder of tempDir, from where this leads to privateDir.
	// For the JDK libraries' shims it runs one level deeper, from where this leads to tempDir.
	privateFromCompiler = "../../"
	compileFlagsFile    = "compile.flags"
	linkFlagsFile       = "link.flags"
	libraryLookupFile   = "library_lookup.c"

	statisticsFile = "build-output.json"
	sizesFile      = "sizes.dump"
)

var unsafeInName = regexp.MustCompile(`[^\w.+-]`)

// entryPath gives each class path entry a folder of its own, so that no Class-Path attribute finds
// a sibling and a short expression tells the entries apart.
func entryPath(index int, name string) string {
	return fmt.Sprintf("%s/cp/%d/%s", privateDir, index, unsafeInName.ReplaceAllString(name, "_"))
}

// entryPattern matches the real path of the staged entry, wherever the scratch directory is.
func entryPattern(index int) string {
	return fmt.Sprintf(`[/\\]\.aot[/\\]cp[/\\]%d[/\\][^/\\]+$`, index)
}

func profilePath(index int) string {
	return fmt.Sprintf("%s/profiles/%d.iprof", privateDir, index)
}
