package probe

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxPhraseFileBytes = 1 << 20

// localePattern is the form of SearXNG's language codes, "all" included, in
// any letter case and with either separator.
var localePattern = regexp.MustCompile(`^([a-zA-Z]{2,3}|(?i:auto))(?:[-_]([a-zA-Z]{2}))?$`)

// ParseAddress returns the search endpoint of the instance at address, which
// may name the instance or the endpoint itself. Errors never quote the address,
// since it may hold a password.
func ParseAddress(address string) (*url.URL, error) {
	endpoint, err := url.Parse(strings.TrimSpace(address))
	if err != nil || endpoint.Hostname() == "" || (endpoint.Scheme != "http" && endpoint.Scheme != "https") {
		return nil, errors.New("not an http or https address; give your own instance, such as http://localhost:8080")
	}
	if strings.Contains(endpoint.EscapedPath()+endpoint.Fragment, "@") {
		return nil, errors.New("the address has an @ after its host; percent-encode any / or # in the password")
	}
	endpoint.Path = strings.TrimSuffix(strings.TrimRight(endpoint.Path, "/"), "/search") + "/search"
	endpoint.RawPath, endpoint.Fragment = "", ""
	return endpoint, nil
}

// ParseLocales splits a comma-separated list, spells each code as SearXNG does
// (pl_pl becomes pl-PL) and drops repeats.
func ParseLocales(list string) ([]string, error) {
	var locales []string
	for code := range strings.SplitSeq(list, ",") {
		code = strings.TrimSpace(code)
		if code == "" {
			continue
		}
		parts := localePattern.FindStringSubmatch(code)
		if parts == nil {
			return nil, fmt.Errorf("%q is not a locale; use all, a language (pl) or a language and region (pl-PL)", code)
		}
		locale := strings.TrimSuffix(strings.ToLower(parts[1])+"-"+strings.ToUpper(parts[2]), "-")
		if !slices.Contains(locales, locale) {
			locales = append(locales, locale)
		}
	}
	if len(locales) == 0 {
		return nil, errors.New("no locale given; list some, such as all,pl,pl-PL")
	}
	return locales, nil
}

// ReadPhrases reads one search phrase a line, in UTF-8 or in UTF-16 with a
// byte-order mark. Blank lines are skipped; a repeated phrase is asked again.
func ReadPhrases(r io.Reader) ([]string, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(decoded, maxPhraseFileBytes+1))
	if err != nil {
		return nil, fmt.Errorf("read phrases: %w", err)
	}
	if len(text) > maxPhraseFileBytes {
		return nil, fmt.Errorf("more than %d MiB of phrases; split the file", maxPhraseFileBytes>>20)
	}
	var phrases []string
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n")
	for index, line := range lines {
		words := strings.Fields(line)
		if err := checkWords(words); err != nil {
			return nil, fmt.Errorf("line %d: %w", index+1, err)
		}
		if len(words) > 0 {
			phrases = append(phrases, strings.Join(words, " "))
		}
	}
	if len(phrases) == 0 {
		return nil, errors.New("no phrases; write one search phrase on each line")
	}
	return phrases, nil
}

// checkWords refuses a phrase whose results would be filed under the wrong
// text or the wrong locale.
func checkWords(words []string) error {
	for _, word := range words {
		if strings.ContainsAny(word, "\x00\uFFFD") {
			return errors.New("not UTF-8 text; save the file as UTF-8")
		}
		if code, found := strings.CutPrefix(word, ":"); found && localePattern.MatchString(code) {
			return fmt.Errorf("SearXNG lets %q override the locale; remove it from the phrase", word)
		}
	}
	return nil
}
