package report

import (
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/executable"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Figures are what the builder tells about an image. Any may be missing.
type Figures struct {
	// CodeArea and Heap are parts of the file, and Resources is a part of Heap.
	CodeArea, Heap, Resources Bytes
	// Code holds the compiled methods of each class, and Objects the heap's objects of each type.
	// The keys are such as "a.B$C", "byte[]" and, for a hidden class, "a.B/0x1f".
	Code, Objects map[string]Bytes
	// ByteArrays divides those among Objects by their use, such as "code metadata".
	ByteArrays map[string]Bytes
}

const heapSection = ".svm_heap"

var (
	jdk        = Part{Name: "(JDK)", Kind: Runtime}
	graalVM    = Part{Name: "(GraalVM runtime)", Kind: Runtime}
	sharedHeap = Part{Name: "(shared image heap)", Kind: Unattributed}
	rest       = Part{Name: "(rest of the file)", Kind: Unattributed}

	graalVMPackage = regexp.MustCompile(`^(com\.oracle\.(svm|graal|objectfile)|org\.graalvm|jdk\.graal|jdk\.vm\.ci)\.`)
	jdkPackage     = regexp.MustCompile(`^(javax?|jdk|(com\.)?sun|apple|netscape|org\.(ietf|jcp|w3c|xml))\.`)
	// These endings differ from one build to the next.
	generatedSuffix = regexp.MustCompile(`(\$\$Lambda|/).*`)
	proxyClass      = regexp.MustCompile(`(^|\.)\$Proxy\d*$`)
)

// Measure divides the file image among the entries of the class path that it was built from, which
// m describes. The report has no name and nothing about time.
func Measure(ctx context.Context, image string, figures Figures, path *classpath.Path, m *aotv1.Manifest) (*Report, error) {
	info, err := os.Stat(image)
	if err != nil {
		return nil, err
	}
	size, searched := Bytes(info.Size()), executable.Section{Size: info.Size()}
	sections, _ := executable.Sections(image) // macOS and Windows images go without.
	if i := slices.IndexFunc(sections, func(s executable.Section) bool { return s.Name == heapSection }); i >= 0 {
		searched, figures.Heap = sections[i], Bytes(sections[i].Size)
	}
	heap, err := readSection(image, searched)
	if err != nil {
		return nil, err
	}
	resources, err := findResources(ctx, heap, path)
	if err != nil {
		return nil, err
	}

	d := divider{path: path, jars: map[string]Part{}}
	for _, entry := range m.GetClassPath() {
		d.jars[entry.GetName()] = Part{Name: entry.GetName(), Kind: kindOf(entry), Coordinates: entry.GetCoordinates()}
	}
	r := &Report{Format: format}
	if len(figures.Code) == 0 {
		r.Notes = append(r.Notes, "The builder gave no sizes by class, so code and objects are not divided among the jars.")
	}
	if d.divide(size, figures, sections, resources) != nil {
		r.Notes = []string{"The builder's figures do not fit the file, so it is not divided."}
		d.tree = tree{}
		d.add(Sizes{Other: size}, rest)
	}
	d.root.sort()
	r.Part = d.root
	return r, nil
}

func readSection(image string, section executable.Section) ([]byte, error) {
	file, err := os.Open(image)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := make([]byte, section.Size)
	_, err = file.ReadAt(content, section.Offset)
	return content, err
}

func kindOf(entry *aotv1.ClassPathEntry) Kind {
	switch {
	case entry.GetFramework():
		return Generated
	case entry.GetOwn():
		return Own
	}
	return Library
}

type divider struct {
	tree
	path *classpath.Path
	jars map[string]Part
}

var errOverdrawn = errors.New("the parts are larger than the whole")

// divide takes what is known out of each whole, and names what is left.
func (d *divider) divide(size Bytes, f Figures, sections []executable.Section, resources []resource) error {
	for class, code := range f.Code {
		owner, pkg, name := d.place(class)
		d.add(Sizes{Code: code}, owner, pkg, name)
	}
	for _, file := range resources {
		dir, name := path.Split(file.name)
		d.add(Sizes{Resources: Bytes(len(file.content))}, d.jars[file.entry.Name], strings.TrimSuffix(dir, "/")+"/", name)
	}
	d.add(Sizes{Resources: max(0, f.Resources-d.root.Resources)}, sharedHeap, "(resources of the JDK or of unknown origin)")
	d.addObjects(f)

	codeLeft, heapLeft := "(padding between methods)", "(padding in the heap)"
	if len(f.Code) == 0 {
		codeLeft = "(compiled Java)"
	}
	if len(f.Objects) == 0 {
		heapLeft = "(objects)"
	}
	d.add(Sizes{Code: f.CodeArea - d.root.Code}, rest, codeLeft)
	d.add(Sizes{Heap: f.Heap - d.root.Heap - d.root.Resources}, sharedHeap, heapLeft)
	for _, section := range sections {
		switch length := Bytes(section.Size); {
		case section.Name == ".text" && f.CodeArea > 0:
			d.add(Sizes{Other: length - f.CodeArea}, rest, "(C code)")
		case section.Name != heapSection:
			d.add(Sizes{Other: length}, rest, sectionUse(section.Name), section.Name)
		}
	}
	if len(sections) == 0 {
		d.add(Sizes{Other: size - d.root.Size}, rest, "(neither compiled Java nor heap)")
	} else {
		d.add(Sizes{Other: size - d.root.Size}, rest, executable.Headers)
	}
	if d.root.flaw(depth) != "" {
		return errOverdrawn
	}
	return nil
}

func sectionUse(name string) string {
	if strings.HasPrefix(name, ".rel") {
		return "(relocations)"
	}
	return "(other sections)"
}

// addObjects gives each jar the objects of its own types. Who holds a string or a map is unknown.
func (d *divider) addObjects(f Figures) {
	const byteArrays = "byte[]"
	for typ, size := range f.Objects {
		element := strings.TrimRight(typ, "[]")
		switch owner, pkg, name := d.place(element); {
		case typ == byteArrays:
		case classfile.IsPrimitive(element):
			d.add(Sizes{Heap: size}, sharedHeap, "(other primitive arrays)", typ)
		case owner.Kind == Runtime:
			d.add(Sizes{Heap: size}, sharedHeap, pkg, name+typ[len(element):])
		default:
			d.add(Sizes{Heap: size}, owner, pkg, name)
		}
	}
	left := f.Objects[byteArrays] - d.root.Resources
	for _, use := range slices.Sorted(maps.Keys(f.ByteArrays)) {
		size := max(0, min(left, f.ByteArrays[use])) // The builder rounds them.
		d.add(Sizes{Heap: size}, sharedHeap, "("+use+")")
		left -= size
	}
	d.add(Sizes{Heap: max(0, left)}, sharedHeap, "(other byte arrays)")
}

// place returns the jar, the package and the simple name of a class. A lambda counts as the class
// that declares it.
func (d *divider) place(class string) (owner Part, pkg, name string) {
	class = generatedSuffix.ReplaceAllString(class, "")
	pkg, name = "(default package)", class
	if dot := strings.LastIndexByte(class, '.'); dot >= 0 {
		pkg, name = class[:dot], class[dot+1:]
	}
	file, found := d.path.FindClass(class)
	switch {
	case graalVMPackage.MatchString(class):
		return graalVM, pkg, name
	case found:
		return d.jars[file.Entry.Name], pkg, name
	case proxyClass.MatchString(class):
		return jdk, "(proxy classes)", "$Proxy"
	case jdkPackage.MatchString(class):
		return jdk, pkg, name
	}
	return Part{Name: "(classes in no jar)", Kind: Unattributed}, pkg, name
}
