package executable

import (
	"cmp"
	"debug/elf"
	"slices"
	"strconv"
)

// Section is a named range of an ELF file.
type Section struct {
	// Name is such as ".text". A repeated name gets a number.
	Name         string
	Offset, Size int64
}

// Sections returns those that take room in an ELF file, in the file's order.
func Sections(path string) ([]Section, error) {
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.sections(), nil
}

func (i *image) sections() []Section {
	var sections []Section
	for _, section := range i.elf.Sections {
		if section.Type != elf.SHT_NOBITS && section.FileSize > 0 {
			sections = append(sections, Section{section.Name, int64(section.Offset), int64(section.FileSize)})
		}
	}
	slices.SortStableFunc(sections, func(x, y Section) int { return cmp.Compare(x.Offset, y.Offset) })
	seen := map[string]int{}
	for index, section := range sections {
		if seen[section.Name]++; seen[section.Name] > 1 {
			sections[index].Name += " #" + strconv.Itoa(seen[section.Name])
		}
	}
	return sections
}
