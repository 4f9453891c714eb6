package nativeimage_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/nativeimage"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

type request = nativeimage.Request

func plainRequest() request {
	return request{
		Manifest: &aotv1.Manifest{MainClass: "a.Main", ClassPath: []*aotv1.ClassPathEntry{
			{Name: "app.jar"},
			{Name: "lib.jar", MergedFiles: []string{"META-INF/native-image/jni-config.json"}},
		}},
		GraalVM: nativeimage.GraalVM{Version: "25.0.2", Distribution: "community", OS: "linux", CPU: "amd64"},
		C:       nativeimage.CToolchain{Compiler: "/usr/bin/gcc"},
		Outputs: nativeimage.Outputs{Image: "/builds/app"},
	}
}

func ExampleArguments() {
	args, err := nativeimage.Arguments(plainRequest())
	if err != nil {
		panic(err)
	}
	fmt.Println(strings.Join(args, "\n"))
	// Output:
	// --exclude-config
	// [/\\]\.aot[/\\]cp[/\\]1[/\\][^/\\]+$
	// /(?:META-INF/native-image/jni-config\.json)$
	// -cp
	// .aot/cp/0/app.jar:.aot/cp/1/lib.jar
	// -H:ConfigurationFileDirectories=.aot/metadata
	// --no-fallback
	// -o
	// .aot/out/app
	// -H:Class=a.Main
	// -Ob
	// -march=x86-64-v3
	// --native-compiler-path=.aot/cc/gcc
	// -J-Xms5266m
	// -J-Xmx5266m
	// -J-Xmn2194m
	// -J-XX:+UseTransparentHugePages
	// -J-XX:+AlwaysTenure
	// -J-XX:InitialSurvivorRatio=100
	// -J-XX:MetaspaceSize=512m
	// -J-XX:SweeperThreshold=100
	// -J-XX:+UnlockExperimentalVMOptions
	// -J-XX:SymbolTableSize=2097152
	// --color=never
	// -J-Djava.io.tmpdir=.aot/tmp
	// -H:+UnlockExperimentalVMOptions
	// -H:TempDirectory=.aot/tmp
	// -H:+GenerateBuildArtifactsFile
	// -H:BuildOutputJSONFile=.aot/out/build-output.json
	// -H:+DashboardCode
	// -H:+DashboardHeap
	// -H:+DashboardJson
	// -H:-DashboardBgv
	// -H:DashboardDump=.aot/out/sizes
	// -H:-UnlockExperimentalVMOptions
}

func TestOptionsBecomeArguments(t *testing.T) {
	for want, change := range map[string]func(*request){
		"--static --libc=musl":                     func(r *request) { r.Options.Link = nativeimage.Static },
		"-H:+StaticExecutableWithDynamicLibC":      func(r *request) { r.Options.Link = nativeimage.MostlyStatic },
		"--pgo-instrument":                         func(r *request) { r.Options.Instrument, r.GraalVM.Distribution = true, "oracle" },
		"-J-Dsvm.targetPlatformArch=aarch64":       func(r *request) { r.Target = nativeimage.Target{CPU: "arm64", Home: "/arm"} },
		"-J-Dsvm.targetPlatformArch=amd64":         func(r *request) { r.GraalVM.CPU, r.Target = "arm64", nativeimage.Target{CPU: "amd64", Home: "/x86"} },
		"-O2":                                      func(r *request) { r.Options.Optimization = "2" },
		"-g":                                       func(r *request) { r.Options.Debug = true },
		"-march=armv8.1-a":                         func(r *request) { r.GraalVM.CPU = "arm64" },
		"-march=compatibility":                     func(r *request) { r.Options.March = "compatibility" },
		"--gc=G1":                                  func(r *request) { r.Options.GC, r.GraalVM.Distribution = "G1", "oracle" },
		"--pgo=.aot/profiles/0.iprof":              func(r *request) { r.Options.Profiles, r.GraalVM.Distribution = []string{"a,b"}, "oracle" },
		"-R:MinHeapSize=8m -R:MaxHeapSize=1g":      func(r *request) { r.Options.MinHeapSize, r.Options.MaxHeapSize = "8m", "1g" },
		"--enable-url-protocols=http,https":        func(r *request) { r.Options.URLProtocols = []string{"http", "https"} },
		"-H:IncludeLocales=de,fr":                  func(r *request) { r.Options.Locales = []string{"de", "fr"} },
		"--enable-monitoring=jfr":                  func(r *request) { r.Options.Monitoring = []string{"jfr"} },
		"-Da=b":                                    func(r *request) { r.Options.SystemProperties = []string{"a=b"} },
		"-H:-UnlockExperimentalVMOptions --own":    func(r *request) { r.Options.ExtraArgs = []string{"--own"} },
		"-J-Xms12288m -J-Xmx12288m -J-Xmn8192m":    func(r *request) { r.Options.MemoryMB = 14 << 10 },
		"-J-Xms3396m -J-Xmx3396m -J-Xmn849m":       func(r *request) { r.Options.MemoryMB = 4 << 10 },
		"--install-exit-handlers":                  func(r *request) { r.GraalVM.Version = "21.0.2" },
		"-H:-CheckToolchain":                       func(r *request) { r.C.SkipCheck = true },
		"-H:CLibraryPath=.aot/zlib":                func(r *request) { r.C.Zlib = "/z/libzlib.a" },
		"-ESDKROOT":                                func(r *request) { r.C.Environment = []string{"SDKROOT=/sdk"} },
		"-H:NativeLinkerOption=@../../link.flags":  func(r *request) { r.Outputs.Libraries = "/builds/app.libs" },
		"-o .aot/out/liba --shared":                func(r *request) { r.Options.SharedLibrary, r.Outputs.Image = true, "liba.so" },
		".aot/cp/0/app.jar;.aot/cp/1/lib.jar":      func(r *request) { r.GraalVM.OS = "windows" },
		"-o .aot/out/tool -H:Class=a.Main":         func(r *request) { r.GraalVM.OS, r.Outputs.Image = "windows", "tool.exe" },
		"-J-Xmn2194m -J-XX:+AlwaysTenure":          func(r *request) { r.GraalVM.OS = "macos" },
		"-cp .aot/cp/0/a_b_.jar:.aot/cp/1/lib.jar": func(r *request) { r.Manifest.ClassPath[0].Name = "a:b*.jar" },
	} {
		r := plainRequest()
		before, _ := nativeimage.Arguments(r)
		change(&r)
		after, err := nativeimage.Arguments(r)
		has := func(args []string) bool { return strings.Contains(" "+strings.Join(args, " ")+" ", " "+want+" ") }
		if err != nil || has(before) || !has(after) {
			t.Errorf("want %s, got %q, %v", want, after, err)
		}
		if slices.ContainsFunc(after, func(arg string) bool { return strings.Contains(arg, "=/") || strings.HasPrefix(arg, "/b") }) {
			t.Errorf("an absolute path in %q", after)
		}
	}
}

