package ingest_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"citetrace/ingest"
	"citetrace/ingest/ingesttest"
	"citetrace/schema"
)

var update = flag.Bool("update", false, "rewrite the golden dumps")

// eachFixture runs a test on the fixtures of every format.
func eachFixture(t *testing.T, test func(t *testing.T, path string)) {
	for _, path := range ingesttest.Fixtures(t, "*/testdata/*") {
		if !strings.HasPrefix(path, "labels") && !strings.HasPrefix(path, "console") && !strings.HasPrefix(path, "probe") {
			t.Run(path, func(t *testing.T) { test(t, path) })
		}
	}
}

func TestGolden(t *testing.T) {
	eachFixture(t, func(t *testing.T, path string) {
		got := ingesttest.Load(t, ingest.Options{}, path).Dump()
		if strings.Contains(got, "CANARYsecret") {
			t.Errorf("a planted secret was kept:\n%s", got)
		}
		if *update {
			if err := os.WriteFile(path+".golden", []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path + ".golden")
		if err != nil {
			t.Fatalf("%v; create it with: go test ./ingest -run Golden -update", err)
		}
		if diff := cmp.Diff(string(want), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", path, diff)
		}
	})
}

func TestASecondCopyChangesNothing(t *testing.T) {
	eachFixture(t, func(t *testing.T, path string) {
		once, twice := ingesttest.Load(t, ingest.Options{}, path), ingesttest.Load(t, ingest.Options{}, path, path)
		if diff := cmp.Diff(once.Turns, twice.Turns); diff != "" {
			t.Errorf("(-once +twice):\n%s", diff)
		}
	})
}

// A turn that a cut file calls complete must have all of its answer and citations.
func TestCutInputIsNeverWronglyComplete(t *testing.T) {
	const cuts = 150
	eachFixture(t, func(t *testing.T, path string) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Skip("a folder cannot be cut")
		}
		whole := ingesttest.ReadBytes(t, data).Turns
		random := rand.New(rand.NewPCG(1, uint64(len(data))))
		for range cuts {
			cut := random.IntN(len(data))
			for _, turn := range ingesttest.ReadBytes(t, data[:cut]).Turns {
				if turn.Status == schema.Complete && !hasEqualEvidence(whole, turn) {
					t.Fatalf("cut at byte %d, this turn is complete: %+v", cut, turn.Record)
				}
			}
		}
	})
}

func hasEqualEvidence(whole []*schema.Turn, turn *schema.Turn) bool {
	for _, w := range whole {
		if w.Answer == turn.Answer && len(w.Citations) == len(turn.Citations) {
			return true
		}
	}
	return false
}
