package gazelle

import (
	"slices"
	"strings"
	"testing"
)

const classic = "public static void main(String[] args) {}"

var javaCases = []struct{ name, source, want string }{
	{"classic", "package a.b;\nimport x.Y;\npublic class App { " + classic + " }", "a.b.App"},
	{"no package", "class App { " + classic + " }", "App"},
	{"other name than the file", "package a; class App {} class Other { " + classic + " }", "a.Other"},
	{"varargs", "class App { static public void main(final java.lang.String... a) throws Exception {} }", "App"},
	{"brackets after the name", "class App { public static void main(String a[]) {} }", "App"},
	{"comments and CRLF", "package a /* x */ . b;\r\nclass App {\r\n static void // w\r\n /* x */ main /* y */ (String[] a) // z\r\n {} }", "a.b.App"},
	{"CR alone", "class App { // x\r " + classic + " }", "App"},
	{"annotations", `@a.B({C.class}) @D(e = @F(g = {"}"})) public final class App { @SuppressWarnings({"x"}) static void main(@N String @M [] a) {} }`, "App"},
	{"nested", "package a; class App { int x = 1; static class In { enum E { A { }, B; " + classic + " } } }", "a.App$In$E"},
	{"record and interface", "record R<T>(T t) { " + classic + " } sealed interface I permits X { " + classic + " }", "I R"},
	{"in an annotation type", "public @interface A { int[] v() default {1}; class In { " + classic + " } }", "A$In"},
	{"non-sealed", "public non-sealed class App extends B { " + classic + " }", "App"},
	{"letters of other scripts", "package größe; class Übung { " + classic + " }", "größe.Übung"},
	{"two forms in one class", "class App { void main() {} " + classic + " }", "App"},
	{"instance", "class App { void main() {} }", "App"},
	{"compact file", "import java.util.*;\nrecord P(int x) {}\nvoid main() { IO.println(1); }", "File"},
	{"after literals with braces", "class App { char c = '{', q = '\\''; String s = \"{\\\"\", t = \"\"\"\n { \\\"\"\" \" \n\"\"\"; " + classic + " }", "App"},

	{"in comments", "class App { /* " + classic + " */ // " + classic + "\n }", ""},
	{"in a text block", "class App { String s = \"\"\"\n class T { " + classic + " }\n\"\"\"; }", ""},
	{"private", "class App { private static void main(String[] a) {} }", ""},
	{"other parameters", "class App { static void main(String a) {} static void main(String[] a, int b) {} static void main(int[] a) {} }", ""},
	{"other result or name", "class App { static int main(String[] a) {} static void domain(String[] a) {} }", ""},
	{"a call", "class App { void run() { if (x) { Other.main(null); } } }", ""},
	{"local and anonymous classes", "class App { Object o = new Object() { void main() {} }; void f() { class L { " + classic + " } } }", ""},
	{"instance without an instance", "abstract class A { void main() {} } interface I { default void main() {} } class C { class In { void main() {} } }", ""},
	{"unbalanced", "} } class App { void main(", ""},
}

func TestMainClasses(t *testing.T) {
	for _, test := range javaCases {
		if got := strings.Join(mainClasses([]byte(test.source), "File"), " "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func FuzzMainClasses(f *testing.F) {
	for _, test := range javaCases {
		f.Add(test.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		plain := mainClasses([]byte(source), "File")
		commented := mainClasses([]byte("/* class C { "+classic+" */\n"+source), "File")
		if mayHaveMain.MatchString(source) && !slices.Equal(plain, commented) {
			t.Errorf("a comment changes %q into %q", plain, commented)
		}
	})
}