func TestWhatWouldBreakAPromiseIsRefused(t *testing.T) {
	extra := func(arg string) func(*request) {
		return func(r *request) { r.Options.ExtraArgs = []string{arg} }
	}
	for want, change := range map[string]func(*request){
		"allows a fallback image":       extra("--force-fallback"),
		"Threshold=5 allows a fallback": extra("-H:FallbackThreshold=5"),
		"and set builder_size":          extra("-J-Xmx2g"),
		"and set executable_name":       extra("-o"),
		"and set shared_library":        extra("--shared"),
		"and set deps":                  extra("--class-path=x.jar"),
		"and set march":                 extra("-march=native"),
		"and set link":                  extra("--static"),
		"and set platforms":             extra("--target=linux-aarch64"),
		"none of dynamic":               func(r *request) { r.Options.Link = "loose" },
		"only for amd64":                func(r *request) { r.Options.Link, r.GraalVM.CPU = nativeimage.Static, "arm64" },
		"or pgo_instrument":             func(r *request) { r.Options.Instrument = true },
		"either records a profile": func(r *request) {
			r.GraalVM.Distribution, r.Options.Instrument, r.Options.Profiles = "oracle", true, []string{"a"}
		},
		"from Linux to Linux":             func(r *request) { r.GraalVM.OS, r.Target.CPU = "macos", "arm64" },
		"--target-graalvm":                func(r *request) { r.Target.CPU = "arm64" },
		"one major version":               func(r *request) { r.Manifest.GraalvmVersion = "21" },
		"whichever machine":               func(r *request) { r.Options.March = "native" },
		"attribute main_class":            func(r *request) { r.Manifest.MainClass = "" },
		"attribute max_heap_size":         func(r *request) { r.Options.MaxHeapSize = "1 GB" },
		"attribute min_heap_size":         func(r *request) { r.Options.MinHeapSize = "-1" },
		"at least 1024 MB":                func(r *request) { r.Options.MemoryMB = 6 },
		"G1 needs Oracle GraalVM":         func(r *request) { r.Options.GC = "G1" },
		"attribute pgo_profiles":          func(r *request) { r.Options.Profiles = []string{"a.iprof"} },
		"attribute system_properties":     func(r *request) { r.Options.SystemProperties = []string{"a=\n"} },
		"../a must lie below":             func(r *request) { r.Files = []string{"../a"} },
		"./.aot/out must lie below":       func(r *request) { r.Files = []string{"./.aot/out"} },
		"GraalVM does not run on linux z": func(r *request) { r.GraalVM.CPU = "z" },
	} {
		r := plainRequest()
		change(&r)
		_, err := nativeimage.Arguments(r)
		if faults := diag.List(err); len(faults) != 1 || !strings.Contains(faults[0].Text(diag.Bazel), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestOnlyAFixInForceGivesStartProperties(t *testing.T) {
	for _, disabled := range []bool{false, true} {
		r := plainRequest()
		r.Manifest.Fixes = []*aotv1.AppliedFix{{Id: "netty-unsafe", Disabled: disabled}}
		args, err := nativeimage.Arguments(r)
		for _, part := range []string{":.aot/feature ", " -Drulesaot.start.io.netty.noUnsafe=false ", " --features=rulesaot.StartProperties "} {
			if err != nil || strings.Contains(strings.Join(args, " "), part) == disabled {
				t.Errorf("with disabled=%v, %q is wrong in %q, %v", disabled, part, args, err)
			}
		}
	}
}
