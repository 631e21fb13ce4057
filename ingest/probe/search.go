package probe

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

const (
	maxAnswerBytes = 16 << 20 // counted after decompression
	maxRedirects   = 5
)

// An answer is one search that SearXNG answered with JSON.
type answer struct {
	address   *url.URL
	protocol  string
	startedAt time.Time
	took      time.Duration
	body      []byte
	lists     resultLists
}

type resultLists struct {
	Results      []json.RawMessage `json:"results"`
	Unresponsive []json.RawMessage `json:"unresponsive_engines"`
}

func (a answer) summary() string {
	summary := fmt.Sprintf("results %d", len(a.lists.Results))
	if silent := len(a.lists.Unresponsive); silent > 0 {
		summary += fmt.Sprintf(", unresponsive engines %d", silent)
	}
	return summary
}

// search sends one request. net/http turns a user and password in the address
// into basic authentication.
func search(ctx context.Context, client *http.Client, address *url.URL) (answer, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return answer{}, unreachable(address, err)
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", "citetrace")

	found := answer{address: address, startedAt: time.Now()}
	response, err := client.Do(request)
	if err != nil {
		return answer{}, unreachable(address, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return answer{}, refusal(response)
	}
	found.body, err = io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes+1))
	if err != nil {
		return answer{}, unreachable(address, err)
	}
	if len(found.body) > maxAnswerBytes {
		return answer{}, fmt.Errorf("the answer is larger than %d MiB; %s", maxAnswerBytes>>20, checkAddress)
	}
	if json.Unmarshal(found.body, &found.lists) != nil || found.lists.Results == nil {
		return answer{}, fmt.Errorf("the answer is not SearXNG's JSON; %s, and not at a login page in front of it", checkAddress)
	}
	found.protocol, found.took = response.Proto, time.Since(found.startedAt)
	return found, nil
}

// followOnSameHost keeps phrases and credentials with the server that the user
// named, and never steps down from https to http.
func followOnSameHost(next *http.Request, earlier []*http.Request) error {
	from, to := earlier[len(earlier)-1].URL, next.URL
	if len(earlier) > maxRedirects || to.Host != from.Host || (to.Scheme != from.Scheme && to.Scheme != "https") {
		return http.ErrUseLastResponse
	}
	if to.User == nil {
		to.User = from.User
	}
	return nil
}
