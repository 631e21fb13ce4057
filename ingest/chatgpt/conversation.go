package chatgpt

import (
	"cmp"
	"slices"
	"time"

	"citetrace/ingest/capture"
	"citetrace/ingest/wire"
	"citetrace/schema"
)

// A conversation is a stored one: from an export, a reload, a share or pages.
type conversation struct {
	thread
	id, sharedFrom string
	updatedAt      time.Time
	selectedModel  string
	hasTree        bool
	hasChildren    bool
	isLive         bool // fetched while it may still have been answering
	isPaged        bool
	page           *listedPage
}

// readStored takes one conversation or, from the batch endpoint, an array.
func readStored(doc *capture.Document, idInAddress string, found *capture.Findings) {
	where := site{doc.At, found}
	var all []*conversation
	readOne := func(d decoder) {
		c := &conversation{isLive: doc.Exchange != nil}
		d.conversation(c)
		c.id = cmp.Or(c.sharedFrom, c.id, idInAddress)
		all = append(all, c)
	}
	isSound := where.decode(doc.Body, func(d decoder) {
		if d.Next() != wire.Array {
			readOne(d)
			return
		}
		for range d.Array() {
			readOne(d)
		}
	})
	if !isSound {
		found.Recognised = true
		found.Broken(doc)
		return
	}
	for _, c := range all {
		switch {
		case c.page != nil && !c.hasTree:
			c.page.before = cursorOf(doc)
			if doc.Exchange != nil || c.page.hasOlder {
				found.Defer(doc.At, c)
			} else {
				joinPages([]*conversation{c}).finish(where)
			}
		case c.hasTree && (c.id != "" || len(c.nodes) > 0 && slices.ContainsFunc(c.nodes, func(n node) bool { return n.message != nil })):
			c.finish(where)
		case doc.Exchange == nil && c.id != "":
			found.Recognised = true
			found.Loss(doc.At, "a conversation is listed without its messages", "use the official export or `citetrace capture-script`")
		}
	}
}

func (d decoder) conversation(c *conversation) {
	for key := range d.Object() {
		switch string(key) {
		case "conversation_id":
			c.id = cmp.Or(d.String(), c.id)
		case "id":
			c.id = cmp.Or(c.id, d.looseString())
		case "backing_conversation_id":
			c.sharedFrom = d.String()
		case "update_time":
			c.updatedAt = d.time()
		case "current_node":
			c.current = d.String()
		case "default_model_slug":
			c.selectedModel = d.Label()
		case "mapping":
			c.hasTree = c.hasTree || d.Next() == wire.Object
			for id := range d.Object() {
				d.node(c, string(id))
			}
		case "linear_conversation":
			previous := ""
			for range d.Array() {
				n := d.node(c, "")
				n.parentID = cmp.Or(n.parentID, previous)
				previous, c.hasTree = n.id, true
			}
		case "conversation": // a new branch comes wrapped
			d.conversation(c)
		case "messages", "page_info":
			d.pageField(key, c)
		default:
			d.Skip()
		}
	}
}

func (d decoder) node(c *conversation, id string) *node {
	var parentID string
	var m *message
	if d.Next() != wire.Object {
		d.Skip()
		return c.add(id, "", nil)
	}
	for key := range d.Object() {
		switch name := string(key); {
		case name == "message":
			m = d.message()
		case name == "parent":
			parentID = d.String()
		case name == "id" && id == "":
			id = d.String()
		default:
			c.hasChildren = c.hasChildren || name == "children"
			d.Skip()
		}
	}
	if id == "" && m != nil {
		id = m.id
	}
	return c.add(id, parentID, m)
}

func (c *conversation) shape() string {
	switch {
	case c.sharedFrom != "":
		return shapeShared
	case c.isPaged:
		return shapePaged
	case !c.hasChildren && !slices.ContainsFunc(c.nodes, func(n node) bool { return n.message != nil && n.message.recipient != "" }):
		return shapeSlim
	}
	return shapeConversation
}

func (c *conversation) finish(where site) {
	where.found.Recognised = true
	branches, err := c.branches()
	if err != nil {
		where.found.Loss(where.at, "a conversation was left out: "+err.Error(), "export it again")
		return
	}
	if !c.hasCurrent() && slices.ContainsFunc(branches, func(b branch) bool { return !b.isActive }) {
		where.found.Note(where.at, "a conversation names no current message, so its newest branch counts as active")
	}
	shape := c.shape()
	for _, b := range branches {
		turn := readTurn(where, c.known(&b, shape), b.prompt, b.messages)
		if shape != shapeSlim || turn.Model == "" { // or the guess could outrank what a richer copy knows
			turn.RequestedModel = cmp.Or(turn.RequestedModel, c.selectedModel)
		}
		if turn.MessageID == "" && b.forkedAt != none {
			// A regeneration that searched or drew but wrote nothing is no poorer
			// copy of its rival, so it must not give way to it.
			if at := slices.IndexFunc(b.messages[b.forkedAt:], searchesOrDraws); at >= 0 {
				turn.MessageID = b.messages[b.forkedAt+at].id
			}
		}
		if c.id == "" {
			identifyByContent(turn)
		}
		if turn.MessageID != "" || turn.PromptID != "" {
			where.found.Add(where.at, shape, turn.Turn())
		}
	}
}

// identifyByContent serves home-made dumps that name no conversation. Their
// messages may be called "1" in each, so only a UUID can be trusted.
func identifyByContent(turn *schema.Builder) {
	const uuidLength = 36
	asked := schema.HashID(turn.PromptID, turn.Prompt, turn.AskedAt.String())
	if turn.MessageID != "" && len(turn.MessageID) != uuidLength {
		turn.MessageID = schema.HashID(asked, turn.MessageID, turn.Answer)
	}
	if turn.PromptID != "" && len(turn.PromptID) != uuidLength {
		turn.PromptID = asked
	}
}

func searchesOrDraws(m *message) bool {
	return len(m.lists)+len(m.queries) > 0 || isWebTool(m.recipient) || m.hasPicture
}

func (c *conversation) known(b *branch, shape string) schema.Record {
	known := schema.Record{
		ConversationID: c.id, TurnNumber: b.number, UpdatedAt: c.updatedAt, IsActiveBranch: schema.FlagOf(b.isActive),
	}
	if shape != shapeSlim && !b.followsGap && len(b.messages) > 0 {
		known.Searched = schema.No
	}
	if b.followsGap {
		known.Ending = schema.Cut
	}
	// Saved messages can stay in progress for good, so that shows a cut only in
	// the last message of a page that was open.
	if n := len(b.messages); c.isLive && b.isLast && n > 0 {
		if last := b.messages[n-1]; last.isInProgress && !last.endsTurn && last.finishType == "" {
			known.Ending = schema.Cut
		}
	}
	return known
}
