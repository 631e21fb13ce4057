package chatlog

import (
	"slices"

	"citetrace/ingest/capture"
)

// pair gives each bare request the bare reply that follows it in its file.
// Where requests overlap, nothing says which reply is whose, so none is paired.
func pair(parts []capture.Part, found *capture.Findings) []*exchange {
	exchanges := make([]*exchange, len(parts))
	var waiting []int    // requests with no reply yet
	var matches [][2]int // request and reply; none lies within another
	for i, part := range parts {
		e := part.Value.(*exchange)
		exchanges[i] = e
		if i > 0 && exchanges[i-1].at.File != e.at.File {
			waiting = nil
		}
		switch last := len(waiting) - 1; {
		case e.isWhole, e.isFurtherChoice():
		case e.reply == nil:
			waiting = append(waiting, i)
		case last >= 0:
			for len(matches) > 0 && matches[len(matches)-1][0] > waiting[last] {
				matches = matches[:len(matches)-1]
			}
			matches, waiting = append(matches, [2]int{waiting[last], i}), waiting[:last]
		}
	}
	for _, m := range matches {
		asked, replied := exchanges[m[0]], exchanges[m[1]]
		if m[1] != m[0]+1 {
			found.Loss(asked.at, "requests overlap, so their responses cannot be told apart",
				`log each request with its response as {"request":…,"response":…}, or record a HAR`)
			continue
		}
		for _, e := range exchanges[m[1]:] {
			if e != replied && !e.isFurtherChoice() {
				break
			}
			e.request = asked.request
		}
		exchanges[m[0]] = nil
	}
	return slices.DeleteFunc(exchanges, func(e *exchange) bool { return e == nil || e.request != nil && e.request.isChore })
}

// isFurtherChoice reports whether a bare reply shares its request with the one before it.
func (e *exchange) isFurtherChoice() bool { return !e.isWhole && e.reply != nil && e.reply.choice > 0 }
