package chatgpt

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"citetrace/schema"
	"citetrace/schema/page"
)

// A round is one call to the web tool and what came back.
type round struct {
	commands []schema.Command
	// echo is what search("…") sent to "web" held, if that may be the prompt.
	echo                []schema.Command
	isConfirmed         bool     // metadata has listed its queries
	replied             []string // the queries that the tool listed, which it does once a round
	isAnswered, isError bool
	viewed              []string // addresses that the replies show as opened
}

// readWeb goes through the turn's calls, queries and results in order.
func (t *turnReader) readWeb() {
	pages := 0
	for _, m := range t.messages {
		for _, list := range m.lists {
			pages += len(list)
		}
	}
	t.Expect(pages + pages/4) // cited pages are often in no list
	var rounds []*round
	current := &round{} // stands in until the first call
	for _, m := range t.messages {
		if m.role != "assistant" && m.role != "tool" || isPersonalTool(m.author) || isPersonalTool(m.recipient) {
			continue
		}
		if m.isCall() && isWebTool(m.recipient) {
			current = t.newRound(m)
			rounds = append(rounds, current)
		} else if m.role == "tool" && isWebTool(m.author) {
			t.Searched, current.isAnswered = schema.Yes, true
			current.isError = current.isError || m.isError || m.hasFailed
		}
		if next := t.addQueries(current, m, len(rounds) > 0); next != nil {
			current, rounds = next, append(rounds, next)
		}
		t.readResults(m, current)
	}
	showsViews := slices.ContainsFunc(rounds, func(r *round) bool { return len(r.viewed) > 0 })
	for _, r := range rounds {
		t.resolveTargets(r, showsViews)
		t.Round(r.commands...)
	}
	for _, m := range t.messages {
		for _, phrase := range m.mapQueries {
			if !t.sent[sentKey(schema.Search, phrase)] { // usually it repeats a web search
				t.addLoose(schema.Local, phrase)
			}
		}
	}
}

func (t *turnReader) newRound(call *message) *round {
	r := &round{commands: t.commands(call)}
	if call.recipient == "web" && len(r.commands) == 1 && r.commands[0].Kind == schema.Search && strings.HasPrefix(call.text, "search(") {
		if t.echoes(r.commands[0].Text) {
			r.commands = nil
		} else {
			r.echo = r.commands
		}
	}
	for _, command := range r.commands {
		t.markSent(command.Kind, command.Text)
	}
	return r
}

// echoes allows for a prompt that was not captured, or that the client added to.
func (t *turnReader) echoes(phrase string) bool {
	phrase, prompt := strings.TrimSpace(phrase), strings.TrimSpace(t.Prompt)
	return prompt == "" || phrase == prompt || schema.PromptKey(phrase) == schema.PromptKey(prompt)
}

// addQueries merges the queries in a message's metadata into the current round,
// which repeats them in up to three places. It returns a new round if they are
// not that call's.
func (t *turnReader) addQueries(current *round, m *message, hasRound bool) (next *round) {
	phrases := m.queries
	if m.author == "browser" && m.command == "search" && m.argument != "" {
		phrases = []string{m.argument}
	}
	if len(phrases) == 0 {
		return nil
	}
	if current.echo != nil && !current.isConfirmed { // the real queries show that it was one
		delete(t.sent, sentKey(schema.Search, current.echo[0].Text))
		current.commands, current.echo = nil, nil
	}
	inRound := map[sent]bool{}
	for _, command := range current.commands {
		inRound[sentKey(command.Kind, command.Text)] = true
	}
	isRepeat := func(phrase string) bool {
		key := sentKey(schema.Search, phrase)
		return inRound[key] || m.role == "assistant" && !m.isCall() && t.sent[key]
	}
	hasNews := slices.ContainsFunc(phrases, func(phrase string) bool { return !isRepeat(phrase) })
	isNextReply := m.role == "tool" && current.replied != nil && !slices.Equal(current.replied, phrases)
	if isNextReply || hasNews && (current.isConfirmed || !hasRound) {
		next, inRound = &round{isAnswered: true}, nil
		current = next
	}
	if current.isConfirmed = true; m.role == "tool" {
		current.replied = phrases
	}
	for _, phrase := range slices.DeleteFunc(slices.Clone(phrases), isRepeat) {
		current.commands = append(current.commands, search(schema.Search, phrase)...)
		t.markSent(schema.Search, phrase)
	}
	return next
}

