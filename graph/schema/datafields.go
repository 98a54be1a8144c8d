package schema

import (
	"cmp"
	"encoding/json"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/store"
)

// valueType is the GraphQL types of a datafield's items.
type valueType struct{ output, input, filter string }

// valueType defines the types that an Enum or Object field needs, below an owner's name.
func (b *builder) valueType(owner string, f *value.Field) (types valueType) {
	defer func() { b.valueTypes[f] = types }()
	switch f.Kind {
	case value.Enum:
		name := b.valueTypeName(owner, f.Name)
		values := make([]field, len(f.Values))
		for i, word := range f.Values {
			values[i].name = word
		}
		b.define("enum", name, "", "", values)
		return valueType{name, name, b.operatorFilter(name, name, value.Enum)}
	case value.Object:
		name := b.valueTypeName(owner, f.Name)
		var outputs, inputs []field
		for _, sub := range f.Fields {
			t := b.valueType(name, sub)
			outputs = append(outputs, field{name: sub.Name, typ: wrap(sub, t.output, sub.Required), doc: docOf(sub), resolver: nested(sub)})
			outputs = append(outputs, b.nestedReference(sub)...)
			inputs = append(inputs, field{name: sub.Name, typ: wrap(sub, t.input, sub.Required && sub.Default == nil), doc: docOf(sub)})
		}
		b.define("type", name, "", "", outputs)
		b.define("input", name+"Input", "", "", inputs)
		return valueType{output: name, input: name + "Input"}
	case value.File:
		return valueType{output: "File", input: "ID"}
	case value.User:
		return valueType{"User", "ID", "UserFilter"}
	case value.XML:
		return valueType{"XML", "XML", "StringFilter"}
	}
	return valueType{string(f.Kind), string(f.Kind), string(f.Kind) + "Filter"}
}

func wrap(f *value.Field, item string, nonNull bool) string {
	if f.List {
		item = "[" + item + "!]"
	}
	if nonNull {
		return item + "!"
	}
	return item
}

func docOf(f *value.Field) string { return cmp.Or(f.Description, f.Label) }

// members is the value of an Object or a File.
type members map[string]json.RawMessage

func nested(f *value.Field) exec.Resolve {
	return func(c *exec.Call, parent any) (any, error) { return fromJSON(c, f.Type, parent.(members)[f.Name]) }
}

// fromJSON makes a resolver's value from stored JSON. Only users, files and objects,
// which have a selection of their own, need decoding.
func fromJSON(c *exec.Call, t value.Type, stored []byte) (_ any, err error) {
	switch {
	case len(stored) == 0:
		return nil, nil
	case t.Kind != value.User && t.Kind != value.Object && t.Kind != value.File:
		return exec.Raw(stored), nil
	case t.List:
		var items []json.RawMessage
		err = json.Unmarshal(stored, &items)
		list := make([]any, len(items))
		for i := 0; i < len(items) && err == nil; i++ {
			list[i], err = fromJSON(c, t.Item(), items[i])
		}
		return list, err
	case t.Kind == value.User:
		return user(c, unquote(stored)), nil
	}
	var object members
	return object, json.Unmarshal(stored, &object)
}

// datafield returns the output field of a process's datafield or, with a step, of an activity's.
func datafield(step *definition.Step, p *definition.Property, t valueType) field {
	stored := func(c *exec.Call, r *store.Record) []byte {
		if p.VisibleTo != nil && !p.Shows(caller(c).User()) {
			return nil
		}
		if step != nil {
			return activityValue(c, r, p.Name)
		}
		return r.JSON(query.Property(p.Name))
	}
	f := field{name: p.Name, typ: wrap(&p.Field.Field, t.output, p.Always && p.VisibleTo == nil && step == nil), doc: docOf(&p.Field.Field), deprecated: p.Removed}
	if p.Kind != value.User && !p.MayBeApart {
		f.resolver = exec.Write(func(dst []byte, c *exec.Call, parent any) []byte { return append(dst, stored(c, record(parent))...) })
		return f
	}
	f.resolver = exec.Resolve(func(c *exec.Call, parent any) (any, error) {
		r := record(parent)
		if cell := stored(c, r); string(cell) != store.Apart {
			return fromJSON(c, p.Type, cell)
		}
		return later(caller(c).LargeValue(c.Context, r, p.Name), func(cell []byte) (any, error) { return fromJSON(c, p.Type, cell) }), nil
	})
	return f
}

// inputField returns the field by which a datafield is written.
func inputField(p *definition.Property, t valueType, required bool) field {
	f := field{name: p.Name, typ: wrap(&p.Field.Field, t.input, required), doc: docOf(&p.Field.Field)}
	if p.Removed {
		f.doc = "Only instances of older versions have it."
	}
	return f
}
