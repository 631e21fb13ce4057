package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"citetrace/queries"
)

// Period is the Sides.By of two stretches of time.
const Period = "period"

// Sides are the two things compared. A change is B less A.
type Sides struct {
	By   string // one of Dimensions
	A, B Side
}

// A Side is a value of Sides.By. Only a period has times.
type Side struct {
	Name          string
	since, before time.Time
}

// Dimensions lists what two sides can differ in.
func Dimensions() []string { return []string{"account", "cohort", "model", "engine", Period} }

// A SidesError is a request that does not name two sides.
type SidesError struct{ error }

func sidesErrorf(format string, args ...any) error { return SidesError{fmt.Errorf(format, args...)} }

// Resolve spells two names as the database does. With no dimension, it takes
// the first that has both. Names may be left out where the dimension, other
// than Period, has only two values.
func Resolve(ctx context.Context, session *queries.Session, by string, names []string) (Sides, error) {
	if by == Period {
		return periods(names)
	}
	known, err := knownValues(ctx, session)
	if err != nil {
		return Sides{}, err
	}
	if len(known["account"]) == 0 {
		return Sides{}, errors.New("the database holds no turns; load captures with `citetrace ingest`")
	}
	if by == "" {
		if by = guess(known, names); by == Period {
			return periods(names)
		}
	}
	if len(names) == 0 {
		if names = known[by]; len(names) != 2 {
			return Sides{}, sidesErrorf("name two %ss to compare; %s", by, listing(by, names))
		}
	}
	sides := Sides{By: by, A: Side{Name: spelling(names[0], known[by])}, B: Side{Name: spelling(names[1], known[by])}}
	for i, side := range []Side{sides.A, sides.B} {
		if side.Name == "" {
			return Sides{}, fmt.Errorf("no turn has the %s %q; %s", by, names[i], listing(by, known[by]))
		}
	}
	if sides.A == sides.B {
		return Sides{}, sidesErrorf("both sides are %s; name two, or see `citetrace report stability` for its repeats", sides.describe(sides.A))
	}
	return sides, nil
}

func knownValues(ctx context.Context, session *queries.Session) (map[string][]string, error) {
	table, err := session.Query(ctx, `
		select distinct name, value
		from (unpivot (select distinct account, cohort, model, engine from labelled_records) on *)
		order by all`)
	known := map[string][]string{}
	for _, row := range table.Rows {
		known[row[0].(string)] = append(known[row[0].(string)], row[1].(string))
	}
	return known, err
}

// guess falls back on the dimension that has one of the names, so that the
// error can list what the other might have been.
func guess(known map[string][]string, names []string) string {
	nearest := ""
	for _, by := range Dimensions() {
		a, b := spelling(names[0], known[by]), spelling(names[1], known[by])
		if a != "" && b != "" {
			return by
		}
		if a != b {
			nearest = cmp.Or(nearest, by)
		}
	}
	if _, err := parsePeriod(names[0]); err == nil && nearest == "" {
		return Period
	}
	return cmp.Or(nearest, "account")
}

func spelling(name string, known []string) string {
	if slices.Contains(known, name) {
		return name
	}
	if at := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, strings.TrimSpace(name)) }); at >= 0 {
		return known[at]
	}
	return ""
}

func listing(by string, known []string) string {
	const most = 20
	switch {
	case len(known) > most:
		return fmt.Sprintf("`citetrace report overview --by %s` lists the %d %[1]ss", by, len(known))
	case len(known) == 0 && by == "cohort":
		return "cohorts come from accounts.csv, so load one with `citetrace ingest`"
	case len(known) == 0:
		return fmt.Sprintf("the captures name no %s", by)
	}
	return fmt.Sprintf("the %ss are %s", by, strings.Join(known, ", "))
}

func periods(names []string) (sides Sides, err error) {
	sides.By = Period
	if sides.A, err = parsePeriod(names[0]); err == nil {
		sides.B, err = parsePeriod(names[1])
	}
	if err != nil {
		return Sides{}, SidesError{err}
	}
	if sides.A.since.Before(sides.B.before) && sides.B.since.Before(sides.A.before) {
		return Sides{}, sidesErrorf("the periods %s and %s overlap; a range includes its last day, so end one before the other starts", names[0], names[1])
	}
	return sides, nil
}

// parsePeriod reads a year, month or day, or a range FIRST..LAST that may be open at one end.
func parsePeriod(text string) (Side, error) {
	first, last, isRange := strings.Cut(text, "..")
	if !isRange {
		last = first
	}
	since, _, err := queries.ParsePeriod(cmp.Or(first, "1970"))
	if err != nil {
		return Side{}, fmt.Errorf("%w, and a range as FIRST..LAST", err)
	}
	_, until, err := queries.ParsePeriod(cmp.Or(last, "9998"))
	if err == nil && until.Before(since) {
		err = fmt.Errorf("the period %s ends before it starts; swap its dates", text)
	}
	return Side{Name: text, since: since, before: until.Add(time.Microsecond)}, err
}

// Narrow returns the scope that holds just the two sides.
func (s Sides) Narrow(scope queries.Scope) queries.Scope {
	scope.By = ""
	if s.By == Period {
		since := slices.MinFunc([]time.Time{s.A.since, s.B.since}, time.Time.Compare)
		until := slices.MaxFunc([]time.Time{s.A.before, s.B.before}, time.Time.Compare).Add(-time.Microsecond)
		if scope.Since.Before(since) {
			scope.Since = since
		}
		if scope.Until.IsZero() || scope.Until.After(until) {
			scope.Until = until
		}
		return scope
	}
	filters := map[string]*[]string{"account": &scope.Accounts, "cohort": &scope.Cohorts, "model": &scope.Models, "engine": &scope.Engines}
	scope.By, *filters[s.By] = s.By, []string{s.A.Name, s.B.Name}
	return scope
}

func (s Sides) variables() map[string]any {
	variables := map[string]any{"side_a": s.A.Name, "side_b": s.B.Name}
	if s.By == Period {
		variables["a_since"], variables["a_before"] = s.A.since, s.A.before
		variables["b_since"], variables["b_before"] = s.B.since, s.B.before
	}
	return variables
}

func (s Sides) describe(side Side) string { return s.By + " " + side.Name }
