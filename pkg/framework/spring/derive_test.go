package spring

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const mapperXML = `<?xml version="1.0" encoding="GBK"?>
<!DOCTYPE mapper PUBLIC "-//mybatis.org//DTD Mapper 3.0//EN" "https://mybatis.org/dtd/mybatis-3-mapper.dtd">
<mapper namespace="shop.Orders">
  <select id="a" resultType="ROW">select <if test="@shop.Texts@isSet(name)">#{tags, typeHandler=lib.Codec}</if></select>
  <select id="b" resultType="nickname"/>
  <select id="c" resultType="date"/>
</mapper>`

var mapperBeans = []bean{{"shop.Orders", mapperFactory}, {"shop.Notes", mapperFactory}, {"shop.Service", "lib.OtherFactory"}}

func openJars(t *testing.T, own, library jartest.Files) *classpath.Path {
	t.Helper()
	sources := classpath.Sources(jartest.Jar(t, "app.jar", own), jartest.Jar(t, "lib.jar", library))
	sources[0].Own = true
	path, err := classpath.Open(t.Context(), sources)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func myBatisPath(t *testing.T, xml string, onNotes ...jartest.Annotation) *classpath.Path {
	serializable := []string{"java.io.Serializable"}
	return openJars(t, jartest.Files{"sql/orders.xml": xml, "logback.xml": `<configuration><logger name="org.mybatis" type="shop.Unused"/></configuration>`}.With(
		jartest.Class{Name: "shop.Orders", Flags: jartest.Interface, Methods: []jartest.Member{{Name: "find", Descriptor: "()Lshop/Order;"}}},
		jartest.Class{Name: "shop.Notes", Flags: jartest.Interface, Methods: []jartest.Member{{Name: "all", Descriptor: "()V", Annotations: onNotes}}},
		jartest.Class{Name: "shop.Service", Flags: jartest.Interface},
		jartest.Class{Name: "shop.Order", Interfaces: serializable, Fields: []jartest.Member{{Name: "line", Descriptor: "Lshop/Line;"}}},
		jartest.Class{Name: "shop.Line", Interfaces: serializable}, jartest.Class{Name: "shop.Texts"}, jartest.Class{Name: "shop.Unused"},
		jartest.Class{Name: "shop.model.Row"}, jartest.Class{Name: "shop.model.Neighbour"},
		jartest.Class{Name: "shop.model.Named", Annotations: []jartest.Annotation{{Type: myBatisPackage + "type.Alias", Values: map[string]any{"value": "Nickname"}}}},
		jartest.Class{Name: "shop.handler.Tags", Interfaces: []string{myBatisPackage + "type.TypeHandler"}},
	), jartest.Classes(
		jartest.Class{Name: myBatisPackage + "session.SqlSession"}, jartest.Class{Name: myBatisPackage + "type.TypeHandler"}, jartest.Class{Name: mapperFactory},
		jartest.Class{Name: "lib.OtherFactory"}, jartest.Class{Name: "lib.Codec"}, jartest.Class{Name: "lib.Row"}, jartest.Class{Name: "lib.Date"}, jartest.Class{Name: "lib.Sql"},
	))
}

// phrases says what the hints allow, in a few words each.
func phrases(hints []*aotv1.Hint) (all []string) {
	for _, hint := range hints {
		access := hint.GetReflection()
		switch {
		case access.GetAllDeclaredFields():
			all = append(all, "bind "+access.GetType().GetName())
		case access.GetAllPublicMethods():
			all = append(all, "call "+access.GetType().GetName())
		case access != nil:
			all = append(all, "find "+access.GetType().GetName())
		case hint.GetProxy() != nil:
			all = append(all, "proxy "+strings.Join(hint.GetProxy().GetNames(), ","))
		case hint.GetGlob() != nil:
			all = append(all, "read "+hint.GetGlob().GetGlob())
		default:
			all = append(all, "serialize "+hint.GetSerialization().GetType().GetName())
		}
	}
	return all
}

// wantPhrases takes "!" before a phrase that must be absent.
func wantPhrases(t *testing.T, hints []*aotv1.Hint, err error, want ...string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	got := phrases(hints)
	for _, phrase := range want {
		if name, absent := strings.CutPrefix(phrase, "!"); slices.Contains(got, name) == absent {
			t.Errorf("want %s, got %q", phrase, got)
		}
	}
}

func TestMyBatisHintsFollowMappers(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(mapperXML)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, xml := range map[string]string{
		"plain":        mapperXML,
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(mapperXML, "\n", "\r\n"),
		"UTF-16":       string(wide),
		"GBK":          strings.Replace(mapperXML, "select <", "select '\xb2\xe8' <", 1),
	} {
		t.Run(name, func(t *testing.T) {
			provider := jartest.Annotation{Type: myBatisPackage + "annotations.SelectProvider", Values: map[string]any{"type": jartest.ClassValue("lib.Sql")}}
			hints, err := myBatisHints(t.Context(), myBatisPath(t, xml, provider), mapperBeans)
			wantPhrases(t, hints, err,
				"proxy shop.Orders", "proxy shop.Notes", "!proxy shop.Service", "call shop.Orders", "read sql/orders.xml", "read sql",
				"bind shop.Order", "bind shop.Line", "!serialize shop.Order",
				"bind shop.model.Row", "bind shop.model.Named", "!bind lib.Row", "!bind lib.Date",
				"read shop/model/Neighbour.class", "read shop/model", "find shop.model.Neighbour", "!bind shop.model.Neighbour",
				"call shop.handler.Tags", "read shop/handler/Tags.class", "call lib.Codec", "call shop.Texts", "call lib.Sql", "!call shop.Unused")
		})
	}
}

func TestMyBatisCacheSerializesResults(t *testing.T) {
	hints, err := myBatisHints(t.Context(), myBatisPath(t, strings.Replace(mapperXML, "</mapper>", "<cache/></mapper>", 1)), mapperBeans)
	wantPhrases(t, hints, err, "serialize shop.Order", "serialize shop.Line", "serialize java.util.ArrayList")
}

func TestMyBatisFaults(t *testing.T) {
	lazyXML := strings.Replace(mapperXML, "</mapper>", `<association fetchType="lazy"/></mapper>`, 1)
	one := jartest.Annotation{Type: myBatisPackage + "annotations.One", Values: map[string]any{"fetchType": jartest.EnumValue{Type: "F", Name: "LAZY"}}}
	for want, path := range map[string]*classpath.Path{
		"mybatis-lazy-loading app.jar!/sql/orders.xml:7": myBatisPath(t, lazyXML),
		"mybatis-lazy-loading app.jar!/shop/Notes.class": myBatisPath(t, mapperXML, jartest.Annotation{Type: myBatisPackage + "annotations.Result", Values: map[string]any{"one": one}}),
		"mybatis-xml app.jar!/sql/orders.xml:7":          myBatisPath(t, strings.TrimSuffix(mapperXML, "</mapper>")),
	} {
		_, err := myBatisHints(t.Context(), path, mapperBeans)
		id, place, _ := strings.Cut(want, " ")
		if faults := diag.List(err); len(faults) != 1 || faults[0].ID != id || !strings.Contains(err.Error(), place) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := myBatisHints(t.Context(), myBatisPath(t, lazyXML), nil); err != nil {
		t.Error("a mapper that is no bean failed the build:", err)
	}
}

func TestCacheHints(t *testing.T) {
	cacheable := []jartest.Annotation{{Type: "org.springframework.cache.annotation.Cacheable"}}
	data := func(name string) jartest.Class {
		return jartest.Class{Name: name, Interfaces: []string{"java.io.Serializable"}}
	}
	own := jartest.Classes(data("shop.Key"), data("shop.Price"), data("shop.Other"), jartest.Class{Name: "shop.Prices", Methods: []jartest.Member{
		{Name: "of", Descriptor: "(Lshop/Key;)Ljava/util/Optional;", Signature: "(Lshop/Key;)Ljava/util/Optional<Lshop/Price;>;", Annotations: cacheable},
		{Name: "other", Descriptor: "()Lshop/Other;"},
	}})
	redis := jartest.Classes(jartest.Class{Name: redisCache})
	beans := []bean{{class: "shop.Prices$$SpringCGLIB$$0"}, {class: cacheInterceptor}}

	hints, err := cacheHints(t.Context(), openJars(t, own, redis), beans)
	wantPhrases(t, hints, err, "bind shop.Key", "bind shop.Price", "serialize shop.Price", "!serialize shop.Key", "!bind shop.Other")
	hints, err = cacheHints(t.Context(), openJars(t, own, jartest.Files{}), beans)
	wantPhrases(t, hints, err, "bind shop.Key", "!serialize shop.Price")
	hints, err = cacheHints(t.Context(), openJars(t, own, redis), beans[:1])
	wantPhrases(t, hints, err, "!bind shop.Key")
}

func TestSubtypesOfWhatSpringRegistered(t *testing.T) {
	polymorphic := func(name, subtype string) jartest.Class {
		const annotation = "com.fasterxml.jackson.annotation.JsonSubTypes"
		one := jartest.Annotation{Type: annotation + "$Type", Values: map[string]any{"value": jartest.ClassValue(subtype)}}
		return jartest.Class{Name: name, Annotations: []jartest.Annotation{{Type: annotation, Values: map[string]any{"value": []any{one}}}}}
	}
	path := openJars(t, jartest.Classes(polymorphic("a.Sky", "a.Rain"), polymorphic("a.Unused", "a.Other"),
		jartest.Class{Name: "a.Rain"}, jartest.Class{Name: "a.Other"}, jartest.Class{Name: "a.Bean"}), jartest.Files{})
	for file, content := range map[string]string{
		"reflect-config.json":        `[{"name": "a.Sky"}, {"name": "a.Bean"}]`,
		"reachability-metadata.json": `{"reflection": [{"type": "a.Sky"}, {"type": "a.Bean"}, {"type": {"proxy": ["a.Sky"]}}]}`,
	} {
		registered, err := registeredClasses(path, jartest.Dir(t, jartest.Files{"META-INF/native-image/spring/processor/" + file: content}))
		if err != nil {
			t.Fatal(err)
		}
		hints, err := subtypeHints(t.Context(), path, registered)
		wantPhrases(t, hints, err, "bind a.Rain", "!bind a.Other", "!bind a.Bean")
	}
}

func TestElementsOfArraysInGenericSignatures(t *testing.T) {
	path := openJars(t, jartest.Classes(jartest.Class{Name: "a.Plugin"}, jartest.Class{Name: "a.Driver"}, jartest.Class{Name: "a.Plain"}), jartest.Files{})
	bean := &classfile.Class{Methods: []classfile.Member{
		{Name: "<init>", Descriptor: "(La/Provider;[La/Driver;)V", Signature: "(La/Provider<[La/Plugin;>;[La/Driver;)V"},
		{Name: "plain", Descriptor: "([La/Plain;)V"},
		{Name: "absent", Descriptor: "()La/Provider;", Signature: "()La/Provider<[La/Absent;>;"},
	}}
	wantPhrases(t, arrayElementHints(path, []*classfile.Class{bean}), nil, "find a.Plugin", "find a.Driver", "!find a.Plain", "!find a.Absent")
}
