// Command bytecode measures what reads class files, as whole processes on generated programs: the
// search for call sites in `aot check`, and the search for annotations in `aot merge`.
// It needs GRAALVM_HOME, which may be any JDK 25.
//
//	go -C bench run ./bytecode [-services 1000,10000] [-jars 2000]
package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	services = flag.String("services", "1000,10000", "the `numbers` of services, of three classes each, in the user's own code")
	jars     = flag.Int("jars", 2000, "the `number` of published jars")
	runs     = flag.Int("runs", 3, "the `number` of runs for each case")
)

const servicesPerJar = 70

func main() {
	log.SetFlags(0)
	flag.Parse()
	scratch, err := os.MkdirTemp("", "aot-bench")
	if err == nil {
		err = errors.Join(run(scratch), os.RemoveAll(scratch))
	}
	if err != nil {
		log.Fatal(err)
	}
}

// bench does nothing more after its first error.
type bench struct {
	dir string
	// classes are the compiled templates, by file name.
	classes map[string][]byte
	err     error
}

func run(scratch string) error {
	b := &bench{dir: scratch, classes: map[string][]byte{}}
	b.execute("go", "-C", "..", "build", "-o", b.path("aot"), "./tools/aot")
	b.compile()
	own := b.write("own.json", `{"label": "own", "data_binding_annotations": ["app.Bound"]}`)
	for field := range strings.SplitSeq(*services, ",") {
		count, err := strconv.Atoi(field)
		if err != nil {
			return fmt.Errorf("-services: %w", err)
		}
		app, manifest := b.jar("app.jar", 0, count, "app/", "com/"), b.path("manifest.pb")
		b.execute(b.path("aot"), "merge", "--classpath", app, "--own", app, "--main-class", "app.Main", "--declarations", own, "--out", manifest)
		b.measure(fmt.Sprintf("check, %d own classes", 3*count), "check", "--classpath", app, "--manifest", manifest)
	}

	app := b.jar("app.jar", 0, servicesPerJar, "app/")
	paths := []string{app, b.jar("annotations-1.jar", 0, 0, "library/")}
	for i := 1; i <= *jars; i++ {
		paths = append(paths, b.jar(fmt.Sprintf("lib%d-1.jar", i), i*servicesPerJar, servicesPerJar))
	}
	merge := []string{"merge", "--classpath", "@" + b.write("classpath.txt", strings.Join(paths, "\n")), "--out", b.path("manifest.pb")}
	size := fmt.Sprintf("merge, %d jars of %d classes, ", *jars, 3*servicesPerJar)
	library := b.write("library.json", `{"label": "library", "reflection_annotations": ["library.Keep"]}`)
	b.measure(size+"no annotation", append(merge, "--own", app)...)
	b.measure(size+"an annotation of one's own", append(merge, "--own", app, "--declarations", own)...)
	b.measure(size+"a library's annotation", append(merge, "--own", app, "--declarations", library)...)
	b.measure(size+"a library's annotation in every jar", append(merge, "--declarations", library)...)
	return b.err
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) write(name, content string) string {
	if b.err == nil {
		b.err = os.WriteFile(b.path(name), []byte(content), 0o644)
	}
	return b.path(name)
}

func (b *bench) execute(name string, args ...string) (cpu time.Duration) {
	if b.err != nil {
		return 0
	}
	command := exec.Command(name, args...)
	if output, err := command.CombinedOutput(); err != nil {
		b.err = fmt.Errorf("%s: %w\n%.2000s", name, err, output)
		return 0
	}
	return command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}

func (b *bench) compile() {
	sources, _ := filepath.Glob("bytecode/testdata/*.java")
	b.execute(filepath.Join(os.Getenv("GRAALVM_HOME"), "bin", "javac"), append(sources, "bytecode/testdata/next/Service.java", "-g", "-d", b.path("classes"))...)
	if b.err != nil {
		return
	}
	classes := os.DirFS(b.path("classes"))
	b.err = fs.WalkDir(classes, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			b.classes[name], err = fs.ReadFile(classes, name)
		}
		return err
	})
}

// jar writes count copies of the service, numbered from first, and the classes in the given directories.
func (b *bench) jar(name string, first, count int, directories ...string) string {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	add := func(name string, data []byte) {
		file, _ := archive.Create(name) // Writing to memory cannot fail.
		_, _ = file.Write(data)
	}
	if artifact, isPublished := strings.CutSuffix(name, "-1.jar"); isPublished {
		add("META-INF/maven/g/"+artifact+"/pom.properties", []byte("groupId=g\nartifactId="+artifact+"\nversion=1\n"))
	}
	// A copy's package has the template's length, so that its class files stay valid.
	part := func(number int) []byte { return fmt.Appendf(nil, "p%08d", number) }
	for file, class := range b.classes {
		if slices.ContainsFunc(directories, func(directory string) bool { return strings.HasPrefix(file, directory) }) {
			add(file, bytes.ReplaceAll(class, []byte("part00000"), part(first)))
		}
		base, isService := strings.CutPrefix(file, "part00000")
		for i := first; isService && i < first+count; i++ {
			add(string(part(i))+base, bytes.ReplaceAll(bytes.ReplaceAll(class, []byte("part00000"), part(i)), []byte("next00000"), part(i+1)))
		}
	}
	_ = archive.Close()
	return b.write(name, content.String())
}

func (b *bench) measure(name string, args ...string) {
	var walls, cpus []time.Duration
	for range max(*runs, 1) {
		start := time.Now()
		cpus, walls = append(cpus, b.execute(b.path("aot"), args...)), append(walls, time.Since(start))
	}
	slices.Sort(walls)
	slices.Sort(cpus)
	if b.err == nil {
		fmt.Printf("%s: median %.2f s, %.2f s of CPU\n", name, walls[len(walls)/2].Seconds(), cpus[len(cpus)/2].Seconds())
	}
}
