package chatgpt

import (
	"slices"
	"strings"

	"citetrace/schema"
)

// pipeLine reads a command such as fast|query|recency|domains.
func (s site) pipeLine(line string) []schema.Command {
	fields := splitEscaped(line, '|')
	field := func(i int) string {
		if i < len(fields) {
			return fields[i]
		}
		return ""
	}
	list := func(i int) (items []string) {
		for _, item := range splitEscaped(field(i), ';') {
			items = append(items, unescape(item))
		}
		return items
	}
	var a arguments
	kind := s.commandKind(strings.TrimSpace(fields[0]))
	switch kind {
	case "":
		return nil
	case schema.Search, schema.Image:
		a = arguments{phrase: unescape(field(1)), recency: recency(field(2)), sites: list(3)}
	case schema.Product:
		a.lookups = slices.Concat(list(1), list(2))
	case schema.Local: // field 1 is the user's location
		a.lookups = slices.Concat(list(2), list(3))
	default:
		a = arguments{target: unescape(field(1)), pattern: unescape(field(2))}
	}
	return a.commands(kind)
}

// splitEscaped leaves the escapes in, since a field may be split again.
func splitEscaped(text string, separator byte) (fields []string) {
	start := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case separator:
			fields, start = append(fields, text[start:i]), i+1
		}
	}
	return append(fields, text[start:])
}

func unescape(field string) string {
	if !strings.Contains(field, `\`) {
		return field
	}
	return strings.NewReplacer(`\\`, `\`, `\|`, "|", `\;`, ";", `\n`, "\n", `\t`, "\t").Replace(field)
}
