package page

import (
	"net/netip"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// Host normalises a site as people and models write it: a bare host, a host
// with a path, or a whole address. It is empty when there is no host.
func Host(site string) string {
	if site = strings.TrimSpace(site); !strings.Contains(site, "://") {
		site = "https://" + site
	}
	address, _ := Parse(site)
	return address.Host
}

// splitHost returns the normalised host, and the port with its colon unless it
// is a default one.
func splitHost(authority string) (host, port string) {
	host = authority
	if colon := strings.LastIndexByte(host, ':'); colon >= 0 && !strings.HasSuffix(host, "]") {
		host, port = host[:colon], host[colon:]
	}
	if port == ":" || port == ":80" || port == ":443" {
		port = ""
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	for i := range len(host) {
		if host[i] <= ' ' {
			return "", ""
		}
		if host[i] >= utf8.RuneSelf {
			if ascii, err := idna.Lookup.ToASCII(host); err == nil {
				host = ascii
			}
			break
		}
	}
	if bare, ok := strings.CutPrefix(host, "www."); ok && strings.Contains(bare, ".") {
		host = bare
	}
	switch host {
	case "old.reddit.com", "m.reddit.com", "np.reddit.com", "new.reddit.com":
		host = "reddit.com"
	case "m.youtube.com":
		host = "youtube.com"
	}
	return host, port
}

// Domain returns the registrable domain of a normalised host, or the host
// itself when it has none, as with an IP address.
func Domain(host string) string {
	if host == "" || host[0] == '[' {
		return host
	}
	if last := host[len(host)-1]; '0' <= last && last <= '9' {
		if _, err := netip.ParseAddr(host); err == nil {
			return host
		}
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return domain
	}
	return host
}

// Platform names the well-known platform that owns a domain, if any.
func Platform(domain string) string {
	switch domain {
	case "reddit.com", "redd.it":
		return "Reddit"
	case "youtube.com", "youtu.be", "youtube-nocookie.com":
		return "YouTube"
	case "wikipedia.org":
		return "Wikipedia"
	case "linkedin.com":
		return "LinkedIn"
	case "facebook.com":
		return "Facebook"
	case "instagram.com":
		return "Instagram"
	case "tiktok.com":
		return "TikTok"
	case "x.com", "twitter.com":
		return "X"
	case "quora.com":
		return "Quora"
	case "medium.com":
		return "Medium"
	case "substack.com":
		return "Substack"
	case "pinterest.com":
		return "Pinterest"
	case "github.com":
		return "GitHub"
	case "stackoverflow.com", "stackexchange.com", "superuser.com", "serverfault.com":
		return "Stack Exchange"
	case "arxiv.org":
		return "arXiv"
	}
	return ""
}
