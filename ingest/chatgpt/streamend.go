package chatgpt

import (
	"cmp"
	"slices"

	"citetrace/ingest/capture"
	"citetrace/schema"
)

func (s *stream) ending(messages []*message) schema.Ending {
	isWriting := false
	for _, m := range messages {
		if m.isSpeech() {
			isWriting = m.isInProgress && !m.endsTurn
		}
	}
	switch {
	case s.hasError:
		return schema.Errored
	case s.isDamaged, s.isHandedOff:
		return schema.Cut
	case s.isComplete, s.isDone && !isWriting && slices.ContainsFunc(messages, func(m *message) bool { return m.role != "user" }):
		return schema.Finished
	}
	return schema.Cut
}

// finishOrDefer waits for the rest of the file if the turn may go on in a
// resumed stream or over the socket.
func (s *stream) finishOrDefer(found *capture.Findings) {
	if !s.isHandedOff && !s.isDamaged && (s.isComplete || s.isDone) {
		// Drift is only worth reporting once, so it waits for the last decoding.
		before := len(found.Problems)
		messages := s.messages()
		if s.ending(messages) != schema.Cut && !slices.ContainsFunc(messages, func(m *message) bool { return m.isAsyncTask }) {
			s.emit(messages)
			return
		}
		found.Problems = found.Problems[:before]
	}
	for _, slot := range s.slots {
		if slot.message == nil {
			slot.document = value{raw: slot.document.appendTo(nil)}
		}
	}
	found.Defer(s.at, s)
}

func (s *stream) finish(found *capture.Findings) {
	s.found = found
	s.emit(s.messages())
}

func (s *stream) emit(messages []*message) {
	known := s.known
	known.Ending = s.ending(messages)
	if known.Ending == schema.Finished && !s.isFromUpdate {
		known.Searched = schema.No
	}
	prompt, chains := turnsOf(messages)
	if prompt == nil && known.PromptID == "" && len(messages) > 0 {
		first := messages[max(0, slices.IndexFunc(messages, func(m *message) bool { return m.parentID != "" }))]
		if !slices.ContainsFunc(messages, isAnswerOrReport) { // a key is needed, and the parent is the prompt
			known.PromptID = cmp.Or(first.parentID, first.id)
		}
	}
	isCut := known.Ending == schema.Cut
	for _, chain := range chains {
		turn := readTurn(s.site, known, prompt, chain)
		for _, name := range s.advertisers {
			turn.Mention(schema.Mention{Kind: schema.Ad, Name: name})
		}
		isCut = turn.Ending == schema.Cut
		if turn.MessageID != "" || turn.PromptID != "" {
			s.found.Add(s.at, s.shape, turn.Turn())
		}
	}
	if isCut {
		s.found.Report(s.explainCut())
	}
}

func (s *stream) explainCut() capture.Problem {
	problem := s.damage
	if s.isHandedOff {
		problem.Message = "the answer was handed to a WebSocket whose frames are not in the capture"
		problem.Remedy = "reload the conversation and export again; in Chrome, open the Network panel before the page loads"
	}
	return problem
}

// turnsOf finds the prompt and what follows it. A stream is one chain in order
// of arrival, unless it holds two answers to choose between.
func turnsOf(messages []*message) (prompt *message, chains [][]*message) {
	var rest []*message
	finals := 0
	for _, m := range messages {
		if m.isPrompt() {
			prompt = m
			continue
		}
		if rest = append(rest, m); m.isAnswer() && m.endsTurn {
			finals++
		}
	}
	if finals < 2 {
		return prompt, [][]*message{rest}
	}
	var th thread
	previous := ""
	for _, m := range rest {
		th.add(m.id, cmp.Or(m.parentID, previous), m)
		previous = m.id
	}
	branches, err := th.branches()
	if err != nil {
		return prompt, [][]*message{rest}
	}
	for _, b := range branches {
		chains = append(chains, b.messages)
	}
	return prompt, chains
}
