package schema

import _ "embed"

var (
	//go:embed views/intervals.sql
	intervalsSQL string
	//go:embed views/scope.sql
	scopeSQL string
	//go:embed views/terms.sql
	termsSQL string
	//go:embed views/brands.sql
	brandsSQL string
)

// ViewsSQL defines each term of the study once, as views and macros. Every
// statement replaces its earlier self: it is run again whenever it changes.
var ViewsSQL = intervalsSQL + scopeSQL + termsSQL + brandsSQL
