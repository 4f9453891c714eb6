package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/pkg/build"
	"github.com/rules-aot/rules_aot/pkg/manifest"
)

// prepareFlags name a program to a subcommand that needs its manifest and no executable: by a class
// path and the flags of aot build, or by a manifest and the class path that it was merged from.
type prepareFlags struct {
	process  processFlags
	merge    mergeFlags
	manifest string
}

func (f *prepareFlags) register(cmd *cobra.Command) {
	f.process.register(cmd)
	f.merge.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.manifest, "manifest", "", "a manifest `FILE` to use as it is, with no AOT step and no merge")
	flags.StringVar(&f.merge.plain.GraalVM, "graalvm", manifest.DefaultGraalVM, "the `VERSION` of GraalVM that will compile the program")
	flags.StringVar(&f.process.plain.JavaHome, "java-home", "", "the `DIR` of a JDK (default $GRAALVM_HOME, $JAVA_HOME, or that of the java on PATH)")
}

// open returns the program, which the caller must close. jars add to --classpath.
func (f *prepareFlags) open(cmd *cobra.Command, jars ...string) (*build.Prepared, error) {
	classPath := &f.merge.classPath
	classPath.lists = append(classPath.lists, jars...)
	if _, err := parseGraalVM(f.merge.plain.GraalVM); err != nil {
		return nil, err
	}
	if f.manifest != "" {
		return f.load(cmd)
	}
	if len(classPath.frameworkJars) > 0 {
		return nil, usageErrorf("--framework-jar needs --manifest; without one, %s runs the AOT steps itself", cmd.CommandPath())
	}
	var (
		r   build.Request
		err error
	)
	if r.Process, err = f.process.request(cmd); err != nil {
		return nil, err
	}
	if r.Merge, err = f.merge.request(cmd); err != nil {
		return nil, err
	}
	if r.Sources, err = classPath.sources(); err != nil {
		return nil, err
	}
	return build.Prepare(cmd.Context(), r)
}

func (f *prepareFlags) load(cmd *cobra.Command) (*build.Prepared, error) {
	path, err := f.merge.classPath.open(cmd.Context())
	if err != nil {
		return nil, err
	}
	m, err := manifest.Load(f.manifest)
	if err != nil {
		return nil, err
	}
	release, err := parseGraalVM(cmp.Or(m.GetGraalvmVersion(), f.merge.plain.GraalVM))
	if err != nil {
		return nil, err
	}
	own := map[string]bool{}
	for _, record := range m.GetClassPath() {
		own[record.GetName()] = record.GetOwn()
	}
	for _, entry := range path.Entries() {
		entry.Own = entry.Own || own[entry.Name]
	}
	return &build.Prepared{Manifest: m, ClassPath: path.ForRelease(release), JavaHome: cmp.Or(f.process.plain.JavaHome, build.FindJDK())}, nil
}
