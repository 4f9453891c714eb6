package build

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/rules-aot/rules_aot/internal/cache"
	"github.com/rules-aot/rules_aot/internal/hermetic"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/framework/dubbo"
	"github.com/rules-aot/rules_aot/pkg/framework/micronaut"
	"github.com/rules-aot/rules_aot/pkg/framework/quarkus"
	"github.com/rules-aot/rules_aot/pkg/framework/spring"
)

// Frameworks returns the AOT steps that [Prepare] and [Run] look for, by name.
func Frameworks() map[string]framework.Framework {
	return map[string]framework.Framework{"spring": spring.Boot{}, "dubbo": dubbo.RPC{}, "micronaut": micronaut.Beans{}, "quarkus": quarkus.Augmentation{}}
}

func (j *job) frameworks() map[string]framework.Framework {
	steps := Frameworks()
	maps.Copy(steps, j.Frameworks)
	return steps
}

// frameworkNames are in the order that their jars have under Bazel.
func (j *job) frameworkNames() []string {
	names := []string{"spring"}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(Frameworks())), slices.Sorted(maps.Keys(j.Frameworks))) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (j *job) processRequest(path *classpath.Path) framework.Request {
	request := j.Process
	request.ClassPath, request.GraalVM = path, j.Merge.GraalVM
	request.MainClass, request.DisabledFixes = j.Merge.MainClass, j.Merge.DisabledFixes
	return request
}

// generatedMainClass returns the main class that an AOT step will supply, if any.
func (j *job) generatedMainClass(ctx context.Context, path *classpath.Path) (string, error) {
	steps := j.frameworks()
	for _, name := range j.frameworkNames() {
		if run, err := steps[name].Detect(ctx, j.processRequest(path)); run.GetMainClass() != "" || err != nil {
			return run.GetMainClass(), err
		}
	}
	return "", nil
}

// process runs the AOT steps, all at once, and returns their jars and the faults that it went past.
func (j *job) process(ctx context.Context, path *classpath.Path, scratch string) (jars []string, faults []*diag.Error, err error) {
	request := j.processRequest(path)
	request.Log = hermetic.SharedWriter(request.Log, &j.mutex)
	names := j.frameworkNames()
	jarOf := func(name string) string { return filepath.Join(scratch, name, name+"-aot.jar") }
	failures := make([]error, len(names))
	group, ctx := errgroup.WithContext(ctx)
	for i, name := range names {
		group.Go(func() error {
			if failures[i] = j.processOne(ctx, name, request, jarOf(name)); j.Merge.KeepGoing {
				return ctx.Err()
			}
			return failures[i]
		})
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	for i, name := range names {
		if failures[i] == nil {
			jars = append(jars, jarOf(name))
		}
		for _, fault := range diag.List(failures[i]) {
			fault.Severity = diag.Sure
			faults = append(faults, fault)
		}
	}
	return jars, faults, nil
}

// processOne makes the directory of jar.
func (j *job) processOne(ctx context.Context, name string, request framework.Request, jar string) error {
	step, dir := j.frameworks()[name], filepath.Dir(jar)
	run := func() error {
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
		return framework.Process(ctx, step, request, jar)
	}
	// An absent framework and a missing JDK take no time, and Process words the faults.
	if needed, err := step.Detect(ctx, request); needed == nil || err != nil || request.JavaHome == "" {
		return run()
	}
	_, err := j.cached(ctx, name, dir, func() (cache.Key, error) { return j.processKey(ctx, name, request) }, run)
	return err
}
