package page

import (
	"testing"
	"unicode/utf8"
)

func TestSpellingsOfOnePage(t *testing.T) {
	for want, spellings := range map[string][]string{
		"a.example/x": {
			"https://a.example/x", " HTTP://WWW.A.Example:443/x/ ", "https://a.example./x#:~:text=hi",
			"https://a.example/x?utm_source=chatgpt.com", "https://a.example/%78?gclid=1&FBCLID=2&srsltid=3", "https://me:pw@a.example/x",
		},
		"a.example":                {"https://www.a.example", "https://a.example/?utm_source=x", "https://a.example?utm_source=x"},
		"a.example/X?id=7":         {"https://a.example/X?id=7&utm_medium=m", "https://a.example/X/?id=7?utm_source=chatgpt.com"},
		"a.example/s?q=a+b%26c":    {"https://a.example/s?q=a%20b%26c", "https://a.example/s?q=a+b%26c", "https://a.example/s?q=a b%26c"},
		"a.example/Größe_(C++)":    {"https://a.example/Gr%C3%B6%c3%9fe_%28C%2B%2B%29", "https://a.example/Größe_(C++)"},
		"a.example/100%25/a%2Fb":   {"https://a.example/100%/a%2fb", "https://a.example/100%25/a%2Fb"},
		"a.example/%FF%00":         {"https://a.example/%ff%00"},
		"a.example:8080/x":         {"http://a.example:8080/x"},
		"xn--bcher-kva.example":    {"https://Bücher.example/", "https://xn--bcher-kva.example"},
		"youtube.com/watch?v=aB_1": {"https://youtu.be/aB_1?si=x", "https://m.youtube.com/watch?feature=share&v=aB_1&t=9"},
		"reddit.com/r/tea":         {"https://old.reddit.com/r/tea/", "https://np.reddit.com/r/tea", "https://m.reddit.com/r/tea"},
		"m.a.example":              {"https://m.a.example"},
	} {
		for _, spelling := range spellings {
			if got, ok := Parse(spelling); !ok || got.Page != want {
				t.Errorf("Parse(%q) = %q, %t; want %q", spelling, got.Page, ok, want)
			}
		}
	}
}

func TestOnlyWebAddressesArePages(t *testing.T) {
	for _, text := range []string{"", "file-abc", "file:///tmp/x", "javascript:alert(1)//https://a", "https://", "https:// a b", "#memory"} {
		if got, ok := Parse(text); ok {
			t.Errorf("Parse(%q) = %+v", text, got)
		}
	}
}

func TestCredentialsLeaveTheURL(t *testing.T) {
	got, _ := Parse("https://me:secret@a.example/x?id=1&API_KEY=secret#top")
	if want := (Address{"https://a.example/x?id=1&API_KEY=#top", "a.example/x?id=1", "a.example"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestDomainAndPlatform(t *testing.T) {
	for site, want := range map[string][2]string{
		"en.wikipedia.org/wiki":   {"wikipedia.org", "Wikipedia"},
		"https://news.bbc.co.uk/": {"bbc.co.uk", ""},
		"notreddit.com":           {"notreddit.com", ""},
		"reddit.com.evil.example": {"evil.example", ""},
		"me.github.io":            {"me.github.io", ""},
		"192.0.2.7:8080":          {"192.0.2.7", ""},
	} {
		domain := Domain(Host(site))
		if got := [2]string{domain, Platform(domain)}; got != want {
			t.Errorf("%s: got %q, want %q", site, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("https://www.a.example/Gr%C3%B6/100%?q=a%20b&utm_x=1#f")
	f.Fuzz(func(t *testing.T, raw string) {
		got, ok := Parse(raw)
		if ok && utf8.ValidString(raw) && (got.Page == "" || !utf8.ValidString(got.Page) || !utf8.ValidString(got.URL)) {
			t.Errorf("Parse(%q) = %+v", raw, got)
		}
	})
}
