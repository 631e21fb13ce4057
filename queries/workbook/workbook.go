// Package workbook writes the Excel report: a first sheet of findings, a sheet
// for each theme, methods, a glossary and flat detail tables.
//
// Every figure comes from a canned report; the workbook only picks rows and puts
// them into words. It is for people outside the study, so privacy.sql decides
// what they may see, and every value passes through that decision.
package workbook

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"citetrace/queries"
	"citetrace/queries/workbook/sheet"
)

// DefaultDetailRows keeps the file small enough to send and quick to open.
const DefaultDetailRows = 100_000

// Options say what a workbook covers and shows.
type Options struct {
	Scope queries.Scope
	// WithText shows all prompts, searches, claims, pages, answers and reasoning.
	WithText bool
	// WithNames shows account names, conversation ids, file paths and the loader's messages.
	WithNames bool
	// DetailRows caps each detail table; 0 is no cap.
	DetailRows int
	// Version and Made say which program wrote the workbook, and when.
	Version string
	Made    time.Time

	rowsPerSheet int // Excel's limit, but for tests
}

// A Receipt tells the person who made a workbook what its reader gets.
type Receipt struct {
	Turns, Findings int64
	// Hints name filter values that the database does not have.
	Hints []string
	// Scope says which turns were left out of the figures, and why if none is left.
	Scope []string
	// WithheldNames and WithheldText are empty when the options lift them.
	WithheldNames, WithheldText string
	// Sampled is empty unless DetailRows cut the detail sheets short.
	Sampled string
	// Shortened counts the cells that were cut at Excel's limit.
	Shortened int
}

// Write writes the workbook to w.
func Write(ctx context.Context, db *sql.DB, w io.Writer, options Options) (receipt Receipt, err error) {
	options.rowsPerSheet = cmp.Or(options.rowsPerSheet, sheet.MaxRows)
	s, err := openStudy(ctx, db, options)
	if err != nil {
		return receipt, err
	}
	defer func() { err = errors.Join(err, s.close()) }()

	themes, plan := s.themes(), s.planDetails()
	summary := s.summary(themes, plan)
	book := sheet.New(summary.Title, "citetrace", options.Made)
	defer func() { err = errors.Join(err, book.Close()) }()
	book.AddPage(summary)
	for _, t := range themes {
		book.AddPage(s.page(t))
	}
	book.AddPage(s.methods(themes, plan))
	book.AddPage(s.glossary(plan))
	s.addDetails(book, plan)
	if s.err != nil {
		return receipt, s.err
	}
	scope := s.scopeNotes
	if why := s.report("overview", cut{}).Empty; why != "" {
		scope = append(scope, why)
	}
	return Receipt{
		Turns: s.privacy.turns, Findings: int64(len(headlines(themes))), Hints: s.whole.Hints(), Scope: scope,
		WithheldNames: s.withheldNames(), WithheldText: s.withheldText(), Sampled: plan.sampleNote(), Shortened: book.Shortened,
	}, book.Write(ctx, w)
}

// themes lists the theme sheets in order.
func (s *study) themes() []theme {
	if s.privacy.turns == 0 {
		return nil
	}
	var themes []theme
	if s.engine != "" {
		themes = []theme{
			s.pipelines(), s.redditVsYouTube(), s.domains(), s.pages(), s.useCases(), s.fanOut(), s.brands(),
			s.personalisation(), s.accounts(), s.overTime(),
		}
	}
	// Most studies have neither of these two, and need no line that says so.
	optional := slices.DeleteFunc([]theme{s.engines(), s.selfHosted()}, func(t theme) bool { return len(t.tables) == 0 })
	if s.engine == "self-hosted" || s.engine == "openwebui" { // its operator came for these
		themes, optional = optional, themes
	}
	return slices.Concat(themes, optional, []theme{s.dataQuality()})
}

func (p detailPlan) sampleNote() string {
	if !p.isSample() {
		return ""
	}
	return fmt.Sprintf("The detail sheets hold a random sample: %s of the %s, each with all its rows. Every other sheet counts all turns.",
		number(p.turns), counted(p.ofTurns, "turn"))
}
