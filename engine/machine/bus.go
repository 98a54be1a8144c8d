package machine

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/value"
)

// Heard is an event of the log, as a policy or a waiting instance gets it.
type Heard struct {
	Cursor string    `json:"cursor"`
	Kind   Kind      `json:"kind"`
	At     time.Time `json:"at"`
	// Subject is the event's Process.
	Subject string    `json:"subject"`
	Ref     ident.Ref `json:"ref,omitzero"`
	Actor   string    `json:"actor,omitempty"`
	Data    RawJSON   `json:"data"`
	Depth   int       `json:"depth,omitempty"`
}

// context returns the event's data as rules see it, and its files.
func (s *step) context(h *Heard) (_ any, files Files) {
	event := s.Shared.EventOf(h.Subject)
	if event == nil {
		return value.Document(h.Data), nil
	}
	data, files := DecodeFields(event.Fields(), h.Data), Files{}
	for _, file := range event.Fields().Type().Files(data) {
		files[value.FileOf(file).ID] = value.FileOf(file)
	}
	return data, files
}

// DecodeFields reads an object that was stored under other fields, perhaps. What no longer fits is left out.
func DecodeFields(fields definition.Fields, data RawJSON) map[string]any {
	raw, values := map[string]any{}, map[string]any{}
	_ = value.Unmarshal(data, &raw) // no data gives no fields
	for _, f := range fields {
		if v, err := f.Stored(raw[f.Name]); v != nil && err == nil {
			values[f.Name] = v
		}
	}
	return values
}

// eventValue is `event` in a rule.
func (s *step) eventValue(h *Heard) map[string]any {
	data, _ := s.context(h)
	event := map[string]any{"kind": string(h.Kind), "cursor": h.Cursor, "at": h.At, "actor": orNull(h.Actor), "data": data, "name": nil, "process": nil, "task": nil}
	if _, name, prefixed := strings.Cut(h.Subject, ":"); prefixed {
		event["name"] = name
	} else {
		event["process"] = h.Subject
	}
	if h.Ref.Task != 0 {
		event["task"] = h.Ref.String()
	}
	return event
}

// NewTransient returns what a Raise or a React begins with: an instance of an
// event type or a policy. Its id is negative, so that no caller can name it.
func NewTransient(l *definition.Lineage, id ident.ID) *Instance { return New(l, -id) }

// Transient reports whether NewTransient made the instance.
func (in *Instance) Transient() bool { return in.ID < 0 }

// Raise puts a custom event on the log. With no caller it needs no right, and Files are those that it may hold.
type Raise struct {
	Data map[string]any
	// Scheduled marks the event of a schedule.
	Scheduled bool
	Files     Files

	// from is the instance that waits to hear whether it was refused.
	from ident.ID
}

func (c Raise) apply(s *step) error {
	source := s.uploads
	if s.Caller == nil || c.from != 0 {
		s.received, source = c.Files, s.held
	} else if !s.Caller.Admin && !s.process.Access().MayStart(s.Caller) {
		return fault.New(fault.Forbidden, "you may not raise %s", strings.TrimPrefix(s.in.Process, definition.EventPrefix))
	}
	if err := s.start(s.callerID(), c.Data, source, nil); err != nil {
		return err
	}
	data := s.version.Fields.Type().Append(nil, s.in.Data)
	if len(data) > MaxValueBytes {
		return fault.New(fault.LimitExceeded, "an event's data must be at most %d MB", MaxValueBytes>>20)
	}
	e := s.emit(map[bool]Kind{false: Custom, true: Scheduled}[c.Scheduled], data[:len(data)-1])
	e.Instance = 0
	return nil
}

func (s *step) raiseEvent(b *Branch, e *definition.RaiseEvent, wait ident.ID) error {
	if s.Shared.Events[e.Title] == nil {
		return fmt.Errorf("there is no longer an event %s", e.Title)
	}
	s.require(e.With.Reads())
	with, err := e.With.Eval(s.scope(b))
	if err == nil {
		s.messages = append(s.messages, message{wait, raising{e.Title, Raise{Data: maps.Clone(with.(map[string]any)), Files: s.held(nil), from: s.in.ID}}})
	}
	return err
}

// raising is a Raise on its way from a server event.
type raising struct {
	event string
	Raise
}

// runRaise returns the message that lets the branch go on, or tells it why it cannot.
func runRaise(env *Env, instances Instances, wait ident.ID, r raising, number int) ([]message, error) {
	finish := Finish{Wait: wait}
	if number > MaxCalls {
		finish.Error, finish.fatal = fmt.Sprintf("%d events were raised with no wait between them", MaxCalls), true
	} else if _, err := stepOnce(env, instances, NewTransient(env.Shared.Events[r.event].Lineage, wait), r.Raise); err != nil {
		if finish.Error = r.event + " cannot be raised: " + err.Error(); fault.CodeOf(err) == fault.Internal {
			return nil, err
		}
	}
	return []message{{r.from, finish}}, nil
}

// MatchKey sums up an event's name and the values of some of its fields, so that
// those who wait for just these can be looked up.
func MatchKey(event *definition.EventType, fields []string, values map[string]any) string {
	text := []byte(event.Title)
	for _, name := range fields {
		v, f := values[name], event.Fields().Get(name)
		if d, isDecimal := v.(*apd.Decimal); isDecimal {
			v, _ = new(apd.Decimal).Reduce(d)
		}
		if text = append(text, " "+name...); f != nil {
			text = f.Append(text, v)
		}
	}
	sum := sha256.Sum256(text)
	return base64.RawStdEncoding.EncodeToString(sum[:18])
}

// listen works out the key of a wait for an event. An empty value would match events that say nothing, so it is an error.
func (s *step) listen(b *Branch, e *definition.ListenEvent) (key string, _ error) {
	event := s.Shared.Events[e.Title]
	if event == nil {
		return "", fmt.Errorf("there is no longer an event %s", e.Title)
	}
	values := map[string]any{}
	if e.Match != nil {
		s.require(e.Match.Reads())
		given, err := e.Match.Eval(s.scope(b))
		if err != nil {
			return "", err
		}
		for _, name := range e.Keys {
			f := event.Fields().Get(name)
			if f == nil {
				return "", fmt.Errorf("%s no longer has the field %s", e.Title, name)
			}
			if values[name], err = f.Read(given.(map[string]any)[name]); err != nil {
				return "", fault.Within(name, err)
			} else if values[name] == nil {
				return "", fmt.Errorf("the match for %s is empty", name)
			}
		}
	}
	return MatchKey(event, e.Keys, values), nil
}

// Hear brings an event whose key is that of a wait. It does nothing if the
// instance no longer waits, or if the wait has a rule that the event does not pass.
type Hear struct {
	Wait ident.ID
	Heard
}

func (c Hear) apply(s *step) error {
	b := s.waiting(c.Wait)
	if b == nil {
		return nil
	}
	e := s.current(b).(*definition.ListenEvent)
	s.heard = &c.Heard
	defer func() { s.heard = nil }()
	finish := Finish{Wait: c.Wait}
	if holds, err := s.holds(b, e.Rule); err != nil {
		finish.Error = err.Error()
	} else if !holds {
		return nil
	}
	finish.Result, finish.files = s.context(&c.Heard)
	return finish.apply(s)
}
