package machine

import (
	"strings"
	"time"

	"github.com/routeslip/routeslip/engine/definition"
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
