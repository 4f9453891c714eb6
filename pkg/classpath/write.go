package classpath

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/atomicfile"
)

// maxStagedFileSize bounds a single file that is copied through memory.
const maxStagedFileSize = 2 << 30

// WriteJar writes a jar whose bytes depend only on the names and contents of files. It is sorted
// with the manifest first, has fixed times, and lists directories, which class path scanning needs.
// Nothing is compressed, since compressed bytes may change with the Go release.
func WriteJar(w io.Writer, files map[string][]byte) error {
	return writeJar(w, slices.Collect(maps.Keys(files)), func(name string) ([]byte, error) { return files[name], nil })
}

func writeJar(w io.Writer, files []string, read func(string) ([]byte, error)) error {
	names := map[string]bool{}
	for _, name := range files {
		if err := checkName(name); err != nil {
			return fmt.Errorf("cannot put %q in a jar: %w", name, err)
		}
		for ; name != "" && !names[name]; name = directoryOf(strings.TrimSuffix(name, "/")) {
			names[name] = true
		}
	}
	// Java's JarInputStream finds the manifest only at the start.
	leading := map[string]int{"META-INF/": -2, manifestFile: -1}
	sorted := slices.SortedFunc(maps.Keys(names), func(a, b string) int {
		return cmp.Or(cmp.Compare(leading[a], leading[b]), strings.Compare(a, b))
	})
	jar := zip.NewWriter(w)
	for _, name := range sorted {
		var content []byte
		if !strings.HasSuffix(name, "/") {
			var err error
			if content, err = read(name); err != nil {
				return err
			}
		}
		if err := storeFile(jar, name, content); err != nil {
			return err
		}
	}
	return jar.Close()
}

// storeFile puts the sizes in the header, where Java's ZipInputStream needs them for a stored file.
func storeFile(jar *zip.Writer, name string, content []byte) error {
	const utf8Names, zipVersion, firstOfJanuary2010 = 0x800, 20, 30<<9 | 1<<5 | 1
	w, err := jar.CreateRaw(&zip.FileHeader{
		Name:               name,
		Flags:              utf8Names,
		CreatorVersion:     zipVersion,
		ReaderVersion:      zipVersion,
		ModifiedDate:       firstOfJanuary2010, //nolint:staticcheck // CreateRaw ignores Modified.
		CRC32:              crc32.ChecksumIEEE(content),
		CompressedSize64:   uint64(len(content)),
		UncompressedSize64: uint64(len(content)),
	})
	if err == nil {
		_, err = w.Write(content)
	}
	return err
}

func checkName(name string) error {
	if strings.HasPrefix(name, "/") || slices.Contains(strings.Split(name, "/"), "..") || name == "" {
		return errors.New("its name leads outside the jar")
	}
	return nil
}

// Stage writes a copy of the entry at dest, without the files in omit: a directory if
// [Entry.IsDirectory], which must not exist yet, and otherwise a jar. It writes all or nothing.
func (e *Entry) Stage(ctx context.Context, dest string, omit ...string) error {
	if e.IsDirectory() {
		return e.Extract(ctx, dest, omit...)
	}
	return atomicfile.Write(dest, 0o644, func(w io.Writer) error { return e.WriteJar(ctx, w, omit...) })
}

// WriteJar writes the entry as a jar of its own, without the files in omit. A whole jar is copied
// byte for byte; anything else is written as by [WriteJar].
func (e *Entry) WriteJar(ctx context.Context, w io.Writer, omit ...string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if !e.IsDirectory() && !slices.ContainsFunc(omit, e.Has) {
		return e.jar.read(func(r *io.SectionReader) error {
			_, err := io.CopyN(w, r, r.Size())
			return err
		})
	}
	names, err := e.filesWithout(omit)
	if err != nil {
		return err
	}
	return writeJar(w, names, func(name string) ([]byte, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		return e.readAtMost(name, maxStagedFileSize)
	})
}

// Extract writes the entry's files, except those in omit, into the new directory dest.
// It writes all or nothing.
func (e *Entry) Extract(ctx context.Context, dest string, omit ...string) error {
	names, err := e.filesWithout(omit)
	if err != nil {
		return err
	}
	if err := os.Mkdir(dest, 0o755); err != nil {
		return err
	}
	for _, name := range names {
		if err := cmp.Or(ctx.Err(), e.extractFile(name, dest)); err != nil {
			return errors.Join(err, os.RemoveAll(dest))
		}
	}
	return nil
}

func (e *Entry) extractFile(name, dest string) error {
	if !filepath.IsLocal(name) {
		return unreadable(e.Position(name), errors.New("its name is not allowed on this system"))
	}
	content, err := e.readAtMost(name, maxStagedFileSize)
	if err != nil {
		return err
	}
	path := filepath.Join(dest, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

func (e *Entry) filesWithout(omit []string) ([]string, error) {
	omit = slices.Sorted(slices.Values(omit))
	var names []string
	for name := range e.Files("") {
		if _, omitted := slices.BinarySearch(omit, name); omitted {
			continue
		}
		if err := checkName(name); err != nil {
			return nil, unreadable(e.Position(name), damageError(err.Error()))
		}
		names = append(names, name)
	}
	return names, nil
}
