// Package dubbo is the AOT step of Apache Dubbo 3.3. It runs Dubbo's processor, and derives from the
// class path the hints that the processor misses.
package dubbo

import (
	"context"
	_ "embed" // For the Java source.
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const (
	name           = "dubbo"
	group          = "org.apache.dubbo"
	processorClass = group + ".aot.generate.AotProcessor"
	// coreClass is in dubbo-common, which a library that only implements an extension also needs.
	coreClass = group + ".common.extension.ExtensionLoader"
	// runtimeClass is what every program that exports or calls a service has.
	runtimeClass     = group + ".config.bootstrap.DubboBootstrap"
	springCustomizer = group + ".config.spring.context.DubboSpringInitCustomizer"
	bootClass        = "org.springframework.boot.SpringApplication"
)

//go:embed AdaptiveSources.java
var adaptiveSourcesProgram string

//go:embed XmlBeans.java
var xmlBeansSource string

// RPC is the [framework.Framework] for programs that provide or call Dubbo services, with or without Spring.
type RPC struct{}

// Detect implements [framework.Framework].
func (RPC) Detect(_ context.Context, request framework.Request) (*aotv1.FrameworkRun, error) {
	runtime, present := request.ClassPath.FindClass(runtimeClass)
	if !present {
		return nil, nil
	}
	run := &aotv1.FrameworkRun{Framework: name, PropertyKeys: slices.Sorted(maps.Keys(request.Properties))}
	if runtime.Entry.Coordinates.Group == group {
		run.Version = runtime.Entry.Coordinates.Version
	}
	if err := checkArtifacts(request, runtime.Entry, run.Version); err != nil {
		return nil, err
	}
	return run, nil
}

// Generate implements [framework.Framework].
func (RPC) Generate(ctx context.Context, w *framework.Workspace) error {
	var found derived
	tasks, taskCtx := errgroup.WithContext(ctx)
	tasks.Go(func() error {
		// The processor reads neither the main class nor the classes directory.
		return w.Run(taskCtx, framework.Program{
			Main:        processorClass,
			Files:       absentTypes(w.Request.ClassPath),
			Args:        []string{"-", w.Sources, w.Resources, w.Classes, name, "processor"},
			Rehearsable: !hasOutsideRegistrar(w.Request.ClassPath),
		})
	})
	tasks.Go(func() (err error) {
		if found, err = derive(taskCtx, w.Request.ClassPath); err != nil {
			return err
		}
		for topic, hints := range found.hints {
			if err := w.WriteHints(topic, hints); err != nil {
				return err
			}
		}
		return generateAdaptive(taskCtx, w, found.extensionPoints)
	})
	if err := tasks.Wait(); err != nil {
		return err
	}
	hints, err := adaptiveHints(os.DirFS(w.Sources))
	if err != nil {
		return err
	}
	if found.usesXML {
		if err := addXMLBeans(w); err != nil {
			return err
		}
	}
	return w.WriteHints("adaptive", hints)
}

// Rehearsal implements [framework.Rehearser]. Most programs add nothing that the processor reads.
func (r RPC) Rehearsal() framework.Framework { return r }

// hasOutsideRegistrar reports whether others' code takes part in the processor. It might search the class path by itself.
func hasOutsideRegistrar(path *classpath.Path) bool {
	return slices.ContainsFunc([]string{"META-INF/dubbo/", "META-INF/dubbo/internal/", classpath.ServicesDirectory}, func(dir string) bool {
		return slices.ContainsFunc(path.Under(dir+group+".aot.api."), func(entry *classpath.Entry) bool { return !isFrameworkJar(entry) })
	})
}

// absentTypes stands in for Spring's context where there is no Spring. Extensions in the all-in-one jar have
// it in their constructors, and the processor fails when it lists those.
func absentTypes(path *classpath.Path) map[string]string {
	if _, found := path.FindClass("org.springframework.context.ApplicationContext"); found {
		return nil
	}
	return map[string]string{"ApplicationContext.java": "package org.springframework.context; public interface ApplicationContext {}"}
}

// addXMLBeans adds the extension without which nothing that is set up in XML starts.
func addXMLBeans(w *framework.Workspace) error {
	const class, list = "rulesaot.dubbo.XmlBeans", "META-INF/dubbo/" + springCustomizer
	if err := w.AddFiles(map[string]string{"XmlBeans.java": xmlBeansSource, list: "xml-beans=" + class + "\n"}); err != nil {
		return err
	}
	return w.WriteHints("xml-beans", []*aotv1.Hint{resource(list), extensionHint(class)})
}

// generateAdaptive writes the adaptive classes of extension points that Dubbo's processor does not scan.
func generateAdaptive(ctx context.Context, w *framework.Workspace, extensionPoints []string) error {
	if len(extensionPoints) == 0 {
		return nil
	}
	files := map[string]string{"AdaptiveSources.java": adaptiveSourcesProgram}
	return w.Run(ctx, framework.Program{Main: "AdaptiveSources", Files: files, Args: append([]string{w.Sources}, extensionPoints...)})
}

// adaptiveHints registers the generated classes. Dubbo's processor registers only those that it can
// already load, which on a clean run is none.
func adaptiveHints(sources fs.FS) ([]*aotv1.Hint, error) {
	const required = group + ".rpc.Protocol$Adaptive"
	var hints []*aotv1.Hint
	complete := false
	err := fs.WalkDir(sources, ".", func(file string, _ fs.DirEntry, err error) error {
		if path, isSource := strings.CutSuffix(file, ".java"); isSource {
			class := strings.ReplaceAll(path, "/", ".")
			hints, complete = append(hints, extensionHint(class)), complete || class == required
		}
		return err
	})
	if err == nil && !complete {
		err = &diag.Error{
			ID:      "dubbo-no-adaptive",
			Message: fmt.Sprintf("Dubbo's processor did not generate %s, without which no service starts", required),
			Fix:     "use Dubbo's jars as published: the processor skips class directories, and jars that list no directories",
		}
	}
	return hints, err
}
