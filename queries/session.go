package queries

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
)

// A Session is one connection on which the stored views follow a Scope.
type Session struct {
	// Conn runs statements under the Scope that give no Table, such as COPY.
	Conn *sql.Conn

	scope     Scope
	variables []string
	hints     []string
	census    *census
}

// Open starts a session. The caller closes it.
func Open(ctx context.Context, db *sql.DB, scope Scope) (*Session, error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	s := &Session{Conn: conn, scope: scope}
	if err := s.apply(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close unsets the variables, since the connection returns to the pool.
func (s *Session) Close() (err error) {
	for _, name := range s.variables {
		_, failure := s.Conn.ExecContext(context.Background(), "reset variable "+name)
		err = errors.Join(err, failure)
	}
	return errors.Join(err, s.Conn.Close())
}

// Hints tells which filter values the database does not have. They name
// accounts, so they are for the person at the keyboard only.
func (s *Session) Hints() []string { return s.hints }

// Run runs the named report in a session of its own.
func Run(ctx context.Context, db *sql.DB, name string, scope Scope) (table *Table, err error) {
	report, ok := Find(name)
	if !ok {
		return nil, fmt.Errorf("there is no report %q", name)
	}
	s, err := Open(ctx, db, scope)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	return s.Run(ctx, report)
}

// Run runs a report and holds all its rows.
func (s *Session) Run(ctx context.Context, report Report) (*Table, error) {
	var rows Table
	table, err := s.StreamReport(ctx, report, &rows)
	if err != nil {
		return nil, err
	}
	table.Rows = rows.Rows
	return table, nil
}

// Query is Stream into a Table.
func (s *Session) Query(ctx context.Context, text string, args ...any) (*Table, error) {
	var table Table
	return &table, s.withEnoughMemory(ctx, func() error {
		table = Table{}
		return s.scan(ctx, &resultSink{Sink: &table, by: s.scope.By}, text, args...)
	})
}

// Stream runs any SQL and hands the rows of its last statement to sink. A
// column named split takes the name of Scope.By.
func (s *Session) Stream(ctx context.Context, sink Sink, text string, args ...any) error {
	sink = &resultSink{Sink: sink, by: s.scope.By}
	selection, ok := s.selectionOf(ctx, text)
	if !ok {
		return s.scan(ctx, sink, text, args...)
	}
	// A small result is not staged, or a query of the catalog would find its own table.
	var first Table
	if err := s.scan(ctx, &first, fmt.Sprintf("%s limit %d", selection, pageRows), text); err != nil {
		return err
	}
	if len(first.Rows) < pageRows {
		return first.Replay(sink)
	}
	return s.scanStaged(ctx, sink, selection, text)
}

// StreamReport hands a report's rows to sink, and returns the rest of its Table.
func (s *Session) StreamReport(ctx context.Context, report Report, sink Sink) (*Table, error) {
	rows := &resultSink{Sink: sink, by: s.scope.By, report: &report}
	if err := s.scanStaged(ctx, rows, report.SQL); err != nil {
		return nil, fmt.Errorf("report %s: %w", report.Name, err)
	}
	table := &Table{Name: report.Name, Title: report.Title, Grain: report.Grain, Caveats: report.Caveats, Columns: rows.columns}
	if err := s.annotate(ctx, table, report, rows); err != nil {
		return nil, fmt.Errorf("notes of report %s: %w", report.Name, err)
	}
	return table, nil
}

// strings returns the first column of a query, without its NULLs.
func (s *Session) strings(ctx context.Context, text string) (values []string, err error) {
	table, err := s.Query(ctx, text)
	for _, row := range table.Rows {
		if value, ok := row[0].(string); ok {
			values = append(values, value)
		}
	}
	return values, err
}

// A resultSink counts rows and gives the column split the name of Scope.By. A
// report loses that column when nothing is split, or it has one of that name already.
type resultSink struct {
	Sink
	by     string
	report *Report

	columns []Column
	dropped int
	// The rows so far, and those whose rates rest on few prompts by the column at promptsAt.
	count, thin, promptsAt int
}

func (s *resultSink) Begin(columns []Column) error {
	split := columnIndex(columns, "split")
	s.dropped = -1
	switch {
	case split < 0:
	case s.by != "" && columnIndex(columns, s.by) < 0:
		columns[split].Name = s.by
	case s.report != nil:
		s.dropped, columns = split, slices.Delete(columns, split, split+1)
	}
	for i, column := range columns {
		if column.Name == "account" || column.Name == "prompt" {
			columns[i].Private = column.Name
		} else if s.report != nil {
			columns[i].Private = s.report.Private[column.Name]
		}
	}
	s.columns, s.promptsAt = columns, -1
	if slices.ContainsFunc(columns, func(c Column) bool { return c.Kind == Rate }) {
		s.promptsAt = columnIndex(columns, "prompts")
	}
	return s.Sink.Begin(columns)
}

func (s *resultSink) Row(values []any) error {
	if s.count++; s.dropped >= 0 {
		values = slices.Delete(values, s.dropped, s.dropped+1)
	}
	if s.promptsAt >= 0 {
		if prompts, ok := values[s.promptsAt].(int64); ok && prompts < fewPrompts {
			s.thin++
		}
	}
	return s.Sink.Row(values)
}
