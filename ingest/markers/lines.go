package markers

import (
	"regexp"
	"strconv"
	"strings"
)

type lineKind int

const (
	body lineKind = iota
	code
	footer // an entry in a list of sources
)

type line struct {
	text string
	kind lineKind
}

var (
	sourcesHeading = regexp.MustCompile(`(?i)^[#*_\s]*(?:sources|references|citations|źródła|quellen|fuentes|fontes|fonti|bronnen|références|источники)[*_ ]*(?::|\s*$)`)
	bracketedEntry = regexp.MustCompile(`^[-*\s]*\[\^?(\d{1,3})\][:\s]`)
	numberedEntry  = regexp.MustCompile(`^[-*\s]*\[{0,2}\^?(\d{1,3})[\].)]`)
)

// classify splits an answer into lines and tells prose from code and footers.
func classify(text string) []line {
	var lines []line
	inCode, inFooter := false, false
	for text := range strings.Lines(text) {
		hasAddress := strings.Contains(text, "://")
		kind := body
		switch trimmed := strings.TrimSpace(text); {
		case strings.HasPrefix(trimmed, "```"):
			kind, inCode = code, !inCode
		case inCode:
			kind = code
		case sourcesHeading.MatchString(text):
			if inFooter = true; hasAddress {
				kind = footer
			}
		case hasAddress && (inFooter || bracketedEntry.MatchString(text)):
			kind = footer
		case trimmed != "" && !numberedEntry.MatchString(text):
			inFooter = false
		}
		lines = append(lines, line{text, kind})
	}
	return lines
}

// references returns the addresses that the footer gives numbers to.
func references(lines []line) map[int]string {
	numbered := map[int]string{}
	for _, line := range lines {
		if line.kind != footer {
			continue
		}
		entry, found := numberedEntry.FindStringSubmatch(line.text), addresses(line.text)
		if entry != nil && len(found) > 0 {
			number, _ := strconv.Atoi(entry[1])
			numbered[number] = found[0]
		}
	}
	return numbered
}
