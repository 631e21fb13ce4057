// Package page reduces web addresses to pages, hosts, domains and platforms.
//
// One page is spelled differently in a result list and in a citation, so
// nothing joins on the raw address. Engines also send addresses that net/url
// refuses, such as those with a stray percent sign, so this package cuts them
// up itself.
package page

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An Address is a parsed web address.
type Address struct {
	URL  string // as sent, less credentials
	Page string // the identity of the page
	Host string
}

// Parse reports false for anything but an http or https address.
func Parse(raw string) (Address, bool) {
	raw = strings.TrimSpace(raw)
	scheme, rest, _ := strings.Cut(raw, "://")
	if !strings.EqualFold(scheme, "https") && !strings.EqualFold(scheme, "http") {
		return Address{}, false
	}
	rest, _, _ = strings.Cut(rest, "#")
	rest, query, _ := strings.Cut(rest, "?")
	authority, _, _ := strings.Cut(rest, "/")
	path := strings.TrimRight(rest[len(authority):], "/")
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		raw, authority = strings.Replace(raw, authority[:at+1], "", 1), authority[at+1:]
	}
	host, port := splitHost(authority)
	if host == "" {
		return Address{}, false
	}
	query, secrets := identifyingKeys(query)
	for _, secret := range secrets {
		key, _, _ := strings.Cut(secret, "=")
		raw = strings.Replace(raw, secret, key+"=", 1)
	}
	host, path, query = samePage(host, uniform(path, "/?#%"), uniform(query, "&=+#%"))
	if query != "" {
		query = "?" + strings.ReplaceAll(query, "%20", "+")
	}
	return Address{URL: raw, Page: host + port + path + query, Host: host}, true
}

// samePage folds the spellings that a platform serves as one page.
func samePage(host, path, query string) (string, string, string) {
	switch {
	case host == "youtu.be" && path != "":
		return "youtube.com", "/watch", "v=" + path[1:]
	case host == "youtube.com" && path == "/watch":
		for pair := range strings.SplitSeq(query, "&") {
			if strings.HasPrefix(pair, "v=") {
				return host, path, pair
			}
		}
	}
	return host, path, query
}

// identifyingKeys drops tracking keys and credentials from a query string, and
// returns the latter.
func identifyingKeys(query string) (kept string, secrets []string) {
	if query == "" || query == "utm_source=chatgpt.com" { // nearly all of them
		return "", nil
	}
	// ChatGPT appends its tag with a second question mark to some addresses.
	query = strings.Replace(query, "?utm_", "&utm_", 1)
	var pairs []string
	for pair := range strings.SplitSeq(query, "&") {
		key, _, _ := strings.Cut(pair, "=")
		switch key = strings.ToLower(key); {
		case isCredential(key):
			secrets = append(secrets, pair)
		case pair != "" && !isTracking(key):
			pairs = append(pairs, pair)
		}
	}
	return strings.Join(pairs, "&"), secrets
}

func isTracking(key string) bool {
	switch key {
	case "gclid", "gclsrc", "gbraid", "wbraid", "dclid", "gad_source", "gad_campaignid", "srsltid", "_ga", "_gl",
		"fbclid", "igshid", "igsh", "msclkid", "msockid", "yclid", "twclid", "ttclid", "li_fat_id",
		"mc_cid", "mc_eid", "mkt_tok", "_hsenc", "_hsmi", "ref_src", "irclickid", "cjevent":
		return true
	}
	return strings.HasPrefix(key, "utm_")
}

func isCredential(key string) bool {
	switch key {
	case "access_token", "auth_token", "id_token", "refresh_token", "api_key", "api-key", "apikey", "client_secret",
		"password", "oppref", "sig", "x-amz-signature", "x-amz-credential", "x-amz-security-token", "x-goog-signature":
		return true
	}
	return false
}

// uniform gives each character one spelling: itself, unless it is invisible or
// its escape differs in meaning from the bare character.
func uniform(s, structural string) string {
	if strings.IndexByte(s, '%') < 0 && strings.IndexByte(s, ' ') < 0 {
		return s
	}
	var out strings.Builder
	for s != "" {
		end := 0
		for end+3 <= len(s) && s[end] == '%' && isHex(s[end+1]) && isHex(s[end+2]) {
			end += 3
		}
		if end == 0 {
			if s[0] == ' ' || s[0] == '%' {
				out.WriteString(url.PathEscape(s[:1]))
			} else {
				out.WriteByte(s[0])
			}
			s = s[1:]
			continue
		}
		decoded, _ := url.PathUnescape(s[:end])
		writeDecoded(&out, decoded, structural)
		s = s[end:]
	}
	return out.String()
}

func writeDecoded(out *strings.Builder, decoded, structural string) {
	const hex = "0123456789ABCDEF"
	for decoded != "" {
		r, size := utf8.DecodeRuneInString(decoded)
		if r != utf8.RuneError && r != ' ' && unicode.IsPrint(r) && !strings.ContainsRune(structural, r) {
			out.WriteRune(r)
		} else {
			for _, b := range []byte(decoded[:size]) {
				out.Write([]byte{'%', hex[b>>4], hex[b&15]})
			}
		}
		decoded = decoded[size:]
	}
}

func isHex(b byte) bool { return '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'f' }
