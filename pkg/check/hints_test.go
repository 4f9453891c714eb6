package check_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
)

var shop = classes(
	class{Name: "com.shop.Entity", Methods: []member{method("getId", "()J")}},
	class{
		Name: "com.shop.Order", Super: "com.shop.Entity",
		Fields:  []member{{Name: "total", Descriptor: "I"}},
		Methods: []member{method("<init>", "(I[Ljava/lang/String;)V"), method("getTotal", "()I")},
	},
	class{Name: "com.shop.Order$Line"},
	class{Name: "com.shop.api.Orders", Flags: jartest.Interface})

func reflection(entries ...string) files {
	return files{"reflect-config.json": "[\n" + strings.Join(entries, ",\n") + "\n]"}
}

func opened(name string) string { return `{"name": "` + name + `", "allDeclaredFields": true}` }

func TestHintsForMissingClasses(t *testing.T) {
	const lost, stray = "error hint-matches-nothing ", "warning hint-matches-nothing "
	var recorded []string
	for i := range 11 {
		recorded = append(recorded, fmt.Sprintf(`{"name": "optional.Library%d"}`, i))
	}
	library := []files{classes(class{Name: "org.json.Mapper"})}
	scenarios := map[string]scenario{
		"a typo": {
			hints: reflection(`{"name": "com.shop.Entity", "condition": {"typeReachable": "com.shop.Order"}}`, opened("com.shop.Odrer")),
			want:  list(lost + "com.shop.Odrer"), says: list("reflect-config.json:3:10", "the nearest is com.shop.Order", "fix: write com.shop.Order"),
		},
		"in a lookup":            {hints: reflection(`{"name": "com.shop.order"}`), want: list(lost + "com.shop.order")},
		"in an array":            {hints: reflection(opened("[Lcom.shop.Ordr;")), want: list(lost + "com.shop.Ordr")},
		"in the package":         {hints: reflection(opened("com.shp.Order")), want: list(lost + "com.shp.Order"), says: list("write com.shop.Order")},
		"nested with a dot":      {hints: reflection(opened("com.shop.Order.Line")), want: list(lost + "com.shop.Order.Line"), says: list("write com.shop.Order$Line")},
		"moved":                  {hints: reflection(opened("com.shop.old.Order")), want: list(stray + "com.shop.old.Order"), says: list("write com.shop.Order")},
		"a library's class":      {hints: reflection(opened("org.json.Maper")), libraries: library, want: list(lost + "org.json.Maper")},
		"a probe for one":        {hints: reflection(`{"name": "org.json.Maper"}`), libraries: library, want: list(stray + "org.json.Maper")},
		"a probe for a sibling":  {hints: reflection(`{"name": "com.shop.Order_"}`), want: list(stray + "com.shop.Order_")},
		"served by another hint": {hints: reflection(opened("com.shop.Ordr"), opened("com.shop.Order")), want: list(stray + "com.shop.Ordr")},
		"only similar":           {hints: reflection(opened("com.shop.OrderDto")), want: list(stray + "com.shop.OrderDto"), says: list("the nearest is com.shop.Order")},
		"like nothing":           {hints: reflection(opened("a.Gone")), want: list(stray + "a.Gone"), says: list("add its library to deps")},
		"the JDK's":              {hints: reflection(opened("java.util.ArrayList"), opened("int[]"))},
		"an absent condition":    {hints: reflection(`{"name": "a.Gone", "condition": {"typeReachable": "a.Library"}}`)},
		"a misspelt condition":   {hints: reflection(`{"name": "com.shop.Order", "condition": {"typeReachable": "com.shop.Entiy"}}`), want: list(stray + "com.shop.Entiy")},
		"a recording":            {hints: reflection(recorded...)},
		"a typo in a recording":  {hints: reflection(append(recorded, opened("com.shop.Ordr"))...), want: list(lost + "com.shop.Ordr")},
		"a library's hints":      {libraries: []files{{root + "reflect-config.json": "[" + opened("com.shop.Ordr") + "]"}}},
		"the user's jar":         {app: files{root + "reflect-config.json": "[" + opened("com.shop.Ordr") + "]"}, want: list(lost + "com.shop.Ordr"), says: list("app.jar!/" + root)},
		"a fat jar":              {app: files{root + "reflect-config.json": "[" + opened("io.netty.Gone") + "]"}.WithPom("a:b:1").WithPom("io.netty:netty:4")},
		"serialization":          {hints: files{"serialization-config.json": `[{"name": "com.shop.Ordr"}]`}, want: list(lost + "com.shop.Ordr")},
		"JNI":                    {hints: files{"reachability-metadata.json": `{"jni": [{"type": "com.shop.Ordr"}]}`}, want: list(lost + "com.shop.Ordr")},
		"a proxy":                {hints: files{"proxy-config.json": `[["com.shop.api.Oders"]]`}, want: list(lost + "com.shop.api.Oders")},
		"a proxy of a class":     {declaration: `"proxies": [["com.shop.api.Orders", "com.shop.Order"]]`, want: list(lost + "com.shop.Order"), says: list("no interface")},
		"native_hints":           {declaration: `"reflection": ["com.shop.Ordr"]`, want: list(lost + "com.shop.Ordr"), says: list("//:hints", "write com.shop.Order")},
	}
	verifyInShop(t, scenarios)
}

func verifyInShop(t *testing.T, scenarios map[string]scenario) {
	t.Helper()
	for name, s := range scenarios {
		s.app = s.app.With()
		maps.Copy(s.app, shop)
		t.Run(name, s.verify)
	}
}

