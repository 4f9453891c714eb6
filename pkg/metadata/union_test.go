package metadata_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// sample draws hints, with repeats and origins, from the inputs of all conversions.
func sample(t *testing.T, random *rand.Rand) []*aotv1.Hint {
	var hints []*aotv1.Hint
	for range 12 {
		for _, hint := range parse(t, conversions[random.IntN(len(conversions))].in) {
			hint.Origins = []uint32{random.Uint32N(4)}
			hints = append(hints, hint)
		}
	}
	return hints
}

func wantEqual(t *testing.T, property string, want, got []*aotv1.Hint) {
	t.Helper()
	if !slices.EqualFunc(want, got, func(a, b *aotv1.Hint) bool { return proto.Equal(a, b) }) {
		t.Fatalf("%s:\n%s", property, cmp.Diff(want, got, protocmp.Transform()))
	}
}

func TestUnionProperties(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		hints := sample(t, random)
		before := proto.CloneOf(&aotv1.Manifest{Hints: hints}).GetHints()
		united := metadata.Union(hints...)
		export(t, hints, 21)
		wantEqual(t, "the input is unchanged", before, hints)

		random.Shuffle(len(hints), func(i, j int) { hints[i], hints[j] = hints[j], hints[i] })
		wantEqual(t, "order does not matter", united, metadata.Union(hints...))
		wantEqual(t, "repeats do not matter", united, metadata.Union(slices.Concat(united, hints)...))
		cut := random.IntN(len(hints))
		wantEqual(t, "grouping does not matter", united, metadata.Union(append(metadata.Union(hints[:cut]...), hints[cut:]...)...))
	}
}

func TestMembersKeepTheirOwnOrigins(t *testing.T) {
	hints := parse(t, files{reflectFile: `[{"name":"A","methods":[{"name":"both"}]},{"name":"A","methods":[{"name":"both"},{"name":"one"}]}]`})
	hints[0].Origins, hints[1].Origins = []uint32{7}, []uint32{3}
	united := metadata.Union(hints...)[0]
	methods := united.GetReflection().GetMethods()
	got := [][]uint32{united.GetOrigins(), methods[0].GetOrigins(), methods[1].GetOrigins()}
	if diff := cmp.Diff([][]uint32{{3, 7}, nil, {3}}, got); diff != "" {
		t.Error(diff)
	}
}
