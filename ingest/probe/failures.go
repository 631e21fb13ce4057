package probe

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

const checkAddress = "check that --url points at your SearXNG"

// A busyError is a refusal that came with a time to try again.
type busyError struct {
	error
	wait time.Duration
}

// refusal explains a status other than 200. It quotes no body.
func refusal(response *http.Response) error {
	err := fmt.Errorf("HTTP %d: %s", response.StatusCode, explainStatus(response))
	if response.StatusCode == http.StatusTooManyRequests || response.StatusCode == http.StatusServiceUnavailable {
		if wait, ok := retryAfter(response.Header); ok {
			return &busyError{error: err, wait: wait}
		}
	}
	return err
}

func explainStatus(response *http.Response) string {
	switch status := response.StatusCode; {
	case status == http.StatusBadRequest:
		return "the instance rejects a parameter; check --locale and any parameters in --url"
	case status == http.StatusUnauthorized:
		return "the instance wants a login; give it in --url, as https://user:password@host"
	case status == http.StatusForbidden:
		return "the instance has JSON turned off; add json to search.formats in its settings.yml and restart it"
	case status == http.StatusTooManyRequests:
		return "the instance's limiter refuses the request; add this computer to pass_ip in its limiter.toml, " +
			"or set server.limiter to false in its settings.yml"
	case status >= http.StatusInternalServerError:
		return "the instance failed; look at its log"
	}
	if target, err := response.Location(); err == nil {
		return fmt.Sprintf("a redirect to %q was not followed; if that is your instance, give it as --url",
			target.Scheme+"://"+target.Host+target.Path)
	}
	return "there is no search endpoint here; " + checkAddress
}

// retryAfter reads the header's two forms: seconds, or a date. A date is
// measured on the server's clock where the answer gives it.
func retryAfter(header http.Header) (time.Duration, bool) {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0, false
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(until.Sub(now), 0), true
}

// unreachable explains a request that got no whole answer.
func unreachable(address *url.URL, err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // url.Error quotes the user name and every parameter
	}
	if failed, ok := errors.AsType[net.Error](err); ok && failed.Timeout() {
		return fmt.Errorf("%s did not answer in time; check that it is running, or raise --timeout", address.Host)
	}
	remedy := "start the instance, or " + checkAddress
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		remedy = "add its certificate to this computer's trusted ones"
	}
	return fmt.Errorf("no answer from %s (%w); %s", address.Host, err, remedy)
}
