package main

import (
	"slices"
	"strconv"
	"time"
)

const (
	chatGPTSite = "https://chatgpt.com"
	backendAPI  = chatGPTSite + "/backend-api"
	socketURL   = "wss://ws.chatgpt.com/p4/ws/user/user-" + canary + "?verify=" + canary
)

func jsonExchange(at time.Time, url, request string, body any) exchange {
	return exchange{at: at, url: url, request: request, mimeType: jsonType, body: compactJSON().text(body)}
}

// pageLoad is what the page fetches before any prompt: secrets, and a list that looks like conversations.
func pageLoad(at time.Time) []exchange {
	return []exchange{
		jsonExchange(at, chatGPTSite+"/api/auth/session", "", object{
			"user", object{"id", "user-" + canary, "email", canary + "@mail.example"}, "accessToken", canary, "sessionToken", canary,
		}),
		jsonExchange(at, backendAPI+"/conversations?offset=0&limit=28", "", object{
			"items", array{object{"id", "00000000-0000-4000-8000-000000000000", "title", canary, "mapping", nil}}, "total", 1,
		}),
		jsonExchange(at, backendAPI+"/celsius/ws/user", "", object{"websocket_url", socketURL}),
	}
}

// preparation fires while the user types, and carries the unsent draft.
func preparation(t *turn) exchange {
	draft := object{"action", "next", "model", t.requestedModel(), "partial_query", object{"content", textContent(canary)}}
	return jsonExchange(t.askedAt.Add(-2*time.Second), backendAPI+"/f/conversation/prepare", compactJSON().text(draft),
		object{"status", "ok", "conduit_token", canary})
}

// promptExchange is the POST of a first prompt, answered by the given stream.
func promptExchange(t *turn, body string) exchange {
	request := object{
		"action", "next", "messages", array{object{
			"id", t.promptID, "author", object{"role", "user"}, "create_time", epoch(t.askedAt),
			"content", textContent(t.prompt), "metadata", object{},
		}},
		"parent_message_id", rootNodeID, "model", t.requestedModel(), "timezone_offset_min", 0, "timezone", canary,
		"conversation_mode", object{"kind", "primary_assistant"}, "supports_buffering", true, "supported_encodings", array{"v1"},
	}
	return exchange{at: t.askedAt, url: backendAPI + "/f/conversation", request: compactJSON().text(request), mimeType: streamType, body: body}
}

func reload(c *conversation) exchange {
	return jsonExchange(c.last().askedAt.Add(2*time.Minute), backendAPI+"/conversation/"+c.id, "", conversationJSON(c))
}

// handOff returns the short stream that sends the page to the WebSocket, and the frames that carry the turn there.
// The first items come as catch-ups in the reply to the subscription, and the last of those is sent twice.
func handOff(t *turn) (body string, frames array) {
	const eventsPerItem, catchUps = 6, 2
	exchangeID := transcribe(t).exchangeID
	topic := "conversation-turn-" + exchangeID
	body = frame(compactJSON(), []event{{"delta_encoding", "v1"}, {data: object{
		"type", "stream_handoff", "conversation_id", t.conversationID, "turn_exchange_id", exchangeID,
		"options", array{object{"type", "resume_sse_endpoint", "topic_id", topic}, object{"type", "subscribe_ws_topic", "topic_id", topic}},
	}}}) + streamEnd

	var items array
	add := func(kind string, fields ...any) {
		payload := append(object{"type", kind, "conversation_id", t.conversationID, "turn_id", exchangeID}, fields...)
		items = append(items, object{
			"type", "message", "topic_id", topic, "offset", strconv.Itoa(len(items)),
			"payload", object{"type", "conversation-turn-stream", "payload", payload},
		})
	}
	var parent any
	addText := func(text string) {
		id := exchangeID + "-" + strconv.Itoa(len(items))
		add("stream-item", "stream_item_id", id, "parent_stream_item_id", parent, "encoded_item", text)
		parent = id
	}
	for events := range slices.Chunk(streamEvents(t), eventsPerItem) {
		addText(frame(compactJSON(), events))
	}
	addText(streamEnd)
	add("done")

	send := func(direction string, data any) {
		at := t.askedAt.Add(time.Duration(len(frames)+1) * time.Second)
		frames = append(frames, object{"type", direction, "time", epoch(at), "opcode", 1, "data", compactJSON().text(array{data})})
	}
	send("send", object{"id", 5, "command", object{"type", "subscribe", "topic_id", topic, "offset", "0"}})
	send("receive", object{"id", 5, "type", "reply", "reply", object{"type", "subscribe", "topic_id", topic, "catchups", items[:catchUps]}})
	for _, item := range items[catchUps-1:] {
		send("receive", item)
	}
	return body, frames
}

// telemetry is one of the analytics calls that make up most of a real HAR.
func telemetry(r random, at time.Time, stackDepth int) exchange {
	e := jsonExchange(at, chatGPTSite+"/ces/v1/t", compactJSON().text(object{
		"timestamp", at.Format(time.RFC3339), "type", "track", "messageId", "ajs-next-" + r.hex(32),
		"event", pick(r, []string{"Composer Focused", "Search Result Shown", "Sidebar Opened", "Link Hovered"}),
		"userId", "user-" + canary, "anonymousId", canary, "writeKey", canary,
		"properties", object{"origin", "chat", "elapsed_ms", r.IntN(60000), "turn_trace_id", r.uuid()},
		"context", object{"page", object{"path", "/", "url", chatGPTSite + "/"}, "locale", "en-GB", "timezone", canary},
	}), object{"success", true})
	calls := make(array, stackDepth)
	for i := range calls {
		calls[i] = object{
			"functionName", "dispatch" + strconv.Itoa(i), "scriptId", strconv.Itoa(50 + i%4),
			"url", "https://cdn.example/assets/bundle-" + strconv.Itoa(i%4) + ".js", "lineNumber", 7 * i, "columnNumber", 911 * i,
		}
	}
	e.initiator = compactJSON().text(object{"type", "script", "stack", object{"callFrames", calls}})
	return e
}
