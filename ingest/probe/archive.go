package probe

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"time"
)

const (
	harOpening = `{"log":{"version":"1.2","creator":{"name":"citetrace probe","version":"1"},"entries":[` + "\n"
	harClosing = "]}}\n"
)

// An Archive is a HAR file that is complete after every answer, so a run that
// is killed loses at most the search under way.
type Archive struct {
	file     *os.File
	end      int64 // where the closing brackets start
	searches int
}

// CreateArchive creates a file that only its owner can read. It never
// overwrites one.
func CreateArchive(path string) (*Archive, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s exists already; give -o a new name", path)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; give -o a file in a folder that you can write to", err)
	}
	return &Archive{file: file}, nil
}

// Searches is the number of answers saved.
func (a *Archive) Searches() int { return a.searches }

// Close closes the file, and removes it if it holds no answer.
func (a *Archive) Close() error {
	err := a.file.Close()
	if a.searches == 0 {
		return errors.Join(err, os.Remove(a.file.Name()))
	}
	return err
}

func (a *Archive) add(found answer) error {
	text := bytes.NewBufferString(",")
	if a.searches == 0 {
		text = bytes.NewBufferString(harOpening)
	}
	encoder := json.NewEncoder(text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(harEntry(found)); err != nil {
		return fmt.Errorf("encode the answer: %w", err)
	}
	length := int64(text.Len())
	text.WriteString(harClosing)
	if _, err := a.file.WriteAt(text.Bytes(), a.end); err != nil {
		return fmt.Errorf("%w; free some disk space", err)
	}
	a.end += length
	a.searches++
	return nil
}

type object = map[string]any

// harEntry has every field that HAR 1.2 requires, and no header or cookie.
func harEntry(found answer) object {
	address, parameters := withoutCredentials(found.address)
	none := []object{}
	milliseconds := found.took.Milliseconds()
	return object{
		"startedDateTime": found.startedAt.UTC().Format(time.RFC3339Nano),
		"time":            milliseconds,
		"timings":         object{"send": 0, "wait": milliseconds, "receive": 0},
		"cache":           object{},
		"request": object{
			"method": http.MethodGet, "url": address, "queryString": parameters, "httpVersion": found.protocol,
			"headers": none, "cookies": none, "headersSize": -1, "bodySize": 0,
		},
		"response": object{
			"status": http.StatusOK, "statusText": "OK", "redirectURL": "", "httpVersion": found.protocol,
			"headers": none, "cookies": none, "headersSize": -1, "bodySize": -1,
			"content": object{"size": len(found.body), "mimeType": "application/json", "text": string(found.body)},
		},
	}
}

// withoutCredentials drops the user and password, and every parameter that does
// not describe the search: SearXNG takes engine tokens there, and proxies keys.
func withoutCredentials(address *url.URL) (string, []object) {
	sent, kept := address.Query(), url.Values{}
	var parameters []object
	for _, name := range []string{"categories", "engines", "format", "language", "pageno", "q", "safesearch", "time_range"} {
		if value := sent.Get(name); value != "" {
			kept.Set(name, value)
			parameters = append(parameters, object{"name": name, "value": value})
		}
	}
	public := url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path, RawQuery: kept.Encode()}
	return public.String(), parameters
}
