package chatgpt

import (
	"cmp"
	"net/url"
	"slices"

	"citetrace/ingest/capture"
	"citetrace/schema"
)

// A listedPage is a run of messages from the paged endpoints, oldest first.
// They have no usable parent ids, so order is all there is.
type listedPage struct {
	messages  []*message
	hasOlder  bool
	cursor    string // asks for the page before this one
	before    string // the cursor that asked for this one
	isVersion bool   // another version of a turn on the current branch
}

func (d decoder) pageField(key []byte, c *conversation) {
	if c.page == nil {
		c.page = &listedPage{}
	}
	if string(key) == "messages" {
		c.page.messages = d.messageList()
		return
	}
	for key := range d.Object() {
		switch string(key) {
		case "has_previous_page":
			c.page.hasOlder = d.Flag() == schema.Yes
		case "start_cursor":
			c.page.cursor = d.String()
		default:
			d.Skip()
		}
	}
}

func (d decoder) messageList() (messages []*message) {
	for range d.Array() {
		if m := d.message(); m != nil && m.id != "" {
			messages = append(messages, m)
		}
	}
	return messages
}

func cursorOf(doc *capture.Document) string {
	if doc.Exchange == nil {
		return ""
	}
	query, _ := url.ParseQuery(doc.Exchange.Query)
	return query.Get("before")
}

func readVersions(doc *capture.Document, conversationID string, found *capture.Findings) {
	query, _ := url.ParseQuery(doc.Exchange.Query)
	var versions [][]*message
	if !(site{doc.At, found}).decode(doc.Body, func(d decoder) {
		for range d.Array() {
			versions = append(versions, d.messageList())
		}
	}) {
		found.Broken(doc)
		return
	}
	for _, messages := range versions {
		page := &listedPage{messages: messages, isVersion: true, cursor: query.Get("message_id")}
		found.Defer(doc.At, &conversation{id: conversationID, page: page})
	}
}

// joinPages makes one tree of a conversation's pages, given in capture order.
func joinPages(pages []*conversation) *conversation {
	whole := &conversation{id: pages[0].id, isLive: pages[0].isLive, isPaged: true}
	endBefore := map[string]string{} // a cursor → the last message of the page that it led to
	for _, c := range pages {
		if n := len(c.page.messages); n > 0 && c.page.before != "" {
			endBefore[c.page.before] = c.page.messages[n-1].id
		} else if n > 0 && !c.page.isVersion {
			whole.current, whole.updatedAt = c.page.messages[n-1].id, c.updatedAt
			whole.selectedModel = cmp.Or(c.selectedModel, whole.selectedModel)
		}
	}
	for _, c := range pages {
		if !c.page.isVersion {
			whole.addRun(c.page.messages, endBefore[c.page.cursor], c.page.hasOlder)
		}
	}
	for _, c := range pages {
		if c.page.isVersion && len(c.page.messages) > 0 {
			parentID, isKnown := whole.forkOf(c.page)
			whole.addRun(c.page.messages, parentID, !isKnown)
		}
	}
	return whole
}

func (th *thread) addRun(messages []*message, parentID string, mayFollowGap bool) {
	for i, m := range messages {
		_, seen := th.byID[m.id]
		n := th.add(m.id, parentID, m)
		n.followsGap = i == 0 && mayFollowGap && (!seen || n.followsGap)
		parentID = m.id
	}
}

// forkOf finds where a version leaves the current branch: at the prompt of the
// message that was asked about, or before that prompt if the version edits it.
func (th *thread) forkOf(version *listedPage) (parentID string, isKnown bool) {
	id := version.cursor
	for range th.nodes { // bounded, since pages could form a loop
		at, ok := th.byID[id]
		if !ok {
			break
		}
		if n := th.nodes[at]; !n.message.isPrompt() {
			id = n.parentID
		} else if slices.ContainsFunc(version.messages, (*message).isPrompt) {
			return n.parentID, !n.followsGap
		} else {
			return n.id, true
		}
	}
	return "", false
}

// lacksHistory reports whether the current branch starts after a gap.
func (th *thread) lacksHistory() bool {
	return slices.ContainsFunc(th.nodes, func(n node) bool { return n.followsGap && n.parent == none && n.isActive })
}
