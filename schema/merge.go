package schema

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"
)

// Merge unites two copies of one turn. It is commutative, associative and
// idempotent, so any order or repetition of loads ends in the same rows: every
// column takes the best value under an order that ignores which copy came first.
func Merge(a, b *Turn) *Turn {
	if a.ParserVersion != b.ParserVersion {
		newer := *best(a, b, func(x, y *Turn) int { return cmp.Compare(x.ParserVersion, y.ParserVersion) })
		newer.Account = best(a.Account, b.Account, compareAccounts)
		return &newer
	}
	merged := &Turn{
		Record:    mergeRecords(a.Record, b.Record),
		Sources:   unite(a.Sources, b.Sources, sourceKey, mergeSources),
		Queries:   unite(a.Queries, b.Queries, queryKey, mergeQueries),
		Citations: mergeCitations(a, b),
		Personal:  unite(a.Personal, b.Personal, personalKey, mergeRows),
		Mentions:  unite(a.Mentions, b.Mentions, mentionKey, mergeRows),
		Failures:  unite(a.Failures, b.Failures, failureKey, mergeRows),
	}
	merged.Settle()
	return merged
}

func mergeRecords(a, b Record) Record {
	merged := mergeRows(a, b)
	merged.Account = best(a.Account, b.Account, compareAccounts)
	merged.Ending = best(a.Ending, b.Ending, compareEndings)
	latest := best(a, b, func(x, y Record) int {
		return cmp.Or(x.UpdatedAt.Compare(y.UpdatedAt), cmp.Compare(x.IsActiveBranch, y.IsActiveBranch))
	})
	merged.UpdatedAt, merged.IsActiveBranch = latest.UpdatedAt, latest.IsActiveBranch
	return merged
}

func compareAccounts(a, b string) int {
	isNamed := func(account string) Flag { return FlagOf(account != Unassigned && account != "") }
	return cmp.Or(cmp.Compare(isNamed(a), isNamed(b)), cmp.Compare(b, a))
}

func compareEndings(a, b Ending) int {
	order := []Ending{Cut, Refused, Errored, Finished, Stopped}
	return cmp.Compare(slices.Index(order, a), slices.Index(order, b))
}

func mergeSources(a, b Source) Source {
	merged := mergeRows(a, b)
	merged.addLabels(a.ResultSource, b.ResultSource)
	return merged
}

// addLabels keeps every pipeline label exactly once, the first in ResultSource.
func (s *Source) addLabels(labels ...string) {
	for _, label := range labels {
		if s.ResultSource == "" {
			s.ResultSource = label
		} else if label != "" && label != s.ResultSource {
			s.OtherResultSources = union(s.OtherResultSources, []string{label})
		}
	}
	if i := slices.Index(s.OtherResultSources, s.ResultSource); i >= 0 {
		s.OtherResultSources = union(s.OtherResultSources[:i], s.OtherResultSources[i+1:])
	}
}

func mergeQueries(a, b SearchQuery) SearchQuery {
	merged := mergeRows(a, b)
	first := best(a, b, func(x, y SearchQuery) int { return comparePlaces(y, x) })
	merged.Round, merged.RoundPosition = first.Round, first.RoundPosition
	cost := best(a, b, func(x, y SearchQuery) int {
		return cmp.Or(cmp.Compare(x.IsTokensMeasured, y.IsTokensMeasured), compareOptional(x.ResultTokens, y.ResultTokens))
	})
	merged.ResultTokens, merged.IsTokensMeasured = cost.ResultTokens, cost.IsTokensMeasured
	return merged
}

// comparePlaces orders commands as they were sent, those of no round last.
func comparePlaces(a, b SearchQuery) int {
	return cmp.Or(compareOrdinals(b.Round, a.Round), cmp.Compare(a.RoundPosition, b.RoundPosition))
}

// mergeCitations takes spans from one copy, since they index into its answer.
// What only the other copy cites stays, without a span.
func mergeCitations(a, b *Turn) []Citation {
	richer := best(a, b, func(x, y *Turn) int {
		xs, ys := withSpans(x.Citations), withSpans(y.Citations)
		return cmp.Or(compareText(x.Answer, y.Answer), cmp.Compare(len(xs), len(ys)),
			slices.CompareFunc(xs, ys, compareCitations))
	})
	merged := slices.Clone(withSpans(richer.Citations))
	wanted, placed := tally(a.Citations), tally(merged)
	for key, n := range tally(b.Citations) {
		wanted[key] = max(wanted[key], n)
	}
	for key, n := range wanted {
		for range n - placed[key] {
			merged = append(merged, key)
		}
	}
	return merged
}

