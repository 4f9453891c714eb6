package hints

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rules-aot/rules_aot/pkg/classpath"
)

// Index holds the work that the declarations for one class path share: a class is unpacked once to
// see which annotations it may bear, however many are sought. It is safe for concurrent use.
// Once a call has been cancelled, later ones may fail with that error.
type Index struct {
	path      *classpath.Path
	own       func() []string
	locations func() map[string][]*classpath.Entry
	// mentions maps a part to a func() (mentions, error).
	mentions sync.Map
}

// NewIndex reads nothing yet.
func NewIndex(cp *classpath.Path) *Index {
	return &Index{
		path: cp,
		own:  sync.OnceValue(func() []string { return ownOrganizations(cp) }),
		locations: sync.OnceValue(func() map[string][]*classpath.Entry {
			entries := map[string][]*classpath.Entry{}
			for _, entry := range cp.Entries() {
				location := filepath.Clean(entry.Location) // The libraries of a Spring Boot jar share its path.
				entries[location] = append(entries[location], entry)
			}
			return entries
		}),
	}
}

// mentions maps the checksum of a type's descriptor to the annotated class files that hold it.
type mentions map[uint32][]string

// mentioning returns the files of p that may bear one of the annotations.
func (x *Index) mentioning(ctx context.Context, p part, annotations []string) ([]string, error) {
	once, _ := x.mentions.LoadOrStore(p, sync.OnceValues(func() (mentions, error) { return readMentions(ctx, p) }))
	all, err := once.(func() (mentions, error))()
	var files []string
	for _, name := range annotations {
		files = append(files, all[crc32.ChecksumIEEE([]byte("L"+strings.ReplaceAll(name, ".", "/")+";"))]...)
	}
	slices.Sort(files)
	return slices.Compact(files), err
}

func readMentions(ctx context.Context, p part) (mentions, error) {
	all := mentions{}
	return all, p.entry.ReadEach(p.classFiles, func(file string, content []byte) error {
		// This ends the names of both attributes, RuntimeVisibleAnnotations and RuntimeInvisibleAnnotations.
		if bytes.Contains(content, []byte("isibleAnnotations")) {
			eachDescriptor(content, func(descriptor []byte) {
				key := crc32.ChecksumIEEE(descriptor)
				all[key] = append(all[key], file)
			})
		}
		return ctx.Err()
	})
}

// eachDescriptor visits all that looks like a text of the constant pool with the form "La/b/C;".
// It parses nothing, so a damaged class matters only if it mentions what is sought.
func eachDescriptor(class []byte, visit func([]byte)) {
	const textTag, header = 1, 3
	for at := header; at < len(class); at++ {
		next := bytes.IndexByte(class[at:], 'L')
		if next < 0 {
			return
		}
		at += next
		end := at + int(binary.BigEndian.Uint16(class[at-2:]))
		if class[at-header] == textTag && end <= len(class) && class[end-1] == ';' {
			visit(class[at:end])
		}
	}
}
