package websearch

import (
	"encoding/json"
	"strconv"
	"strings"
)

// An Object is decoded JSON whose keys differ from one tool to the next.
type Object map[string]any

// ParseArguments reads a JSON object, also one that is encoded as a string. It
// returns nil for anything else.
func ParseArguments(data []byte) Object {
	var value any
	if json.Unmarshal(data, &value) != nil {
		return nil
	}
	if text, ok := value.(string); ok {
		return ParseArguments([]byte(text))
	}
	object, _ := value.(map[string]any)
	return object
}

// Text returns the first string or number under the first of the keys that has one.
func (o Object) Text(keys ...string) string {
	if texts := o.Texts(keys...); len(texts) > 0 {
		return texts[0]
	}
	return ""
}

// Texts is Text for a value that may be a list.
func (o Object) Texts(keys ...string) (texts []string) {
	for _, key := range keys {
		values, isList := o[key].([]any)
		if !isList {
			values = []any{o[key]}
		}
		for _, value := range values {
			switch v := value.(type) {
			case string:
				if v = strings.TrimSpace(v); v != "" {
					texts = append(texts, v)
				}
			case float64:
				texts = append(texts, strconv.FormatFloat(v, 'f', -1, 64))
			}
		}
		if len(texts) > 0 {
			break
		}
	}
	return texts
}
