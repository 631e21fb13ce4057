// Package probe asks the user's own SearXNG for each phrase in each locale and
// saves the answers as a HAR, which then loads like any other capture. It is
// the only package that uses the network.
package probe

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

// maxRetries bounds how often one search is repeated at the server's request.
const maxRetries = 3

var errInterrupted = errors.New("interrupted; to go on, run it again without the phrases that are done")

// A Plan is one run: every phrase in every locale.
type Plan struct {
	Endpoint *url.URL // from ParseAddress
	Phrases  []string
	Locales  []string
	Pause    time.Duration // between one answer and the next request
	Timeout  time.Duration // for one request, its body included
	MaxWait  time.Duration // the longest Retry-After to wait for
	Progress io.Writer     // gets a line for each search and each wait
}

// Searches is the number of searches in a whole run.
func (p Plan) Searches() int { return len(p.Phrases) * len(p.Locales) }

// Run adds each answer to the archive as it arrives, and stops at the first
// search that fails, with an error that ends in the remedy. A phrase is asked
// in all locales before the next, so that the locales are compared at nearly
// the same time and a run that stops early is still balanced.
func (p Plan) Run(ctx context.Context, archive *Archive) error {
	client := &http.Client{Timeout: p.Timeout, CheckRedirect: followOnSameHost}
	defer client.CloseIdleConnections()

	var pause time.Duration
	for index := range p.Searches() {
		phrase, locale := p.Phrases[index/len(p.Locales)], p.Locales[index%len(p.Locales)]
		place := fmt.Sprintf("search %d of %d (%s, %q)", index+1, p.Searches(), locale, phrase)
		found, err := p.searchAfter(ctx, client, pause, searchURL(p.Endpoint, phrase, locale))
		if err == nil {
			err = archive.add(found)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", place, err)
		}
		fmt.Fprintf(p.Progress, "%s: %s\n", place, found.summary())
		pause = p.Pause
	}
	return nil
}

// searchAfter waits, searches, and repeats that while the server names a time
// to come back.
func (p Plan) searchAfter(ctx context.Context, client *http.Client, wait time.Duration, address *url.URL) (answer, error) {
	for retries := 0; ; retries++ {
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
		found, err := search(ctx, client, address)
		if err != nil && ctx.Err() != nil {
			return answer{}, errInterrupted
		}
		busy, isBusy := errors.AsType[*busyError](err)
		if !isBusy || retries == maxRetries {
			return found, err
		}
		if busy.wait > p.MaxWait {
			return answer{}, fmt.Errorf("asked to wait %s, longer than --max-wait: %w", busy.wait, err)
		}
		wait = max(busy.wait, p.Pause)
		fmt.Fprintf(p.Progress, "the instance is busy; waiting %s\n", wait)
	}
}

// searchURL keeps the endpoint's own parameters, such as engines.
func searchURL(endpoint *url.URL, phrase, locale string) *url.URL {
	parameters := endpoint.Query()
	parameters.Set("q", phrase)
	parameters.Set("language", locale)
	parameters.Set("format", "json")
	address := *endpoint
	address.RawQuery = parameters.Encode()
	return &address
}
