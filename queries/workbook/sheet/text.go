package sheet

import (
	"math"
	"net/url"
	"regexp"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/mattn/go-runewidth"
	"github.com/xuri/excelize/v2"
)

// ShortenedMark ends a text that did not fit into a cell.
const ShortenedMark = " … [shortened]"

// maxLinkLength is the longest address that Excel opens without a repair.
const maxLinkLength = 2079

// Excel reads _x0041_ as the letter A.
var characterEscape = regexp.MustCompile(`^_x[0-9A-Fa-f]{4}_`)

// cellValue prepares a value so that Excel shows it as it is.
func (b *Book) cellValue(value any) any {
	switch v := value.(type) {
	case string:
		if len(v) > excelize.TotalCellChars {
			v = b.shorten(v)
		}
		if runs := splitEscapes(v); runs != nil {
			return runs
		}
		return v
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil
		}
	}
	return value
}

// shorten fits text into a cell, whose limit counts UTF-16 units.
func (b *Book) shorten(text string) string {
	units, keep := 0, 0
	for i, r := range text {
		if units <= excelize.TotalCellChars-len(ShortenedMark) {
			keep = i
		}
		if units += utf16.RuneLen(r); units > excelize.TotalCellChars {
			b.Shortened++
			return text[:keep] + ShortenedMark
		}
	}
	return text
}

// splitEscapes breaks text into runs inside each look-alike of a character
// escape, or returns nil when it has none. The standard's own remedy, _x005F_,
// is misapplied by excelize where two overlap and misread by openpyxl.
func splitEscapes(text string) []excelize.RichTextRun {
	var runs []excelize.RichTextRun
	start := 0
	for at := 0; ; at++ {
		next := strings.Index(text[at:], "_x")
		if next < 0 {
			break
		}
		if at += next; characterEscape.MatchString(text[at:]) {
			runs, start = append(runs, excelize.RichTextRun{Text: text[start : at+1]}), at+1
		}
	}
	if runs == nil {
		return nil
	}
	return append(runs, excelize.RichTextRun{Text: text[start:]})
}

// linkTarget returns the address in the form that a link needs, or "" unless it
// is a web address that Excel accepts: a malformed one makes it repair the file.
func linkTarget(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.User != nil {
		return ""
	}
	if !plainHost.MatchString(parsed.Host) {
		return ""
	}
	parsed.RawQuery = unsafeInQuery.ReplaceAllStringFunc(parsed.RawQuery, url.PathEscape)
	if _, err := url.QueryUnescape(parsed.RawQuery); err != nil || len(parsed.String()) > maxLinkLength {
		return ""
	}
	return parsed.String()
}

var (
	plainHost     = regexp.MustCompile(`^[A-Za-z0-9]+([.-]+[A-Za-z0-9]+)*(:[0-9]{1,4})?$`)
	unsafeInQuery = regexp.MustCompile(`[^A-Za-z0-9\-._~!$&'()*+,;=:@/?%]+`)
)

// textWidth estimates the width of a line in Excel's unit, the width of a digit.
func textWidth(text string) float64 {
	width := 0.0
	for _, r := range text {
		switch {
		case strings.ContainsRune(" .,:;'!|()-/fijlrtI", r):
			width += 0.62
		case strings.ContainsRune("mwMW%@…", r):
			width += 1.6
		case r >= 'A' && r <= 'Z':
			width += 1.2
		default:
			width += 1.03 * float64(runewidth.RuneWidth(r))
		}
	}
	return width
}

// lineCount estimates the lines that text takes when it is wrapped. Excel does
// not fit the height of merged cells by itself.
func lineCount(text string, width float64) int {
	lines := 0
	for paragraph := range strings.SplitSeq(text, "\n") {
		lines++
		used := 0.0
		for word := range strings.SplitAfterSeq(paragraph, " ") {
			w := textWidth(word)
			if used > 0 && used+w > width {
				lines, used = lines+1, 0
			}
			for used += w; used > width; used -= width {
				lines++
			}
		}
	}
	return lines
}

// valueWidth estimates the width of a value once it is formatted. It errs on
// the wide side, since a number that does not fit shows as ###.
func valueWidth(value any, format Format) float64 {
	switch v := value.(type) {
	case string:
		return textWidth(v)
	case Link:
		return textWidth(v.Text)
	case time.Time:
		return float64(len(format))
	case int64:
		return numberWidth(float64(v))
	case float64:
		return numberWidth(v) + 4
	}
	return 0
}

func numberWidth(n float64) float64 { return 1.3*math.Log10(math.Abs(n)+1) + 2 }
