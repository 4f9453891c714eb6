package classpath

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

// MaxFileSize is the size of the largest file that [Entry.Read] returns.
const MaxFileSize = 64 << 20

// Entry is a jar or a directory on a class path. Its methods are safe for concurrent use.
type Entry struct {
	// Name is the last element of the path, without the "processed_" that rules_jvm_external adds.
	// It is unique on its class path: a second "lib.jar" is "lib~2.jar".
	Name string
	// Path is the [Source] path that the entry comes from. The parts of a Spring Boot jar share it.
	// It is empty if the entry is not on disk.
	Path string
	// Location is for messages: Path, or "app.jar!/BOOT-INF/lib/x.jar" for a nested jar.
	Location string
	// Coordinates are zero if they are unknown.
	Coordinates maven.Coordinates
	// Own marks the user's own code.
	Own bool

	files     []file // Sorted by name.
	jar       *span  // Nil for a directory.
	dir       fs.FS  // Set for a directory that is not on disk.
	inflaters *sync.Pool
	// bootClasses is the directory of a Spring Boot jar that this entry stands for.
	bootClasses string
	manifest    map[string]string
	// releases are the Java releases with classes of their own in a multi-release jar, newest first.
	releases []int
	// rank is the entry's place on its class path.
	rank int
}

// file is a file of an entry. In a directory on disk only its name is set.
type file struct {
	name                     string
	offset, size, packedSize int64
	crc                      uint32
	method                   uint16
	encrypted                bool
	// inBootClasses says that the name in the jar starts with the entry's bootClasses.
	inBootClasses bool
}

// OpenEntry lists one zip file or directory as it is, without looking for its coordinates or for
// jars inside it.
func OpenEntry(path string) (*Entry, error) { return OpenEntryFS(nil, path) }

// OpenEntryFS is [OpenEntry] for a path in fsys, as in [Source].
func OpenEntryFS(fsys fs.FS, path string) (*Entry, error) {
	return openSource(Source{Path: path, FS: fsys}, new(sync.Pool))
}

func openSource(source Source, inflaters *sync.Pool) (*Entry, error) {
	path := source.Path
	e := &Entry{Name: plainName(path), Path: path, Location: path, inflaters: inflaters}
	if source.FS != nil {
		return e.listFS(source.FS)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case info.IsDir():
		if err := e.listDirectory("", []fs.FileInfo{info}); err != nil {
			return nil, err
		}
		e.sortFiles()
		return e, nil
	case info.Mode().IsRegular():
		return e.listJar(span{path: path, size: info.Size()})
	default:
		err = errors.New("it is neither a file nor a directory")
	}
	return nil, unreadable(e.Position(""), err)
}

