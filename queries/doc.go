// Package queries holds the canned reports and runs SQL under the shared filters.
//
// A report is one *.sql file in this folder, and runs unchanged in the DuckDB
// shell. Its header is the only catalogue; see Report. A Scope becomes the
// session variables that the stored views read, a Session runs SQL with those
// variables set, and the result is a typed Table.
package queries
