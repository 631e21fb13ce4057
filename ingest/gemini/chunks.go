package gemini

import (
	"bytes"
	"reflect"
	"regexp"
	"slices"

	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
	"citetrace/ingest/wire"
	"citetrace/schema"
)

// A generation is a response of generateContent, or one chunk of its stream.
type generation struct {
	ResponseID     string      `json:"responseId"`
	ModelVersion   string      `json:"modelVersion"`
	CreateTime     string      `json:"createTime"`
	Candidates     []candidate `json:"candidates"`
	PromptFeedback struct {
		BlockReason string `json:"blockReason"`
	} `json:"promptFeedback"`
	Error *struct{} `json:"error"`

	at       capture.Position
	hash     string // stands for the content where the id is not real
	isStream bool
	isBroken bool        // it did not parse, or one of its chunks did not
	byIndex  map[int]int // places in Candidates
}

type candidate struct {
	Index   int `json:"index"`
	Content struct {
		Parts []part `json:"parts"`
	} `json:"content"`
	FinishReason string    `json:"finishReason"`
	Grounding    grounding `json:"groundingMetadata"`
	URLContext   struct {
		Fetches []struct {
			URL    string `json:"retrievedUrl"`
			Status string `json:"urlRetrievalStatus"`
		} `json:"urlMetadata"`
	} `json:"urlContextMetadata"`
}

type part struct {
	Text         string    `json:"text"`
	IsThought    bool      `json:"thought"`
	FunctionCall *struct{} `json:"functionCall"`
	InlineData   *struct{} `json:"inlineData"`
}

type grounding struct {
	Queries      []string  `json:"webSearchQueries"`
	ImageQueries []string  `json:"imageSearchQueries"`
	Chunks       []chunk   `json:"groundingChunks"`
	Supports     []support `json:"groundingSupports"`
}

type chunk struct {
	Web      *source   `json:"web"`
	Maps     *source   `json:"maps"`
	Document *struct{} `json:"retrievedContext"`
}

type source struct {
	URI    string `json:"uri"`
	Title  string `json:"title"`
	Domain string `json:"domain"`
}

type support struct {
	Segment segment `json:"segment"`
	Chunks  []int   `json:"groundingChunkIndices"`
}

// A segment is a claim. Its offsets count bytes.
type segment struct {
	PartIndex int    `json:"partIndex"`
	Start     int    `json:"startIndex"`
	End       int    `json:"endIndex"`
	Text      string `json:"text"`
}

var snakeKey = regexp.MustCompile(`"[a-z]+(?:_[a-z]+)+"\s*:`)

// chunksOf returns the JSON values of a document, whether it is one response,
// events, or the array that a stream is without alt=sse.
func chunksOf(doc *capture.Document) [][]byte {
	chunks := slices.Clone(doc.Events)
	if bytes.HasPrefix(doc.Body, []byte("[")) {
		chunks = append(chunks, wire.Elements(doc.Body)...)
	} else if doc.Body != nil {
		chunks = append(chunks, doc.Body)
	}
	// The Python SDK saves keys in snake case. Decoding ignores letter case, so
	// dropping the underscores is enough.
	for i, raw := range chunks {
		if bytes.Contains(raw, []byte(`_metadata"`)) || bytes.Contains(raw, []byte(`"finish_reason"`)) || bytes.Contains(raw, []byte(`"prompt_feedback"`)) {
			chunks[i] = snakeKey.ReplaceAllFunc(raw, func(key []byte) []byte { return bytes.ReplaceAll(key, []byte("_"), nil) })
		}
	}
	return chunks
}

func decodeChunks(doc *capture.Document, found *capture.Findings) (chunks []*generation) {
	for chunk, raw := range reply.Events[generation](chunksOf(doc), doc.At, found) {
		if chunk == nil {
			chunk = &generation{isBroken: true}
		}
		if !reply.IsRealID(chunk.ResponseID) {
			chunk.hash = reply.ID(chunk.ResponseID, doc, raw)
		}
		chunk.at, chunk.isStream = doc.At, doc.Events != nil
		chunks = append(chunks, chunk)
	}
	return chunks
}

// gather joins chunks into responses: a file may hold several streams in a row.
func gather(chunks []*generation, found *capture.Findings) (all []*generation) {
	var open *generation
	for _, next := range chunks {
		switch {
		case next.isBroken && open != nil && open.isFinished():
			found.Broken(&capture.Document{At: next.at})
		case len(next.Candidates) == 0 && next.PromptFeedback.BlockReason == "":
			if open != nil && !open.isFinished() {
				open.Error, open.isBroken = next.Error, open.isBroken || next.isBroken
			}
		case open != nil && open.goesOnWith(next):
			open.absorb(next)
		default:
			open, all = next, append(all, next)
			open.byIndex = map[int]int{}
			for at := range open.Candidates {
				open.byIndex[open.Candidates[at].Index] = at
			}
		}
	}
	return all
}

func (g *generation) isFinished() bool {
	return !slices.ContainsFunc(g.Candidates, func(c candidate) bool { return c.FinishReason == "" })
}

// goesOnWith allows for grounding that follows the finish reason.
func (g *generation) goesOnWith(next *generation) bool {
	hasText := func(c candidate) bool {
		return slices.ContainsFunc(c.Content.Parts, func(p part) bool { return p.Text != "" })
	}
	if g.isFinished() && (g.hash != "" || slices.ContainsFunc(next.Candidates, hasText)) {
		return false
	}
	return g.ResponseID == next.ResponseID
}

func (g *generation) absorb(next *generation) {
	if g.isStream = true; g.hash != "" {
		g.hash = schema.HashID(g.hash, next.hash)
	}
	for _, piece := range next.Candidates {
		at, known := g.byIndex[piece.Index]
		if !known {
			g.byIndex[piece.Index], g.Candidates = len(g.Candidates), append(g.Candidates, piece)
			continue
		}
		c := &g.Candidates[at]
		c.Content.Parts = append(c.Content.Parts, piece.Content.Parts...)
		if piece.FinishReason != "" {
			c.FinishReason = piece.FinishReason
		}
		extend(&c.Grounding.Queries, piece.Grounding.Queries)
		extend(&c.Grounding.ImageQueries, piece.Grounding.ImageQueries)
		extend(&c.Grounding.Chunks, piece.Grounding.Chunks)
		extend(&c.Grounding.Supports, piece.Grounding.Supports)
		extend(&c.URLContext.Fetches, piece.URLContext.Fetches)
	}
}

// extend appends what is new, whether or not a chunk repeats the list so far.
func extend[T any](list *[]T, next []T) {
	if len(next) >= len(*list) && reflect.DeepEqual(next[:len(*list)], *list) {
		next = next[len(*list):]
	}
	*list = append(*list, next...)
}
