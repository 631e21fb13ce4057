package chatgpt

import (
	"cmp"
	"strings"
	"time"

	"citetrace/ingest/capture"
	"citetrace/ingest/wire"
	"citetrace/schema"
)

func (d decoder) metadata(m *message) {
	for key := range d.Object() {
		switch string(key) {
		case "is_visually_hidden_from_conversation":
			m.isHidden = d.Flag() == schema.Yes
		case "is_error":
			m.isError = d.Flag() == schema.Yes || m.isError
		case "async_task_id", "image_gen_task_id":
			m.isAsyncTask = len(d.Bytes()) > 0
		case "parent_id":
			m.parentID = d.String()
		case "model_slug":
			m.model = cmp.Or(ranModel(d.Label()), m.model)
		case "resolved_model_slug":
			m.model = cmp.Or(m.model, ranModel(d.Label()))
		case "default_model_slug":
			m.selectedModel = d.Label()
		case "finish_details":
			for range d.Member("type") {
				m.finishType = d.Label()
			}
		default:
			d.evidenceField(key, m)
		}
	}
}

func ranModel(slug string) string {
	if slug == "auto" {
		return ""
	}
	return slug
}

func (d decoder) evidenceField(key []byte, m *message) {
	switch string(key) {
	case "search_queries", "search_model_queries":
		if queries := d.queries(); len(queries) > len(m.queries) { // both hold the same
			m.own().queries = queries
		}
	case "map_search_model_queries":
		m.own().mapQueries = d.queries()
	case "search_result_groups":
		d.resultGroups(m)
	case "inline_cot_expandable_content":
		for range d.Member("search_result_groups") {
			d.resultGroups(m)
		}
	case "content_references":
		for range d.Array() {
			add(&m.own().references, d.reference())
		}
	case "citations":
		for range d.Array() {
			add(&m.own().oldReferences, d.oldReference())
		}
	case "model_dil_v2":
		d.tagResults(m)
	case "genui_components":
		d.tagComponents(m)
	case "personal_sources":
		for range d.Array() {
			add(&m.own().personalKinds, d.personalKind())
		}
	case "conversation_context_citation_metadata":
		for range d.Array() {
			for range d.Member("citation") {
				add(&m.own().personalItems, d.contextKind())
			}
		}
	case "chatgpt_sdk":
		for range d.Member("widget_state") {
			d.widgetState(m)
		}
	default:
		d.browserField(key, m)
	}
}

func (d decoder) browserField(key []byte, m *message) {
	switch string(key) {
	case "command":
		m.own().command = d.Label()
	case "args":
		m.own().argument = d.firstString()
	case "status":
		if d.looseString() == "failed" {
			m.own().hasFailed = true
		}
	case "_cite_metadata":
		for range d.Member("metadata_list") {
			m.own().browsed = d.results()
		}
	case "n7jupd_url":
		m.own().browsedPage.URL = d.String()
	case "n7jupd_title":
		m.own().browsedPage.Title = d.String()
	case "n7jupd_urls", "n7jupd_titles":
		isURL := string(key) == "n7jupd_urls"
		for i := range d.Array() {
			if i == len(m.browsed) {
				add(&m.own().browsed, result{})
			}
			if isURL {
				m.browsed[i].URL = d.String()
			} else {
				m.browsed[i].Title = d.String()
			}
		}
	case "result_source": // beside a result that is a message of its own
		d.resultField(key, &m.page)
	default:
		d.Skip()
	}
}

// queries accepts {queries: [...]}, a list of phrases and a list of {q}.
func (d decoder) queries() (phrases []string) {
	if d.Next() == wire.Object {
		for range d.Member("queries") {
			phrases = d.queries()
		}
		return phrases
	}
	for range d.Array() {
		if d.Next() != wire.Object {
			phrases = append(phrases, d.String())
			continue
		}
		for range d.Member("q") {
			phrases = append(phrases, d.String())
		}
	}
	return phrases
}

// The kinds of personal source that ChatGPT has no label of its own for.
const (
	memoryKind   = "memory"
	pastChatKind = "convo_search"
	filesKind    = "files"
)

func (d decoder) personalKind() (kind string) {
	if d.Next() != wire.Object {
		return safeKind(d.Label())
	}
	for range d.Member("type") {
		kind = d.Label()
	}
	return safeKind(kind)
}

// safeKind makes sure that a kind is a label and not somebody's text.
func safeKind(kind string) string {
	if kind == "" || !strings.HasPrefix(capture.Label(kind), `"`) {
		return "other"
	}
	return kind
}

// contextKind reads only the sort of a personal citation, never its text.
func (d decoder) contextKind() string {
	var sort string
	for range d.Member("conversation_context_type") {
		sort = d.Label()
	}
	switch {
	case strings.Contains(sort, "memory"):
		return memoryKind
	case sort == "", strings.Contains(sort, "conversation"), strings.Contains(sort, "chat"):
		return pastChatKind
	}
	return safeKind(sort)
}

// widgetState finds the deep-research report, which is JSON inside a string.
func (d decoder) widgetState(m *message) {
	readReport := func(d decoder) {
		for range d.Member("report_message") {
			m.own().report = d.message()
		}
	}
	if d.Next() != wire.String {
		readReport(d)
		return
	}
	if state := d.Bytes(); strings.Contains(string(state), `"report_message"`) && !d.decode(state, readReport) {
		m.own().report = nil
		d.found.Loss(d.at, "a deep-research report cannot be decoded", "export the conversation again")
	}
}

// time accepts epoch seconds, whole or not, and ISO text.
func (d decoder) time() time.Time {
	if d.Next() != wire.String {
		return schema.Epoch(d.Number().Value)
	}
	return capture.Time(d.String())
}

// looseString reads a field that holds other types in the normal course of things.
func (d decoder) looseString() string {
	if d.Next() == wire.String {
		return d.String()
	}
	d.Skip()
	return ""
}

func (d decoder) firstString() (first string) {
	if d.Next() != wire.Array {
		return d.looseString()
	}
	for i := range d.Array() {
		if i == 0 {
			first = d.looseString()
		} else {
			d.Skip()
		}
	}
	return first
}

func add[T any](list *[]T, item T) { *list = append(*list, item) }
