package workbook

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"citetrace/queries"
)

// A study is the data behind one workbook. Nothing reaches a sheet from a report
// except through it, and so through protected. The first error sticks, and later
// calls give empty results.
type study struct {
	ctx     context.Context
	db      *sql.DB
	options Options
	err     error

	// whole covers every engine in scope, and holds the temporary tables.
	whole      *queries.Session
	scopeNotes []string
	privacy    privacy
	// engine is the one that the themes are about; "" if only bare searches are in scope.
	engine string

	sessions map[cut]*queries.Session
	results  map[string]*result
}

// A cut is a way to run a report within the workbook's scope.
type cut struct {
	by          string
	top         int
	everyEngine bool
}

func openStudy(ctx context.Context, db *sql.DB, options Options) (*study, error) {
	s := &study{ctx: ctx, db: db, options: options, sessions: map[cut]*queries.Session{}, results: map[string]*result{}}
	if s.whole = s.session(cut{everyEngine: true}); s.err != nil {
		return nil, s.err
	}
	s.scopeNotes = s.leftOut(cut{everyEngine: true})
	s.engine = s.query("select engine from turns group by engine order by engine = 'chatgpt' desc, count(*) desc, engine limit 1").first().text("engine")
	s.decidePrivacy()
	return s, nil
}

func (s *study) close() (err error) {
	for _, session := range s.sessions {
		err = errors.Join(err, session.Close())
	}
	return err
}

func (s *study) check(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *study) session(c cut) *queries.Session {
	if s.sessions[c] == nil && s.err == nil {
		scope := s.options.Scope
		scope.By, scope.Top = c.by, c.top
		if !c.everyEngine && s.engine != "" {
			scope.Engines = []string{s.engine}
		}
		session, err := queries.Open(s.ctx, s.db, scope)
		if s.check(err); err == nil {
			s.sessions[c] = session
		}
	}
	return s.sessions[c]
}

// leftOut says which turns the prompt list and branching keep out of the figures.
func (s *study) leftOut(c cut) (notes []string) {
	if session := s.session(c); s.err == nil {
		notes, s.err = session.ScopeNotes(s.ctx)
	}
	return notes
}

// report runs a canned report, once however often it is asked for.
func (s *study) report(name string, c cut) *result {
	key := fmt.Sprint(name, c)
	if known, ok := s.results[key]; ok {
		return known
	}
	report, ok := queries.Find(name)
	if !ok {
		s.check(fmt.Errorf("there is no report %s", name))
	}
	session := s.session(c)
	if s.err != nil {
		return s.wrap(nil, nil)
	}
	r := s.protected(s.wrap(session.Run(s.ctx, report)))
	r.readPeriods()
	s.results[key] = r
	return r
}

// readPeriods turns weeks and months, which reports give as text, into dates.
func (r *result) readPeriods() {
	for name, layout := range map[string]string{"week": time.DateOnly, "month": "2006-01"} {
		if i := r.Index(name); i >= 0 {
			r.Columns[i].Kind = queries.Date
			for _, cells := range r.Rows {
				if date, err := time.Parse(layout, fmt.Sprint(cells[i])); err == nil {
					cells[i] = date
				}
			}
		}
	}
}

// query runs SQL of the workbook's own, which must see to privacy itself.
func (s *study) query(text string, args ...any) rows { return s.list(text, args...).rows }

func (s *study) list(text string, args ...any) *result {
	if s.err != nil {
		return s.wrap(nil, nil)
	}
	return s.wrap(s.whole.Query(s.ctx, text, args...))
}

func (s *study) exec(text string, args ...any) {
	if s.err == nil {
		_, s.err = s.whole.Conn.ExecContext(s.ctx, text, args...)
	}
}

func (s *study) wrap(table *queries.Table, err error) *result {
	if s.check(err); s.err != nil {
		table = &queries.Table{}
	}
	r := &result{Table: table, study: s}
	for _, cells := range table.Rows {
		r.rows = append(r.rows, row{r, cells})
	}
	return r
}
