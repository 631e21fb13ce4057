package perplexity

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
)

// A stream is the frames of one answer.
type stream struct {
	id       string
	events   [][]byte
	isClosed bool
}

type frameHeader struct {
	BackendUUID string `json:"backend_uuid"`
	Status      string `json:"status"`
	// IsLast is not "final", which turns true while frames are still to come.
	IsLast *bool `json:"final_sse_message"`
}

// splitStreams parts a document's frames by answer.
func splitStreams(doc *capture.Document, found *capture.Findings) (streams []*stream) {
	events := doc.Events
	if doc.Has("backend_uuid") {
		events = [][]byte{doc.Body}
	}
	var open *stream
	for header, raw := range reply.Events[frameHeader](events, doc.At, found) {
		if header == nil && open == nil && len(streams) > 0 { // the next stream is cut in its first frame
			found.Report(doc.Damage())
		}
		if header == nil || header.BackendUUID == "" {
			continue
		}
		if open == nil || open.id != header.BackendUUID {
			open = &stream{id: header.BackendUUID}
			streams = append(streams, open)
		}
		open.events = append(open.events, raw)
		// An entry saved from a thread has only its status to go by.
		if header.IsLast != nil && *header.IsLast || header.IsLast == nil && header.Status == "COMPLETED" || header.Status == "FAILED" {
			open.isClosed, open = true, nil
		}
	}
	return streams
}

// frame returns the last frame, which repeats all blocks in full, or else what
// the frames add up to.
func (s *stream) frame(at capture.Position, found *capture.Findings) *frame {
	whole := s.events[len(s.events)-1]
	if last := (capture.Document{Body: whole}); !s.isClosed || !last.Has("blocks") || strings.Contains(string(last.Field("blocks")), `"diff_block"`) {
		whole = replay(s.events)
	}
	f := new(frame)
	_ = capture.Decode(whole, f, at, found) // splitStreams checked the syntax
	return f
}

// An object is JSON of any shape, since patches address it by path.
type object = map[string]any

func replay(events [][]byte) []byte {
	sum, blocks, order := object{}, map[string]object{}, []any{}
	for _, raw := range events {
		var next object
		_ = json.Unmarshal(raw, &next) // splitStreams checked the syntax
		maps.Copy(sum, next)
		for _, value := range listAt(next, "blocks") {
			update, _ := value.(object)
			usage, _ := update["intended_usage"].(string)
			if blocks[usage] == nil {
				blocks[usage] = object{}
				order = append(order, blocks[usage])
			}
			updateBlock(blocks[usage], update)
		}
	}
	sum["blocks"] = order
	whole, _ := json.Marshal(sum) // it came from JSON
	return whole
}

func listAt(value any, key string) []any {
	fields, _ := value.(object)
	list, _ := fields[key].([]any)
	return list
}

func updateBlock(state, update object) {
	for field, value := range update {
		next, _ := value.(object)
		switch {
		case field == "diff_block":
			target, _ := next["field"].(string)
			for _, entry := range listAt(next, "patches") {
				change, _ := entry.(object)
				op, _ := change["op"].(string)
				pointer, _ := change["path"].(string)
				state[target] = patch(state[target], op, strings.Split(pointer, "/")[1:], change["value"])
			}
			continue
		case field == "markdown_block" && next != nil: // the offset counts chunks
			offset, _ := next["chunk_starting_offset"].(float64)
			chunks := listAt(state[field], "chunks")
			next["chunks"] = append(chunks[:max(0, min(int(offset), len(chunks)))], listAt(next, "chunks")...)
		case field == "plan_block" && next != nil && !startsPlan(listAt(next, "steps")): // it brings only new steps
			next["steps"] = append(listAt(state[field], "steps"), listAt(next, "steps")...)
		}
		state[field] = value
	}
}

func startsPlan(steps []any) bool {
	if len(steps) == 0 {
		return false
	}
	first, _ := steps[0].(object)
	return first["step_type"] == "INITIAL_QUERY"
}

// deepestPatch is far beyond any real path, and bounds the recursion.
const deepestPatch = 64

// patch applies one add, replace or remove of JSON Patch in place. Libraries work
// on the encoded document, which is quadratic over a stream, and refuse the
// replace of a missing key that Perplexity sends.
func patch(target any, op string, path []string, value any) any {
	if len(path) == 0 || len(path) > deepestPatch {
		return value
	}
	key, rest := path[0], path[1:]
	switch node := target.(type) {
	case object:
		node[key] = patch(node[key], op, rest, value)
	case []any:
		i, err := strconv.Atoi(key)
		switch {
		case len(rest) == 0 && op != "remove" && (key == "-" || i == len(node) && err == nil):
			return append(node, value)
		case err != nil || i < 0 || i >= len(node):
		case len(rest) == 0 && op == "add":
			return slices.Insert(node, i, value)
		case len(rest) == 0 && op == "remove":
			return slices.Delete(node, i, i+1)
		default:
			node[i] = patch(node[i], op, rest, value)
		}
	}
	return target
}
