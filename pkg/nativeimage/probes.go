package nativeimage

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rules-aot/rules_aot/internal/hermetic"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

// The builder learns the sizes and constants of C by compiling and running small programs. For
// another CPU we have it write their sources, and it later reads what they printed there.
const (
	probeIndexFile = "probes.json"
	queryDir       = outputDir + "/queries"
	probeTimeout   = time.Minute
)

// probeIndex ties a directory of probes, or of their results, to the builder that asked.
type probeIndex struct {
	GraalVM string   `json:"graalvm"`
	CPU     string   `json:"cpu"`
	Probes  []string `json:"probes"`
}

// BuildProbes writes into dir the static programs that [RunProbes] runs. They serve every image of
// this GraalVM, C toolchain and target.
func BuildProbes(ctx context.Context, graalVM GraalVM, c CToolchain, target Target, dir string) error {
	r := Request{GraalVM: graalVM, C: c, Target: target}
	if !r.isCross() {
		return &diag.Error{ID: "bad-target", Message: "a build for the builder's own CPU, " + graalVM.CPU + ", needs no probes"}
	}
	if err := r.validateTarget(); err != nil {
		return err
	}
	args := slices.Concat(
		// Monitoring brings probes of its own.
		[]string{"-cp", homeDir, "--shared", "-o", outputDir + "/probes", "--enable-monitoring=all", "-march=" + defaultMarch[target.CPU], "-J-Xmx1g"},
		r.toolchainArguments(),
		r.crossArguments(),
		scratchArguments("-H:+ExitAfterQueryCodeGeneration", "-H:QueryCodeDir="+queryDir),
	)
	return r.inScratch(dir, func(scratch string) error {
		// The builder calls its early exit a failure, so only its files tell.
		output, failure := r.runBuilder(ctx, scratch, args)
		sources, _ := os.ReadDir(filepath.Join(scratch, queryDir))
		if len(sources) == 0 || ctx.Err() != nil {
			return &diag.Error{ID: "probe-failed", Message: fmt.Sprintf("native-image wrote no probes: %v%s", failure, quote(cause(output))), Cause: failure}
		}
		index := probeIndex{GraalVM: graalVM.Version, CPU: target.CPU}
		files := map[string][]byte{}
		for _, source := range sources {
			name := strings.TrimSuffix(source.Name(), ".c")
			program := outputDir + "/" + name
			messages, err := r.runCompiler(ctx, scratch, "-static", "-s", "-w",
				"-I"+r.targetCLibraries()+"/include", "-I"+targetHome+"/include/linux", queryDir+"/"+source.Name(), "-o", program)
			if err != nil {
				return &diag.Error{ID: "probe-failed", Message: fmt.Sprintf("cannot compile the probe %s: %v%s", name, err, quote(cause(messages))), Cause: err}
			}
			if files[name], err = os.ReadFile(filepath.Join(scratch, program)); err != nil {
				return err
			}
			index.Probes = append(index.Probes, name)
		}
		return index.write(dir, files, 0o755)
	})
}

// RunProbes runs the programs from [BuildProbes] and writes their results into dir. The emulator
// is a program such as qemu-aarch64, or empty on a machine of the target's architecture.
func RunProbes(ctx context.Context, programs, emulator, dir string) error {
	index, err := readProbeIndex(programs)
	if err != nil {
		return err
	}
	files := map[string][]byte{}
	for _, name := range index.Probes {
		var output bytes.Buffer
		command := hermetic.Command{Path: filepath.Join(programs, name), Output: &output, Timeout: probeTimeout}
		if emulator != "" {
			command.Path, command.Args = emulator, []string{command.Path}
		}
		if err := command.Run(ctx); err != nil {
			return &diag.Error{
				ID:       "probe-failed",
				Message:  fmt.Sprintf("the %s probe %s did not run: %v%s", index.CPU, name, err, quote(cause(output.String()))),
				Fix:      "run this on an " + index.CPU + " machine, or pass an --emulator for it",
				BazelFix: "correct the emulator or the exec_compatible_with of the c_probe_toolchain",
				Cause:    err,
			}
		}
		files[name+".cap"] = output.Bytes()
	}
	return index.write(dir, files, 0o644)
}

// write puts the index last, so that a directory with an index is whole.
func (index probeIndex) write(dir string, files map[string][]byte, mode os.FileMode) error {
	content, err := json.Marshal(index)
	path := filepath.Join(dir, probeIndexFile)
	err = errors.Join(err, os.MkdirAll(dir, 0o755), os.RemoveAll(path))
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), content, mode))
	}
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(content, '\n'), 0o644)
}

func readProbeIndex(dir string) (probeIndex, error) {
	var index probeIndex
	content, err := os.ReadFile(filepath.Join(dir, probeIndexFile))
	if err == nil {
		err = json.Unmarshal(content, &index)
	}
	if err != nil {
		return index, unusableProbes(dir, "cannot read "+probeIndexFile+": "+err.Error())
	}
	return index, nil
}

// checkProbes finds at once what the builder would miss, or take from another version unnoticed.
func (r Request) checkProbes() error {
	if !r.isCross() {
		return nil
	}
	dir := r.Target.Probes
	if dir == "" {
		return unusableProbes("", "a build for "+r.Target.CPU+" needs the results of the C probes on that CPU")
	}
	index, err := readProbeIndex(dir)
	if err != nil {
		return err
	}
	if index.GraalVM != r.GraalVM.Version || index.CPU != r.Target.CPU {
		return unusableProbes(dir, fmt.Sprintf("these probes are for GraalVM %s on %s, and the build is for %s on %s", index.GraalVM, index.CPU, r.GraalVM.Version, r.Target.CPU))
	}
	for _, name := range index.Probes {
		if _, err := os.Stat(filepath.Join(dir, name+".cap")); err != nil {
			return unusableProbes(dir, "the result "+name+".cap is missing")
		}
	}
	return nil
}

func unusableProbes(dir, message string) error {
	return &diag.Error{
		ID:       "unusable-probes",
		Position: diag.Position{Source: dir},
		Message:  message,
		Fix:      "run aot probe-build here, then aot probe-run on the target or with an --emulator, and pass its output with --probes",
		BazelFix: "give the c_probe_toolchain an emulator, or the files of @rules_aot//rules:c_probes for this GraalVM and platform",
	}
}