func withSpans(citations []Citation) []Citation {
	if i := slices.IndexFunc(citations, func(c Citation) bool { return c.Claim == "" }); i >= 0 {
		return citations[:i]
	}
	return citations
}

func tally(citations []Citation) map[Citation]int {
	counts := map[Citation]int{}
	for _, c := range citations {
		counts[Citation{Page: c.Page, Role: c.Role}]++
	}
	return counts
}

func compareCitations(a, b Citation) int {
	encode := func(c Citation) (buf []byte) {
		for _, field := range c.Fields(nil) {
			buf = appendField(buf, field)
		}
		return buf
	}
	return bytes.Compare(encode(a), encode(b))
}

// A rowKey tells rows of one table apart within a turn.
type rowKey [2]string

func (k rowKey) compare(other rowKey) int {
	if order := strings.Compare(k[0], other[0]); order != 0 {
		return order
	}
	return strings.Compare(k[1], other[1])
}

func sourceKey(s *Source) rowKey           { return rowKey{s.Page} }
func queryKey(q *SearchQuery) rowKey       { return rowKey{q.Kind, q.Text} }
func personalKey(p *PersonalSource) rowKey { return rowKey{p.Kind} }
func mentionKey(m *Mention) rowKey         { return rowKey{m.Kind, m.Name} }
func failureKey(f *EngineFailure) rowKey   { return rowKey{f.Upstream} }

// unite pairs the nth row with a key in a with the nth in b, so that a search
// which was sent twice stays two rows.
func unite[T any](a, b []T, key func(*T) rowKey, merge func(T, T) T) []T {
	united := slices.Clone(a)
	unpaired := make(map[rowKey][]int, len(a))
	for i := range a {
		unpaired[key(&a[i])] = append(unpaired[key(&a[i])], i)
	}
	for i := range b {
		k := key(&b[i])
		if waiting := unpaired[k]; len(waiting) > 0 {
			united[waiting[0]], unpaired[k] = merge(a[waiting[0]], b[i]), waiting[1:]
		} else {
			united = append(united, b[i])
		}
	}
	return united
}

// mergeRows gives each field the default rule of its type: known beats
// unknown, then the longer and smaller text, the earlier time and place, the
// larger count, and true.
func mergeRows[T any, P rowOf[T]](a, b T) T {
	theirs := P(&b).Fields(nil)
	for i, field := range P(&a).Fields(nil) {
		switch f := field.(type) {
		case *string:
			keepBest(f, theirs[i], compareText)
		case *time.Time:
			keepBest(f, theirs[i], compareTimes)
		case *Ordinal:
			keepBest(f, theirs[i], compareOrdinals)
		case *Flag:
			keepBest(f, theirs[i], cmp.Compare[Flag])
		case *Optional[int32]:
			keepBest(f, theirs[i], compareOptional[int32])
		case *Optional[float64]:
			keepBest(f, theirs[i], compareOptional[float64])
		case *bool:
			*f = *f || *theirs[i].(*bool)
		case *[]string:
			*f = union(*f, *theirs[i].(*[]string))
		}
	}
	return a
}

func keepBest[T any](field *T, other any, compare func(T, T) int) {
	*field = best(*field, *other.(*T), compare)
}

func best[T any](a, b T, compare func(T, T) int) T {
	if compare(a, b) >= 0 {
		return a
	}
	return b
}

func compareText(a, b string) int {
	if len(a) != len(b) {
		return cmp.Compare(len(a), len(b))
	}
	return strings.Compare(b, a)
}

func compareTimes(a, b time.Time) int {
	if a.IsZero() || b.IsZero() {
		return cmp.Compare(FlagOf(b.IsZero()), FlagOf(a.IsZero()))
	}
	return b.Compare(a)
}

func compareOrdinals(a, b Ordinal) int {
	return cmp.Or(cmp.Compare(FlagOf(a != 0), FlagOf(b != 0)), cmp.Compare(b, a))
}

func compareOptional[T cmp.Ordered](a, b Optional[T]) int {
	return cmp.Or(cmp.Compare(FlagOf(a.Known), FlagOf(b.Known)), cmp.Compare(a.Value, b.Value))
}

// union returns a new sorted set, nil when empty.
func union(a, b []string) []string {
	if len(a)+len(b) == 0 {
		return nil
	}
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}
