package diag_test

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

func ExampleError_Text() {
	fault := &diag.Error{
		ID:       "malformed-json",
		Position: diag.Position{Source: "lib.jar", Entry: "reflect-config.json", Line: 3, Column: 7},
		Message:  "a comma before ]",
		Fix:      "remove it",
		BazelFix: "remove it, or exclude the jar's metadata",
	}
	fmt.Println(fault.Text(diag.Command))
	fmt.Println(fault.Text(diag.Bazel))
	// Output:
	// lib.jar!/reflect-config.json:3:7: a comma before ] [malformed-json]
	//   fix: remove it
	// lib.jar!/reflect-config.json:3:7: a comma before ] [malformed-json]
	//   fix: remove it, or exclude the jar's metadata
}

func TestListFlattensJoinedErrorsInOrder(t *testing.T) {
	first, second := &diag.Error{ID: "a"}, &diag.Error{ID: "b"}
	got := diag.List(errors.Join(first, errors.Join(second, fs.ErrNotExist)))
	if len(got) != 3 || got[0] != first || got[1] != second || !errors.Is(got[2], fs.ErrNotExist) {
		t.Errorf("got %v", got)
	}
}

func TestAfterCountsEveryLineEndingAndCharacters(t *testing.T) {
	for start, want := range map[string]string{"": "f:1:1", "né": "f:1:3", "a\nb": "f:2:2", "a\r\n\r\n": "f:3:1", "a\rb\rcd": "f:3:3"} {
		if got := (diag.Position{Source: "f"}).After(start).String(); got != want {
			t.Errorf("after %q: got %s, want %s", start, got, want)
		}
	}
}
