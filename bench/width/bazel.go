//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The shape of the generated repository: 2,000 jars make 5,000 targets, 50 of them images.
const (
	jarsPerImage      = 40
	targetsPerPackage = 10
)

// analyses run in this order in one server, so each of the later rows is what its targets add.
var analyses = []struct{ name, pattern string }{
	{"Bazel's analysis, libraries", "//%s/lib/..."},
	{"Bazel's analysis, then each java_binary", "//%s/binaries:all"},
	{"Bazel's analysis, then each native_image", "//%s/images:all"},
}

func measureBazel(t *table, sizes []int) (err error) {
	sizes = slices.DeleteFunc(slices.Clone(sizes), func(jars int) bool { return jars > *slowJars })
	if len(sizes) == 0 || !slices.ContainsFunc(analyses, func(a struct{ name, pattern string }) bool { return t.wanted.MatchString(a.name) }) {
		return nil
	}
	workspace := filepath.Join(*dir, "workspace")
	if err := writeModule(workspace); err != nil {
		return err
	}
	defer func() {
		_, _, errClean := execute(workspace, "bazel", "clean", "--expunge")
		err = errors.Join(err, errClean)
	}()
	// The first round loads the toolchains and the tool, and warms the server's JIT. It does not count.
	var heap int64
	for round, jars := range append([]int{sizes[0]}, sizes...) {
		root := fmt.Sprint("round", round)
		if err := writePackages(workspace, root, jars); err != nil {
			return err
		}
		for _, analysis := range analyses {
			c, err := analyze(workspace, fmt.Sprintf(analysis.pattern, root))
			if err != nil {
				return err
			}
			if c.memory, heap = c.memory-heap, c.memory; round > 0 && t.wanted.MatchString(analysis.name) {
				t.add(analysis.name, jars, c)
			}
		}
	}
	return nil
}

// analyze returns the server's own account. The memory is all that its heap holds afterwards.
func analyze(workspace, pattern string) (cost, error) {
	events := filepath.Join(*dir, "events.json")
	if _, _, err := execute(workspace, "bazel", "build", "--nobuild", "--build_event_json_file="+events, pattern); err != nil {
		return cost{}, err
	}
	c, err := readTimes(events)
	if err != nil {
		return c, err
	}
	output, _, err := execute(workspace, "bazel", "info", "--ui_event_filters=-info,-warning", "used-heap-size-after-gc")
	if err != nil {
		return c, err
	}
	megabytes, err := strconv.ParseInt(strings.TrimSuffix(strings.TrimSpace(output), "MB"), 10, 64)
	c.memory = megabytes * 1e6
	return c, err
}

func readTimes(events string) (cost, error) {
	content, err := os.ReadFile(events)
	if err != nil {
		return cost{}, err
	}
	for line := range strings.Lines(string(content)) {
		var event struct {
			BuildMetrics *struct {
				TimingMetrics struct {
					CPU  time.Duration `json:"cpuTimeInMs,string"`
					Wall time.Duration `json:"wallTimeInMs,string"`
				}
			}
		}
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			return cost{}, err
		}
		if metrics := event.BuildMetrics; metrics != nil {
			return cost{cpu: metrics.TimingMetrics.CPU * time.Millisecond, wall: metrics.TimingMetrics.Wall * time.Millisecond}, nil
		}
	}
	return cost{}, fmt.Errorf("%s has no metrics", events)
}

func writeModule(workspace string) error {
	checkout, err := filepath.Abs("..")
	if err != nil {
		return err
	}
	return errors.Join(
		writeFile(filepath.Join(workspace, "BUILD.bazel"), ""),
		writeFile(filepath.Join(workspace, "MODULE.bazel"), fmt.Sprintf(`bazel_dep(name = "rules_aot")
local_path_override(module_name = "rules_aot", path = %q)
bazel_dep(name = "rules_java", version = "8.14.0")
`, checkout)))
}

const header = `load("@rules_aot//rules:defs.bzl", "native_hints", "native_image")
load("@rules_java//java:defs.bzl", "java_binary", "java_import", "java_library")
package(default_visibility = ["//visibility:public"])
`

// writePackages declares the imported jars and half as many more libraries, every tenth of them a
// native_hints. Each depends on up to three earlier ones, and each image on all. Analysis reads no file.
func writePackages(workspace, root string, jars int) error {
	images := jars / jarsPerImage
	libraries := jars*5/2 - images
	label := func(i int) string { return fmt.Sprintf(`"//%s/lib/p%d:t%d"`, root, i/targetsPerPackage, i) }
	labels := func(indexes ...int) string {
		var all []string
		for _, i := range slices.Compact(slices.Sorted(slices.Values(indexes))) {
			all = append(all, label(i))
		}
		return "[" + strings.Join(all, ", ") + "]"
	}
	files, used := map[string]string{}, make([]bool, libraries)
	for i := range libraries {
		var deps []int
		if i > 0 {
			deps = []int{i / 2, i * 2 / 3, i * 9 / 10}
		}
		for _, dep := range deps {
			used[dep] = true
		}
		rule := `java_library(name = "t%d", srcs = ["T%[1]d.java"], deps = %s)`
		if i < jars {
			rule = `java_import(name = "t%d", jars = ["t%[1]d.jar"], tags = ["maven_coordinates=org.example:t%[1]d:1.0"], deps = %s)`
		} else if i%targetsPerPackage == 0 {
			rule = `native_hints(name = "t%d", reflection = ["com.shop.t%[1]d.*"], deps = %s)`
		}
		files[fmt.Sprint("lib/p", i/targetsPerPackage)] += fmt.Sprintf(rule+"\n", i, labels(deps...))
	}
	var tops []int
	for i := range libraries {
		if !used[i] {
			tops = append(tops, i)
		}
	}
	files["lib"] = fmt.Sprintf("java_library(name = \"everything\", exports = %s)\n", labels(tops...))
	for i := range images {
		files["binaries"] += fmt.Sprintf(`java_binary(name = "b%d", main_class = "Main%[1]d", runtime_deps = ["//%s/lib:everything"])`+"\n", i, root)
		files["images"] += fmt.Sprintf(`native_image(name = "i%d", main_class = "Main%[1]d", deps = ["//%s/lib:everything"])`+"\n", i, root)
	}
	var faults []error
	for pkg, rules := range files {
		faults = append(faults, writeFile(filepath.Join(workspace, root, pkg, "BUILD.bazel"), header+rules))
	}
	return errors.Join(faults...)
}
