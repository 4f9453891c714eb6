package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/internal/cli"
	"github.com/rules-aot/rules_aot/pkg/build"
	"github.com/rules-aot/rules_aot/pkg/manifest"
)

// programFlags are what aot build shares with the subcommands that stop before the compile.
type programFlags struct {
	process               cli.ProcessFlags
	merge                 mergeFlags
	machine               machineFlags
	noRepository, noCache bool
}

func (f *programFlags) register(cmd *cobra.Command) {
	f.process.Register(cmd)
	f.merge.register(cmd)
	f.machine.register(cmd)
	flags := cmd.Flags()
	flags.Lookup("repository").Usage += " (default: the release that the Bazel rules pin)"
	flags.BoolVar(&f.noRepository, "no-repository", false, "take no hints from the metadata repository")
	flags.BoolVar(&f.noCache, "no-cache", false, "neither use nor keep cached results")
}

func (f *programFlags) request(cmd *cobra.Command) (r build.Request, err error) {
	if name := firstChanged(cmd, repositoryFlags...); name != "" && f.noRepository {
		return r, cli.UsageErrorf("--%s contradicts --no-repository", name)
	}
	if r, err = f.machine.request(); err != nil {
		return r, err
	}
	if r.NoRepository = f.noRepository; f.noCache {
		r.Cache = build.Cache{}
	}
	if r.Process, err = f.process.Request(cmd, &f.merge.classPath); err != nil {
		return r, err
	}
	if r.Sources, err = f.merge.classPath.Sources(); err != nil {
		return r, err
	}
	r.Merge, err = f.merge.request(cmd)
	return r, err
}

// prepareFlags name a program to a subcommand that needs its manifest and no executable: by a class
// path and the flags of aot build, or by a manifest and the class path that it was merged from.
type prepareFlags struct {
	programFlags
	manifest string
}

func (f *prepareFlags) register(cmd *cobra.Command) {
	f.programFlags.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.manifest, "manifest", "", "a manifest `FILE` to use as it is, with no AOT step and no merge")
	flags.StringVar(&f.merge.plain.GraalVM, "graalvm", "", "the `VERSION` of GraalVM that will compile the program (default: that of the JDK if it is one, or 25)")
	flags.StringVar(&f.process.Plain.JavaHome, "java-home", "", "the `DIR` of a JDK (default $GRAALVM_HOME, $JAVA_HOME, or that of the java on PATH)")
}

// open returns the program, which the caller must close. jars add to --classpath.
func (f *prepareFlags) open(cmd *cobra.Command, jars ...string) (*build.Prepared, error) {
	classPath := &f.merge.classPath
	classPath.Lists = append(classPath.Lists, jars...)
	if _, err := parseGraalVM(cmp.Or(f.merge.plain.GraalVM, manifest.DefaultGraalVM)); err != nil {
		return nil, err
	}
	if f.manifest != "" {
		return f.load(cmd)
	}
	if len(classPath.FrameworkJars) > 0 {
		return nil, cli.UsageErrorf("--framework-jar needs --manifest; without one, %s runs the AOT steps itself", cmd.CommandPath())
	}
	r, err := f.request(cmd)
	if err != nil {
		return nil, err
	}
	return build.Prepare(cmd.Context(), r)
}

func (f *prepareFlags) load(cmd *cobra.Command) (*build.Prepared, error) {
	settled := append([]string{"profile", "property", "processor-path", "declarations", "exclude-metadata", "disable-fix", "no-repository"}, repositoryFlags...)
	if name := firstChanged(cmd, settled...); name != "" {
		return nil, cli.UsageErrorf("--%s would have no effect: --manifest is used as it is", name)
	}
	path, err := f.merge.classPath.Open(cmd.Context())
	if err != nil {
		return nil, err
	}
	m, err := manifest.Load(f.manifest)
	if err != nil {
		return nil, err
	}
	release, err := parseGraalVM(cmp.Or(m.GetGraalvmVersion(), manifest.DefaultGraalVM))
	if err != nil {
		return nil, err
	}
	if main := f.merge.plain.MainClass; main != "" && main != m.GetMainClass() {
		return nil, cli.UsageErrorf("--main-class would have no effect: --manifest is used as it is, and has %q", m.GetMainClass())
	}
	if given, _ := parseGraalVM(f.merge.plain.GraalVM); f.merge.plain.GraalVM != "" && given != release {
		return nil, cli.UsageErrorf("--graalvm would have no effect: --manifest is used as it is, and is for GraalVM %d", release)
	}
	own := map[string]bool{}
	for _, record := range m.GetClassPath() {
		own[record.GetName()] = record.GetOwn()
	}
	for _, entry := range path.Entries() {
		entry.Own = entry.Own || own[entry.Name]
	}
	return &build.Prepared{Manifest: m, ClassPath: path.ForRelease(release), JavaHome: cmp.Or(f.process.Plain.JavaHome, build.FindJDK())}, nil
}
