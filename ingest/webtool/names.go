package webtool

import (
	"regexp"
	"strings"
)

// The kinds of personal context, named as ChatGPT names them where it has them.
const (
	Memory   = "memory"
	Files    = "files"
	Notes    = "notes"
	Chats    = "convo_search"
	Mail     = "mail"
	Calendar = "calendar"
)

var nameWord = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)

// nameWords splits names such as mcp__notes__searchNotes.
func nameWords(name string) []string {
	words := nameWord.FindAllString(name, -1)
	for i := range words {
		words[i] = strings.ToLower(words[i])
	}
	return words
}

func personalKind(words []string) string {
	for _, word := range words {
		switch word {
		case "memory", "memories", "mem", "recall", "nodes": // the reference memory server has search_nodes
			return Memory
		case "file", "files", "filesystem", "directory", "document", "documents", "knowledge", "kb", "rag", "drive", "gdrive":
			return Files
		case "note", "notes", "obsidian", "notion", "vault":
			return Notes
		case "chat", "chats", "conversation", "conversations", "channel", "channels":
			return Chats
		case "mail", "email", "emails", "gmail", "inbox":
			return Mail
		case "calendar":
			return Calendar
		}
	}
	return ""
}

func isWebWord(word string) bool {
	switch word {
	case "web", "websearch", "internet", "searx", "searxng", "brave", "bing", "duckduckgo", "ddg", "tavily", "exa", "kagi", "serper":
		return true
	}
	return false
}

// A tool that stores or sends something is no source, whatever it takes.
func isWritingWord(word string) bool {
	switch word {
	case "add", "create", "delete", "edit", "remember", "replace", "save", "send", "update", "write":
		return true
	}
	return false
}
