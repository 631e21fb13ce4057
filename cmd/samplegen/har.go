package main

import (
	"encoding/base64"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
)

const (
	jsonType   = "application/json"
	streamType = "text/event-stream"
	harClosing = "\n    ]\n  }\n}\n"
	harOpening = `{
  "log": {
    "version": "1.2",
    "creator": {
      "name": "citetrace samplegen (synthetic)",
      "version": "1"
    },
    "comment": "` + syntheticNotice + `",
    "pages": [],
    "entries": [`
)

// An exchange is one request and its response.
type exchange struct {
	at             time.Time
	url            string
	request        string // sent by POST unless empty
	mimeType, body string
	headers        array  // of the request, beyond the usual ones
	frames         array  // for a WebSocket
	initiator      string // the call stack that browser automation records
}

// json spells the exchange as a HAR entry, with credentials where an export with sensitive data has them.
func (e exchange) json(r random) object {
	request := object{"method", "GET"}
	if e.request != "" {
		request = object{"method", "POST", "postData", object{"mimeType", jsonType, "text", e.request}}
	}
	request = append(request, "url", e.url, "httpVersion", "h2", "headers", append(requestHeaders(), e.headers...), "queryString", array{},
		"cookies", array{object{"name", "session-token", "value", canary}}, "headersSize", -1, "bodySize", len(e.request))
	status, extras := 200, object{}
	if e.frames != nil {
		status, extras = 101, object{"_resourceType", "websocket", "_webSocketMessages", e.frames}
	}
	if e.initiator != "" {
		extras = append(extras, "_initiator_type", "script", "_initiator_detail", e.initiator)
	}
	wait, receive := r.between(20, 900), r.between(1, 4000)
	return append(object{
		"startedDateTime", e.at.Format("2006-01-02T15:04:05.000Z"), "time", wait + receive, "request", request,
		"response", object{
			"status", status, "statusText", "", "httpVersion", "h2", "headers", responseHeaders(r, e), "cookies", array{},
			"content", e.content(), "redirectURL", "", "headersSize", -1, "bodySize", len(e.body),
		},
		"cache", object{}, "timings", object{"dns", -1, "connect", -1, "ssl", -1, "send", 0, "wait", wait, "receive", receive},
	}, extras...)
}

// content follows Chrome, which turns to base64 once a body holds a character beyond U+FFFF.
func (e exchange) content() object {
	content := object{"size", len(e.body), "mimeType", e.mimeType}
	if strings.ContainsFunc(e.body, func(r rune) bool { return utf16.RuneLen(r) == 2 }) {
		return append(content, "text", base64.StdEncoding.EncodeToString([]byte(e.body)), "encoding", "base64")
	}
	return append(content, "text", e.body)
}

func headers(namesAndValues ...string) array {
	list := make(array, 0, len(namesAndValues)/2)
	for pair := range slices.Chunk(namesAndValues, 2) {
		list = append(list, object{"name", pair[0], "value", pair[1]})
	}
	return list
}

func requestHeaders() array {
	return headers("Authorization", "Bearer "+canary, "Cookie", "session-token="+canary, "Accept-Language", "en-GB,en;q=0.9",
		"User-Agent", "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) "+canary)
}

func responseHeaders(r random, e exchange) array {
	return headers(
		"content-type", e.mimeType+"; charset=utf-8", "date", e.at.Format("Mon, 02 Jan 2006 15:04:05 GMT"),
		"set-cookie", "__cf_bm="+canary+"; path=/; HttpOnly; Secure", "x-conduit-token", canary, "cf-ray", r.hex(16),
		"x-request-id", r.uuid(), "cache-control", "no-store", "cf-cache-status", "DYNAMIC", "vary", "Origin",
		"access-control-allow-credentials", "true", "cross-origin-opener-policy", "same-origin-allow-popups",
		"referrer-policy", "strict-origin-when-cross-origin", "x-content-type-options", "nosniff", "x-robots-tag", "nofollow",
		"strict-transport-security", "max-age=31536000; includeSubDomains; preload",
		"nel", `{"success_fraction":0.01,"report_to":"cf-nel","max_age":604800}`,
		"report-to", `{"endpoints":[{"url":"https://reports.example/v4?s=`+r.token(96)+`"}],"group":"cf-nel"}`,
	)
}

// appendEntries spells exchanges as comma-separated HAR entries, to stand between harOpening and harClosing.
func appendEntries(out []byte, r random, exchanges ...exchange) []byte {
	const depth = 3
	d := indentedJSON()
	for _, e := range exchanges {
		if len(out) > 0 {
			out = append(out, ',')
		}
		out = d.append(d.appendLineBreak(out, depth), e.json(r), depth)
	}
	return out
}

func harFile(r random, exchanges []exchange) string {
	return harOpening + string(appendEntries(nil, r, exchanges...)) + harClosing
}
