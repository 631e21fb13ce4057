// Package har turns HAR entries into documents, and owns the habits of every
// program that writes them. Headers and cookies go no further than here.
package har

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/go-faster/jx"

	"citetrace/ingest/capture"
	"citetrace/ingest/skim"
	"citetrace/ingest/wire"
)

// Endpoint reads what an entry asked for, and nothing else of it.
func Endpoint(raw []byte) capture.Endpoint {
	var method, address string
	r := wire.NewReader(skim.Get(raw, "request"))
	defer r.Close()
	for key := range r.Object() {
		switch string(key) {
		case "method":
			method = r.Label()
		case "url":
			address = r.String()
		default:
			r.Skip()
		}
		if method != "" && address != "" {
			break
		}
	}
	_, address, _ = strings.Cut(address, "://")
	address, _, _ = strings.Cut(address, "#")
	address, query, _ := strings.Cut(address, "?")
	host, _, _ := strings.Cut(address, "/")
	return capture.Endpoint{
		Method: strings.ToUpper(method), Path: cmp.Or(address[len(host):], "/"), Query: query,
		Host: strings.ToLower(host[strings.LastIndexByte(host, '@')+1:]),
	}
}

// An entry holds the fields that we use.
type entry struct {
	startedAt                    string
	status                       int
	request, response            body
	contentType, contentEncoding string
	events                       [][]byte
	frames                       []frame
}

// A body is content or postData.
type body struct {
	text     []byte
	file     string
	mimeType string
	size     float64
	isBase64 bool
}

type frame struct {
	data       []byte
	isReceived bool
	isBinary   bool
}

// Read decodes an entry, or reports false if its JSON is broken. sibling reads
// the files that Playwright keeps bodies in.
func Read(raw []byte, endpoint capture.Endpoint, at capture.Position, sibling func(string) ([]byte, error), found *capture.Findings) (*capture.Document, bool) {
	e := entry{response: body{text: make([]byte, 0, len(raw))}} // room enough, so that unescaping never grows it
	r := wire.NewReader(raw)
	defer r.Close()
	if e.read(r); r.Err() != nil {
		return nil, false
	}
	unpack := unpacker{at: at, sibling: sibling, found: found}
	doc := &capture.Document{At: at, Exchange: &capture.Exchange{
		Endpoint: endpoint, StartedAt: capture.Time(e.startedAt), Status: e.status,
	}}
	doc.Exchange.Request, _ = unpack.text(&e.request, "")
	unpack.response(&e, doc)
	return doc, true
}

func (e *entry) read(r *wire.Reader) {
	for key := range r.Object() {
		switch string(key) {
		case "startedDateTime":
			e.startedAt = r.String()
		case "request":
			e.readRequest(r)
		case "response":
			e.readResponse(r)
		case "_eventSourceMessages":
			for range r.Array() {
				// Chrome's sanitized export keeps the list but removes the data.
				if event := readFrame(r); len(event.data) > 0 {
					e.events = append(e.events, event.data)
				}
			}
		case "_webSocketMessages":
			for range r.Array() {
				e.frames = append(e.frames, readFrame(r))
			}
		default:
			r.Skip()
		}
	}
}

func (e *entry) readRequest(r *wire.Reader) {
	for key := range r.Object() {
		if name := string(key); name == "postData" || name == "_content" { // the latter is HTTP Toolkit's
			e.request.read(r)
		} else {
			r.Skip()
		}
	}
}

func (e *entry) readResponse(r *wire.Reader) {
	for key := range r.Object() {
		switch string(key) {
		case "status":
			e.status = int(r.Number().Value)
		case "content":
			e.response.read(r)
		case "headers":
			for range r.Array() {
				e.readHeader(r)
			}
		default:
			r.Skip()
		}
	}
}

func (e *entry) readHeader(r *wire.Reader) {
	var pair [2][]byte
	if r.Next() == jx.Array { // some writers give [name, value]
		for i := range r.Array() {
			pair[min(i, 1)] = r.Bytes()
		}
	} else {
		for key := range r.Object() {
			switch string(key) {
			case "name":
				pair[0] = r.Bytes()
			case "value":
				pair[1] = r.Bytes()
			default:
				r.Skip()
			}
		}
	}
	if bytes.EqualFold(pair[0], []byte("content-type")) {
		e.contentType = strings.ToLower(string(pair[1]))
	} else if bytes.EqualFold(pair[0], []byte("content-encoding")) {
		e.contentEncoding = strings.ToLower(string(pair[1]))
	}
}

func (b *body) read(r *wire.Reader) {
	for key := range r.Object() {
		switch string(key) {
		case "text":
			b.text = r.Append(b.text[:0])
		case "_file":
			b.file = r.String()
		case "mimeType":
			b.mimeType = strings.ToLower(r.String())
		case "size":
			b.size = r.Number().Value
		case "encoding":
			b.isBase64 = strings.EqualFold(r.String(), "base64")
		default:
			r.Skip()
		}
	}
}

func readFrame(r *wire.Reader) (f frame) {
	const binaryOpcode = 2
	for key := range r.Object() {
		switch string(key) {
		case "data":
			f.data = r.Bytes()
		case "type":
			f.isReceived = r.Label() == "receive"
		case "opcode":
			f.isBinary = r.Number().Value == binaryOpcode
		default:
			r.Skip()
		}
	}
	return f
}
