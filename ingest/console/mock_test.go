//go:build integration

package console_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"testing"
	"time"
)

const token = "SECRET-token"

// A site imitates chatgpt.com on loopback. It lists its conversations two at a
// time. "tree" is testdata/conversation.json, "paged" has three turns on three
// pages and no tree, and any other name has one turn.
type site struct {
	t             *testing.T
	conversations []string
	// faults replaces the answers to a path, in order, until they run out.
	faults map[string][]http.HandlerFunc

	mutex    sync.Mutex
	requests []request
}

type request struct {
	path string
	at   time.Time
}

func (s *site) start() string {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /api/auth/session", func(w http.ResponseWriter, _ *http.Request) {
		s.reply(w, object{"accessToken": token, "account": object{"id": "SECRET-account"}})
	})
	routes.HandleFunc("GET /backend-api/conversations", s.signedIn(s.list))
	routes.HandleFunc("GET /backend-api/conversation/{id}", s.signedIn(s.tree))
	routes.HandleFunc("GET /backend-api/conversations/paged", s.signedIn(s.page))
	routes.HandleFunc("GET /backend-api/conversations/paged/messages", s.signedIn(s.page))

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Sec-Fetch-Dest") != "empty" {
			w.Header().Set("Content-Security-Policy", "default-src 'self'")
			fmt.Fprint(w, "<!doctype html><title>Chat</title>")
			return
		}
		s.handlerFor(r.URL.Path, routes).ServeHTTP(w, r)
	}))
	s.t.Cleanup(server.Close)
	return server.URL
}

func (s *site) handlerFor(path string, routes http.Handler) http.Handler {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.requests = append(s.requests, request{path, time.Now()})
	if faults := s.faults[path]; len(faults) > 0 {
		s.faults[path] = faults[1:]
		if faults[0] != nil {
			return faults[0]
		}
	}
	return routes
}

func (s *site) seen() []request {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.requests
}

func (s *site) signedIn(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token || r.Header.Get("ChatGPT-Account-Id") != "SECRET-account" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		next(w, r)
	}
}

func (s *site) list(w http.ResponseWriter, r *http.Request) {
	offset, _ := strconv.Atoi(r.FormValue("offset"))
	items := []object{}
	for _, id := range s.conversations[offset:min(offset+2, len(s.conversations))] {
		items = append(items, object{"id": id, "mapping": nil})
	}
	s.reply(w, object{"items": items})
}

func (s *site) tree(w http.ResponseWriter, r *http.Request) {
	switch id := r.PathValue("id"); id {
	case "tree":
		http.ServeFile(w, r, "testdata/conversation.json")
	case "paged":
		http.NotFound(w, r)
	default:
		messages := turn(1)
		s.reply(w, object{"conversation_id": id, "current_node": "a1", "mapping": object{
			"u1": object{"id": "u1", "parent": nil, "message": messages[0]},
			"a1": object{"id": "a1", "parent": "u1", "message": messages[1]},
		}})
	}
}

func (s *site) page(w http.ResponseWriter, r *http.Request) {
	number := 3
	page := object{"conversation_id": "paged", "current_node": "a3", "update_time": 1780000100}
	if before, err := strconv.Atoi(r.FormValue("before")); err == nil {
		number, page = before-1, object{}
	}
	page["messages"] = turn(number)
	page["page_info"] = object{"has_previous_page": number > 1, "has_next_page": number < 3, "start_cursor": strconv.Itoa(number)}
	s.reply(w, page)
}

func (s *site) reply(w http.ResponseWriter, body object) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, "%s", encode(s.t, body))
}

func turn(number int) []object {
	say := func(role string) object {
		return object{
			"id": fmt.Sprint(role[:1], number), "author": object{"role": role},
			"status": "finished_successfully", "end_turn": role == "assistant",
			"content": object{"content_type": "text", "parts": []string{fmt.Sprint(role, " ", number)}},
		}
	}
	return []object{say("user"), say("assistant")}
}

// answerWith is a fault with a fixed status, Retry-After and body.
func answerWith(status int, retryAfter, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Date", "Mon, 01 Jun 2026 12:00:00 GMT")
		if retryAfter != "" {
			w.Header().Set("Retry-After", retryAfter)
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}
