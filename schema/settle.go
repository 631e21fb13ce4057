package schema

import (
	"cmp"
	"errors"
	"slices"
	"time"
)

// Settle derives the fields that follow from others and puts the rows in their
// canonical order, which makes equal turns equal field by field.
func (t *Turn) Settle() {
	t.ID, t.PromptKey, t.Status = t.recordID(), PromptKey(t.Prompt), t.Ending.Status()
	t.AskedAt, t.UpdatedAt = storable(t.AskedAt), storable(t.UpdatedAt)
	for i := range t.Sources {
		t.Sources[i].PublishedAt = storable(t.Sources[i].PublishedAt)
	}
	sortByKey(t.Sources, sourceKey)
	sortByKey(t.Personal, personalKey)
	sortByKey(t.Mentions, mentionKey)
	sortByKey(t.Failures, failureKey)

	slices.SortStableFunc(t.Queries, func(a, b SearchQuery) int {
		return cmp.Or(comparePlaces(a, b), queryKey(&a).compare(queryKey(&b)))
	})
	for i := range t.Queries {
		t.Queries[i].Position = Ordinal(i + 1)
	}
	slices.SortStableFunc(t.Citations, func(a, b Citation) int {
		if a.Claim != "" || b.Claim != "" {
			return cmp.Compare(FlagOf(a.Claim == ""), FlagOf(b.Claim == ""))
		}
		return rowKey{a.Role, a.Page}.compare(rowKey{b.Role, b.Page})
	})
	for i := range t.Citations {
		t.Citations[i].Position = Ordinal(i + 1)
	}
}

// sortByKey sorts an index and then moves each row once, since rows are wide.
func sortByKey[T any](rows []T, key func(*T) rowKey) {
	if len(rows) < 2 {
		return
	}
	type place struct {
		key  rowKey
		from int
	}
	var room [64]place
	order := room[:0]
	for i := range rows {
		order = append(order, place{key(&rows[i]), i})
	}
	slices.SortFunc(order, func(a, b place) int { return a.key.compare(b.key) })
	for start := range order {
		held, at := rows[start], start
		for order[at].from != start {
			next := order[at].from
			rows[at], order[at].from, at = rows[next], at, next
		}
		rows[at], order[at].from = held, at
	}
}

// storable gives the time as DuckDB hands it back: in UTC, to the microsecond.
func storable(t time.Time) time.Time {
	const year1000, year10000 = -30610224000, 253402300800
	if seconds := t.Unix(); seconds < year1000 || seconds >= year10000 {
		return time.Time{}
	}
	return time.UnixMicro(t.UnixMicro()).UTC()
}

// Validate tells why a settled turn cannot be stored. Every format's turns
// pass through it.
func (t *Turn) Validate() error {
	switch {
	case t.Engine == "" || t.ParserVersion < 1:
		return errors.New("it names no engine or parser")
	case t.MessageID == "" && t.PromptID == "":
		return errors.New("it has neither an answer id nor a prompt id")
	case compareEndings(t.Ending, "") == 0:
		return errors.New("it does not say how it ended")
	}
	for i := range t.Sources {
		if s := &t.Sources[i]; s.Page == "" || s.URL == "" || i > 0 && s.Page == t.Sources[i-1].Page {
			return errors.New("a page is blank or listed twice")
		}
	}
	for _, c := range t.Citations {
		i, found := slices.BinarySearchFunc(t.Sources, c.Page, func(s Source, page string) int { return cmp.Compare(s.Page, page) })
		if !found || t.Sources[i].IsCited != Yes || c.Role != Lead && c.Role != Supporting {
			return errors.New("a citation has no cited source or no role")
		}
	}
	if slices.ContainsFunc(t.Queries, func(q SearchQuery) bool { return q.Kind == "" || q.RoundPosition < 1 }) ||
		slices.ContainsFunc(t.Personal, func(p PersonalSource) bool { return p.Kind == "" }) ||
		slices.ContainsFunc(t.Mentions, func(m Mention) bool { return m.Kind == "" || m.Name == "" }) ||
		slices.ContainsFunc(t.Failures, func(f EngineFailure) bool { return f.Upstream == "" }) {
		return errors.New("a row lacks its kind or name")
	}
	return nil
}
