package chatgpt

import (
	"cmp"
	"slices"
	"time"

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

// A finishedAsk tells the joiner that a conversation has moved on from any
// earlier turn that was cut.
type finishedAsk struct {
	conversationID string
	startedAt      time.Time
}

// finishOrDefer waits for the rest of the file if the turn may go on in a
// resumed stream or over the socket.
func (s *stream) finishOrDefer(found *capture.Findings) {
	before := len(found.Problems)
	messages := s.messages()
	if s.ending(messages) != schema.Cut && !slices.ContainsFunc(messages, func(m *message) bool { return m.isAsyncTask }) {
		s.emit(messages)
		found.Defer(s.at, finishedAsk{s.known.ConversationID, s.known.AskedAt})
		return
	}
	found.Problems = found.Problems[:before] // drift is reported when it is decoded for good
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
	// With neither prompt nor answer, a turn needs another key. One that is cut
	// gets none, since it could never be matched with its whole copy.
	if prompt == nil && known.PromptID == "" && known.Ending != schema.Cut && !slices.ContainsFunc(messages, isAnswerOrReport) {
		if at := slices.IndexFunc(messages, showsWork); at >= 0 {
			known.PromptID = cmp.Or(messages[at].parentID, messages[at].id)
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
