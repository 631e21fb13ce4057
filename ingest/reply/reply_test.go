package reply_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
	"citetrace/schema"
)

func finished(build func(*reply.Draft)) *schema.Turn {
	var found capture.Findings
	draft := reply.New("test", capture.Position{}, &found)
	draft.MessageID, draft.Ending = "m", schema.Finished
	build(draft)
	draft.Add(reply.Response)
	return found.Turns[0].Turn
}

func pages(addresses ...string) (list []schema.Sighting) {
	for _, address := range addresses {
		list = append(list, schema.Sighting{URL: "https://" + address})
	}
	return list
}

func TestIsRealID(t *testing.T) {
	for id, want := range map[string]bool{
		"msg_01Kq7ZtPw3VxN8bRcY2mHd5e":         true,
		"3f2b8c1e-9d4a-4e7b-a1c6-5d0e8f7a2b94": true,
		"":                                     false,
		"resp_1":                               false,
		"msg_REDACTED_1234567":                 false,
		"<some-response-id-here>":              false,
		"resp_xxxxxxxxxxxxxxxx":                false,
		"00000000-0000-4000-8000-000000000001": false,
	} {
		if got := reply.IsRealID(id); got != want {
			t.Errorf("IsRealID(%q) = %v, want %v", id, got, want)
		}
	}
}

func TestIDWithoutARealOneFollowsContentNotIndentation(t *testing.T) {
	id := func(body string) string { return reply.ID("REDACTED", &capture.Document{}, []byte(body)) }
	if id(`{"a":1}`) != id("{\n  \"a\": 1\n}") {
		t.Error("indentation changed the id")
	}
	if id(`{"a":1}`) == id(`{"a":2}`) {
		t.Error("different responses share an id")
	}
}

func TestOneHiddenListWithholdsTheRate(t *testing.T) {
	for _, isHidden := range []bool{false, true} {
		turn := finished(func(d *reply.Draft) {
			d.List(pages("a.example"))
			d.HidesResults = isHidden
		})
		if source := turn.Sources[0]; turn.HasResultList == isHidden || (source.Rank == 0) != isHidden || !source.IsFetched {
			t.Errorf("hidden %v: has_result_list %v, %+v", isHidden, turn.HasResultList, source)
		}
	}
}

func TestSearchedIsFalseOnlyWhereASearchWouldShow(t *testing.T) {
	for name, test := range map[string]struct {
		build func(*reply.Draft)
		want  schema.Flag
	}{
		"plain":        {func(*reply.Draft) {}, schema.No},
		"cut":          {func(d *reply.Draft) { d.CutOff(capture.Problem{}) }, schema.Unknown},
		"unknown step": {func(d *reply.Draft) { d.UnknownStep("block", "new") }, schema.Unknown},
		"empty list":   {func(d *reply.Draft) { d.List(nil) }, schema.Yes},
	} {
		if got := finished(test.build).Searched; got != test.want {
			t.Errorf("%s: searched = %v, want %v", name, got, test.want)
		}
	}
}

func TestClaimsSurviveTrimmingAndBreaks(t *testing.T) {
	words := []string{" Tea", "grün ", "🍵", "\nrolled.\n", "茶"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var want []string
		turn := finished(func(d *reply.Draft) {
			for range 1 + random.IntN(5) {
				before, claim := strings.Repeat(" ", random.IntN(2)), words[random.IntN(len(words))]
				d.Write(before+claim, reply.Mark{Start: len(before), End: len(before + claim), Pages: pages("a.example")})
				want = append(want, strings.TrimSpace(claim))
				if random.IntN(2) == 0 {
					d.Break()
				}
			}
		})
		if len(turn.Citations) != len(want) {
			t.Fatalf("%q has %d citations, want %d", turn.Answer, len(turn.Citations), len(want))
		}
		for i, c := range turn.Citations {
			if at := string([]rune(turn.Answer)[c.StartIndex.Value:c.EndIndex.Value]); at != want[i] || c.Claim != want[i] {
				t.Fatalf("in %q claim %d is %q, and %q at its span; want %q", turn.Answer, i, c.Claim, at, want[i])
			}
		}
	}
}

func TestARangeOutsideTheTextIsACitationWithNoSpan(t *testing.T) {
	turn := finished(func(d *reply.Draft) { d.Write("Tea.", reply.Mark{Start: 2, End: 99, Pages: pages("a.example")}) })
	if len(turn.Citations) != 1 || turn.Citations[0].StartIndex.Known {
		t.Errorf("citations = %+v", turn.Citations)
	}
}
