package queries

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Scope says which turns count and how results are split. The zero Scope is
// the whole study.
type Scope struct {
	// A turn must have one of the values of each filter that has any. Case is
	// ignored unless a value exists as typed.
	Accounts, Cohorts, Engines, Models, Topics []string
	// Since and Until are inclusive; the zero time is no limit.
	Since, Until time.Time
	// AllPrompts also counts the prompts that are not on the study's list.
	AllPrompts bool
	// By is one of Splits, or empty.
	By string
	// Top cuts rankings short at that many rows a group; 0 keeps all.
	Top int
	// Context is a model's context window in tokens; 0 leaves the report's default.
	Context int
}

// Splits lists the values of Scope.By.
func Splits() []string {
	return []string{"account", "cohort", "engine", "model", "topic", "use-case", "week", "month"}
}

// A filter's name is that of its flag, its variable and its column in labelled_records.
type filter struct {
	name   string
	values []string
}

func (s Scope) filters() []filter {
	return []filter{{"account", s.Accounts}, {"cohort", s.Cohorts}, {"engine", s.Engines}, {"model", s.Models}, {"topic", s.Topics}}
}

// apply sets the session's variables.
func (s *Session) apply(ctx context.Context) error {
	variables := map[string]any{}
	for _, filter := range s.scope.filters() {
		if len(filter.values) > 0 {
			values, err := s.resolve(ctx, filter)
			if err != nil {
				return err
			}
			variables[filter.name] = values
		}
	}
	for name, moment := range map[string]time.Time{"since": s.scope.Since, "until": s.scope.Until} {
		if !moment.IsZero() {
			variables[name] = moment.UTC().Format("2006-01-02 15:04:05.999999")
		}
	}
	for name, value := range map[string]any{
		"all_prompts": s.scope.AllPrompts, "split_by": s.scope.By, "top": s.scope.Top, "context": s.scope.Context,
	} {
		if value != false && value != "" && value != 0 {
			variables[name] = value
		}
	}
	for name, value := range variables {
		s.variables = append(s.variables, name)
		if _, err := s.Conn.ExecContext(ctx, "set variable "+name+" = ?", value); err != nil {
			return fmt.Errorf("setting %s: %w", name, err)
		}
	}
	return nil
}

// resolve spells a filter's values as the database does, and leaves a hint for
// each one that it does not have.
func (s *Session) resolve(ctx context.Context, f filter) (resolved []string, err error) {
	known, err := s.strings(ctx, fmt.Sprintf("select distinct %[1]s from labelled_records where %[1]s is not null order by 1", f.name))
	if err != nil {
		return nil, err
	}
	for _, value := range f.values {
		parts := []string{value}
		if len(spellings(value, known)) == 0 {
			parts = strings.Split(value, ",")
		}
		for _, part := range parts {
			found := spellings(part, known)
			if len(found) == 0 {
				found = []string{part}
				s.hints = append(s.hints, unknownValueHint(f.name, part, known))
			}
			resolved = append(resolved, found...)
		}
	}
	return resolved, nil
}

func spellings(value string, known []string) []string {
	if slices.Contains(known, value) {
		return []string{value}
	}
	return slices.DeleteFunc(slices.Clone(known), func(k string) bool { return !strings.EqualFold(k, strings.TrimSpace(value)) })
}

func unknownValueHint(name, value string, known []string) string {
	const most = 20
	hint := fmt.Sprintf("No turn has the %s %q.", name, value)
	switch {
	case len(known) > most:
		return fmt.Sprintf("%s The %ss are %s and %d more; `citetrace report overview --by %[2]s` lists all.",
			hint, name, strings.Join(known[:most], ", "), len(known)-most)
	case len(known) > 0:
		return fmt.Sprintf("%s The %ss are: %s.", hint, name, strings.Join(known, ", "))
	case name == "cohort":
		return hint + " Cohorts come from accounts.csv; load one with `citetrace ingest`."
	case name == "topic":
		return hint + " Topics come from prompts.csv; load one with `citetrace ingest`."
	}
	return hint
}