func TestHintsForMissingMembers(t *testing.T) {
	const lost, stray, fatal = "error hint-matches-nothing com.shop.Order#", "warning hint-matches-nothing com.shop.Order#", "error fatal-hint "
	order := func(members string) string { return `{"name": "com.shop.Order", ` + members + `}` }
	call := func(name, parameters string) string {
		return order(`"methods": [{"name": "` + name + `", "parameterTypes": [` + parameters + `]}]`)
	}
	inLibrary := func(entry string, c class) []files {
		return []files{files{root + "reflect-config.json": "[" + entry + "]"}.With(c).WithPom("org.lib:lib:1")}
	}
	const overloads = `{"name": "lib.A", "methods": [{"name": "gone"}]}`
	verifyInShop(t, map[string]scenario{
		"present":           {hints: reflection(call("<init>", `"int", "[Ljava.lang.String;"`), order(`"fields": [{"name": "total"}], "methods": [{"name": "getTotal"}]`))},
		"a method":          {hints: reflection(call("getTotl", "")), want: list(lost + "getTotl"), says: list(":2:49", "declares no method getTotl()", "write getTotal")},
		"a field":           {hints: reflection(order(`"fields": [{"name": "totl"}]`)), want: list(lost + "totl"), says: list("write total")},
		"served by a flag":  {hints: reflection(order(`"allDeclaredFields": true, "fields": [{"name": "totl"}]`)), want: list(stray + "totl")},
		"a getter's setter": {hints: reflection(call("setTotal", `"int"`)), want: list(stray + "setTotal")},
		"other parameters":  {hints: reflection(call("<init>", `"int"`)), want: list(stray + "<init>"), says: list("the nearest is <init>(int, java.lang.String[])")},
		"inherited":         {hints: reflection(call("getId", "")), want: list(lost + "getId"), says: list("in an entry for com.shop.Entity")},
		"inherited and registered": {
			hints: reflection(call("getId", ""), `{"name": "com.shop.Entity", "allDeclaredMethods": true}`),
		},
		"every overload of none": {hints: reflection(order(`"methods": [{"name": "getTotl"}]`)), want: list(fatal + "com.shop.Order#getTotl"), says: list("write getTotal")},
		"the same in a library":  {libraries: inLibrary(overloads, class{Name: "lib.A"}), want: list(fatal + "lib.A#gone"), says: list(`["org.lib:lib!reflect-config.json"]`)},
		"of a class that does not link": {
			libraries: inLibrary(overloads, class{Name: "lib.A", Methods: []member{method("use", "(Labsent/Type;)V")}}),
		},
		"under an absent condition": {libraries: inLibrary(`{"condition": {"typeReachable": "absent.Type"},`+overloads[1:], class{Name: "lib.A"})},
		"a bundle that is none": {
			hints: files{"resource-config.json": `{"bundles": [{"name": "texts", "classNames": ["com.shop.Order"]}]}`}, want: list(fatal + "com.shop.Order"),
		},
		"a bundle class": {
			app:   classes(class{Name: "com.shop.Texts", Super: "java.util.ListResourceBundle"}),
			hints: files{"resource-config.json": `{"bundles": [{"name": "com.shop.Texts", "classNames": ["com.shop.Texts"]}]}`},
		},
	})
}

func TestHintsForMissingResources(t *testing.T) {
	const lost, stray = "error hint-matches-nothing ", "warning hint-matches-nothing "
	library := []files{{"sql/h2/schema.sql": "", "i18n/texts_de.properties": "", "i18n/errors.properties": ""}}
	patterns := func(regexes ...string) files {
		return files{"resource-config.json": `{"resources": {"includes": [{"pattern": "` + strings.Join(regexes, `"}, {"pattern": "`) + `"}]}}`}
	}
	for name, s := range map[string]scenario{
		"present":             {declaration: `"resources": ["sql/h2/schema.sql", "**/*.sql", "sql/h2", "sql/*"], "bundles": ["i18n.texts", "i18n.errors", "sun.awt.resources.awt"]`},
		"present patterns":    {hints: patterns(`\\Q/sql/h2/schema.sql\\E`, `.*\\.sql$`, `java.base:jdk/a.nrm`, `\\Qsun/net/a.txt\\E`, `(?!a).*`)},
		"a typo":              {declaration: `"resources": ["sql/h2/shema.sql"]`, want: list(lost + "sql/h2/shema.sql"), says: list("write sql/h2/schema.sql")},
		"in the user's own":   {app: files{"logo.png": ""}, declaration: `"resources": ["lgo.png"]`, want: list(stray + "lgo.png")},
		"another directory":   {declaration: `"resources": ["schema.sql"]`, want: list(stray + "schema.sql"), says: list("the nearest is sql/h2/schema.sql")},
		"a glob":              {declaration: `"resources": ["sql/*.sql"]`, want: list(stray + "sql/*.sql"), says: list("matches no resource")},
		"a bundle":            {declaration: `"bundles": ["i18n.erors"]`, want: list(lost + "i18n.erors"), says: list("write i18n.errors")},
		"a pattern in a file": {hints: patterns(`\\Qsql/h2/shema.sql\\E`), want: list(stray + "sql/h2/shema.sql"), says: list("resource-config.json:1:45", "write sql/h2/schema.sql")},
	} {
		s.libraries = library
		t.Run(name, s.verify)
	}
}
