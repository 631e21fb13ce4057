package sheet

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestOnlySoundWebAddressesBecomeLinks(t *testing.T) {
	for address, want := range map[string]string{
		"https://a.com/a b/ż?q=ż x#top": "https://a.com/a%20b/%C5%BC?q=%C5%BC%20x#top",
		"HTTP://a.com:8080":             "http://a.com:8080",
		"javascript:alert(1)":           "",
		"file:///etc/hosts":             "",
		`\\server\share`:                "",
		"https://user:word@a.com":       "",
		"https:///path":                 "",
		"https://a.com/?q=100%":         "",

		"https://a.com/" + strings.Repeat("x", maxLinkLength): "",
	} {
		if got := linkTarget(address); got != want {
			t.Errorf("linkTarget(%.40q) = %q, want %q", address, got, want)
		}
	}
}

func TestTextIsCutOnlyPastTheLimit(t *testing.T) {
	for _, c := range []struct {
		letter     string
		times, cut int
	}{{"a", 32767, 0}, {"a", 32768, 1}, {"ż", 32767, 0}, {"😀", 16383, 0}, {"😀", 16384, 1}} {
		var b Book
		text := b.cellValue(strings.Repeat(c.letter, c.times)).(string)
		if units := len(utf16.Encode([]rune(text))); units > 32767 || b.Shortened != c.cut || strings.Count(text, ShortenedMark) != c.cut {
			t.Errorf("%d × %s gives %d units and %d cuts", c.times, c.letter, units, b.Shortened)
		}
	}
}

func TestHeadersAreUnique(t *testing.T) {
	got := uniqueHeaders([]Column{{Header: "Share"}, {Header: "share"}, {Header: "Share"}})
	if want := []string{"Share", "share (2)", "Share (3)"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAPartThatDoesNotFitMovesToTheNextPage(t *testing.T) {
	p := pager{pageHeight: 100}
	var breaks []int
	for row := 1; row <= 30; row++ {
		if row == 4 || row == 8 { // the first fits, and the second is longer than a page
			p.startPart(row)
		}
		if at, ok := p.add(10); ok {
			breaks = append(breaks, at)
		}
	}
	if !slices.Equal(breaks, []int{8}) {
		t.Errorf("the breaks are before the rows %v", breaks)
	}
}
