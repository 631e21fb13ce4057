// Package language tells the language of a search result and spells locales
// one way.
package language

import (
	"strings"
	"unicode"

	"github.com/RadhiFadlillah/whatlanggo"
)

const (
	// fewestBytes is the least text, in bytes of letters, that is judged. Bytes
	// make room for scripts that say more with each character.
	fewestBytes = 30
	// leastConfidence is far below the library's own limit of 0.8, which leaves
	// most snippets in some languages unjudged and so skews their shares.
	leastConfidence = 0.15
	// mostBytes is more than a verdict needs.
	mostBytes = 1000
)

// Detect returns the ISO 639-1 code of a text, or "" when it is too short or
// fits several languages.
func Detect(text string) string {
	text = text[:min(len(text), mostBytes)]
	letters := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, text)
	if len(letters) < fewestBytes {
		return ""
	}
	verdict := whatlanggo.Detect(text)
	if verdict.Confidence <= leastConfidence {
		verdict = whatlanggo.DetectWithOptions(text, whatlanggo.Options{Blacklist: rareOnTheWeb()})
	}
	switch {
	case verdict.Confidence <= leastConfidence:
		return ""
	case verdict.Lang == whatlanggo.Cmn && strings.ContainsFunc(letters, isKana):
		return "ja" // the library goes by the commonest script alone
	}
	return verdict.Lang.Iso6391()
}

// rareOnTheWeb lists the languages that must win clearly, since they are more
// often a short text's chance runner-up than its language.
func rareOnTheWeb() map[whatlanggo.Lang]bool {
	rare := map[whatlanggo.Lang]bool{}
	for code := range strings.FieldsSeq("afr aka ceb epo hat hau ibo ilo jav kin kur mlg nno nya orm run sna som tuk yor zul") {
		rare[whatlanggo.CodeToLang(code)] = true
	}
	return rare
}

func isKana(r rune) bool { return unicode.In(r, unicode.Hiragana, unicode.Katakana) }

// Code returns the ISO 639-1 code in a stated language such as pt-br, or "".
func Code(stated string) string {
	if code, _, _ := strings.Cut(Locale(stated, ""), "-"); len(code) == 2 {
		return code
	}
	return ""
}

// Locale spells a requested language and country as in pl-PL. A country alone
// gives und-PL, and a request for no restriction gives all.
func Locale(language, country string) string {
	parts := strings.FieldsFunc(strings.ToLower(language), func(r rune) bool { return r == '-' || r == '_' || r == ' ' })
	if len(parts) == 0 && strings.EqualFold(country, "all") {
		return "all"
	}
	if len(country) == 2 && len(parts) == 0 {
		parts = append(parts, "und")
	}
	if len(parts) == 0 {
		return ""
	}
	if len(country) == 2 && (len(parts) == 1 || len(parts[len(parts)-1]) != 2) {
		parts = append(parts, country)
	}
	if parts[0] == "jp" { // Brave's code for Japanese
		parts[0] = "ja"
	}
	for i := 1; i < len(parts); i++ {
		if part := []rune(parts[i]); len(part) == 4 { // a script, as in zh-Hans
			parts[i] = strings.ToUpper(string(part[:1])) + string(part[1:])
		} else {
			parts[i] = strings.ToUpper(parts[i])
		}
	}
	return strings.Join(parts, "-")
}
