package websearch

import (
	"regexp"
	"strconv"
	"time"

	"citetrace/ingest/capture"
)

// A date opens a snippet when a separator or bracket sets it off from the
// text, as in "Mar 2, 2026 · ", "2 Mar 2026 ... " and "[2026-03-02] ".
var (
	datePrefix = regexp.MustCompile(`^[\[(]?(?:(?:Published|Date): ?)?` +
		`(\d{4}-\d\d-\d\d(?:T[\d:]{8}Z?)?|[A-Z][a-z]{2,8} \d\d?, \d{4}|\d\d? [A-Z][a-z]{2,8} \d{4}|\d{1,3} [a-z]{3,7} ago)` +
		`(?:[\])]| ?(?:\.\.\.|[·…—–|:.\n])| - )`)
	age = regexp.MustCompile(`^(\d{1,3}) (minute|hour|day|week|month|year)s? ago$`)
)

// leadingDate splits a snippet into the date that opens it and the rest.
func leadingDate(snippet string, searchedAt time.Time) (date time.Time, rest string) {
	match := datePrefix.FindStringSubmatch(snippet)
	if match == nil {
		return time.Time{}, snippet
	}
	rest = snippet[len(match[0]):]
	ago := age.FindStringSubmatch(match[1])
	if ago == nil || searchedAt.IsZero() {
		return capture.Time(match[1]), rest
	}
	n, _ := strconv.Atoi(ago[1])
	switch ago[2] {
	case "minute":
		return searchedAt.Add(-time.Duration(n) * time.Minute), rest
	case "hour":
		return searchedAt.Add(-time.Duration(n) * time.Hour), rest
	case "day":
		return searchedAt.AddDate(0, 0, -n), rest
	case "week":
		return searchedAt.AddDate(0, 0, -7*n), rest
	case "month":
		return searchedAt.AddDate(0, -n, 0), rest
	default:
		return searchedAt.AddDate(-n, 0, 0), rest
	}
}
