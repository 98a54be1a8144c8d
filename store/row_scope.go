package store

import (
	"cmp"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store/sqlb"
)

// rowScope is the row of a SmartObject under an alias.
type rowScope struct {
	*frame
	object *definition.SmartObject
	name   sqlb.SQL
	// optional is set for a left join.
	optional bool
}

func (f *frame) rowOf(o *definition.SmartObject) *rowScope {
	if !slices.Contains(f.objects, o.Name) {
		f.objects = append(f.objects, o.Name)
	}
	return &rowScope{frame: f, object: o, name: f.alias()}
}

func (r *rowScope) relation() sqlb.SQL {
	return sqlb.Ident(r.object.Table.Schema) + "." + sqlb.Ident(r.object.Table.Name)
}

func (r *rowScope) table() sqlb.SQL { return r.relation() + " as " + r.name }

func (r *rowScope) column(c *definition.Column) sqlb.SQL {
	return r.name + "." + sqlb.Ident(c.Stored.Name)
}

// allows holds if the caller has a right to the row. It needs no join of the select that it stands in.
func (r *rowScope) allows(right definition.Method) sqlb.SQL {
	if r.trusted {
		return "true"
	}
	rule := *r
	rule.frame = &frame{statement: r.statement, trusted: true}
	where := r.filter(&rule, r.object.Rows(right, r.User, r.Shared))
	if rule.joins == "" {
		return where
	}
	return "exists (select from (select) " + r.alias() + rule.joins + " where " + where + ")"
}

// follow joins the row that an association leads to, once for each way. One that the caller may not view is absent.
func (f *frame) follow(o *definition.SmartObject, way sqlb.SQL, on func(*rowScope) sqlb.SQL) *rowScope {
	if f.followed[way] == nil {
		row := f.rowOf(o)
		row.optional = true
		f.joins += " left join " + row.table() + " on " + on(row) + " and " + row.allows(definition.ReadRow)
		if f.followed == nil {
			f.followed = map[sqlb.SQL]*rowScope{}
		}
		f.followed[way] = row
	}
	return f.followed[way]
}

// valueOf returns a column's value, or one of its items, in the type in which it is compared.
func valueOf(c *definition.Column, x sqlb.SQL) expression {
	v := expression{sql: x, kind: c.Kind, typ: sqlb.SQL(c.Stored.Type), nullable: true}
	switch v.typ {
	case "":
		v.sql, v.typ = x+"::text", "text"
	case "bytea":
		v.sql, v.typ = `translate(encode(`+x+`, 'base64'), E'\n', '')`, "text"
	case "int2", "int4": // so that a number that the column cannot hold just matches nothing
		v.typ = "int8"
	}
	return v
}

const uuidPattern = `'^[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$'`

// matches holds if columns equal values, which are text or of a like type. One
// that is no value of the column's type matches nothing.
func (r *rowScope) matches(columns []*definition.Column, values []sqlb.SQL) sqlb.SQL {
	parts := make([]sqlb.SQL, len(columns))
	for i, c := range columns {
		switch x, given := valueOf(c, r.column(c)), values[i]; {
		case x.typ == "uuid":
			parts[i] = x.sql + " = case when " + given + " ~* " + uuidPattern + " then " + given + "::uuid end"
		case x.kind == value.Enum:
			parts[i] = x.sql + "::text = " + given
		case x.kind.Textual(): // any other collation would keep the column's index from being used
			parts[i] = x.sql + " = (" + given + " collate " + sqlb.SQL(cmp.Or(c.Stored.Collation, `"default"`)) + ")::" + x.typ
		default:
			parts[i] = x.sql + " = " + given + "::" + x.typ
		}
	}
	return sqlb.Join(parts, " and ")
}

// leadsTo holds if an association of r leads to the other row.
func (r *rowScope) leadsTo(a *definition.Association, other *rowScope) sqlb.SQL {
	parts := make([]sqlb.SQL, len(a.From))
	for i, from := range a.From {
		own, to := r.column(from), a.To[i]
		switch alike := from.Stored.Type == to.Stored.Type && from.Stored.Collation == to.Stored.Collation; {
		case !alike && from.Kind.Textual():
			parts[i] = other.matches(a.To[i:i+1], []sqlb.SQL{valueOf(from, own).sql + "::text"})
		case !alike && from.Kind == value.DateTime: // only one has a zone
			parts[i] = other.column(to) + " = (" + own + " at time zone 'UTC')"
		default:
			parts[i] = other.column(to) + " = " + own
		}
	}
	return sqlb.Join(parts, " and ")
}

func (r *rowScope) scalar(name string) expression {
	c := r.object.Column(name)
	x := valueOf(c, r.column(c))
	x.nullable = r.optional || !c.Required
	return x
}

func (r *rowScope) one(name string) scope {
	a := r.object.Association(name)
	return r.follow(a.Target, r.name+"."+sqlb.SQL(name), func(row *rowScope) sqlb.SQL { return r.leadsTo(a, row) })
}

func (r *rowScope) some(name string, passes func(scope) sqlb.SQL) sqlb.SQL {
	return r.exists(func(inner *frame) (from, where sqlb.SQL) {
		if c := r.object.Column(name); c != nil {
			alias := r.alias()
			return r.items(c, alias), passes(itemScope{item: valueOf(c, alias+".item")})
		}
		a := r.object.Association(name)
		row := inner.rowOf(a.Target)
		return row.table(), r.leadsTo(a, row) + " and " + row.allows(definition.ReadRow) + " and " + passes(row)
	})
}

// items is a table of an array's items. As a table itself, unnest would take composite ones apart.
func (r *rowScope) items(c *definition.Column, alias sqlb.SQL) sqlb.SQL {
	return "(select unnest(" + r.column(c) + ")) " + alias + "(item)"
}

// itemScope is an item of an array, which has no members but query.Item.
type itemScope struct {
	scope
	item expression
}

func (s itemScope) scalar(string) expression { return s.item }

// cell returns a column in the form that appendCell takes.
func (r *rowScope) cell(name query.Property) sqlb.SQL {
	c := r.object.Column(string(name))
	x := valueOf(c, r.column(c))
	if c.List {
		x = valueOf(c, "items.item")
	}
	switch {
	case c.Kind == value.JSON:
		x.sql += "::jsonb" // which has no line breaks
	case c.List && x.typ == "timestamp":
		x.sql = timeText(x.sql)
	case c.List && x.typ == "timestamptz":
		x.sql = timeText(x.sql + " at time zone 'UTC'")
	case c.Kind.Textual():
		x.sql += "::text"
	}
	if !c.List {
		return asCell(x.sql, x.kind)
	}
	return "case when " + r.column(c) + " is not null then to_json(array(select " + asCell(x.sql, x.kind) + " from " + r.items(c, "items") + ")) end"
}

// timeText writes a timestamp in UTC. to_char has nothing for the infinities.
func timeText(x sqlb.SQL) sqlb.SQL {
	return "coalesce(to_char(" + x + `, 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"'), (` + x + ")::text)"
}
