package chatgpt

import (
	"cmp"
	"strings"

	"citetrace/ingest/wire"
	"citetrace/schema"
)

// isWebTool reports whether a recipient or author is one of the web tool's names.
func isWebTool(name string) bool {
	tool, _, _ := strings.Cut(name, ".")
	return tool == "web" || tool == "browser"
}

// isPersonalTool names those that search the user's own data, in the same
// shapes as the web tool.
func isPersonalTool(name string) bool {
	tool, _, _ := strings.Cut(name, ".")
	return isConnector(tool) || tool == "file_search" || tool == "myfiles_browser" || tool == "personal_context"
}

func isConnector(tool string) bool { return tool == "gmail" || tool == "gcal" || tool == "gcontacts" }

// commands reads a call to the web tool in any of its spellings. Target holds
// an address or a ref id, which the caller resolves.
func (s site) commands(call *message) []schema.Command {
	text := strings.TrimSpace(call.text)
	_, verb, _ := strings.Cut(call.recipient, ".")
	switch {
	case text == "":
		return nil
	case verb != "" && verb != "run":
		return s.namedCall(verb, text)
	case text[0] == '{':
		return s.jsonCall(text)
	}
	var commands []schema.Command
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if name, arguments, ok := strings.Cut(line, "("); ok && !strings.ContainsAny(name, "|# ") {
			commands = append(commands, s.functionCall(name, strings.TrimSuffix(arguments, ")"))...)
		} else if line != "" && line[0] != '#' && call.recipient != "browser" {
			commands = append(commands, s.pipeLine(line)...)
		}
	}
	return commands
}

func search(kind, phrase string) []schema.Command {
	if strings.TrimSpace(phrase) == "" {
		return nil
	}
	return []schema.Command{{Kind: kind, Text: phrase}}
}

func visit(kind, target string) []schema.Command {
	return []schema.Command{{Kind: kind, Text: target, Target: target}}
}

func find(target, pattern string) []schema.Command {
	return []schema.Command{{Kind: schema.Find, Text: pattern, Target: target}}
}

// functionCall reads search("q"), mclick([0, 2]) and the like.
func (s site) functionCall(name, arguments string) (commands []schema.Command) {
	switch name {
	case "search":
		commands = search(schema.Search, firstArgument(arguments))
		if _, days, ok := strings.Cut(arguments, "recency_days="); ok && commands != nil {
			commands[0].RecencyDays = recency(days)
		}
	case "open_url", "open":
		commands = visit(schema.Open, firstArgument(arguments))
	case "click", "mclick":
		for link := range strings.SplitSeq(strings.Trim(arguments, "[]"), ",") {
			commands = append(commands, schema.Command{Kind: schema.Click, Text: strings.Trim(link, ` "'`)})
		}
	case "find":
		commands = find("", firstArgument(arguments))
	case "quote", "quote_lines", "quote_full", "back", "scroll":
	default:
		s.drift("tool command", name)
	}
	return commands
}

// firstArgument reads a JSON string, or failing that a Python one.
func firstArgument(arguments string) string {
	if name, value, ok := strings.Cut(arguments, "="); ok && !strings.ContainsAny(name, `"'`) {
		arguments = value
	}
	arguments = strings.TrimSpace(arguments)
	if text := wire.Text([]byte(arguments)); text != "" {
		return text
	}
	if strings.HasPrefix(arguments, "'") {
		arguments, _, _ = strings.Cut(arguments, "',")
	}
	return strings.Trim(arguments, `"'`)
}

func recency(days string) schema.Optional[int32] {
	r := wire.Skim([]byte(days))
	defer r.Close()
	return wholeDays(r.Number())
}

func wholeDays(days schema.Optional[float64]) schema.Optional[int32] {
	if !days.Known {
		return schema.Optional[int32]{}
	}
	return schema.Count(days.Value)
}

// namedCall reads web.search, browser.open and others whose recipient is the command.
func (s site) namedCall(verb, text string) []schema.Command {
	var a arguments
	if text[0] != '{' || !s.decode([]byte(text), func(d decoder) { a = d.arguments() }) {
		a.phrase = firstArgument(text)
		if text[0] != '"' {
			a.phrase = text
		}
		a.target, a.pattern = a.phrase, a.phrase
	}
	switch verb {
	case "search":
		return a.search(schema.Search)
	case "open", "open_url":
		return visit(schema.Open, a.target)
	case "click":
		return visit(schema.Click, a.target)
	case "find":
		return find(a.target, a.pattern)
	}
	s.drift("tool command", verb)
	return nil
}

// arguments are those of any one command in JSON.
type arguments struct {
	phrase, target, pattern string
	recency                 schema.Optional[int32]
	sites, lookups          []string
}

func (a *arguments) search(kind string) []schema.Command {
	commands := search(kind, a.phrase)
	if commands != nil {
		commands[0].RecencyDays, commands[0].Sites = a.recency, a.sites
	}
	for _, phrase := range a.lookups {
		commands = append(commands, search(kind, phrase)...)
	}
	return commands
}

func (d decoder) arguments() (a arguments) {
	if d.Next() == wire.String {
		a.phrase = d.String()
		a.target = a.phrase
		return a
	}
	for key := range d.Object() {
		switch name := string(key); {
		case d.Next() == wire.Array && name == "domains":
			a.sites = d.Strings()
		case d.Next() == wire.Array && (name == "search" || name == "lookup" || name == "query"):
			a.lookups = append(a.lookups, d.Strings()...)
		case name == "q", name == "query", name == "search":
			a.phrase = d.String()
		case name == "ref_id", name == "url", name == "id": // id is a link's number or an address
			a.target = cmp.Or(a.target, d.looseString())
		case name == "pattern":
			a.pattern = d.String()
		case name == "recency", name == "recency_days":
			a.recency = wholeDays(d.Number())
		default:
			d.Skip()
		}
	}
	return a
}

func (s site) jsonCall(text string) (commands []schema.Command) {
	isSound := s.decode([]byte(text), func(d decoder) {
		for key := range d.Object() {
			kind := s.commandKind(string(key))
			readOne := func() {
				a := d.arguments()
				commands = append(commands, a.commands(kind)...)
			}
			switch {
			case kind == "":
				d.Skip()
			case d.Next() == wire.Array:
				for range d.Array() {
					readOne()
				}
			case d.Next() == wire.Null:
				d.Skip()
			default:
				readOne()
			}
		}
	})
	if !isSound {
		s.drift("tool command", "broken_json")
	}
	return commands
}

func (a *arguments) commands(kind string) []schema.Command {
	switch kind {
	case schema.Open, schema.Click:
		return visit(kind, a.target)
	case schema.Find:
		return find(a.target, a.pattern)
	}
	return a.search(kind)
}

// commandKind knows the names in JSON calls and in pipe lines. It is empty for
// those that fetch no page, such as widgets.
func (s site) commandKind(name string) string {
	switch name {
	case "search_query", "system1_search_query", "system2_search_query", "fast", "slow":
		return schema.Search
	case "image_query", "image":
		return schema.Image
	case "product_query", "product":
		return schema.Product
	case "businesses_query", "business", "availability_query", "availability":
		return schema.Local
	case schema.Open, schema.Find, schema.Click:
		return name
	case "response_length", "length", "finance", "weather", "sports", "time", "calculator", "screenshot", "screen", "genui_search", "genui_run":
	default:
		s.drift("tool command", name)
	}
	return ""
}
