package machine

import (
	"net/http"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/outbound"
	"github.com/routeslip/routeslip/engine/value"
)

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
