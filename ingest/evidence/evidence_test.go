package evidence_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"citetrace/ingest/evidence"
	"citetrace/ingest/ingesttest"
	"citetrace/schema"
)

func Fuzz(f *testing.F) { ingesttest.Fuzz(f, evidence.Format()) }

func turn(prompt string, searched schema.Flag, personal ...string) *schema.Turn {
	b := schema.Builder{Record: schema.Record{
		Engine: "chatgpt", MessageID: prompt, Prompt: prompt, Answer: "answer", Reasoning: "reasoning", Ending: schema.Finished, Searched: searched,
	}}
	for _, kind := range personal {
		b.Personal(kind, 1)
	}
	return b.Turn()
}

func TestThePolicyDecidesWhatLeaves(t *testing.T) {
	turns := []*schema.Turn{turn("web", schema.Yes), turn("chat", schema.No), turn("slim", schema.Unknown), turn("mail", schema.Yes, "gmail")}
	for want, policy := range map[string]evidence.Policy{
		"mail::|web:answer:":          {},
		"mail::|web:answer:reasoning": {WithReasoning: true},
		"chat:answer:":                {Prompts: map[string]bool{schema.PromptKey(" CHAT"): true}},
		"":                            {Prompts: map[string]bool{}},
	} {
		var zip bytes.Buffer
		w, err := evidence.NewWriter(&zip, policy)
		for i := 0; err == nil && i < len(turns); i++ {
			err = w.Add(turns[i])
		}
		if err != nil || w.Close() != nil {
			t.Fatal(err)
		}
		var got []string
		for _, kept := range ingesttest.ReadBytes(t, zip.Bytes()).Turns {
			got = append(got, kept.Prompt+":"+kept.Answer+":"+kept.Reasoning)
		}
		if slices.Sort(got); strings.Join(got, "|") != want || int(w.Kept) != len(got) || int(w.Kept+w.Dropped) != len(turns) {
			t.Errorf("got %q and %+v, want %q", got, w.Tally, want)
		}
	}
}

func TestANewerVersionSaysWhatToDo(t *testing.T) {
	result := ingesttest.ReadBytes(t, []byte(`[{"citetrace_evidence": 99}]`))
	if result.Files[0].Outcome != schema.Rejected || result.Problems[0].Remedy != "update citetrace" {
		t.Error(result.Dump())
	}
}
