package executable

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"
)

// Headers names the bytes that are in no section: ELF's own tables, and padding.
const Headers = "(headers and padding)"

// Comparison says where two ELF files differ.
type Comparison struct {
	// Equal is true if the files have the same bytes.
	Equal bool  `json:"equal"`
	SizeA int64 `json:"sizeA"`
	SizeB int64 `json:"sizeB"`
	// Sections are those that differ, the most changed first.
	Sections []Difference `json:"sections"`
}

// Difference describes one section. Its size is 0 in a file that lacks it.
type Difference struct {
	Name  string `json:"name"`
	SizeA int64  `json:"sizeA"`
	SizeB int64  `json:"sizeB"`
	// Bytes counts the offsets in the section at which the files differ, or only one has a byte.
	// So an insertion counts most of what follows it.
	Bytes int64 `json:"differingBytes"`
	// First is the lowest of those offsets.
	First int64 `json:"firstOffset"`
}

// Compare matches the sections of two ELF files by name, and compares their bytes.
func Compare(ctx context.Context, pathA, pathB string) (*Comparison, error) {
	a, err := open(pathA)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	b, err := open(pathB)
	if err != nil {
		return nil, err
	}
	defer b.Close()

	partsA, partsB := a.parts(), b.parts()
	for name := range partsB {
		if _, shared := partsA[name]; !shared {
			partsA[name] = nil
		}
	}
	result := &Comparison{SizeA: a.size, SizeB: b.size, Sections: []Difference{}}
	buffers := [2][]byte{make([]byte, chunkSize), make([]byte, chunkSize)}
	for name := range partsA {
		difference, err := compare(ctx, partsA[name], partsB[name], buffers)
		if err != nil {
			return nil, err
		}
		if difference.Name = name; difference.Bytes > 0 {
			result.Sections = append(result.Sections, difference)
		}
	}
	slices.SortFunc(result.Sections, func(x, y Difference) int {
		return cmp.Or(cmp.Compare(y.Bytes, x.Bytes), cmp.Compare(x.Name, y.Name))
	})
	result.Equal = len(result.Sections) == 0
	return result, nil
}

// part is a run of ranges of a file.
type part []*io.SectionReader

// parts gives every byte of the file a name.
func (i *image) parts() map[string]part {
	parts := map[string]part{}
	var end int64
	for _, section := range i.sections() {
		parts[section.Name] = append(parts[section.Name], io.NewSectionReader(i, section.Offset, section.Size))
		parts[Headers] = append(parts[Headers], io.NewSectionReader(i, end, max(section.Offset-end, 0)))
		end = max(end, section.Offset+section.Size)
	}
	parts[Headers] = append(parts[Headers], io.NewSectionReader(i, end, i.size-end))
	return parts
}

func (p part) open() (_ io.Reader, size int64) {
	readers := make([]io.Reader, len(p))
	for index, reader := range p {
		readers[index] = reader
		size += reader.Size()
	}
	return io.MultiReader(readers...), size
}

const chunkSize = 256 << 10

func compare(ctx context.Context, a, b part, buffers [2][]byte) (Difference, error) {
	readerA, sizeA := a.open()
	readerB, sizeB := b.open()
	common := min(sizeA, sizeB)
	d := Difference{SizeA: sizeA, SizeB: sizeB, Bytes: max(sizeA, sizeB) - common, First: common}
	for offset := int64(0); offset < common; offset += chunkSize {
		length := min(chunkSize, common-offset)
		x, y := buffers[0][:length], buffers[1][:length]
		_, errA := io.ReadFull(readerA, x)
		_, errB := io.ReadFull(readerB, y)
		if err := cmp.Or(ctx.Err(), errA, errB); err != nil {
			return d, err
		}
		if bytes.Equal(x, y) {
			continue
		}
		for index := range x {
			if x[index] != y[index] {
				d.Bytes++
				d.First = min(d.First, offset+int64(index))
			}
		}
	}
	return d, nil
}
