package language_test

import (
	"testing"

	"citetrace/ingest/language"
)

func TestDetect(t *testing.T) {
	for text, want := range map[string]string{
		"Jak parzyć zieloną herbatę? Woda nie powinna być wrząca, a liście można zalać kilka razy.": "pl",
		"How to brew green tea: the water should not boil, and the leaves can be used again.":       "en",
		"Grüner Tee wird nicht mit kochendem Wasser aufgegossen, weil er sonst bitter schmeckt.":    "de",
		"東京都内緑茶専門店一覧と営業時間":                                                                          "ja",
		"Green tea": "",
		"2026-03-02 12:00 +48 123 456 789 (1234567890)": "",
	} {
		if got := language.Detect(text); got != want {
			t.Errorf("Detect(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestLocale(t *testing.T) {
	for _, c := range [][4]string{ // language, country, locale, code
		{"pl_pl", "", "pl-PL", "pl"},
		{"pl", "pl", "pl-PL", "pl"},
		{"pl", "ALL", "pl", "pl"},
		{"pt-br", "BR", "pt-BR", "pt"},
		{"zh-hans", "cn", "zh-Hans-CN", "zh"},
		{"jp", "", "ja", "ja"},
		{"", "PL", "und-PL", ""},
		{"ALL", "", "all", ""},
		{"", "ALL", "all", ""},
		{"", "", "", ""},
	} {
		if got := [4]string{c[0], c[1], language.Locale(c[0], c[1]), language.Code(c[0])}; got != c {
			t.Errorf("got %q, want %q", got, c)
		}
	}
}
