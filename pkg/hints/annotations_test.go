package hints_test

import (
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

type values = map[string]any

// with is an annotation of CLASS retention.
func with(annotation string, elements values) []jartest.Annotation {
	return []jartest.Annotation{{Type: annotation, Values: elements, Invisible: true}}
}

func annotationType(name string, annotations ...jartest.Annotation) class {
	return class{Name: name, Flags: jartest.AnnotationType, Annotations: annotations}
}

var (
	keep       = with("a.Keep", nil)
	sourceOnly = jartest.Annotation{Type: "java.lang.annotation.Retention", Values: values{
		"value": jartest.EnumValue{Type: "java.lang.annotation.RetentionPolicy", Name: "SOURCE"},
	}}
)

func TestAnnotations(t *testing.T) {
	others := []class{
		annotationType("a.Keep"), {Name: "b.Plain", Strings: []string{"La/Keep;"}}, {Name: "b.Child", Super: "b.A"},
		{Name: "b.A$In", Nested: []string{"b.A$In$Deep"}}, {Name: "b.A$In$Deep"}, {Name: "b.A$1"}, {Name: "c.C"}, {Name: "c.d.D"},
	}
	target := jartest.ClassValue("c.C")
	for name, c := range map[string]struct {
		classes []class
		want    string
	}{
		"nothing marked":    {nil, ""},
		"CLASS retention":   {[]class{{Name: "b.A", Annotations: keep}}, "b.A"},
		"RUNTIME retention": {[]class{{Name: "b.A", Annotations: []jartest.Annotation{{Type: "a.Keep"}}}}, "b.A"},
		"nested classes":    {[]class{{Name: "b.A", Annotations: keep, Nested: []string{"b.A$In"}}}, "b.A b.A$In b.A$In$Deep"},
		"ignoreNested":      {[]class{{Name: "b.A", Annotations: with("a.Keep", values{"ignoreNested": true}), Nested: []string{"b.A$In"}}}, "b.A"},
		"a member":          {[]class{{Name: "b.A", Fields: []member{{Name: "f", Descriptor: "I", Annotations: keep}}, Nested: []string{"b.A$In"}}}, "b.A"},
		"a package":         {[]class{{Name: "c.package-info", Annotations: keep}}, "c.C"},
		"targets":           {[]class{{Name: "b.A", Annotations: with("a.Keep", values{"targets": []any{target, jartest.ClassValue("java.util.UUID")}})}}, "c.C java.util.UUID"},
		"no targets":        {[]class{{Name: "b.A", Annotations: with("a.Keep", values{"targets": []any{}})}}, "b.A"},
		"classNames":        {[]class{{Name: "b.A", Annotations: with("a.Keep", values{"classNames": []any{"c.d.D"}})}}, "c.d.D"},
		"another element":   {[]class{{Name: "b.A", Annotations: with("a.Keep", values{"value": target})}}, "b.A c.C"},
		"repeated": {[]class{{Name: "b.A", Annotations: with("a.Keeps", values{
			"value": []any{with("a.Keep", values{"classes": target})[0], keep[0]},
		})}}, "b.A c.C"},
		"composed, in a circle": {[]class{
			annotationType("b.Dto", keep[0], jartest.Annotation{Type: "b.Event"}), annotationType("b.Event", with("b.Dto", nil)...),
			{Name: "b.A", Annotations: with("b.Event", nil)},
		}, "b.A"},
		"inherited": {[]class{
			annotationType("a.Keep", jartest.Annotation{Type: "java.lang.annotation.Inherited"}),
			{Name: "b.A", Annotations: keep}, {Name: "b.Grandchild", Super: "b.Child"},
		}, "b.A b.Child b.Grandchild"},
	} {
		t.Run(name, func(t *testing.T) {
			cp := open(t, jartest.Jar(t, "app.jar", jartest.Classes(others...).With(c.classes...)))
			resolved, err := resolve(t, cp, `"reflection_annotations": ["a.Keep"]`)
			if err != nil {
				t.Fatal(err)
			}
			wantSubjects(t, resolved.Hints, c.want)
		})
	}
}

func TestMarkedClassesAreWalked(t *testing.T) {
	serializable := []string{"java.io.Serializable"}
	// The annotation itself is absent, as one that is needed only to compile.
	cp := pathOf(t, class{Name: "b.A", Annotations: keep, Interfaces: serializable, Fields: []member{{Name: "c", Descriptor: "Lc/C;"}}},
		class{Name: "c.C", Interfaces: serializable})
	for attribute, isSerialization := range map[string]bool{"data_binding_annotations": false, "serialization_annotations": true} {
		resolved, err := resolve(t, cp, `"`+attribute+`": ["a.Keep"]`)
		if err != nil {
			t.Fatal(err)
		}
		if wantSubjects(t, resolved.Hints, "b.A c.C"); (resolved.Hints[0].GetSerialization() != nil) != isSerialization {
			t.Errorf("%s gives %v", attribute, resolved.Hints[0])
		}
	}
}

func TestWhereAnnotationsAreSought(t *testing.T) {
	marked := func(name string) class {
		return class{Name: name, Annotations: append(with("com.shop.app.Keep", nil), with("io.kit.core.Keep", nil)...)}
	}
	sources := []classpath.Source{
		{Own: true, Path: jartest.Jar(t, "app.jar", jartest.Classes(annotationType("com.shop.app.Keep"), marked("com.shop.app.Own"), class{Name: "io.kit.Shadowed"}))},
		{Path: jartest.Dir(t, jartest.Classes(marked("u.Unpublished")))},
		{Path: jartest.Jar(t, "lib-1.jar", jartest.Classes(annotationType("io.kit.core.Keep"),
			marked("io.kit.web.Kit"), marked("io.kit.Shadowed"), marked("com.shop.api.Company"), marked("org.other.Stranger")).WithPom("g:lib:1"))},
	}
	const (
		unpublished = "com.shop.app.Own u.Unpublished "
		related     = unpublished + "io.kit.web.Kit com.shop.api.Company "
	)
	for _, c := range []struct {
		attributes string
		own        bool
		want       string
	}{
		{`"reflection_annotations": ["com.shop.app.Keep"]`, true, unpublished},
		{`"reflection_annotations": ["io.kit.core.Keep"]`, true, related},
		{`"reflection_annotations": ["io.kit.core.Keep"], "scan_packages": ["org.other", "io.kit.web"]`, true, related + "org.other.Stranger"},
		{`"reflection_annotations": ["io.kit.core.Keep"]`, false, related + "org.other.Stranger"},
		{`"reflection_annotations": ["no.Keep"], "condition": "no.Lib"`, true, ""},
	} {
		sources[0].Own = c.own
		cp, err := classpath.Open(t.Context(), sources)
		if err != nil {
			t.Fatal(err)
		}
		resolved, err := resolve(t, cp, c.attributes)
		if err != nil {
			t.Fatalf("%s: %v", c.attributes, err)
		}
		wantSubjects(t, resolved.Hints, c.want)
	}
}

func TestAnnotationFaults(t *testing.T) {
	cp := open(t, jartest.Jar(t, "app.jar", jartest.Files{"b/Broken.class": "RuntimeVisibleAnnotations\x01\x00\x0bLa/Damaged;"}.With(
		annotationType("a.Keep"), annotationType("a.Source", sourceOnly), annotationType("a.Unused"), class{Name: "a.Class"},
		annotationType("a.Base"), annotationType("a.Composed", sourceOnly, with("a.Base", nil)[0]),
		class{Name: "b.A", Annotations: with("a.Keep", values{"classNames": "b.Typo"})})))
	for attributes, want := range map[string]string{
		`"reflection_annotations": ["a.Source"]`:                         `//a:hints: reflection_annotations: "a.Source" has SOURCE retention`,
		`"reflection_annotations": ["a.Base"]`:                           `"a.Composed" has SOURCE retention`,
		`"data_binding_annotations": ["a.Kepe"]`:                         "write a.Keep",
		`"serialization_annotations": ["a.Class"]`:                       "list it under serialization",
		`"reflection_annotations": ["a/Keep"]`:                           "is not the name",
		`"reflection_annotations": ["a.Keep"]`:                           `classNames on b.A: "b.Typo" is not a class`,
		`"reflection_annotations": ["a.Damaged"]`:                        "app.jar!/b/Broken.class",
		`"reflection_annotations": ["a.Unused"], "scan_packages": ["z"]`: `scan_packages: "z" matches no class`,
		`"scan_packages": ["a"]`:                                         "has no effect",
	} {
		if _, err := resolve(t, cp, attributes); len(diag.List(err)) != 1 || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", attributes, err, want)
		}
	}
}
