package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/rules-aot/rules_aot/internal/atomicfile"
	"github.com/rules-aot/rules_aot/pkg/oci"
)

func list(flags *flag.FlagSet, values *[]string, name, usage string) {
	flags.Func(name, usage+" (repeatable)", func(text string) error {
		*values = append(*values, text)
		return nil
	})
}

func pairs(flags *flag.FlagSet, name, usage string) map[string]string {
	values := map[string]string{}
	flags.Func(name, usage+" (repeatable)", func(text string) error {
		key, value, found := strings.Cut(text, "=")
		if !found {
			return errors.New("want NAME=VALUE")
		}
		values[key] = value
		return nil
	})
	return values
}

// required takes flags' names, and reports the first that is empty.
func required(flags *flag.FlagSet, names ...string) error {
	for _, name := range names {
		if flags.Lookup(name).Value.String() == "" {
			return usageError("--" + name + " is required")
		}
	}
	return nil
}

func executableFlags(flags *flag.FlagSet, all *[]oci.Executable) {
	flags.Func("executable", "a program `FILE`, one for each architecture (repeatable)", func(path string) error {
		*all = append(*all, oci.Executable{Path: path, Runfiles: map[string]string{}})
		return nil
	})
	part := func(name, usage string, set func(*oci.Executable, string)) {
		flags.Func(name, usage+", for the preceding --executable", func(text string) error {
			if len(*all) == 0 {
				return errors.New("it must follow --executable")
			}
			set(&(*all)[len(*all)-1], text)
			return nil
		})
	}
	part("side-libraries", "the `DIR` NAME.libs", func(e *oci.Executable, dir string) { e.SideLibraries = dir })
	part("sbom", "a CycloneDX `FILE`", func(e *oci.Executable, file string) { e.SBOM = file })
	part("sysroot", "the `DIR` with the loader and libraries", func(e *oci.Executable, dir string) { e.Sysroot = dir })
	part("toolchain-library", "a library `FILE` outside the sysroot", func(e *oci.Executable, file string) {
		e.ToolchainLibraries = append(e.ToolchainLibraries, file)
	})
	// Two flags, since any separator could be part of a file's name.
	var runfile string
	flags.StringVar(&runfile, "runfile", "", "the `PATH` in the runfiles of the next --from")
	part("from", "a runfile's `SOURCE`", func(e *oci.Executable, source string) { e.Runfiles[runfile] = source })
}

func build(flags *flag.FlagSet) func(context.Context) error {
	var r oci.Request
	executableFlags(flags, &r.Executables)
	list(flags, &r.Bases, "base", "an OCI layout `DIR` to build on")
	list(flags, &r.SystemLibraries, "system-library", "the `NAME` of a library that is loaded at run time")
	list(flags, &r.Args, "arg", "a default `ARGUMENT` of the program")
	list(flags, &r.Ports, "port", "a `PORT` to expose")
	r.Env = pairs(flags, "env", "an environment variable, as `NAME=VALUE`")
	r.Labels = pairs(flags, "label", "a label, as `NAME=VALUE`")
	flags.StringVar(&r.Certificates, "certificates", "", "a PEM `FILE` for the default base")
	flags.StringVar(&r.User, "user", "", "the `USER[:GROUP]` to run as")
	flags.StringVar(&r.Workspace, "workspace", "", "the `DIR` in the runfiles to start in")
	out := flags.String("out", "", "the layout `DIR` to write")
	digestFile := flags.String("digest", "", "a `FILE` for the digest, in place of standard output")
	return func(ctx context.Context) error {
		if err := required(flags, "out"); err != nil {
			return err
		}
		digest, err := oci.Build(ctx, r, *out)
		if err != nil {
			return err
		}
		if *digestFile != "" {
			return atomicfile.WriteBytes(*digestFile, []byte(digest+"\n"))
		}
		_, err = fmt.Println(digest)
		return err
	}
}

func certificates(flags *flag.FlagSet) func(context.Context) error {
	home := flags.String("java-home", "", "the JDK's `DIR`")
	out := flags.String("out", "", "the PEM `FILE` to write")
	return func(ctx context.Context) error {
		if err := required(flags, "java-home", "out"); err != nil {
			return err
		}
		content, err := oci.ExportCertificates(ctx, *home)
		if err != nil {
			return err
		}
		return atomicfile.WriteBytes(*out, content)
	}
}

func destinationFlags(flags *flag.FlagSet, to *oci.Destination) (layout *string) {
	flags.StringVar(&to.Repository, "repository", "", "the image's `NAME`, such as registry.example.com/shop/server")
	list(flags, &to.Tags, "tag", "a `TAG` for the image")
	return flags.String("layout", "", "the `DIR` that build wrote")
}

func push(flags *flag.FlagSet) func(context.Context) error {
	var to oci.Destination
	var defaultTags []string
	layout := destinationFlags(flags, &to)
	list(flags, &defaultTags, "default-tag", "a `TAG` to use if there is no --tag")
	flags.BoolVar(&to.Insecure, "insecure", false, "allow plain HTTP to another machine")
	return func(ctx context.Context) error {
		if err := required(flags, "layout", "repository"); err != nil {
			return err
		}
		if len(to.Tags) == 0 {
			to.Tags = defaultTags
		}
		reference, err := oci.Push(ctx, *layout, to)
		if err != nil {
			return err
		}
		_, err = fmt.Println(reference)
		return err
	}
}

func tarball(flags *flag.FlagSet) func(context.Context) error {
	var as oci.Destination
	layout := destinationFlags(flags, &as)
	architecture := flags.String("architecture", "", "amd64 or arm64")
	out := flags.String("out", "", "the `FILE` to write")
	return func(ctx context.Context) error {
		if err := required(flags, "layout", "repository", "architecture", "out"); err != nil {
			return err
		}
		return oci.WriteTarball(ctx, *layout, *architecture, as, *out)
	}
}
