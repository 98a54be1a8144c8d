package machine

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/outbound"
	"github.com/routeslip/routeslip/engine/value"
)

func (s *step) waiting(id ident.ID) *Branch {
	if i := slices.IndexFunc(s.in.Flow.Branches, func(b *Branch) bool { return b.Wait != nil && !b.Wait.Again && b.Wait.ID == id }); i >= 0 {
		return s.in.Flow.Branches[i]
	}
	return nil
}

// Finish brings the end of an http event, a call or a subprocess. It does nothing if
// the instance no longer waits for that.
type Finish struct {
	Wait ident.ID
	// Error is why it failed. Otherwise Response is that of a request, and Result that of a call or the data of a subprocess.
	Error    string
	Response *outbound.Response
	Result   any
	// Refused reports that the receiver has certainly not carried the request out.
	Refused bool

	fatal bool
	files Files
}

func (c Finish) apply(s *step) error {
	b := s.waiting(c.Wait)
	if b == nil {
		return nil
	}
	if b.Wait.Void {
		b.Wait, s.Changed = nil, true
		return nil
	}
	if b.Wait, b.Sent, s.Changed = nil, c.Wait, true; c.Refused && !s.in.Transient() {
		b.Sent = 0
	}
	s.received = c.files
	var err error
	switch {
	case c.fatal || c.Refused && s.in.Transient():
		err = fatal{errors.New(c.Error)}
	case c.Error != "":
		err = errors.New(c.Error)
	default:
		err = c.store(s, b, definition.IntoOf(s.current(b)))
	}
	if err != nil {
		s.raise(b, err)
	} else {
		b.next()
	}
	return nil
}

func (c Finish) store(s *step, b *Branch, into []definition.Assignment) (err error) {
	result, response := c.Result, map[string]any{}
	if c.Response != nil && into != nil {
		text := s.redact(string(c.Response.Body)) // a receiver may echo what it was sent
		var decoded any
		// Text that happens to be a number stays text, unless it is sent as JSON.
		isJSON := strings.Contains(c.Response.ContentType, "json") || strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
		if result = text; isJSON && value.Unmarshal([]byte(text), &decoded) == nil {
			if result, err = value.JSON.Read(decoded); err != nil {
				return fmt.Errorf("the response: %w", err)
			}
		}
		response = map[string]any{"status": int64(c.Response.Status), "body": result}
	}
	outer := s.scope(b)
	return s.assign(b, into, func(name string) any {
		switch name {
		case "result":
			return result
		case "response":
			return response
		}
		return outer(name)
	})
}

// FinishAsync ends an async event for someone who may.
type FinishAsync struct {
	Wait ident.ID
	Data map[string]any
}

func (c FinishAsync) apply(s *step) error {
	var event *definition.AsyncEvent
	b := s.waiting(c.Wait)
	if b != nil {
		event, _ = s.current(b).(*definition.AsyncEvent)
	}
	switch {
	case !s.manages() && (event == nil && !s.version.FinishesAny(s.Caller) || event != nil && !s.Caller.HoldsAny(event.By)):
		return fault.New(fault.Forbidden, "you may not finish this event")
	case event == nil:
		return fault.New(fault.Conflict, "no async event waits under this serial number")
	}
	writes, err := s.accept(c.Data, s.version.Fields, s.uploads, func(f *definition.Field) string {
		if slices.Contains(event.Edit, f.Name) {
			return ""
		}
		return "cannot be edited in " + event.Title
	})
	if err != nil {
		return err
	}
	s.in.Flow.Actor, s.Changed = s.Caller.ID, true
	b.next()
	return s.change(writes, b.Activity, true)
}

// Request builds the request of an http event, or returns nil if the instance
// no longer waits for it. It is built when it is sent, so that no secret is
// stored. Its error is a *Need, or why it cannot be built.
func Request(env Env, in *Instance, wait ident.ID) (_ *outbound.Request, err error) {
	defer catchNeed(&err)
	s := newStep(env, in)
	b := s.waiting(wait)
	if b == nil || b.Wait.Void {
		return nil, nil
	}
	e, calls := s.current(b).(*definition.HTTPEvent)
	if !calls {
		return nil, nil
	}
	scope := s.scope(b)
	r := &outbound.Request{Method: e.Method, Key: s.serial(wait), Headers: map[string]string{}, Hosts: slices.Clip(s.version.Hosts)}
	if s.require(e.URL.Reads); e.Sign != nil {
		s.require(e.Sign.Reads)
	}
	var fixed bool
	if r.URL, fixed, err = e.URL.Address(scope, "settings", "secrets"); err != nil {
		return nil, err
	} else if fixed {
		r.Hosts = append(r.Hosts, outbound.HostOf(r.URL))
	}
	for name, template := range e.Headers {
		if r.Headers[http.CanonicalHeaderKey(name)], err = s.text(b, template); err != nil {
			return nil, err
		}
	}
	if e.Sign != nil {
		if r.Secret, err = e.Sign.Complete(scope); err != nil {
			return nil, err
		}
	}
	if e.Body != nil {
		err = s.addBody(b, r, e.Body)
	}
	return r, err
}

// addBody sends text as it is, and anything else as JSON.
func (s *step) addBody(b *Branch, r *outbound.Request, body definition.Formula) error {
	doc, err := s.evaluate(b, body, &value.Field{Name: "body", Type: value.Type{Kind: value.JSON}, Required: true})
	if err != nil {
		return err
	}
	contentType := "application/json"
	r.Body = []byte(doc.(value.Document))
	if text, isText := doc.(value.Document).Decode().(string); isText {
		r.Body, contentType = []byte(text), "text/plain; charset=utf-8"
	}
	if r.Headers["Content-Type"] == "" {
		r.Headers["Content-Type"] = contentType
	}
	return nil
}
