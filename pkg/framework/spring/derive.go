package spring

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/hints"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// bean is one row of what BeanTypes found.
type bean struct {
	class string
	// factory is the class of the FactoryBean that makes it, if one does.
	factory string
}

// writeDerivedHints adds what libraries need for these beans and do not register themselves.
func writeDerivedHints(ctx context.Context, w *framework.Workspace) error {
	rows, err := os.ReadFile(filepath.Join(w.Temp, "bean-types"))
	if errors.Is(err, os.ErrNotExist) { // Tests without a context.
		return nil
	}
	if err != nil {
		return err
	}
	var beans []bean
	for _, row := range slices.Compact(slices.Sorted(strings.Lines(string(rows)))) {
		class, factory, _ := strings.Cut(strings.TrimSuffix(row, "\n"), "\t")
		beans = append(beans, bean{class, factory})
	}
	mappers, err := myBatisHints(ctx, w.Request.ClassPath, beans)
	if err != nil {
		return err
	}
	cached, err := cacheHints(ctx, w.Request.ClassPath, beans)
	if err != nil {
		return err
	}
	registered, err := registeredClasses(w.Request.ClassPath, w.Resources)
	if err != nil {
		return err
	}
	subtypes, err := subtypeHints(ctx, w.Request.ClassPath, registered)
	if err != nil {
		return err
	}
	return errors.Join(w.WriteHints("mybatis", mappers), w.WriteHints("caches", cached), w.WriteHints("json-subtypes", subtypes),
		w.WriteHints("array-elements", arrayElementHints(w.Request.ClassPath, registered)))
}

// registeredClasses returns the classes that Spring's processor registered for reflection.
func registeredClasses(path *classpath.Path, resources string) (classes []*classfile.Class, err error) {
	output := os.DirFS(resources)
	files, err := fs.Glob(output, metadata.Root+name+"/"+topic+"/*.json")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		kind, isMetadata := metadata.Discovered(file)
		if !isMetadata {
			continue
		}
		content, err := fs.ReadFile(output, file)
		if err != nil {
			return nil, err
		}
		registered, err := metadata.Parse(kind, content, diag.Position{Source: "output of " + name, Entry: file})
		if err != nil {
			return nil, err
		}
		for _, hint := range registered {
			if classFile, found := path.FindClass(hint.GetReflection().GetType().GetName()); found {
				class, err := classFile.Parse()
				if err != nil {
					return nil, err
				}
				classes = append(classes, class)
			}
		}
	}
	return classes, nil
}

func walk(ctx context.Context, walkers ...*hints.Walker) ([]*aotv1.Hint, error) {
	var all []*aotv1.Hint
	for _, walker := range walkers {
		found, err := walker.Hints(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// reflectionHint is in the legacy dialect, like the walkers' hints.
func reflectionHint(class string, access *aotv1.TypeAccess) *aotv1.Hint {
	access.Type = &aotv1.Type{Name: class}
	return &aotv1.Hint{Dialect: aotv1.Dialect_DIALECT_LEGACY, Kind: &aotv1.Hint_Reflection{Reflection: access}}
}

func proxyHint(interfaces ...string) *aotv1.Hint {
	return &aotv1.Hint{Dialect: aotv1.Dialect_DIALECT_LEGACY, Kind: &aotv1.Hint_Proxy{Proxy: &aotv1.TypeList{Names: interfaces}}}
}
