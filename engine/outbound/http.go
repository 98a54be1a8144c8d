package outbound

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

const (
	httpTimeout  = 30 * time.Second
	maxRedirects = 5
	maxResponse  = 8 << 20
)

// Request is a call to another system.
type Request struct {
	Method, URL string
	Headers     map[string]string
	Body        []byte
	// Key is sent as Idempotency-Key, and is the same on every attempt.
	Key string
	// Secret, if set, signs it as Standard Webhooks has it, with Key as its id.
	Secret string
	// Hosts are all that may be called: host (any port), host:port, or
	// *.domain (any name below it, but not the domain itself).
	Hosts []string
}

// Response is a 2xx answer.
type Response struct {
	Status      int
	ContentType string
	Body        []byte
}

var (
	transport = &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		ForceAttemptHTTP2:   true,
		MaxIdleConns:        100,
		MaxIdleConnsPerHost: 16,
		IdleConnTimeout:     90 * time.Second,
		TLSHandshakeTimeout: httpTimeout,
	}

	headerName  = regexp.MustCompile("^[-!#$%&'*+.^_`|~0-9A-Za-z]+$")
	headerValue = regexp.MustCompile(`^[^\x00-\x08\x0a-\x1f\x7f]*$`)

	errRedirects = fmt.Errorf("the server redirected more than %d times", maxRedirects)
)

// Do makes one attempt at a request. Errors give the status or the cause, and
// never the URL, a header or the response, which may hold secrets or hidden data.
func Do(ctx context.Context, r Request) (*Response, error) {
	ctx, cancel := context.WithTimeout(ctx, httpTimeout)
	defer cancel()
	request, err := r.build(ctx)
	if err != nil {
		return nil, &Permanent{err}
	}
	client := http.Client{Transport: tracedTransport{transport}, CheckRedirect: r.checkRedirect}
	response, err := client.Do(request)
	if err != nil {
		return nil, cause(err)
	}
	defer func() { _ = response.Body.Close() }()
	if err := CheckStatus(response.StatusCode); err != nil {
		return nil, err
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponse+1))
	if err != nil {
		return nil, cause(err)
	}
	if len(body) > maxResponse {
		return nil, &Permanent{fmt.Errorf("the response is larger than %d MB", maxResponse>>20)}
	}
	return &Response{Status: response.StatusCode, ContentType: response.Header.Get("Content-Type"), Body: body}, nil
}

func (r Request) build(ctx context.Context) (*http.Request, error) {
	if HostOf(r.URL) == "" {
		return nil, errors.New("the URL is not a valid http or https URL")
	}
	request, err := http.NewRequestWithContext(ctx, strings.ToUpper(r.Method), r.URL, bytes.NewReader(r.Body))
	if err != nil {
		return nil, errors.New("the method is not valid")
	}
	if !allowed(request.URL, r.Hosts) {
		return nil, errors.New("the URL's host is not among the allowed hosts")
	}
	// net/url escapes a space in a path, but one in a query would break the request line.
	request.URL.RawQuery = strings.ReplaceAll(request.URL.RawQuery, " ", "%20")
	for name, text := range r.Headers {
		request.Header.Set(name, text)
	}
	if r.Key != "" {
		request.Header.Set("Idempotency-Key", r.Key)
	}
	if err := r.sign(request.Header); err != nil {
		return nil, err
	}
	for name, texts := range request.Header {
		if !headerName.MatchString(name) || !headerValue.MatchString(texts[0]) {
			return nil, errors.New("a header has a character that HTTP does not allow, such as a line break")
		}
	}
	return request, nil
}

func (r Request) sign(header http.Header) error {
	if r.Secret == "" {
		return nil
	}
	signer, err := webhooks.NewWebhook(r.Secret)
	if err != nil {
		return errors.New("the secret to sign with must be base64, with or without whsec_ before it")
	}
	now := time.Now()
	signature, err := signer.Sign(r.Key, now, r.Body)
	header.Set(webhooks.HeaderWebhookID, r.Key)
	header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	header.Set(webhooks.HeaderWebhookSignature, signature)
	return err
}

// checkRedirect keeps a redirect to the allowed hosts. Once the way has left
// the first host it drops every header, also the Referer, which holds our URL.
func (r Request) checkRedirect(next *http.Request, via []*http.Request) error {
	if !allowed(next.URL, r.Hosts) {
		return &Permanent{errors.New("the server redirected to a host that is not among the allowed hosts")}
	}
	if len(via) > maxRedirects {
		return errRedirects
	}
	if slices.ContainsFunc(via, func(earlier *http.Request) bool {
		return earlier.URL.Scheme != next.URL.Scheme || hostOf(earlier.URL) != hostOf(next.URL)
	}) {
		clear(next.Header)
	}
	return nil
}

// CheckStatus returns the failure that a status stands for, if any.
func CheckStatus(status int) error {
	if status/100 == 2 {
		return nil
	}
	err := errors.New(strings.TrimSpace(fmt.Sprintf("the server answered %d %s", status, http.StatusText(status))))
	if status/100 == 4 && status != http.StatusRequestTimeout && status != http.StatusTooManyRequests {
		return &Permanent{err}
	}
	return err
}

// cause words a failure anew, because the errors of net/http quote the URL,
// and sometimes what the server sent.
func cause(err error) error {
	if permanent, ok := errors.AsType[*Permanent](err); ok {
		return permanent
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("the host's name could not be resolved")
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return errors.New("the server's certificate is not trusted")
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return fmt.Errorf("the connection failed: %w", errno)
	}
	switch {
	case errors.Is(err, errRedirects):
		return errRedirects
	case errors.Is(err, context.Canceled):
		return context.Canceled
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("the server did not answer in time: %w", context.DeadlineExceeded)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the server closed the connection before it had answered")
	}
	return errors.New("the server gave no valid HTTP response")
}
