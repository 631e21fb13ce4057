// Package har turns HAR entries into documents, and owns the habits of every
// program that writes them. Headers and cookies go no further than here.
package har

import (
	"bytes"
	"cmp"
	"net/url"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/wire"
)

// Endpoint reads what an entry asked for, and nothing else of it.
func Endpoint(raw []byte) capture.Endpoint {
	var method, address string
	r := wire.Skim(raw)
	defer r.Close()
	for range r.Member("request") {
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
		break
	}
	_, address, _ = strings.Cut(strings.ToValidUTF8(address, "\uFFFD"), "://")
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
	form     url.Values // a posted form, which some writers give in place of text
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

// A Reader reads one entry.
type Reader struct {
	At      capture.Position
	Sibling func(string) ([]byte, error) // reads the files that Playwright keeps bodies in
	Found   *capture.Findings
}

// Read decodes an entry. If its JSON is broken, it reports that and returns nil.
func (u Reader) Read(raw []byte, endpoint capture.Endpoint) *capture.Document {
	var e entry
	r := wire.NewReader(raw)
	defer r.Close()
	if e.read(r); r.Err() != nil {
		u.Found.Broken(&capture.Document{At: u.At})
		return nil
	}
	doc := &capture.Document{At: u.At, Exchange: &capture.Exchange{
		Endpoint: endpoint, StartedAt: capture.Time(e.startedAt), Status: e.status,
	}}
	if doc.Exchange.Request, _ = u.text(&e.request, ""); len(doc.Exchange.Request) == 0 {
		doc.Exchange.Request = []byte(e.request.form.Encode())
	}
	u.response(&e, doc)
	return doc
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
	switch name, value := readPair(r); {
	case bytes.EqualFold(name, []byte("content-type")):
		e.contentType = strings.ToLower(string(value))
	case bytes.EqualFold(name, []byte("content-encoding")):
		e.contentEncoding = strings.ToLower(string(value))
	}
}

func readForm(r *wire.Reader) url.Values {
	form := url.Values{}
	for range r.Array() {
		name, value := readPair(r)
		form.Add(string(name), string(value))
	}
	return form
}

// readPair accepts {name, value} and, as some writers have it, [name, value].
func readPair(r *wire.Reader) (name, value []byte) {
	if r.Next() == wire.Array {
		for i := range r.Array() {
			if value = r.Bytes(); i == 0 {
				name, value = value, nil
			}
		}
		return name, value
	}
	for key := range r.Object() {
		switch string(key) {
		case "name":
			name = r.Bytes()
		case "value":
			value = r.Bytes()
		default:
			r.Skip()
		}
	}
	return name, value
}

func (b *body) read(r *wire.Reader) {
	for key := range r.Object() {
		switch string(key) {
		case "text":
			b.text = r.Bytes()
		case "_file":
			b.file = r.String()
		case "mimeType":
			b.mimeType = strings.ToLower(r.String())
		case "size":
			b.size = r.Number().Value
		case "params":
			b.form = readForm(r)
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
