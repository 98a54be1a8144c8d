package machine

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"

	"github.com/cockroachdb/apd/v3"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
)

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
		given, err := s.result(b, e.Match)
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

// answered is an instance's wait that is being given an event.
type answered struct {
	instance ident.ID
	*Wait
}

// listenerID returns the id of a new wait for an event. Events are addressed to
// a wait when they commit, and given to it later. So a wait that takes over from
// one with the same key keeps its id, and gets those that are on their way:
//
//	A and B commit, both addressed to wait 7.
//	A ends wait 7, and the loop begins the next as 7.
//	B ends that one.
func (s *step) listenerID(key string) ident.ID {
	if last := s.answered; last != nil && last.instance == s.in.ID && last.Key == key && s.waiting(last.ID) == nil {
		return last.ID
	}
	return s.NewID()
}

// Hear brings an event whose key is that of a wait. It does nothing if the
// instance no longer waits, or if the wait has a rule that the event does not pass.
type Hear struct {
	Wait ident.ID
	Heard
}

func (c Hear) answers(in *Instance) *answered {
	for _, b := range in.Flow.Branches {
		if b.Wait != nil && b.Wait.ID == c.Wait {
			return &answered{in.ID, b.Wait}
		}
	}
	return nil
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
