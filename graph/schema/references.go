package schema

import (
	"encoding/json"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/store"
)

// reference returns the association of a datafield, if it has one. stored gives the field's JSON.
func (b *builder) reference(f *value.Field, stored func(c *exec.Call, parent any) ([]byte, error)) []field {
	if f.References == nil {
		return nil
	}
	o := b.objects[f.References.Object]
	load, association := loadRow(o, o.Key), field{name: f.References.As, typ: o.Name}
	key := func(item []byte) store.RowKey {
		if f.Fields == nil {
			return store.KeyOf(item)
		}
		var parts members
		_ = json.Unmarshal(item, &parts) // an empty value has none
		values := make([][]byte, len(o.Key))
		for i, c := range o.Key {
			values[i] = parts[c.Name]
		}
		return store.KeyOf(values...)
	}
	if f.List {
		association.typ, association.doc = "["+o.Name+"]", "A row for each of "+f.Name+", or null where there is none."
	}
	association.resolver = exec.Resolve(func(c *exec.Call, parent any) (any, error) {
		cell, err := stored(c, parent)
		if err != nil || len(cell) == 0 {
			return nil, err
		}
		if !f.List {
			return load(c, key(cell)), nil
		}
		var items []json.RawMessage
		err = json.Unmarshal(cell, &items)
		rows := exec.List(items, func(item json.RawMessage) exec.Thunk { return load(c, key(item)) })
		return exec.Thunk(func() (_ any, err error) {
			for i := 0; i < len(rows) && err == nil; i++ {
				rows[i], err = rows[i].(exec.Thunk)()
			}
			return rows, err
		}), err
	})
	return []field{association}
}

func (b *builder) nestedReference(f *value.Field) []field {
	return b.reference(f, func(_ *exec.Call, parent any) ([]byte, error) { return parent.(members)[f.Name], nil })
}

// datafieldReference is for a process's datafield or, with a step, for an activity's.
func (b *builder) datafieldReference(step *definition.Step, p *definition.Property) []field {
	return b.reference(&p.Field.Field, func(c *exec.Call, parent any) ([]byte, error) {
		switch r := record(parent); {
		case !p.Shows(caller(c).User()):
			return nil, nil
		case step != nil:
			return activityValue(c, r, p.Name), nil
		case string(r.JSON(query.Property(p.Name))) == store.Apart:
			return caller(c).LargeValue(c.Context, r, p.Name)()
		default:
			return r.JSON(query.Property(p.Name)), nil
		}
	})
}
