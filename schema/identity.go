package schema

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"time"

	"github.com/zeebo/xxh3"
)

// HashID derives an id from its parts. Formats that have no ids of their own
// use it on the request, its time and the response.
func HashID(parts ...string) string {
	input := make([]byte, 0, 128)
	for _, part := range parts {
		input = append(binary.AppendUvarint(input, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(input)
	return shortID(binary.BigEndian.Uint64(sum[:]))
}

// shortID spells 62 bits in twelve characters, the longest string that DuckDB
// holds inline, which keeps joins fast. Letter case is not used, since
// spreadsheets ignore it.
func shortID(n uint64) string {
	const digits = "0123456789abcdefghijklmnopqrstuvwxyz"
	var id [12]byte
	for i := range id {
		id[i] = digits[n%36]
		n /= 36
	}
	return string(id[:])
}

func (r *Record) recordID() string {
	if r.MessageID == "" {
		return HashID(r.Engine, r.ConversationID, "prompt", r.PromptID)
	}
	return HashID(r.Engine, r.ConversationID, r.MessageID)
}

// A Hasher fingerprints turns: equal hashes mean equal rows. It reuses its
// buffers, so each goroutine needs its own.
type Hasher struct {
	tables []Table
	fields []any
	buf    []byte
}

// Hash returns the fingerprint of t.
func (h *Hasher) Hash(t *Turn) uint64 {
	if h.tables == nil {
		h.tables = TurnTables()
	}
	h.buf = h.buf[:0]
	for _, table := range h.tables {
		n := table.Len(t)
		h.buf = binary.AppendUvarint(h.buf, uint64(n))
		for i := range n {
			h.fields = table.Row(t, i).Fields(h.fields[:0])
			for _, field := range h.fields {
				h.buf = appendField(h.buf, field)
			}
		}
	}
	return xxh3.Hash(h.buf)
}

// longestCopied is where hashing a text becomes cheaper than copying it.
const longestCopied = 128

// appendField encodes a field so that different values do not look alike.
func appendField(buf []byte, field any) []byte {
	switch f := field.(type) {
	case *string:
		if buf = binary.AppendUvarint(buf, uint64(len(*f))); len(*f) > longestCopied {
			return binary.LittleEndian.AppendUint64(buf, xxh3.HashString(*f))
		}
		return append(buf, *f...)
	case *[]string:
		buf = binary.AppendUvarint(buf, uint64(len(*f)))
		for i := range *f {
			buf = appendField(buf, &(*f)[i])
		}
		return buf
	case *bool:
		return append(buf, byte(FlagOf(*f)))
	case *Flag:
		return append(buf, byte(*f))
	case *Ordinal:
		return binary.AppendVarint(buf, int64(*f))
	case *time.Time:
		return binary.LittleEndian.AppendUint64(buf, uint64(f.UnixMicro()))
	case *Optional[int32]:
		return binary.AppendVarint(appendField(buf, &f.Known), int64(f.Value))
	case *Optional[float64]:
		return binary.LittleEndian.AppendUint64(appendField(buf, &f.Known), math.Float64bits(f.Value))
	}
	panic("schema: a row has a field of an unhandled type")
}
