package queries

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/araddon/dateparse"
)

// ParsePeriod reads a year, month, day or moment, in UTC unless it has an
// offset, and returns its first and last microsecond.
func ParsePeriod(text string) (first, last time.Time, err error) {
	text = strings.TrimSpace(text)
	for _, period := range []struct {
		layout        string
		years, months int
	}{{"2006", 1, 0}, {"2006-1", 0, 1}, {"2006/1", 0, 1}, {"January 2006", 0, 1}, {"Jan 2006", 0, 1}} {
		if first, err = time.Parse(period.layout, text); err == nil {
			return first, first.AddDate(period.years, period.months, 0).Add(-time.Microsecond), nil
		}
	}
	if first, err = parseMoment(text); err != nil {
		return first, first, err
	}
	if !strings.Contains(text, ":") && first.Equal(first.Truncate(24*time.Hour)) {
		return first, first.AddDate(0, 0, 1).Add(-time.Microsecond), nil
	}
	return first, first, nil
}

func parseMoment(text string) (time.Time, error) {
	readings := []string{text}
	// With the year last, either of the first two numbers may be the month.
	if parts := regexp.MustCompile(`^(\d\d?)[./-](\d\d?)[./-](\d+)(.*)`).FindStringSubmatch(text); parts != nil {
		readings = nil
		if year, rest := parts[3], parts[4]; len(year) == len("2006") {
			readings = []string{
				fmt.Sprintf("%s-%02s-%02s%s", year, parts[1], parts[2], rest),
				fmt.Sprintf("%s-%02s-%02s%s", year, parts[2], parts[1], rest),
			}
		}
	}
	var found time.Time
	for _, reading := range readings {
		moment, err := dateparse.ParseIn(reading, time.UTC)
		// Go reads a zone abbreviation that it does not know as UTC.
		zone, offset := moment.Zone()
		if err != nil || moment.Year() < 1970 || offset == 0 && zone != "UTC" && zone != "GMT" && zone != "" {
			continue
		}
		if !found.IsZero() && !found.Equal(moment) {
			return time.Time{}, fmt.Errorf("%q can be read in two ways; write %s or %s", text, found.Format(time.DateOnly), moment.Format(time.DateOnly))
		}
		found = moment
	}
	if found.IsZero() {
		return found, fmt.Errorf("%q is not a date; write it as 2026-06-30, 2026-06 or 2026-06-30T14:00+02:00", text)
	}
	return found.UTC(), nil
}
