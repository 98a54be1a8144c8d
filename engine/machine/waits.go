package machine

import (
	"errors"
	"fmt"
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
