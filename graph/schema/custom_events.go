package schema

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/graph/exec"
)

// customEvents gives each its type, a mutation that raises it, and a subscription.
func (b *builder) customEvents(events map[string]*definition.EventType) {
	b.from = builtIn
	b.root("Mutation", field{
		name: "eventRaise", args: "name: String!, data: JSON, idempotencyKey: String", typ: "Event!", resolver: raise("", "data"),
		doc: "Puts a custom event on the log. It does not wait for what that sets off.",
	})
	for _, name := range slices.Sorted(maps.Keys(events)) {
		if b.from = (&origin{"the event " + name, events[name].Newest.Pos}); b.mayName(name) {
			b.customEvent(events[name])
		}
	}
}

func (b *builder) customEvent(e *definition.EventType) {
	name, fields := e.Title+"Event", b.eventFields("Instance", "Task")
	var outputs, inputs []field
	for _, f := range e.Data {
		t := b.valueType(e.Title+"Context", &f.Field.Field)
		// The log may hold events from before a field was required.
		outputs = append(outputs, field{name: f.Name, typ: wrap(&f.Field.Field, t.output, false), doc: docOf(&f.Field.Field), resolver: nested(&f.Field.Field)})
		inputs = append(inputs, inputField(f, t, f.Required && f.Initial == nil))
	}
	if outputs != nil {
		b.define("type", e.Title+"Context", "", "", outputs)
		fields = append(fields, field{name: "context", typ: e.Title + "Context!", doc: "Its data, typed.", resolver: exec.Resolve(func(c *exec.Call, parent any) (any, error) {
			return later(caller(c).EventData(c.Context, parent.(event).Entry), func(data []byte) (_ any, err error) {
				var context members
				return context, json.Unmarshal(data, &context)
			}), nil
		})})
	}
	b.define("type", name, "Event", e.Newest.Description, fields)
	b.types[typeKey{e.Name, eventSort}] = name
	b.root("Mutation", field{
		name: lowerFirst(e.Title) + "Raise", args: b.input(e.Title+"RaiseInput", "!", inputs) + "idempotencyKey: String", typ: name + "!", resolver: raise(e.Title, "input"),
	})
	b.root("Subscription", field{name: lowerFirst(e.Title) + "Events", args: "after: String", typ: name + "!", resolver: subscription(bus.Interest{Process: e.Name})})
}

// raise resolves the raising of an event or, for "", of the one in the arguments.
func raise(name, dataArgument string) exec.Resolve {
	return func(c *exec.Call, _ any) (any, error) {
		args := c.Args()
		data, err := values(args, dataArgument)
		if err != nil {
			return nil, err
		}
		entry, err := caller(c).Raise(c.Context, name+word(args, "name"), data, word(args, "idempotencyKey"))
		return event{entry}, err
	}
}
