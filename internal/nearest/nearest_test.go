package nearest

import (
	"math/rand/v2"
	"testing"
)

func TestAmong(t *testing.T) {
	names := []string{"getTotal", "getTotals", "Java17Support", "id"}
	for name, want := range map[string]Match{
		"GETTOTAL":      {Name: "getTotal", Misspelt: true},
		"getToatl":      {Name: "getTotal", Misspelt: true},
		"getSubtotal":   {Name: "getTotal"},
		"Java11Support": {Name: "Java17Support"},
		"is":            {Name: "id"},
		"unrelated":     {},
	} {
		if got := Among(name, names); got.Name != want.Name || got.Misspelt != want.Misspelt {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestDistanceIsSymmetricAndCountsOneEdit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string {
		text := make([]byte, random.IntN(8))
		for i := range text {
			text[i] = "abc"[random.IntN(3)]
		}
		return string(text)
	}
	bounded := distance
	distance := func(a, b string) int { return bounded(a, b, maxLength) }
	for range 2000 {
		a, b := word(), word()
		if min(bounded(a, b, maxSlip), maxSlip+1) != min(distance(a, b), maxSlip+1) {
			t.Fatalf("the limit changes the distance of %q and %q", a, b)
		}
		if distance(a, b) != distance(b, a) || distance(a+b, a+b) != 0 || distance(a+"x"+b, a+b) != 1 || distance(a+"xy"+b, a+"yx"+b) != 1 {
			t.Fatalf("%q and %q", a, b)
		}
	}
}
