package oci_test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"
)

// object describes an ELF file that has only what a loader reads, so that tests need no compiler.
type object struct {
	arm    bool
	loader string
	needs  []string
	// wants is a symbol version that it asks of its first library, and defines one that it has.
	wants, defines string
}

func encode(values ...any) []byte {
	var content bytes.Buffer
	for _, value := range values {
		if err := binary.Write(&content, binary.LittleEndian, value); err != nil {
			panic(err)
		}
	}
	return content.Bytes()
}

func (o object) String() string {
	names := "\x00"
	name := func(text string) uint32 {
		names += text + "\x00"
		return uint32(len(names) - len(text) - 1)
	}
	var dynamic []byte
	for _, library := range o.needs {
		dynamic = append(dynamic, encode(elf.Dyn64{Tag: int64(elf.DT_NEEDED), Val: uint64(name(library))})...)
	}

	const headers = 64 + 56
	body := []byte(o.loader + "\x00")
	sections := []elf.Section64{{}, {}}
	section := func(kind elf.SectionType, content []byte) elf.Section64 {
		body = append(body, content...)
		return elf.Section64{Type: uint32(kind), Link: 1, Off: uint64(headers + len(body) - len(content)), Size: uint64(len(content))}
	}
	sections = append(sections,
		section(elf.SHT_DYNAMIC, append(dynamic, encode(elf.Dyn64{})...)),
		section(elf.SHT_DYNSYM, encode(elf.Sym64{})),
		section(elf.SHT_GNU_VERSYM, encode(uint16(0))))
	if o.wants != "" {
		sections = append(sections, section(elf.SHT_GNU_VERNEED, encode(
			[]uint16{1, 1}, []uint32{name(o.needs[0]), 16, 0},
			uint32(0), []uint16{0, 2}, []uint32{name(o.wants), 0})))
	}
	if o.defines != "" {
		sections = append(sections, section(elf.SHT_GNU_VERDEF, encode([]uint16{1, 0, 3, 1}, []uint32{0, 20, 0, name(o.defines), 0})))
	}
	sections[1] = section(elf.SHT_STRTAB, []byte(names))

	header := elf.Header64{
		Ident: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1}, Type: uint16(elf.ET_DYN), Machine: uint16(elf.EM_X86_64), Version: 1,
		Ehsize: 64, Phoff: 64, Phentsize: 56, Phnum: 1,
		Shoff: uint64(headers + len(body)), Shentsize: 64, Shnum: uint16(len(sections)), Shstrndx: 1,
	}
	if o.arm {
		header.Machine = uint16(elf.EM_AARCH64)
	}
	var segment elf.Prog64
	if o.loader != "" {
		segment = elf.Prog64{Type: uint32(elf.PT_INTERP), Off: headers, Filesz: uint64(len(o.loader) + 1)}
	}
	return string(encode(header, segment, body, sections))
}

type files = map[string]string

func writeFiles(t *testing.T, content files) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range content {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return dir
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
