package main

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// A command starts the builder.
type command struct {
	env         map[string]string
	java        string
	jvmArgs     []string // up to and including the main class
	builderArgs []string
}

// withoutForeignAPI is needed because the builder's module for that API is not published.
const withoutForeignAPI = "-H:-ForeignAPISupport@driver"

func (r *request) command() (*command, error) {
	for _, option := range []string{"TraceClassInitialization", "TraceObjectInstantiation", "LayerCreate", "Module"} {
		if _, index := r.lastValue(option); index >= 0 {
			return nil, unsupported("-H:" + option)
		}
	}
	if r.mentions("-H:+ForeignAPISupport") {
		return nil, unsupported("-H:+ForeignAPISupport")
	}
	if threshold, _ := r.lastValue("FallbackThreshold"); threshold == "10" {
		return nil, unsupported("--force-fallback")
	}
	libraries, err := r.selectTarget()
	if err != nil {
		return nil, err
	}
	if len(r.classPath.items) == 0 && r.helpArgs == nil {
		if err := r.addEntry("."); err != nil {
			return nil, err
		}
	}
	if r.onlyLists() {
		r.builderArgs = slices.Concat(r.builderArgs, r.helpArgs, []string{"-H:Name=dummy-image"})
	} else if err := r.nameImage(); err != nil {
		return nil, err
	}
	jvmArgs, err := r.jvmArgs()
	if err != nil {
		return nil, err
	}
	return &command{r.environment(), filepath.Join(r.home.dir, "bin/java"), jvmArgs, r.finalBuilderArgs(libraries)}, nil
}

// selectTarget tells the JVM the target platform, and returns the directories of its C libraries.
func (r *request) selectTarget() ([]string, error) {
	platform := r.home.platform()
	if target, index := r.lastValue("TargetPlatform"); index >= 0 {
		platform = strings.ToLower(target)
		system, arch, _ := strings.Cut(platform, "-")
		if arch == "" || strings.Contains(arch, "-") {
			return nil, fmt.Errorf("the target %s is not of the form OS-ARCH", target)
		}
		r.userJVM = append(r.userJVM, "-Dsvm.targetPlatformOS="+system, "-Dsvm.targetPlatformArch="+arch)
	}
	libc, _ := r.lastValue("UseLibC")
	base := filepath.Join(r.home.dir, "lib/svm/clibraries")
	return []string{filepath.Join(base, platform, cmp.Or(libc, "glibc")), filepath.Join(base, platform), base}, nil
}

