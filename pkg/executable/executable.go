// Package executable reads finished images: what one needs in order to run, and where two differ.
package executable

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

// Info is what an executable or shared library needs from the system that runs it.
type Info struct {
	// Architecture is "amd64" or "arm64", and otherwise ELF's name for the machine.
	Architecture string `json:"architecture"`
	// Interpreter is the dynamic loader. A static executable and a shared library have none.
	Interpreter string `json:"interpreter,omitempty"`
	// Libraries are the shared libraries that the file names, in its order.
	Libraries []string `json:"libraries"`
	// MinimumGlibc is such as "2.34". It is empty if the file does not link glibc dynamically.
	MinimumGlibc string `json:"minimumGlibc,omitempty"`
}

var architectures = map[elf.Machine]string{elf.EM_X86_64: "amd64", elf.EM_AARCH64: "arm64"}

// Some features of the loader are asked for by name. These are the releases that added them.
var glibcFeatures = map[string]string{"ABI_DT_RELR": "2.36"}

// Inspect reads an ELF file. For any other file, the error is a [*diag.Error] with the ID "not-elf".
func Inspect(path string) (*Info, error) {
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := inspect(file.elf)
	if err != nil {
		return nil, damaged(path, err)
	}
	return info, nil
}

func inspect(file *elf.File) (*Info, error) {
	libraries, err := file.ImportedLibraries()
	if err != nil {
		return nil, err
	}
	info := &Info{
		Architecture: cmp.Or(architectures[file.Machine], file.Machine.String()),
		Libraries:    append([]string{}, libraries...),
	}
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_INTERP {
			name, err := io.ReadAll(segment.Open())
			if err != nil {
				return nil, err
			}
			info.Interpreter = strings.TrimRight(string(name), "\x00")
		}
	}
	if file.SectionByType(elf.SHT_GNU_VERNEED) == nil {
		return info, nil
	}
	// The loader checks these entries, whether or not a symbol uses them.
	needs, err := file.DynamicVersionNeeds()
	for _, library := range needs {
		for _, need := range library.Needs {
			if version, found := strings.CutPrefix(need.Dep, "GLIBC_"); found && need.Flags&elf.VER_FLG_WEAK == 0 {
				version = cmp.Or(glibcFeatures[version], version)
				if slices.Compare(numbers(version), numbers(info.MinimumGlibc)) > 0 {
					info.MinimumGlibc = version
				}
			}
		}
	}
	return info, err
}

// numbers splits a version. It returns nil for a word, such as PRIVATE.
func numbers(version string) []int {
	var parts []int
	for part := range strings.SplitSeq(version, ".") {
		number, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		parts = append(parts, number)
	}
	return parts
}

type image struct {
	*os.File
	elf  *elf.File
	size int64
}

func open(path string) (_ *image, err error) {
	at := diag.Position{Source: path}
	file, err := os.Open(path)
	if err != nil {
		return nil, diag.Unreadable(at, err)
	}
	defer func() {
		if err != nil {
			file.Close()
		}
	}()
	magic := make([]byte, len(elf.ELFMAG))
	if _, err := file.ReadAt(magic, 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, diag.Unreadable(at, err)
	}
	if string(magic) != elf.ELFMAG {
		return nil, &diag.Error{ID: "not-elf", Position: at, Message: "not a Linux (ELF) executable or shared library"}
	}
	stat, err := file.Stat()
	if err != nil {
		return nil, diag.Unreadable(at, err)
	}
	parsed, err := elf.NewFile(file)
	if err != nil {
		return nil, damaged(path, err)
	}
	for _, section := range parsed.Sections {
		if size := uint64(stat.Size()); section.Type != elf.SHT_NOBITS && (section.Offset > size || section.FileSize > size-section.Offset) {
			return nil, damaged(path, fmt.Errorf("section %s ends after the file", section.Name))
		}
	}
	return &image{File: file, elf: parsed, size: stat.Size()}, nil
}

func damaged(path string, err error) error {
	return &diag.Error{ID: "damaged-executable", Position: diag.Position{Source: path}, Message: "the ELF file is damaged or cut short: " + err.Error(), Cause: err}
}
