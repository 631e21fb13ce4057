package reply

import (
	"encoding/json"
	"strings"
)

// A List is a field that APIs let be a list, a single item or a bare string.
type List[T any] struct {
	Items []T
	Text  string // the bare string
	// IsOdd is set when some value had an unexpected type and was left empty.
	IsOdd bool
}

// UnmarshalJSON never fails, since an error here would stop the decoding of the
// whole document.
func (l *List[T]) UnmarshalJSON(data []byte) error {
	var err error
	switch data[0] {
	case '"':
		err = json.Unmarshal(data, &l.Text)
	case '{':
		l.Items = make([]T, 1)
		err = json.Unmarshal(data, &l.Items[0])
	default:
		err = json.Unmarshal(data, &l.Items)
	}
	l.IsOdd = err != nil
	return nil
}

// A TextPart is a part of a prompt. Those for files and pictures have no Text.
type TextPart struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// Prompt joins the text of a user message.
func Prompt(content List[TextPart]) string {
	texts := []string{content.Text}
	for _, part := range content.Items {
		if part.Text != "" {
			texts = append(texts, part.Text)
		}
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}
