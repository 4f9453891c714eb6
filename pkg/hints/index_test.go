package hints_test

import (
	"os"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/hints"
	"github.com/rules-aot/rules_aot/pkg/metadata"
)

func TestIndexReadsAnUnmarkedClassOnce(t *testing.T) {
	dir := jartest.Dir(t, jartest.Classes(
		annotationType("a.Keep"), annotationType("a.Other"),
		class{Name: "b.Kept", Annotations: keep}, class{Name: "b.Another", Annotations: with("a.Other", nil)}, class{Name: "b.Plain"}))
	cp, err := classpath.Open(t.Context(), classpath.Sources(dir))
	if err != nil {
		t.Fatal(err)
	}
	index := hints.NewIndex(cp)
	for annotation, want := range map[string]string{"a.Keep": "b.Kept", "a.Other": "b.Another"} {
		resolved, err := index.Resolve(t.Context(), &hints.Declaration{ReflectionAnnotations: []string{annotation}})
		if err != nil {
			t.Fatal(err)
		}
		if len(resolved.Hints) != 1 || metadata.Access(resolved.Hints[0]).GetType().GetName() != want {
			t.Errorf("%s: got %v, want %s", annotation, resolved.Hints, want)
		}
		if err := os.RemoveAll(dir + "/b/Plain.class"); err != nil {
			t.Fatal(err)
		}
	}
}
