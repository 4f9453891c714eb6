package oci

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

const (
	// The ID is that of the distroless images, and numeric so that Kubernetes can tell it from root.
	nonRootID   = 65532
	nonRootUser = "65532:65532"
	nonRootHome = "/home/nonroot"
	rootAccount = "root:x:0:0:root:/root:/sbin/nologin\n"

	utf8Locale = "/usr/lib/locale/C.utf8"
)

// glibcParts are loaded without being named in the executable: by glibc for host and user lookup
// and to end a thread, and by the JNI libraries that jars unpack.
var glibcParts = []string{
	"libnss_dns.so.2", "libnss_files.so.2", "libresolv.so.2", "libgcc_s.so.1",
	"libdl.so.2", "libm.so.6", "libpthread.so.0", "librt.so.1",
}

// addAccount adds the non-root user to the accounts in passwd.
func (t tree) addAccount(passwd string) {
	if passwd != "" && !strings.HasSuffix(passwd, "\n") {
		passwd += "\n"
	}
	t["/etc/passwd"] = textFile(fmt.Sprintf("%snonroot:x:%s:nonroot:%s:/sbin/nologin\n", passwd, nonRootUser, nonRootHome))
	home := directory(0o700)
	home.Uid, home.Gid = nonRootID, nonRootID
	t[nonRootHome] = home
}

// startFromNothing makes the default base.
func (b *builder) startFromNothing(ctx context.Context) error {
	b.config = v1.ConfigFile{OS: "linux", Architecture: b.architecture, RootFS: v1.RootFS{Type: "layers"}, Config: v1.Config{User: nonRootUser}}
	files := tree{
		"/etc/group":         textFile(fmt.Sprintf("root:x:0:\nnonroot:x:%d:\n", nonRootID)),
		"/etc/hosts":         textFile("127.0.0.1 localhost\n::1 localhost\n"),
		"/etc/nsswitch.conf": textFile("passwd: files\ngroup: files\nhosts: files dns\n"),
		"/tmp":               directory(0o1777),
	}
	files.addAccount(rootAccount)
	if b.Certificates != "" {
		if err := files.copy("/etc/ssl/certs/ca-certificates.crt", b.Certificates); err != nil {
			return err
		}
		b.config.Config.Env = []string{"SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt"}
	}
	if err := b.addLibraries(files); err != nil {
		return err
	}
	return b.addLayer(ctx, "base", files)
}

func (b *builder) addLibraries(files tree) error {
	l := linker{
		architecture: b.architecture,
		candidates:   b.toolchainCandidates,
		place:        "the C toolchain",
		fix:          "use a base image that has it",
		bazelFix:     "set base to an image that has it, or add it to the C toolchain's sysroot",
	}
	if err := l.link(b.program, b.SystemLibraries); err != nil || l.loader == "" {
		return err
	}
	if l.found["libc.so.6"] != "" {
		for _, name := range glibcParts {
			l.find(name)
		}
		if err := b.addLocale(files); err != nil {
			return err
		}
	}

	// Each distribution's loader looks in at least one of these.
	const libraries = "/usr/lib"
	aliases := tree{"/lib": symlink("usr/lib"), "/lib64": symlink("usr/lib"), "/usr/lib64": symlink("lib")}
	maps.Copy(files, aliases)
	for name, source := range l.found {
		if _, aliased := aliases[path.Dir(name)]; aliased || !path.IsAbs(name) {
			name = path.Join(libraries, path.Base(name))
		}
		if err := files.copy(name, source); err != nil {
			return err
		}
	}
	return errors.Join(l.faults...)
}

// addLocale serves C libraries. Java's own encodings are fixed when the executable is built.
func (b *builder) addLocale(files tree) error {
	source := filepath.Join(b.program.Sysroot, utf8Locale)
	if _, err := os.Stat(source); b.program.Sysroot == "" || errors.Is(err, os.ErrNotExist) {
		return nil
	}
	b.config.Config.Env = append(b.config.Config.Env, "LANG=C.UTF-8")
	return files.copy(utf8Locale, source)
}

// toolchainCandidates looks for the loader as for a library. Its usual path is often an absolute
// link, which would lead out of a sysroot.
func (b *builder) toolchainCandidates(name string) []string {
	var files []string
	if b.program.Sysroot != "" {
		// The last is where Debian's cross compilers keep their libraries.
		for _, dir := range append(libraryDirectories(b.architecture), "/usr/"+triples[b.architecture]+"/lib") {
			files = append(files, filepath.Join(b.program.Sysroot, dir, path.Base(name)))
		}
		if path.IsAbs(name) {
			files = append(files, filepath.Join(b.program.Sysroot, name))
		}
	}
	for _, file := range slices.Sorted(slices.Values(b.program.ToolchainLibraries)) {
		if filepath.Base(file) == path.Base(name) {
			files = append(files, file)
		}
	}
	return files
}
