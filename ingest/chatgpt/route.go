package chatgpt

import (
	"net/http"
	"strings"

	"citetrace/ingest/capture"
)

type route int

const (
	noRoute route = iota
	askRoute
	resumeRoute
	socketRoute
	storedRoute
	versionsRoute
)

// routeOf goes by the path, since captures through a proxy have another host.
// It also returns the conversation id where only the address has it.
func routeOf(e capture.Endpoint) (kind route, conversationID string) {
	rest, isBackend := strings.CutPrefix(e.Path, "/backend-")
	if !isBackend {
		isOpenAI := strings.HasSuffix(e.Host, "chatgpt.com") || strings.HasSuffix(e.Host, "openai.com")
		if strings.Contains(e.Path, "/ws/user/") || isOpenAI && strings.HasPrefix(e.Host, "ws.") ||
			strings.HasPrefix(e.Host, "chatgpt-") && strings.HasSuffix(e.Host, ".webpubsub.azure.com") {
			return socketRoute, ""
		}
		return noRoute, ""
	}
	_, rest, _ = strings.Cut(strings.TrimSuffix(rest, "/"), "/")
	resource, rest, _ := strings.Cut(strings.TrimPrefix(rest, "f/"), "/")
	id, detail, _ := strings.Cut(rest, "/")
	isPost, isGet := e.Method == http.MethodPost || e.Method == "", e.Method == http.MethodGet || e.Method == ""
	switch isOne, isMany := resource == "conversation", resource == "conversations"; {
	case isPost && isOne && rest == "":
		return askRoute, ""
	case isPost && isOne && rest == "resume":
		return resumeRoute, ""
	case isPost && (isOne && rest == "new_branch" || isMany && rest == "batch"):
		return storedRoute, ""
	case !isGet || id == "" || id == "init" || id == "search":
	case resource == "share" && detail == "":
		return storedRoute, ""
	case (isOne || isMany) && detail == "", isMany && detail == "messages":
		return storedRoute, id
	case isMany && detail == "versions":
		return versionsRoute, id
	}
	return noRoute, ""
}
