package schema

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// randomCopy draws from so few values that copies clash in every column.
func randomCopy(random *rand.Rand) *Turn {
	pick := func(values ...string) string { return values[random.IntN(len(values))] }
	moment := func() time.Time { return Epoch(float64(random.IntN(3))) }
	count := func() Optional[int32] { return Count(random.IntN(3) - 1) }
	sighting := func() Sighting {
		return Sighting{
			URL: "https://" + pick("a", "b", "www.b", "c") + ".example", Snippet: pick("", "x", "yy"), PublishedAt: moment(),
			ResultSource: pick("", "bright", "serp", "labrador"), RefType: pick("", "news", "view"),
		}
	}
	command := func() Command {
		return Command{
			Kind: pick(Search, Find), Text: pick("", "q", "site:a.example"), RecencyDays: count(),
			ResultTokens: count(), IsTokensMeasured: random.IntN(2) == 0,
		}
	}
	b := Builder{CitationsUnknown: random.IntN(4) == 0, Record: Record{
		Engine: "e", ConversationID: "c", MessageID: "m", Account: pick("anna", "zed", Unassigned),
		Prompt: pick("", "hi", "HI", "ho"), Answer: pick("", "One. Two.", "Uno. Dos.", "One. Two. Three."), UseCase: pick("", "text", "local"),
		Ending: Ending(pick("cut", "refused", "error", "finished", "stopped")), TurnNumber: Ordinal(random.IntN(3)),
		AskedAt: moment(), UpdatedAt: moment(), IsActiveBranch: Flag(random.IntN(3)), Searched: Flag(random.IntN(3)),
	}}
	for range random.IntN(12) {
		[]func(){
			func() { b.Results([]Sighting{sighting(), sighting()}) },
			func() { b.Opened(sighting()) },
			func() { b.Linked(sighting()) },
			func() { b.Cited(sighting(), pick(Lead, Supporting), Span{5 * random.IntN(2), 4 + 5*random.IntN(2)}) },
			func() { b.Round(command(), command()) },
			func() { b.LooseCommand(command()) },
			func() { b.Personal(pick("gmail", "memory"), random.IntN(3)) },
			func() {
				b.Mention(Mention{Kind: Product, Name: pick("K1", "K2"), Price: pick("", "$1"), ReviewCount: count()})
			},
			func() { b.Failure(pick("bing", "brave"), pick("", "CAPTCHA")) },
		}[random.IntN(9)]()
	}
	turn := b.Turn()
	turn.ParserVersion = Ordinal(1 + random.IntN(10)/9)
	return turn
}

func TestMergeIgnoresOrderGroupingAndRepetition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var hasher Hasher
	for round := range 5000 {
		a, b, c := randomCopy(random), randomCopy(random), randomCopy(random)
		want := Merge(Merge(a, b), c)
		if err := want.Validate(); err != nil {
			t.Fatalf("round %d: %v", round, err)
		}
		for name, got := range map[string]*Turn{
			"grouped otherwise": Merge(a, Merge(b, c)),
			"reversed":          Merge(Merge(c, b), a),
			"repeated":          Merge(Merge(want, a), Merge(c, want)),
		} {
			if hasher.Hash(got) != hasher.Hash(want) {
				t.Fatalf("round %d, %s (-want +got):\n%s", round, name, cmp.Diff(want, got))
			}
		}
	}
}

func TestAPoorerCopyErasesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		a, b := randomCopy(random), randomCopy(random)
		b.ParserVersion = a.ParserVersion
		merged := Merge(a, b)
		if len(merged.Answer) < len(a.Answer) || len(merged.Queries) < len(a.Queries) || len(merged.Citations) < len(a.Citations) ||
			a.UseCase != "" && merged.UseCase == "" {
			t.Fatalf("(-copy +merged):\n%s", cmp.Diff(a, merged))
		}
		for _, source := range a.Sources {
			kept := merged.Sources[slices.IndexFunc(merged.Sources, func(s Source) bool { return s.Page == source.Page })]
			labels := append([]string{"", kept.ResultSource}, kept.OtherResultSources...)
			if kept.IsCited < source.IsCited || source.IsFetched && !kept.IsFetched || !slices.Contains(labels, source.ResultSource) {
				t.Fatalf("%+v became %+v", source, kept)
			}
		}
	}
}

func TestTieBreaks(t *testing.T) {
	copyOf := func(r Record) *Turn {
		r.Engine, r.MessageID = "e", "m"
		turn := (&Builder{Record: r}).Turn()
		turn.ParserVersion = max(1, r.ParserVersion)
		return turn
	}
	stream := copyOf(Record{Account: Unassigned, Ending: Cut, IsActiveBranch: Yes, UseCase: "local", Answer: "Hel", Model: "b"})
	may := copyOf(Record{Account: "zed", Ending: Finished, IsActiveBranch: Yes, UpdatedAt: Epoch(5), Answer: "Hello", Model: "a"})
	june := copyOf(Record{Account: "anna", Ending: Finished, IsActiveBranch: No, UpdatedAt: Epoch(6)})
	got := Merge(Merge(stream, june), may).Record
	want := copyOf(Record{Account: "anna", Ending: Finished, IsActiveBranch: No, UpdatedAt: Epoch(6), UseCase: "local", Answer: "Hello", Model: "a"})
	if diff := cmp.Diff(want.Record, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if got := Merge(may, copyOf(Record{Ending: Finished, ParserVersion: 2, Answer: "Hi"})); got.Answer != "Hi" || got.Model != "" {
		t.Errorf("a newer parser's record must replace the older one, got %+v", got.Record)
	}
}
