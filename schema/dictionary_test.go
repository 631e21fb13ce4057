package schema_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"citetrace/schema"
	"citetrace/schema/store/storetest"
)

var updateDictionary = flag.Bool("update", false, "rewrite docs/data-dictionary.md")

const (
	dictionaryPath    = "../docs/data-dictionary.md"
	dictionaryCommand = "go test ./schema -run Dictionary -update"
	dictionaryIntro   = "# Data dictionary\n\n" +
		"The tables, views and macros of a citetrace database. Times are UTC, vendor labels are open strings, and unknown is NULL. " +
		"The database holds the same text in the `comment` column of `duckdb_tables()`, `duckdb_views()` and `duckdb_columns()`.\n\n" +
		"This page is generated from the comments in the SQL under `schema/` by `" + dictionaryCommand + "`.\n"
)

// catalogSQL lists each table, view and macro, followed by its columns.
const catalogSQL = `
with objects as (
    select 1 as section, table_name as name, comment from duckdb_tables() where database_name = current_database()
    union all
    select 2, view_name, comment from duckdb_views() where database_name = current_database() and not internal
    union all
    select 3, function_name || '(' || array_to_string(parameters, ', ') || ')', comment
    from duckdb_functions() where database_name = current_database() and not internal
)
select section, name, 0 as place, '', '', coalesce(comment, '') from objects
union all
select section, name, column_index, column_name, lower(data_type), coalesce(columns.comment, '')
from objects join duckdb_columns() as columns on table_name = name and database_name = current_database()
order by section, name, place`

const (
	tableSection = iota + 1
	viewSection
	macroSection
)

type entry struct {
	name, dataType, comment string
	columns                 []entry
}

func readCatalog(t *testing.T) map[int][]entry {
	t.Helper()
	rows, err := storetest.New(t, schema.Labels{}).QueryContext(t.Context(), catalogSQL)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	catalog := map[int][]entry{}
	for rows.Next() {
		var section, place int
		var object string
		var e entry
		if err := rows.Scan(&section, &object, &place, &e.name, &e.dataType, &e.comment); err != nil {
			t.Fatal(err)
		}
		if entries := catalog[section]; place == 0 {
			catalog[section] = append(entries, entry{name: object, comment: e.comment})
		} else {
			entries[len(entries)-1].columns = append(entries[len(entries)-1].columns, e)
		}
	}
	if err := rows.Err(); err != nil || len(catalog[tableSection]) == 0 {
		t.Fatalf("found %d tables, error %v", len(catalog[tableSection]), err)
	}
	for i, macro := range catalog[macroSection] {
		catalog[macroSection][i].comment = cmp.Or(macro.comment, commentAbove(macro.name))
	}
	return catalog
}

// commentAbove returns the comment that opens the paragraph which defines a
// macro. A rate and its two bounds share one.
func commentAbove(signature string) string {
	name, _, _ := strings.Cut(signature, "(")
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(schema.ViewsSQL, "\r", ""), "\n\n") {
		if strings.Contains(paragraph, "replace macro "+name+"(") {
			comment, _, _ := strings.Cut(paragraph, "create or replace ")
			return strings.TrimSpace(strings.ReplaceAll(comment, "-- ", ""))
		}
	}
	return ""
}

func TestEveryTableColumnAndViewHasAComment(t *testing.T) {
	for section, entries := range readCatalog(t) {
		for _, object := range entries {
			if object.comment == "" && section != macroSection {
				t.Errorf("%s has no comment; add a COMMENT ON after its definition", object.name)
			}
			for _, column := range object.columns {
				if section == tableSection && !strings.Contains(column.comment, "NULL") {
					t.Errorf("%s.%s needs a COMMENT ON that gives its meaning and what NULL means", object.name, column.name)
				}
			}
		}
	}
}

func TestDictionaryIsCurrent(t *testing.T) {
	want := dictionary(readCatalog(t))
	if *updateDictionary {
		if err := os.WriteFile(dictionaryPath, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(dictionaryPath); err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Errorf("docs/data-dictionary.md does not match the schema; run: %s", dictionaryCommand)
	}
}

func dictionary(catalog map[int][]entry) string {
	var page strings.Builder
	page.WriteString(dictionaryIntro + "\n" + contents("Tables", catalog[tableSection]) + contents("Views", catalog[viewSection]) + "- [Macros](#macros)\n")
	page.WriteString("\n## Tables\n")
	for _, table := range catalog[tableSection] {
		writeRelation(&page, table)
	}
	page.WriteString("\n## Views\n")
	for _, view := range catalog[viewSection] {
		writeRelation(&page, view)
	}
	page.WriteString("\n## Macros\n\n| Macro | Meaning |\n|---|---|\n")
	for _, macro := range catalog[macroSection] {
		fmt.Fprintf(&page, "| `%s` | %s |\n", macro.name, markdown(macro.comment))
	}
	return page.String()
}

func contents(title string, entries []entry) string {
	links := make([]string, len(entries))
	for i, e := range entries {
		links[i] = fmt.Sprintf("[%s](#%[1]s)", e.name)
	}
	return fmt.Sprintf("- %s: %s\n", title, strings.Join(links, ", "))
}

// writeRelation only names the columns that have no comment: a view passes
// most of its columns on from the tables.
func writeRelation(page *strings.Builder, relation entry) {
	fmt.Fprintf(page, "\n### %s\n\n%s\n", relation.name, markdown(relation.comment))
	var described, named []string
	for _, column := range relation.columns {
		if column.comment == "" {
			named = append(named, "`"+column.name+"`")
		} else {
			described = append(described, fmt.Sprintf("| `%s` | %s | %s |\n", column.name, column.dataType, markdown(column.comment)))
		}
	}
	heading := "Columns"
	if len(described) > 0 {
		page.WriteString("\n| Column | Type | Meaning |\n|---|---|---|\n" + strings.Join(described, ""))
		heading = "Further columns"
	}
	if len(named) > 0 {
		fmt.Fprintf(page, "\n%s: %s.\n", heading, strings.Join(named, ", "))
	}
}

func markdown(comment string) string {
	return strings.NewReplacer("|", `\|`, "<", `\<`).Replace(strings.Join(strings.Fields(comment), " "))
}
