package definition

import (
	"github.com/routeslip/routeslip/engine/definition/format"
	"github.com/routeslip/routeslip/engine/value"
)

var callKeys = keysOf[format.Call]("call")

func (r *processReader) callEvent(at place, n *node) *CallEvent {
	e := &CallEvent{
		Object: r.text(r.needs(n, "a call", "object")), With: r.with(at, n.get("with")), Into: r.into(at, n.get("into")),
		Method: Method(r.choice(r.needs(n, "a call", "method"), "method", callKeys.words("method")...)),
	}
	if e.Title = e.Object + "." + string(e.Method); r.shared == nil {
		return e
	}
	o, with := r.objectNamed(n.get("object"), r.shared.Objects), n.get("with")
	if o == nil || o.Table == nil || e.Method == "" {
		return e
	}
	if !o.Has(e.Method) {
		r.Add(n.get("method").pos, "%s does not have the method %s: add it to its methods", o.Name, e.Method)
	}
	if with != nil && with.kind == mapNode {
		r.part(at.scope.env(), with, o.Type())
	}
	for _, c := range o.Columns {
		needed := c.Required && !c.Stored.HasDefault && !c.Stored.Generated
		if e.Method != CreateRow {
			needed = e.Method != ListRows && o.IsKey(c)
		}
		if needed && (with == nil || with.get(c.Name) == nil) {
			r.Add(n.pos, "%s needs %s, so with must give it", e.Title, c.Name)
		}
	}
	return e
}

// with reads the values that an event passes on. Their receiver gives them their types.
func (r *processReader) with(at place, n *node) Formula {
	if n != nil && n.kind == mapNode {
		return r.part(at.scope.env(), n, value.Type{Kind: value.JSON})
	}
	if n != nil {
		r.Add(n.pos, "with gives fields their values, as in with: { amount: 1 }")
	}
	return constant{map[string]any{}}
}
