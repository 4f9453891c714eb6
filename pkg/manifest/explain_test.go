package manifest_test

import (
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/pkg/manifest"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

func TestExplainFindsByName(t *testing.T) {
	m := merge(t, manifest.Request{
		ClassPath: open(t, library(t, files{root + "reflect-config.json": `[{"name":"a.B"},{"name":"a.B$C"},{"name":"[La.B;"},{"name":"a.Bee"}]`})),
		HintFiles: hintDirs(t, files{"reachability-metadata.json": `{"reflection":[{"type":{"proxy":["ab.I"]}}],"resources":[{"glob":"sql/*.sql"}]}`}),
	}).Manifest
	const all = "a.B a.B$C a.B[] a.Bee"
	for name, want := range map[string]string{
		"a.B": "a.B a.B$C a.B[]", "a.B.C": "a.B$C", "[La.B;": "a.B[]", "Bee": "a.Bee", "a": all, "a.*": all,
		"g:lib": all, "g:lib:1.0": all, "lib-1.0.jar": all, "g:li": "",
		"ab.I": "proxy of ab.I", "sql/init.sql": "sql/*.sql", "sql/x/init.sql": "",
	} {
		explanation := manifest.Explain(m, name)
		var subjects []string
		for _, hint := range explanation.Hints {
			subjects = append(subjects, hint.Subject)
		}
		if got := strings.Join(subjects, " "); got != want || explanation.Registered != (want != "") {
			t.Errorf("%s finds %q, want %q", name, got, want)
		}
	}
}

func TestExplainAnswers(t *testing.T) {
	m := merge(t, manifest.Request{
		ClassPath: open(t, library(t, files{
			root + "reflect-config.json": `[
				{"name":"shop.Order","methods":[{"name":"total","parameterTypes":["java.lang.String"]}],"queriedMethods":[{"name":"<init>","parameterTypes":[]}]},
				{"name":"shop.Cart$Line","allDeclaredFields":true},
				{"name":"shop.Tax","condition":{"typeReachable":"shop.Order"}}]`,
			root + "resource-config.json": `{"resources":{"includes":[{"pattern":"sql/.*"},{"pattern":"[^/]*[rs]"},{"pattern":"\\Qapp.yaml\\E"}],"excludes":[{"pattern":".*secret.*"}]},
				"bundles":[{"name":"shop.Texts"}]}`,
			root + "native-image.properties": "Args = --initialize-at-build-time=shop --initialize-at-run-time=shop.Clock",
		})),
	}).Manifest
	for _, test := range []struct {
		name            string
		registered      bool
		answer, nearest string
	}{
		{"shop.Order", true, "The rule for shop initializes it at build time.", ""},
		{"shop/Order", true, "", ""},
		{"lib", true, "", ""},
		{"shop.Tax", true, "Each hint has a condition", ""},
		{"shop.Clock", true, "at run time. That overrides the rule for shop, which says build time", ""},
		{"shop.Cart", false, "Only classes nested in it", ""},
		{"shop.Ordr", false, "The rule for shop", "shop.Order"},
		{"Oder", true, "a pattern selects it", ""},
		{"Ordre", false, "", "shop.Order"},
		{"other.Order", false, "", "shop.Order"},
		{"other.Customer", false, "", ""},
		{"g:lob", false, "", "g:lib"},

		{"shop.Order#total", true, "total of shop.Order is registered", ""},
		{"shop.Order.total(String)", true, "is registered", ""},
		{"Order::total(java.lang.String)", true, "is registered", ""},
		{"Order#total(int)", false, "none for its member total(int)", ""},
		{"Order#totl", false, "none for its member", "shop.Order#total"},
		{"Order#new", false, "No hint lets <init> of shop.Order be called", ""},
		{"Cart.Line#price", true, "No hint names price of shop.Cart$Line", ""},
		{"Cart$Line#price()", false, "none for its member", ""},

		{"app.yaml", true, "", ""},
		{"ap.yaml", false, "", "app.yaml"},
		{"/sql/init.sql", true, "a pattern selects it", ""},
		{"sql/secret.sql", false, "the exclusion .*secret.* overrides", ""},
		{"shop/Texts_de_CH.properties", true, "", ""},
		{"shop/TextsOld.properties", false, "", ""},
	} {
		e := manifest.Explain(m, test.name)
		answer := strings.Join(e.Answer, " ")
		if e.Registered != test.registered || e.Nearest != test.nearest || !strings.Contains(answer, test.answer) || test.answer == "" && answer != "" {
			t.Errorf("got %t, %q, %q; want %+v", e.Registered, answer, e.Nearest, test)
		}
	}
}

func TestExplainTellsOfABeanThatWasLeftOut(t *testing.T) {
	m := &aotv1.Manifest{FrameworkRuns: []*aotv1.FrameworkRun{{FrozenBeans: []*aotv1.FrozenBean{
		{ClassName: "shop.Config", Method: "fakePayments", Profiles: "dev"},
		{ClassName: "shop.Other", Included: true, PropertyKeys: []string{"a.b"}},
	}}}}
	e := manifest.Explain(m, "shop.Config")
	if len(e.Beans) != 1 || e.Beans[0].Name != "shop.Config#fakePayments" || e.Beans[0].State() != "left out by the profiles dev" || e.Registered {
		t.Errorf("%+v", e)
	}
}

func TestExplainDoesNotCreditABeanToTheProfileThatWouldDropIt(t *testing.T) {
	m := &aotv1.Manifest{FrameworkRuns: []*aotv1.FrameworkRun{{FrozenBeans: []*aotv1.FrozenBean{
		{ClassName: "shop.Cache", Included: true, Profiles: "prod", PropertyKeys: []string{"a.b"}, ConfigFile: "application-prod.yml"},
	}}}}
	equal(t, "included by the properties a.b, which application-prod.yml sets otherwise for the profiles prod", manifest.Explain(m, "").Beans[0].State())
}
