package schema

import (
	_ "embed"
	"strings"
)

var (
	//go:embed views/intervals.sql
	intervalsSQL string
	//go:embed views/standins.sql
	standInsSQL string
	//go:embed views/scope.sql
	scopeSQL string
	//go:embed views/terms.sql
	termsSQL string
	//go:embed views/brands.sql
	brandsSQL string
	//go:embed views/counting.sql
	countingSQL string
)

// ViewsSQL defines each term of the study once, as views and macros. Every
// statement replaces its earlier self: it is run again whenever it changes.
var ViewsSQL = strings.Join([]string{intervalsSQL, standInsSQL, termsSQL, brandsSQL, countingSQL, scopeSQL}, "\n")
