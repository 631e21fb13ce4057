package chatgpt

import (
	"citetrace/ingest/capture"
	"citetrace/ingest/wire"
)

// A site is where findings about a document go.
type site struct {
	at    capture.Position
	found *capture.Findings
}

func (s site) drift(sort, label string) { s.found.Drift(s.at, sort, label) }

// A decoder reads ChatGPT's JSON.
type decoder struct {
	*wire.Reader
	site
}

// decode runs read on data and reports whether the JSON was sound.
func (s site) decode(data []byte, read func(decoder)) bool { return s.read(wire.NewReader(data), read) }

// decodePart is decode for JSON that was checked as part of its event.
func (s site) decodePart(data []byte, read func(decoder)) bool { return s.read(wire.Skim(data), read) }

func (s site) read(r *wire.Reader, read func(decoder)) bool {
	defer r.Close()
	read(decoder{r, s})
	if r.Err() != nil {
		return false
	}
	if key := r.Mismatch(); key != "" {
		s.drift("value type in", key)
	}
	return true
}
