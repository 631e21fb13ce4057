package markers_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"citetrace/ingest/capture"
	"citetrace/ingest/markers"
	"citetrace/schema"
)

// read answers after a search that found a and b, with a file as number 3.
func read(text string) (*schema.Turn, *capture.Findings) {
	list := []schema.Sighting{{URL: "https://a.example/"}, {URL: "https://b.example/x_(y)"}, {}}
	b := schema.Builder{Record: schema.Record{Engine: "test", MessageID: "m", Ending: schema.Finished}}
	b.Results(list)
	var found capture.Findings
	reached := func(address string) bool { return !strings.Contains(address, "memory.example") }
	markers.Reader{Numbered: list, Reached: reached}.Read(&b, text, capture.Position{}, &found)
	return b.Turn(), &found
}

func TestRead(t *testing.T) {
	const same = "(unchanged)"
	for _, c := range []struct {
		name, text, answer string
		want               []string
	}{
		{"adjacent", "Tea is hot. Żółć is not [1][2].", "Tea is hot. Żółć is not.", []string{"a: Żółć is not", "b: Żółć is not"}},
		{"spellings", "Hot.[1, 2] Cold.[^1] Wet【2†L4】. Dry[1#x]", "Hot. Cold. Wet. Dry", []string{"a: Hot.", "b: Hot.", "a: Cold.", "b: Wet", "a: Dry"}},
		{"range with a file", "Tea [1-3]", "Tea", []string{"a: Tea", "b: Tea"}},
		{"code, years and values", "Use `x[1]` in [2024] for [1-100].\n```\ny[2] https://a.example/\n```", same, nil},
		{"link in parentheses", "Hot. ([a](https://a.example/)) Cold [[9]](https://b.example/x_(y)).", "Hot. Cold.", []string{"a: Hot.", "b: Cold"}},
		{"link in a sentence", "Hi. As [A](https://a.example) says, tea is hot. Bye.", same, []string{"a: As [A](https://a.example) says, tea is hot."}},
		{"link after a sentence", "Tea is hot.\nSource: https://b.example/x_(y).", same, []string{"b: Tea is hot."}},
		{"image", "See ![a](https://a.example/).", same, nil},
		{"link from memory", "Hot ([m](https://memory.example/)).", same, []string{"linked memory.example"}},
		{"own numbering", "Hot [1].\n\n[1] B https://b.example/x_(y)", "Hot.\n\n[1] B https://b.example/x_(y)", []string{"b: Hot"}},
		{
			"footer", "Hot [1].\n**Sources:**\n- [A](https://a.example/)\n- [B](https://b.example/x_(y))",
			"Hot.\n**Sources:**\n- [A](https://a.example/)\n- [B](https://b.example/x_(y))", []string{"a: Hot", "b: "},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			turn, found := read(c.text)
			var got []string
			for _, citation := range turn.Citations {
				got = append(got, citation.Page[:1]+": "+citation.Claim)
			}
			for _, source := range turn.Sources {
				if source.IsLinked && !source.IsFetched {
					got = append(got, "linked "+source.Page)
				}
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("citations of %q (-want +got):\n%s", c.text, diff)
			}
			if want := strings.Replace(c.answer, same, c.text, 1); turn.Answer != want {
				t.Errorf("answer = %q, want %q", turn.Answer, want)
			}
			if len(found.Problems) > 0 {
				t.Errorf("problems: %v", found.Problems)
			}
		})
	}
}

func TestUnresolvedMarkerIsDriftAndNotZero(t *testing.T) {
	turn, found := read("Hot [7].")
	if len(found.Problems) != 1 || found.Problems[0].Kind != capture.Drift {
		t.Errorf("problems = %v, want one drift", found.Problems)
	}
	if turn.Answer != "Hot [7]." || turn.Sources[0].IsCited != schema.Unknown {
		t.Errorf("answer %q, is_cited %v; want the marker kept and is_cited unknown", turn.Answer, turn.Sources[0].IsCited)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("Hot [1][2]. As [A. B](https://a.example) says (https://b.example) `x[1]`\nSources:\n1. https://c.example\n| a | b【1】 |")
	f.Fuzz(func(t *testing.T, text string) {
		turn, _ := read(strings.ToValidUTF8(text, ""))
		if err := turn.Validate(); err != nil {
			t.Error(err)
		}
	})
}
