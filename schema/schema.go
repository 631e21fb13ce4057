// Package schema is the one model that every format is read into: the rows of
// a turn, how two copies of a turn merge, and the SQL that defines the tables
// and views.
//
// Unknown is NULL in the database. In Go that is the zero value of a string,
// time, list, Flag, Ordinal or Optional.
package schema

import _ "embed"

// FormatVersion is the version of the tables. Raising it needs a migration in
// the store package.
const FormatVersion = 1

// ParserVersion rises whenever a parser would give other rows for the same
// input, so that files are read again and their records replaced.
const ParserVersion = 1

// Unassigned is the account of captures that nobody named.
const Unassigned = "unassigned"

// The SQL that defines a database.
var (
	//go:embed tables.sql
	TablesSQL string
	//go:embed provenance.sql
	ProvenanceSQL string
	//go:embed labels.sql
	LabelsSQL string
	//go:embed checks.sql
	ChecksSQL string
)
