package store

import (
	"slices"

	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store/sqlb"
)

// scope is something whose members a filter, order or report names: an instance, a nested value or a row.
type scope interface {
	scalar(name string) expression
	// one returns an object or an association that is no list.
	one(name string) scope
	// some holds if an item of a list passes a condition.
	some(name string, passes func(item scope) sqlb.SQL) sqlb.SQL
}

// walk follows a path to its last step.
func walk(in scope, path query.Property) (_ scope, name string) {
	for name, path = path.Cut(); path != query.Item; name, path = path.Cut() {
		in = in.one(name)
	}
	return in, name
}

func valueAt(in scope, path query.Property) expression {
	in, name := walk(in, path)
	return in.scalar(name)
}

// joined is what a statement knows of the SmartObjects that it reads.
type joined struct {
	aliases int
	objects []string
}

func (j *joined) alias() sqlb.SQL {
	j.aliases++
	return "o" + sqlb.Int(j.aliases)
}

// frame is one select, to which left joins are added as associations are followed.
type frame struct {
	*statement
	joins    sqlb.SQL
	followed map[sqlb.SQL]*rowScope
	// trusted is set within a row rule, which sees what the caller may not.
	trusted bool
}

// exists holds if a select in a new frame has a row.
func (f *frame) exists(build func(inner *frame) (from, where sqlb.SQL)) sqlb.SQL {
	inner := &frame{statement: f.statement, trusted: f.trusted}
	from, where := build(inner)
	return "exists (select from " + from + inner.joins + " where " + where + ")"
}

// fieldScope has the members of datafields, given how to read each as jsonb and as a scalar.
type fieldScope struct {
	*frame
	fields []*value.Field
	json   func(*value.Field) sqlb.SQL
	value  func(*value.Field) expression
}

// inside returns the scope of a value that is JSON. Item names the value itself.
func (f *frame) inside(json sqlb.SQL, of *value.Field) fieldScope {
	item := &value.Field{Type: of.Item(), References: of.References}
	s := fieldScope{frame: f, fields: append(slices.Clip(of.Fields), item)}
	s.json = func(sub *value.Field) sqlb.SQL {
		if sub == item {
			return json
		}
		return "(" + json + "->" + sqlb.Literal(sub.Name) + ")"
	}
	s.value = func(sub *value.Field) expression {
		return expression{sql: "(" + collated(sub.Kind, "("+s.json(sub)+" #>> '{}')::"+sqlTypes[sub.Kind]) + ")", kind: sub.Kind, nullable: true}
	}
	return s
}

// field returns the field with the name or, with references, the one whose association has it.
func (s fieldScope) field(name string) (_ *value.Field, references bool) {
	if f := (value.Type{Fields: s.fields}).Field(name); f != nil {
		return f, false
	}
	return s.fields[slices.IndexFunc(s.fields, func(f *value.Field) bool { return f.References != nil && f.References.As == name })], true
}

func (s fieldScope) scalar(name string) expression {
	f, _ := s.field(name)
	return s.value(f)
}

func (s fieldScope) one(name string) scope {
	f, references := s.field(name)
	if !references {
		return s.inside(s.json(f), f)
	}
	return s.referenced(f)
}

func (s fieldScope) referenced(f *value.Field) scope {
	object := s.Shared.Objects[f.References.Object]
	keys := make([]sqlb.SQL, len(object.Key))
	for i, key := range object.Key {
		if f.Fields == nil {
			keys[i] = s.value(f).sql
		} else {
			keys[i] = s.inside(s.json(f), f).scalar(key.Name).sql
		}
	}
	return s.follow(object, sqlb.SQL(object.Name)+sqlb.Join(keys, ""), func(row *rowScope) sqlb.SQL { return row.matches(object.Key, keys) })
}

func (s fieldScope) some(name string, passes func(scope) sqlb.SQL) sqlb.SQL {
	f, references := s.field(name)
	return s.exists(func(inner *frame) (from, where sqlb.SQL) {
		alias := s.alias()
		from, item := "jsonb_array_elements("+s.json(f)+") "+alias+"(item)", inner.inside(alias+".item", f)
		if references {
			return from, passes(item.referenced(item.fields[len(item.fields)-1]))
		}
		return from, passes(item)
	})
}
