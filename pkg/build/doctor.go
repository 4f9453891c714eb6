package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rules-aot/rules_aot/internal/claim"
	"github.com/rules-aot/rules_aot/internal/hermetic"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/nativeimage"
	"github.com/rules-aot/rules_aot/pkg/repository"
)

// Requirement is one thing that [Run] needs of a machine.
type Requirement struct {
	Name string `json:"name"`
	// Found describes what is there, unless there is a fault.
	Found string `json:"found,omitempty"`
	// Fault says what is wrong and how to mend it. With the severity [diag.Likely], a build may still work.
	Fault *diag.Error `json:"fault,omitempty"`
}

// Examine tries the tools and directories that [Run] would use for r. It downloads nothing, and
// its only error is that of ctx.
func Examine(ctx context.Context, r Request) ([]Requirement, error) {
	j := &job{Request: r}
	var all []Requirement
	for _, part := range []struct {
		name    string
		examine func(context.Context) (string, error)
	}{
		{"GraalVM", j.examineGraalVM},
		{"C toolchain", j.examineToolchain},
		{"Metadata repository", j.examineRepository},
		{"Cache", j.examineCache},
		{"Memory", j.examineMemory},
	} {
		found, err := part.examine(ctx)
		requirement := Requirement{Name: part.name, Found: found}
		if err != nil {
			requirement = Requirement{Name: part.name, Fault: diag.List(err)[0]}
			requirement.Fault.Severity = cmp.Or(requirement.Fault.Severity, diag.Sure)
		}
		all = append(all, requirement)
	}
	return all, ctx.Err()
}

func (j *job) examineGraalVM(ctx context.Context) (_ string, err error) {
	g := j.GraalVM
	if g.Home == "" {
		if g, err = FindGraalVM(); err != nil {
			return "", err
		}
	}
	java := hermetic.Command{Path: filepath.Join(g.Home, "bin", "java"), Args: []string{"-XX:-UsePerfData", "-version"}, Timeout: time.Minute}
	if err := java.Run(ctx); err != nil {
		return "", &diag.Error{
			ID:       "bad-graalvm",
			Position: diag.Position{Source: g.Home},
			Message:  "its bin/java does not run: " + err.Error(),
			Fix:      fmt.Sprintf("unpack the GraalVM for %s on %s again", g.OS, g.CPU),
			Cause:    err,
		}
	}
	return strings.TrimSpace(g.Distribution+" "+g.Version) + " in " + g.Home, nil
}

func (j *job) examineToolchain(ctx context.Context) (_ string, err error) {
	r := j.Compile
	r.GraalVM.OS = hostOS()
	if r.C.Compiler, err = FindCompiler(r.C.Compiler); err != nil || r.GraalVM.OS == "windows" {
		return r.C.Compiler, err
	}
	scratch, err := claim.NewScratch(os.TempDir())
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, scratch.Remove()) }()
	if _, err := nativeimage.TraceToolchain(ctx, r, scratch.Dir); err != nil {
		return "", &diag.Error{ID: "bad-c-toolchain", Message: err.Error(), Fix: toolchainFix(), Cause: err}
	}
	return r.C.Compiler + " links with the C library and zlib", nil
}

// toolchainFix says how to install a C compiler, the C library's headers and zlib on this machine.
func toolchainFix() string {
	switch hostOS() {
	case "macos":
		return "run: xcode-select --install"
	case "windows":
		return "install Visual Studio's Build Tools for C++, and run aot in their x64 Native Tools Command Prompt"
	}
	for _, command := range []string{
		"apt-get install gcc libc6-dev zlib1g-dev",
		"dnf install gcc glibc-devel zlib-devel",
		"yum install gcc glibc-devel zlib-devel",
		"zypper install gcc glibc-devel zlib-devel",
		"pacman -S gcc zlib",
	} {
		if _, err := exec.LookPath(strings.Fields(command)[0]); err == nil {
			return "run as root: " + command
		}
	}
	return "install gcc and the development packages of glibc and zlib"
}

func (j *job) examineRepository(ctx context.Context) (string, error) {
	atHand := j.Repository
	atHand.DownloadFrom = ""
	found, err := atHand.Open(ctx)
	if err == nil {
		return found.Contents().Location, nil
	}
	if fault, ok := errors.AsType[*diag.Error](err); ok && j.Repository.DownloadFrom != "" && j.Repository.CacheDir != "" {
		source := "the mirror"
		if j.Repository.DownloadFrom == repository.Upstream {
			source = "its upstream release"
		}
		fault.Severity, fault.Message = diag.Likely, "it is not on this machine yet: the first build that needs it downloads it from "+source
		fault.Fix = "without a network, " + fault.Fix
	}
	return "", err
}

func (j *job) examineCache(context.Context) (string, error) {
	err := errors.New("there is no home directory for it")
	if j.Cache.Dir != "" {
		err = os.MkdirAll(j.Cache.Dir, 0o700)
	}
	if err == nil {
		var trial *claim.Scratch
		trial, err = claim.NewScratch(j.Cache.Dir)
		err = errors.Join(err, trial.Remove())
	}
	if err != nil {
		return "", &diag.Error{ID: "not-cached", Severity: diag.Likely, Message: "every build will compile: " + err.Error(), Fix: "set AOT_CACHE_DIR to a directory that you can write in", Cause: err}
	}
	store := j.Cache.store()
	return fmt.Sprintf("%s, %d of %d MB in use", j.Cache.Dir, store.Size()/1e6, store.MaxSize/1e6), nil
}

var memoryTotal = regexp.MustCompile(`MemTotal:\s+(\d+) kB`)

func (j *job) examineMemory(context.Context) (string, error) {
	want := cmp.Or(j.Compile.Options.MemoryMB, nativeimage.DefaultMemoryMB)
	info, _ := os.ReadFile("/proc/meminfo")
	total := memoryTotal.FindSubmatch(info)
	if total == nil {
		return fmt.Sprintf("not measured on this system; the builder takes %d MB", want), nil
	}
	have, _ := strconv.Atoi(string(total[1]))
	have >>= 10
	for _, file := range []string{"memory.max", "memory/memory.limit_in_bytes"} { // A container's limit.
		content, _ := os.ReadFile("/sys/fs/cgroup/" + file)
		if limit, err := strconv.Atoi(strings.TrimSpace(string(content))); err == nil {
			have = min(have, limit>>20)
		}
	}
	if have < want {
		return "", &diag.Error{
			ID:       "little-memory",
			Severity: diag.Likely,
			Message:  fmt.Sprintf("there are %d MB, and the builder takes %d", have, want),
			Fix:      fmt.Sprintf("add memory, or pass --memory %d, which may do for a small program", have*3/4),
		}
	}
	return fmt.Sprintf("%d MB, of which the builder takes %d", have, want), nil
}
