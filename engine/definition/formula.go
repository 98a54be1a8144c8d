package definition

import (
	"errors"
	"strings"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/value"
)

// Formula is a value in a definition: a literal in which ${…} is filled in.
type Formula interface {
	// Eval returns input for value.Field.Accept.
	Eval(scope rule.Scope) (any, error)
	// Reads lists the datafields that it uses.
	Reads() []string
}

type constant struct{ raw any }

func (c constant) Eval(rule.Scope) (any, error) { return c.raw, nil }
func (constant) Reads() []string                { return nil }

type filled struct{ *rule.Template }

func (f filled) Reads() []string { return f.Template.Reads }

func (f filled) Eval(scope rule.Scope) (any, error) {
	if x := f.Sole(); x != nil {
		return x.Eval(scope)
	}
	text, err := f.Text(scope)
	return value.Literal{Text: text}, err
}

// composite is a list or, if it has keys, an object.
type composite struct {
	keys  []string
	parts []Formula
}

func (c composite) Reads() (fields []string) {
	for _, part := range c.parts {
		fields = append(fields, part.Reads()...)
	}
	return fields
}

func (c composite) Eval(scope rule.Scope) (_ any, err error) {
	list := make([]any, len(c.parts))
	for i, part := range c.parts {
		if list[i], err = part.Eval(scope); err != nil {
			return nil, err
		}
	}
	if c.keys == nil {
		return list, nil
	}
	object := make(map[string]any, len(list))
	for i, key := range c.keys {
		object[key] = list[i]
	}
	return object, nil
}

// formula reads a value for the field. A constant is checked here, in full.
func (r *reader) formula(env *rule.Env, n *node, f *value.Field) Formula {
	if n == nil {
		return nil
	}
	before := len(r.Faults)
	formula := r.part(env, n, f.Type)
	if c, ok := formula.(constant); ok && len(r.Faults) == before {
		v, err := f.Accept(c.raw)
		if refusal, ok := errors.AsType[*fault.Error](err); ok {
			r.Add(n.pos, "%s %s", refusal.Field, refusal.Message)
		}
		return constant{v}
	}
	return formula
}

func (r *reader) part(env *rule.Env, n *node, t value.Type) Formula {
	if n.kind == nullNode {
		return constant{}
	}
	if n.kind == scalarNode {
		return r.scalarPart(env, n, t)
	}
	var c composite
	if n.kind == mapNode {
		c.keys = []string{}
	}
	free, constants := t.Kind == value.JSON && !t.List, true
	if !free && (t.List != (n.kind == listNode) || !t.List && t.Kind != value.Object) {
		r.Add(n.pos, "expected %s here", t)
		return constant{}
	}
	for i, item := range n.items {
		itemType := t.Item()
		if n.kind == mapNode {
			c.keys = append(c.keys, n.keys[i].Text)
			if f := t.Field(n.keys[i].Text); f != nil {
				itemType = f.Type
			} else if !free {
				r.unknown(n.keys[i], "field", fieldNames(t))
				itemType = value.Type{Kind: value.JSON}
			}
		}
		c.parts = append(c.parts, r.part(env, item, itemType))
		_, isConstant := c.parts[i].(constant)
		constants = constants && isConstant
	}
	if constants {
		raw, _ := c.Eval(nil)
		return constant{raw}
	}
	return c
}

func (r *reader) scalarPart(env *rule.Env, n *node, t value.Type) Formula {
	template := r.template(env, n)
	if template == nil {
		return constant{}
	}
	if text, ok := template.Constant(); ok && t.Kind == value.File {
		r.Add(n.pos, "a File can only be copied from another, as in ${data.receipt}")
		return constant{}
	} else if ok {
		return constant{value.Literal{Text: text, Bare: n.Bare}}
	}
	if x := template.Sole(); x != nil {
		if err := x.Fits(t); err != nil {
			r.Add(n.pos, "%v", err)
		}
	} else if t.List || !t.Kind.Textual() && !t.Kind.Temporal() && t.Kind != value.JSON {
		r.Add(n.pos, "this is text, but %s is needed: write one ${…} and nothing else", t)
	}
	return filled{template}
}

// template returns nil if the node is absent or faulty.
func (r *reader) template(env *rule.Env, n *node) *rule.Template {
	if !r.isText(n) {
		return nil
	}
	template, faults := env.Template(n.Text)
	r.ruleFaults(n, faults)
	return template
}

// condition returns nil if the node is absent or faulty.
func (r *reader) condition(env *rule.Env, n *node) *rule.Expr {
	return r.expression(env, n, value.Type{Kind: value.Boolean})
}

// expression reads a bare rule whose result is of the type.
func (r *reader) expression(env *rule.Env, n *node, t value.Type) *rule.Expr {
	if !r.isText(n) {
		return nil
	}
	if strings.HasPrefix(n.Text, "${") {
		r.Add(n.pos, "this is a bare expression: remove ${ and }")
		return nil
	}
	x, faults := env.Compile(n.Text)
	r.ruleFaults(n, faults)
	if x != nil {
		if err := x.Fits(t); err != nil {
			r.Add(n.pos, "%v", err)
		}
	}
	return x
}

func (r *reader) ruleFaults(n *node, faults []*rule.Error) {
	for _, f := range faults {
		r.Add(n.within(f.Offset), "%s", f.Message)
	}
}

func fieldNames(t value.Type) (names []string) {
	for _, f := range t.Fields {
		names = append(names, f.Name)
	}
	return names
}