func plainName(path string) string {
	name := strings.TrimPrefix(filepath.Base(path), "processed_")
	if strings.Trim(name, `./\`) == "" {
		return "classes"
	}
	return strings.ToValidUTF8(name, "_")
}

func (e *Entry) listJar(jar span) (*Entry, error) {
	e.jar = &jar
	err := jar.read(func(r *io.SectionReader) (err error) {
		e.files, err = listZip(r)
		return err
	})
	if err != nil {
		return nil, unreadable(e.Position(""), err)
	}
	e.sortFiles()
	return e, nil
}

// listDirectory follows symbolic links, of which Bazel's sandbox is made, but not in circles.
func (e *Entry) listDirectory(dir string, ancestors []fs.FileInfo) error {
	children, err := os.ReadDir(filepath.Join(e.Path, dir))
	if err != nil {
		return unreadable(e.Position(dir), err)
	}
	for _, child := range children {
		name := dir + child.Name()
		if child.Type().IsRegular() {
			e.files = append(e.files, file{name: name})
			continue
		}
		switch info, err := os.Stat(filepath.Join(e.Path, name)); {
		case errors.Is(err, fs.ErrNotExist): // A dangling link, which Java does not see either.
		case err != nil:
			return unreadable(e.Position(name), err)
		case info.Mode().IsRegular():
			e.files = append(e.files, file{name: name})
		case info.IsDir() && !slices.ContainsFunc(ancestors, func(a fs.FileInfo) bool { return os.SameFile(a, info) }):
			if err := e.listDirectory(name+"/", append(ancestors, info)); err != nil {
				return err
			}
		}
	}
	return nil
}

// sortFiles keeps the last of several files with one name, as Java does.
func (e *Entry) sortFiles() {
	slices.SortFunc(e.files, func(a, b file) int {
		if order := strings.Compare(a.name, b.name); order != 0 {
			return order
		}
		return cmp.Compare(b.offset, a.offset)
	})
	e.files = slices.CompactFunc(e.files, func(a, b file) bool { return a.name == b.name })
}

func (e *Entry) search(name string) (int, bool) {
	return slices.BinarySearchFunc(e.files, name, func(f file, name string) int { return strings.Compare(f.name, name) })
}

// IsDirectory reports whether [Entry.Stage] writes a directory, not a jar.
func (e *Entry) IsDirectory() bool { return e.jar == nil || e.bootClasses != "" }

// Files yields in sorted order the slash-separated file names that start with prefix.
// Directories are not among them.
func (e *Entry) Files(prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		first, _ := e.search(prefix)
		for _, f := range e.files[first:] {
			if !strings.HasPrefix(f.name, prefix) || !yield(f.name) {
				return
			}
		}
	}
}

// HasPrefix reports whether the name of any file starts with prefix.
func (e *Entry) HasPrefix(prefix string) bool {
	first, _ := e.search(prefix)
	return first < len(e.files) && strings.HasPrefix(e.files[first].name, prefix)
}

// Has reports whether the entry holds the named file.
func (e *Entry) Has(name string) bool {
	_, found := e.search(name)
	return found
}

// CRC returns the CRC-32 of a file if it is known without reading the file, as it is in a jar.
func (e *Entry) CRC(name string) (uint32, bool) {
	if i, found := e.search(name); found && e.jar != nil {
		return e.files[i].crc, true
	}
	return 0, false
}

// Position returns the place of a file for use in errors.
func (e *Entry) Position(name string) diag.Position {
	if i, found := e.search(name); found && e.files[i].inBootClasses {
		name = e.bootClasses + name
	}
	return diag.Position{Source: e.Location, Entry: name}
}

// Read returns the content of a file of at most [MaxFileSize] bytes. Its error is a [*diag.Error],
// which wraps [fs.ErrNotExist] if there is no such file.
func (e *Entry) Read(name string) ([]byte, error) { return e.readAtMost(name, MaxFileSize) }

// ReadEach is [Entry.Read] for many files, and opens a jar only once. It ends at the first error.
func (e *Entry) ReadEach(names iter.Seq[string], use func(name string, content []byte) error) error {
	each := func(jar *io.SectionReader) error {
		for name := range names {
			content, err := e.readFrom(jar, name, MaxFileSize)
			if err == nil {
				err = use(name, content)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	if e.jar == nil {
		return each(nil)
	}
	var fault error
	if err := e.jar.read(func(jar *io.SectionReader) error { fault = each(jar); return nil }); err != nil {
		return unreadable(e.Position(""), err)
	}
	return fault
}

func (e *Entry) readAtMost(name string, limit int64) ([]byte, error) {
	return e.readFrom(nil, name, limit)
}

// readFrom takes the entry's jar if that is open already.
func (e *Entry) readFrom(jar *io.SectionReader, name string, limit int64) (content []byte, err error) {
	switch i, found := e.search(name); {
	case !found:
		err = fs.ErrNotExist
	case e.dir != nil:
		content, err = readFSFile(e.dir, name, limit)
	case e.jar == nil:
		content, err = readDiskFile(filepath.Join(e.Path, name), limit)
	case e.files[i].size > limit:
		err = sizeError(limit)
	case jar != nil:
		content, err = e.files[i].unpack(jar, e.inflaters)
	default:
		err = e.jar.read(func(r *io.SectionReader) (err error) {
			content, err = e.files[i].unpack(r, e.inflaters)
			return err
		})
	}
	if err != nil {
		return nil, unreadable(e.Position(name), err)
	}
	return content, nil
}

func readDiskFile(path string, limit int64) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > limit {
		return nil, sizeError(limit)
	}
	return os.ReadFile(path)
}
