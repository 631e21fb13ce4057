package capture

import (
	"encoding/json"
	"errors"
	"time"

	"citetrace/ingest/wire"
)

// A Document is one unit of input in valid UTF-8: a conversation, an API
// response, an event stream or a HAR entry. It holds no headers or cookies.
// Its JSON has not been checked yet; that is for whoever decodes it.
type Document struct {
	At       Position
	Body     []byte    // a JSON value; nil for a stream or a missing body
	Events   [][]byte  // the payloads of a stream, [DONE] included, however it was framed
	Exchange *Exchange // set for a HAR entry

	fields map[string][]byte
}

// An Exchange is what a HAR entry holds besides its response body.
type Exchange struct {
	Endpoint
	StartedAt time.Time // zero when unknown
	Status    int       // 0 when no response came
	Request   []byte    // the request body
	Frames    [][]byte  // messages received over a WebSocket
	// Fault is set when the HAR's writer dropped or cut the response body.
	// Pass it on when a turn suffers from that; see Document.Damage.
	Fault *Problem
}

// An Endpoint is what a request asked for. It serves to recognise traffic and
// is never stored: addresses carry keys.
type Endpoint struct {
	Method, Host, Path, Query string
}

// Has reports whether Body is an object with this key. It stops at the key, so
// it is cheap even when the value is huge.
func (d *Document) Has(key string) bool {
	_, found := d.lookUp(key, false)
	return found
}

// Field returns the raw value of a key of Body, or nil.
func (d *Document) Field(key string) []byte {
	raw, _ := d.lookUp(key, true)
	return raw
}

// Text returns the string under a key of Body, or "".
func (d *Document) Text(key string) string {
	return wire.Text(d.Field(key))
}

// Child returns the value under a key as a document of its own.
func (d *Document) Child(key string) *Document {
	return &Document{At: d.At, Body: d.Field(key)}
}

// lookUp remembers the keys once it has passed them all, so that a long list
// of formats walks a foreign document once.
func (d *Document) lookUp(key string, wantValue bool) ([]byte, bool) {
	if d.fields != nil {
		raw, found := d.fields[key]
		return raw, found
	}
	type field struct{ key, raw []byte }
	passed := make([]field, 0, 32)
	r := wire.Skim(d.Body)
	defer r.Close()
	for name := range r.Object() {
		if !wantValue && string(name) == key {
			return nil, true
		}
		passed = append(passed, field{name, r.Raw()})
	}
	d.fields = make(map[string][]byte, len(passed))
	for _, f := range passed {
		d.fields[string(f.key)] = f.raw
	}
	return d.lookUp(key, wantValue)
}

// Decode fills a wire struct from JSON. A field of an unexpected type is left
// empty and reported as drift; broken syntax is the only error.
func Decode(data []byte, into any, at Position, found *Findings) error {
	err := json.Unmarshal(data, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field != "" {
			found.Drift(at, "value type in", mismatch.Field)
		}
		return nil
	}
	return err
}

// Damage explains why the document's turn is incomplete: with the HAR writer's
// fault if there is one, else as a capture that ends early.
func (d *Document) Damage() Problem {
	if d.Exchange != nil && d.Exchange.Fault != nil {
		fault := *d.Exchange.Fault
		fault.At = d.At
		return fault
	}
	return Problem{
		At: d.At, Kind: Loss, Message: "the answer is cut off before its end",
		Remedy: "wait for the answer to end, reload the conversation, then capture it again",
	}
}
