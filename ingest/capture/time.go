package capture

import "time"

// Time reads the spellings of a moment that engines and HAR writers use, in
// UTC where no zone is given. Anything else, such as "3 weeks ago", is unknown.
func Time(text string) time.Time {
	if text == "" {
		return time.Time{}
	}
	for _, layout := range []string{
		time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z07:00",
		"2006-01-02 15:04:05Z0700", time.DateTime, time.DateOnly, "January 2, 2006", "Jan 2, 2006", "2 Jan 2006",
		"2 January 2006", time.RFC1123, time.RFC1123Z,
	} {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment.UTC()
		}
	}
	return time.Time{}
}
