// Package trace finds single turns and tells each as a readable trace.
package trace

import (
	"bufio"
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"citetrace/queries"
	"citetrace/queries/render"
	"citetrace/schema"
)

var (
	//go:embed find.sql
	findSQL string
	//go:embed trace.sql
	traceSQL string
)

// maxChoices is the length of a list to choose from.
const maxChoices = 30

// A Match is what some text was found to mean: turns to show, or a choice.
type Match struct {
	// IDs are one record, or those of one conversation in order.
	IDs []string
	// Choices lists the candidates when there are several. It is nil when IDs is not.
	Choices *queries.Table
}

var conversationAddress = regexp.MustCompile(`^https://(?:chatgpt\.com|chat\.openai\.com|claude\.ai)/(?:\S+/)?(?:c|chat)/([\w-]+)\S*$`)

// Find looks for a record id, an answer id, a conversation id or address, or a
// prompt; then for the start of an id or a part of a prompt. The session's
// filters apply, but not the prompt list.
func Find(ctx context.Context, session *queries.Session, text string) (Match, error) {
	text = conversationAddress.ReplaceAllString(strings.Join(strings.Fields(text), " "), "$1")
	found, err := session.Query(ctx, findSQL, text, schema.PromptKey(text), maxChoices)
	if err != nil {
		return Match{}, err
	}
	if len(found.Rows) == 0 {
		return Match{}, fmt.Errorf("no turn in scope has %q as its record id, as its conversation id or in its prompt; "+
			"try fewer words, or list the turns with `citetrace sql \"select record_id, prompt from records\"`", text)
	}
	total, isConversation := found.Rows[0][found.Index("matches")].(int64), found.Rows[0][found.Index("is_conversation")] == true
	if total > 1 && !isConversation {
		return Match{Choices: choices(found, total)}, nil
	}
	var match Match
	for _, row := range found.Rows {
		match.IDs = append(match.IDs, row[0].(string))
	}
	return match, nil
}

func choices(found *queries.Table, total int64) *queries.Table {
	*found = firstColumns(*found, found.Index("matches"))
	found.Notes = []string{fmt.Sprintf("%s turns match. Choose one by its id, as in: citetrace show %s", humanize.Comma(total), found.Rows[0][0])}
	if total > maxChoices {
		found.Notes = append(found.Notes, fmt.Sprintf("These are the latest %d; narrow them with --account, --model, --since or --until.", maxChoices))
	}
	return found
}

// WriteChoices writes Match.Choices. On the screen, a prompt that all of them
// share is given once, so that each takes one line.
func WriteChoices(out, notes io.Writer, format string, choices queries.Table) error {
	prompt := choices.Index("prompt")
	shared, _ := choices.Rows[0][prompt].(string)
	if format == "table" && !slices.ContainsFunc(choices.Rows, func(row []any) bool { return row[prompt] != shared }) {
		choices = firstColumns(choices, prompt)
		choices.Title = shared
	}
	return render.Table(out, notes, format, &choices)
}

func firstColumns(table queries.Table, n int) queries.Table {
	table.Columns, table.Rows = table.Columns[:n], slices.Clone(table.Rows)
	for i, row := range table.Rows {
		table.Rows[i] = row[:n]
	}
	return table
}

// A trace is a turn with the places that it was loaded from.
type trace struct {
	schema.Turn
	Files []struct {
		Path, Shape string
		Entry       schema.Ordinal
	}
}

// Write writes the records' traces in one of render.Formats. JSON and CSV hold
// every column, with the rows of the other tables as lists.
func Write(ctx context.Context, session *queries.Session, out io.Writer, format string, ids []string) error {
	rows, err := session.Query(ctx, traceSQL, ids)
	if err != nil {
		return err
	}
	if format == "json" || format == "csv" {
		return render.Table(out, io.Discard, format, rows)
	}
	traces, err := decode(rows)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(out)
	for i, t := range traces {
		if i > 0 {
			fmt.Fprintln(w)
		}
		title := "Record " + t.ID + when(len(traces) > 1, fmt.Sprintf(" (%d of %d)", i+1, len(traces)))
		if format == "markdown" {
			writeMarkdown(w, title, t.sections())
		} else {
			writeText(w, render.ScreenOf(out), title, t.sections())
		}
	}
	return w.Flush()
}

// decode goes through JSON, whose keys are the names that schema's rows have too.
func decode(rows *queries.Table) (traces []trace, err error) {
	var document bytes.Buffer
	if err := render.Table(&document, io.Discard, "json", rows); err != nil {
		return nil, err
	}
	err = json.Unmarshal(document.Bytes(), &traces)
	return traces, err
}