func (r *request) finalBuilderArgs(libraries []string) []string {
	var args []string
	if len(r.classPath.items) > 0 {
		args = []string{"-imagecp", strings.Join(r.classPath.items, ":")}
	}
	args = append(args, r.withRealPaths("-H:CLibraryPath="+strings.Join(libraries, ",")), withoutForeignAPI)
	for _, arg := range r.builderArgs {
		args = append(args, r.withRealPaths(arg))
	}
	id := sha256.Sum256([]byte(strings.Join(r.args, "\x00")))
	args = append(args, fmt.Sprintf("-H:ImageBuildID@driver=%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:16]))
	if color, _ := r.lastValue("Color"); color == "auto" {
		args = append(args, "-H:Color@driver=never")
	}
	return args
}

// withRealPaths resolves those of an option's files that exist.
func (r *request) withRealPaths(arg string) string {
	key, value, hasValue := strings.Cut(arg, "=")
	delimiter := r.home.Options[strings.TrimPrefix(withoutOrigin(key), "-H:")].PathDelimiter
	if !hasValue || delimiter == nil {
		return arg
	}
	paths := []string{value}
	if *delimiter != "" {
		paths = strings.Split(value, *delimiter)
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" })
	for i, path := range paths {
		paths[i] = tidy(path)
		if resolved, err := r.realPath(path); err == nil {
			paths[i] = resolved
		}
	}
	return key + "=" + strings.Join(paths, *delimiter)
}

func (r *request) jvmArgs() ([]string, error) {
	for i, arg := range r.userJVM {
		if !strings.HasPrefix(arg, "-") && (i == 0 || !strings.HasPrefix(r.userJVM[i-1], "-")) {
			return nil, fmt.Errorf("-J%s is neither a JVM option nor the value of one", arg)
		}
	}
	modulePath, err := r.home.modulePath()
	if err != nil {
		return nil, err
	}
	args := slices.Concat(compilerFlags, r.home.Exports, memoryFlags, []string{
		"-Djava.awt.headless=true",
		"-Dorg.graalvm.vendor=GraalVM Community",
		"-Dorg.graalvm.vendorurl=https://www.graalvm.org/",
		"-Dorg.graalvm.vendorversion=" + r.home.vendorVersion(),
		"-Dorg.graalvm.version=" + r.home.release["GRAALVM_VERSION"],
	}, imageFlags, r.libraryJVM, []string{"--upgrade-module-path", r.home.compilerJar()}, methodHandleFlags, r.userJVM)
	if modules := r.limitModules.items; len(modules) > 0 {
		args = append(args, "-Dsvm.modulesupport.limitedModules="+strings.Join(modules, ","))
	}
	if len(r.classPath.items) > 0 {
		args = append(args, "--add-modules=ALL-DEFAULT")
	}
	args = append(args, "--enable-native-access="+strings.Join(r.home.Modules, ","), "--module-path", strings.Join(modulePath, ":"))
	if modules := strings.Join(r.addModules.items, ","); len(r.addModules.items) > 0 {
		args = append(args, "-Dsvm.modulesupport.addedModules="+modules, "--add-modules="+modules)
	}
	return append(args, "--module", "org.graalvm.nativeimage.builder/com.oracle.svm.hosted.NativeImageGeneratorRunner"), nil
}

// The JVM flags of every build.
var (
	compilerFlags = []string{
		"-XX:+UnlockExperimentalVMOptions",
		"-XX:+EnableJVMCI",
		"-Dtruffle.TrustAllTruffleRuntimeProviders=true",
		"-Dtruffle.TruffleRuntime=com.oracle.truffle.api.impl.DefaultTruffleRuntime",
		"-Dgraalvm.ForcePolyglotInvalid=true",
		"-Dgraalvm.locatorDisabled=true",
		"-Dsubstratevm.HostLibC=glibc",
	}
	memoryFlags = []string{
		"-Xss10m",
		"-XX:+UseParallelGC",
		"-XX:MaxRAMPercentage=85",
		"-Dsvm.build.memoryUsageReasonText=a fixed share",
		"-XX:GCTimeRatio=9",
		"-XX:+ExitOnOutOfMemoryError",
	}
	imageFlags = []string{
		"-Dcom.oracle.graalvm.isaot=true",
		"-Djava.system.class.loader=com.oracle.svm.hosted.NativeImageSystemClassLoader",
		"-Dorg.graalvm.nativeimage.imagecode=buildtime",
		"-Xshare:off",
	}
	methodHandleFlags = []string{
		"-Djdk.internal.lambda.disableEagerInitialization=true",
		"-Djdk.internal.lambda.eagerlyInitialize=false",
		"-Djava.lang.invoke.InnerClassLambdaMetafactory.initializeLambdas=false",
		"-Djava.lang.invoke.MethodHandle.DONT_INLINE_THRESHOLD=-1",
		"-Djava.lang.invoke.MethodHandle.PROFILE_GWT=false",
	}
)

// environment is cut down, since classes that run at build time could store any of it in the image.
func (r *request) environment() map[string]string {
	env := maps.Clone(r.env)
	maps.DeleteFunc(env, func(key, _ string) bool {
		return !slices.Contains([]string{"PATH", "PWD", "HOME", "LANG", "LANGUAGE"}, key) && !strings.HasPrefix(key, "LC_")
	})
	maps.Copy(env, r.passedEnv)
	env["USE_NATIVE_IMAGE_JAVA_PLATFORM_MODULE_SYSTEM"] = "true"
	return env
}
