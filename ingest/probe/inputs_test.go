package probe_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"citetrace/ingest/probe"
)

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
		t.Errorf("got the error %v, want one with %q and no credential", err, want)
	}
}

func TestPhrasesReadTheSameHoweverTheyWereSaved(t *testing.T) {
	const clean = "żółta herbata\ncss :hover\n"
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for _, file := range []string{
		clean, "\uFEFF" + clean, utf16(unicode.LittleEndian), utf16(unicode.BigEndian),
		"żółta herbata\rcss :hover", "\r\n  żółta\u00a0herbata\t\r\n \r\ncss :hover\r\n\r\n",
	} {
		got, err := probe.ReadPhrases(strings.NewReader(file))
		if want := []string{"żółta herbata", "css :hover"}; err != nil || !slices.Equal(got, want) {
			t.Errorf("ReadPhrases(%q) = %q, %v; want %q", file, got, err, want)
		}
	}
}

func TestPhrasesThatWouldMisleadAreRefused(t *testing.T) {
	for file, want := range map[string]string{
		" \n\n":                         "no phrases",
		"tea\r\n\xbf\xf3\xb3ta":         "line 2: not UTF-8",
		"\uFEFFtea\n\xbf\xf3\xb3ta":     "line 2: not UTF-8",
		"t\x00e\x00a\x00":               "line 1: not UTF-8",
		"tea\n\n:pl-PL tea":             `line 3: SearXNG lets ":pl-PL" override`,
		strings.Repeat("tea\n", 300000): "split the file",
	} {
		_, err := probe.ReadPhrases(strings.NewReader(file))
		wantError(t, err, want)
	}
}

func TestLocalesTakeSearXNGsSpelling(t *testing.T) {
	got, err := probe.ParseLocales("ALL, pl,pl_pl,pl-PL,,auto")
	if want := []string{"all", "pl", "pl-PL", "auto"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	_, err = probe.ParseLocales("Polish")
	wantError(t, err, `"Polish" is not a locale`)
	_, err = probe.ParseLocales("")
	wantError(t, err, "no locale")
}

func TestAddressNamesTheInstanceOrItsEndpoint(t *testing.T) {
	for address, want := range map[string]string{
		"http://localhost:8080":                     "http://localhost:8080/search",
		"HTTP://localhost:8080/search/#top":         "http://localhost:8080/search",
		"https://s.example/searxng/":                "https://s.example/searxng/search",
		"https://s.example/search?engines=braveapi": "https://s.example/search?engines=braveapi",
	} {
		if got, err := probe.ParseAddress(address); err != nil || got.String() != want {
			t.Errorf("ParseAddress(%q) = %v, %v; want %s", address, got, err, want)
		}
	}
	for _, address := range []string{"", "localhost:8080", "ftp://s.example", "http://", "http://me:SECRET/x@s.example"} {
		_, err := probe.ParseAddress(address)
		wantError(t, err, "such as http://localhost:8080")
	}
	_, err := probe.ParseAddress("http://me:12/SECRET@s.example")
	wantError(t, err, "percent-encode")
}
