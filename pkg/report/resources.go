package report

import (
	"context"
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/rules-aot/rules_aot/pkg/classpath"
)

// resource is a file of the class path that is in the image.
type resource struct {
	entry   *classpath.Entry
	name    string
	content string
}

// findResources returns the files whose name and content are both byte arrays in the image heap.
// The builder's own list is missing from GraalVM 21, and aborts the build over a resource that a
// feature registered behind its back.
func findResources(ctx context.Context, heap []byte, path *classpath.Path) ([]resource, error) {
	names := map[string]int{}
	for _, entry := range path.Entries() {
		for file := range entry.Files("") {
			names[javaString(entry.Unversioned(file))] = 0
		}
	}
	countArrays(heap, names)

	var named []resource
	contents := map[string]int{}
	for _, entry := range path.Entries() {
		for file := range entry.Files("") {
			name := entry.Unversioned(file)
			if names[javaString(name)] == 0 {
				continue
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			// A file that is too large to read stays among the resources of unknown origin.
			if content, err := entry.Read(file); err == nil {
				named = append(named, resource{entry, name, string(content)})
				contents[named[len(named)-1].content] = 0
			}
		}
	}
	countArrays(heap, contents)

	var found []resource
	for _, file := range named {
		if contents[file.content] > 0 {
			contents[file.content]--
			found = append(found, file)
		}
	}
	return found, nil
}

// javaString returns the bytes that a java.lang.String holds: Latin-1 if they fit, else UTF-16.
func javaString(text string) string {
	var held []byte
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxLatin1 }) {
		for _, r := range text {
			held = append(held, byte(r))
		}
		return string(held)
	}
	for _, unit := range utf16.Encode([]rune(text)) {
		held = binary.LittleEndian.AppendUint16(held, unit)
	}
	return string(held)
}

// countArrays counts how often each key of counts is the content of a byte array. In the image
// heap an array's elements follow its 32-bit length, and zeros pad them.
func countArrays(heap []byte, counts map[string]int) {
	const lengthSize, startSize = 4, 8
	starts, longest := map[uint64]bool{}, 0
	for content := range counts {
		var start [startSize]byte
		binary.LittleEndian.PutUint32(start[:], uint32(len(content)))
		copy(start[lengthSize:], content)
		starts[binary.LittleEndian.Uint64(start[:])], longest = true, max(longest, len(content))
	}
	for ; len(heap) >= startSize; heap = heap[lengthSize:] {
		start := binary.LittleEndian.Uint64(heap)
		length := int(uint32(start))
		if length <= 0 || length > min(longest, len(heap)-lengthSize) || !starts[start] {
			continue
		}
		content := heap[lengthSize:][:length]
		if _, wanted := counts[string(content)]; wanted {
			counts[string(content)]++
		}
	}
}