// A sent is a command, for telling its repeats in the metadata.
type sent struct{ kind, text string }

func sentKey(kind, text string) sent { return sent{kind, strings.TrimSpace(text)} }

func (t *turnReader) markSent(kind, text string) {
	if t.sent == nil {
		t.sent = map[sent]bool{}
	}
	t.sent[sentKey(kind, text)] = true
}

// addLoose adds a search that only the answer tells of, unless a call sent it.
func (t *turnReader) addLoose(kind, phrase string) {
	if strings.TrimSpace(phrase) != "" && !t.sent[sentKey(kind, phrase)] {
		t.markSent(kind, phrase)
		t.LooseCommand(schema.Command{Kind: kind, Text: phrase})
	}
}

func (t *turnReader) readResults(m *message, current *round) {
	for _, list := range m.lists {
		t.addList(list, m.role == "tool", current)
	}
	if m.role != "tool" {
		return
	}
	switch {
	case m.contentType == "sonic_webpage":
		t.singles = append(t.singles, m.page)
	case !isWebTool(m.author): // file tools use the same shapes
	case m.command == "search", m.author == "browser.search":
		t.addList(m.browsed, false, current)
	default:
		for _, opened := range append(slices.Clip(m.browsed), m.browsedPage, m.page) {
			if opened.Snippet = ""; isPublic(opened.URL) { // its text is the whole page
				t.Opened(opened.Sighting)
				current.viewed = append(current.viewed, opened.URL)
			}
		}
	}
}

// addList leaves opened pages out of the ranks: no search returned them.
func (t *turnReader) addList(list []result, isReply bool, current *round) {
	var room [48]schema.Sighting
	ranked := room[:0]
	for i := range list {
		switch entry := &list[i]; {
		case entry.isPersonal():
			t.Personal(pastChatKind, 0)
		case entry.isView():
			t.Opened(entry.Sighting)
			t.HasResultList = true
			if isReply {
				current.viewed = append(current.viewed, entry.URL)
			}
		default:
			ranked = append(ranked, entry.Sighting)
		}
	}
	t.Results(ranked)
}

// isPublic leaves out the agent's own machine.
func isPublic(url string) bool {
	address, ok := page.Parse(url)
	ip, err := netip.ParseAddr(strings.Trim(address.Host, "[]"))
	return ok && strings.Contains(address.Host, ".") && (err != nil || !ip.IsLoopback() && !ip.IsUnspecified())
}

// resolveTargets turns ref ids into addresses. An open that failed leaves a
// reply with no view entry, so where a capture shows such entries they alone
// say what was read; elsewhere the command has to be believed.
func (t *turnReader) resolveTargets(r *round, showsViews bool) {
	visits := 0
	for _, command := range r.commands {
		if command.Kind == schema.Open || command.Kind == schema.Click || command.Kind == schema.Find {
			visits++
		}
	}
	viewed := slices.Compact(slices.Clone(r.viewed))
	for i := range r.commands {
		command := &r.commands[i]
		if ref := parseRefID(command.Target); ref.kind != "" {
			if target := t.refs.find(ref); target != nil {
				command.Target = target.URL
			}
		}
		if command.Kind != schema.Open && command.Kind != schema.Find {
			continue
		}
		if !isPublic(command.Target) && visits == 1 && len(viewed) == 1 {
			command.Target = viewed[0]
		}
		if command.Kind == schema.Open {
			command.Text = cmp.Or(command.Text, command.Target)
		}
		if !isPublic(command.Target) {
			command.Target = ""
		} else if len(viewed) == 0 && !r.isError && (!r.isAnswered || !showsViews) {
			t.Opened(schema.Sighting{URL: command.Target})
		}
	}
}
