package executable_test

import (
	"bytes"
	"context"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/executable"
)

type section struct {
	name, content string
	kind          elf.SectionType
}

func data(name, content string) section { return section{name, content, elf.SHT_PROGBITS} }

func encode(values ...any) string {
	var out []byte
	for _, value := range values {
		out, _ = binary.Append(out, binary.LittleEndian, value)
	}
	return string(out)
}

// link lays out an ELF file. Every section refers to the first as its string table.
func link(machine elf.Machine, sections ...section) string {
	const start = 64 + 56
	body, names := "", "\x00.shstrtab\x00"
	headers := []elf.Section64{{}}
	var segment elf.Prog64
	for _, s := range sections {
		offset, size := uint64(start+len(body)), uint64(len(s.content))
		headers = append(headers, elf.Section64{Name: uint32(len(names)), Type: uint32(s.kind), Off: offset, Size: size, Link: 1})
		if s.name == ".interp" {
			segment = elf.Prog64{Type: uint32(elf.PT_INTERP), Off: offset, Filesz: size}
		}
		body, names = body+s.content, names+s.name+"\x00"
	}
	headers = append(headers, elf.Section64{Name: 1, Type: uint32(elf.SHT_STRTAB), Off: uint64(start + len(body)), Size: uint64(len(names))})
	return encode(elf.Header64{
		Ident: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1}, Machine: uint16(machine), Version: 1, Phoff: 64, Phentsize: 56, Phnum: 1,
		Shoff: uint64(start + len(body) + len(names)), Shentsize: 64, Shnum: uint16(len(headers)), Shstrndx: uint16(len(headers) - 1),
	}, segment) + body + names + encode(headers)
}

// dynamic is an arm64 program that needs these versions of libc.
func dynamic(versions ...string) string {
	names := "\x00libc.so.6\x00"
	needs := encode(uint16(1), uint16(len(versions)), uint32(1), uint32(16), uint32(0))
	for index, version := range versions {
		needs += encode(uint32(0), uint16(0), uint16(index+2), uint32(len(names)), uint32(16))
		names += version + "\x00"
	}
	return link(elf.EM_AARCH64,
		section{".dynstr", names, elf.SHT_STRTAB},
		data(".interp", "/lib/ld-linux-aarch64.so.1\x00"),
		section{".dynamic", encode(elf.Dyn64{Tag: int64(elf.DT_NEEDED), Val: 1}), elf.SHT_DYNAMIC},
		section{".dynsym", encode(elf.Sym64{}), elf.SHT_DYNSYM},
		section{".gnu.version", "\x00\x00", elf.SHT_GNU_VERSYM},
		section{".gnu.version_r", needs, elf.SHT_GNU_VERNEED})
}

func save(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "program")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func ExampleInspect() {
	file, err := os.CreateTemp("", "server")
	if err != nil {
		log.Fatal(err)
	}
	defer os.Remove(file.Name())
	defer file.Close()
	fmt.Fprint(file, dynamic("GLIBC_2.17", "GLIBC_2.34"))

	info, err := executable.Inspect(file.Name())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(info.Architecture, info.Interpreter, info.Libraries, info.MinimumGlibc)
	// Output: arm64 /lib/ld-linux-aarch64.so.1 [libc.so.6] 2.34
}

func TestMinimumGlibc(t *testing.T) {
	for versions, want := range map[string]string{
		"GLIBC_2.9 GLIBC_2.17 GLIBC_2.2.5":     "2.17",
		"GLIBC_2.3 GLIBC_2.3.4 GLIBC_PRIVATE":  "2.3.4",
		"GLIBC_2.34 GLIBC_ABI_DT_RELR":         "2.36",
		"GLIBCXX_3.4.30 ZLIB_1.2.2 GLIBC_2.14": "2.14",
	} {
		if info, err := executable.Inspect(save(t, dynamic(strings.Fields(versions)...))); err != nil || info.MinimumGlibc != want {
			t.Errorf("%s: got %+v, %v, want %s", versions, info, err, want)
		}
	}
}

func TestStaticExecutableNeedsNothing(t *testing.T) {
	info, err := executable.Inspect(save(t, link(elf.EM_X86_64, data(".text", "code"))))
	if diff := cmp.Diff(&executable.Info{Architecture: "amd64", Libraries: []string{}}, info); diff != "" {
		t.Error(err, diff)
	}
}

func TestBadFiles(t *testing.T) {
	whole := dynamic("GLIBC_2.17")
	for path, id := range map[string]string{
		save(t, ""): "not-elf", save(t, "MZ and more"): "not-elf", save(t, whole[:len(whole)-1]): "damaged-executable",
		t.TempDir(): "unreadable-file", t.TempDir() + "/none": "unreadable-file",
	} {
		_, inspected := executable.Inspect(path)
		_, compared := executable.Compare(t.Context(), save(t, whole), path)
		for _, err := range []error{inspected, compared} {
			if fault, ok := errors.AsType[*diag.Error](err); !ok || fault.ID != id || fault.Position.Source != path {
				t.Errorf("got %v, want %s", err, id)
			}
		}
	}
}

func TestCompareMatchesSectionsByName(t *testing.T) {
	heap := strings.Repeat("h", 1<<20)
	a := save(t, link(elf.EM_X86_64, data(".text", "abc"), data(".same", "same"), data(".heap", heap+"12"), data(".old", "1"), data(".text", "x")))
	b := save(t, link(elf.EM_X86_64, data(".text", "aXcdef"), data(".same", "same"), data(".heap", heap+"34"), data(".new", "1"), data(".text", "y")))
	result, err := executable.Compare(t.Context(), a, b)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string][4]int64{}
	for _, d := range result.Sections {
		if d.Name != executable.Headers && d.Name != ".shstrtab" {
			got[d.Name] = [4]int64{d.SizeA, d.SizeB, d.Bytes, d.First}
		}
	}
	want := map[string][4]int64{
		".text": {3, 6, 4, 1}, ".text #2": {1, 1, 1, 0}, ".heap": {1<<20 + 2, 1<<20 + 2, 2, 1 << 20}, ".old": {1, 0, 1, 0}, ".new": {0, 1, 1, 0},
	}
	if diff := cmp.Diff(want, got); diff != "" || result.Equal {
		t.Error(result.Equal, diff)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := executable.Compare(ctx, a, b); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func TestNoChangedByteGoesUnseen(t *testing.T) {
	whole := []byte(dynamic("GLIBC_2.17"))
	a, b := save(t, string(whole)), save(t, "")
	random := rand.New(rand.NewPCG(1, 2))
	for offset := range whole {
		changed := bytes.Clone(whole)
		changed[offset] ^= 1 << random.IntN(8)
		if err := os.WriteFile(b, changed, 0o644); err != nil {
			t.Fatal(err)
		}
		_, _ = executable.Inspect(b) // It must not panic.
		if result, err := executable.Compare(t.Context(), a, b); err == nil && result.Equal {
			t.Errorf("equal with byte %d changed", offset)
		}
	}
}
