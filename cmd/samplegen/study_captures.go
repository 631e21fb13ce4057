package main

import (
	"fmt"
	"slices"
	"time"
)

// A file is one file of the study. A name that ends in .gz or .zst is compressed when written.
type file struct {
	name, content string
	members       []file // for a zip
}

// harCaptures saves each week as one compressed HAR, but for the first few turns, which stay plain to be read.
func harCaptures(a *account) []file {
	const plainTurns = 3
	r := newRandom(studySeed, "hars")
	// An emoji makes Chrome store the body as base64.
	cheerful := a.conversations[plainTurns-1].last()
	cheerful.answer = slices.Insert(cheerful.answer, 0, passage{text: "👍 Good question. "})

	files := []file{{name: "first-session.har", content: harFile(r, browse(r, a.conversations[:plainTurns]))}}
	for i, week := range a.weeks {
		start := studyStart().AddDate(0, 0, 7*week)
		conversations := slices.DeleteFunc(slices.Clone(a.conversations[plainTurns:]), func(c *conversation) bool {
			return c.last().askedAt.Before(start) || c.last().askedAt.After(start.AddDate(0, 0, 6))
		})
		name := "week-of-" + start.Format(time.DateOnly) + []string{".har.gz", ".har.zst"}[i%2]
		files = append(files, file{name: name, content: harFile(r, browse(r, conversations))})
	}
	return files
}

// browse is the traffic of one browser session. Thinking turns are handed off to its WebSocket,
// and some conversations are reloaded, so that the HAR holds them twice.
func browse(r random, conversations []*conversation) []exchange {
	start := conversations[0].last().askedAt.Add(-time.Minute)
	socket := exchange{at: start, url: socketURL, mimeType: "x-unknown", frames: array{}}
	var exchanges []exchange
	for i, c := range conversations {
		t := c.last()
		body := framedStream(compactJSON(), t)
		if t.useCase == thinking {
			var frames array
			body, frames = handOff(t)
			socket.frames = append(socket.frames, frames...)
		}
		exchanges = append(exchanges, preparation(t), promptExchange(t, body), telemetry(r, t.askedAt.Add(time.Second), 2))
		if i%4 == 1 {
			exchanges = append(exchanges, reload(c))
		}
	}
	return slices.Concat(pageLoad(start), []exchange{socket}, exchanges)
}

// exportCaptures saves everything as an official export, and two turns in three as raw streams as well.
func exportCaptures(a *account) []file {
	var files []file
	for i, c := range a.conversations {
		for _, t := range c.turns {
			t.isExportOnly = i%3 == 2 || t.isRegeneration
			if !t.isExportOnly {
				files = append(files, streamFile(t, len(files), ".sse", ".zst", framedStream(pythonJSON(), t)))
			}
		}
	}
	newestFirst := slices.Clone(a.conversations)
	slices.Reverse(newestFirst)
	conversations := arrayOf(newestFirst, func(c *conversation) any { return conversationJSON(c) })
	return append(files, file{name: "export-2026-07-31.zip", members: []file{
		{name: "conversations.json", content: pythonJSON().text(conversations)},
		{name: "user.json", content: pythonJSON().text(object{"id", "user-" + canary, "email", canary + "@mail.example", "chatgpt_plus_user", true})},
		{name: "chat.html", content: "<html><body>" + syntheticNotice + "</body></html>\n"},
	}})
}

// eventCaptures saves each turn as a JSON array of its stream's events.
func eventCaptures(a *account) []file {
	var files []file
	for _, c := range a.conversations {
		for _, t := range c.turns {
			files = append(files, streamFile(t, len(files), ".json", ".gz", eventArray(t)))
		}
	}
	return files
}

// streamFile names a turn's stream. An account's first one stays plain, to be read.
func streamFile(t *turn, index int, extension, compression, content string) file {
	if index > 0 {
		extension += compression
	}
	return file{name: fmt.Sprintf("streams/%s-%02d%s", t.askedAt.Format(time.DateOnly), index+1, extension), content: content}
}
