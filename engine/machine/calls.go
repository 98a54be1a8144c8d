package machine

import (
	"fmt"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/value"
)

// MaxCalls bounds the calls and raised events that one command sets off.
const MaxCalls = 1000

// Call asks for a method of a SmartObject. A Finish with its Wait answers it.
type Call struct {
	Instance ident.ID          `json:"instance"`
	Wait     ident.ID          `json:"wait"`
	Actor    string            `json:"actor,omitempty"`
	Object   string            `json:"object"`
	Method   definition.Method `json:"method"`
	// With is an object of columns.
	With RawJSON `json:"with"`
	// WantsResult reports that the process keeps something of the answer.
	WantsResult bool `json:"wantsResult,omitempty"`
	Depth       int  `json:"depth,omitempty"`
}

func (s *step) call(b *Branch, e *definition.CallEvent, wait ident.ID) error {
	object := s.Shared.Objects[e.Object]
	if object == nil || !object.Has(e.Method) {
		return fmt.Errorf("%s no longer has the method %s", e.Object, e.Method)
	}
	given, err := s.result(b, e.With)
	if err != nil {
		return err
	}
	with := []byte{'{'}
	for name, raw := range given.(map[string]any) {
		c := object.Column(name)
		if c == nil {
			return fmt.Errorf("%s no longer has the column %s", e.Object, name)
		}
		v, err := c.Read(raw)
		if err != nil {
			return fault.Within(name, err)
		}
		with = c.Append(value.AppendKey(with, name), v)
	}
	s.messages = append(s.messages, message{to: s.in.ID, command: Call{s.in.ID, wait, s.callerID(), e.Object, e.Method, append(with, '}'), e.Into != nil, s.depth}})
	return nil
}

// apply lets a Call travel as a message. Run carries it out itself.
func (Call) apply(*step) error { return nil }

// runCall returns the message with the answer, if that is there at once.
func runCall(instances Instances, call Call, number int) ([]message, error) {
	if number > MaxCalls {
		return []message{{call.Instance, Finish{Wait: call.Wait, Error: fmt.Sprintf("%d calls ran with no wait between them", MaxCalls), fatal: true}}}, nil
	}
	finish, err := instances.Call(call)
	if finish == nil {
		return nil, err
	}
	return []message{{call.Instance, *finish}}, err
}
