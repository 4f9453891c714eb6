package hermetic

import "testing"

func TestArgFileQuotesEachArgument(t *testing.T) {
	got, err := ArgFile([]string{"", "a b", `C:\dir\`, `"#x"`, "@file", "1\n2\r\t\f", "é'$"})
	want := `""
"a b"
"C:\\dir\\"
"\"#x\""
"@file"
"1\n2\r\t\f"
"é'$"
`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestArgFileRefusesNUL(t *testing.T) {
	if _, err := ArgFile([]string{"a\x00b"}); err == nil {
		t.Error("NUL was accepted")
	}
}
