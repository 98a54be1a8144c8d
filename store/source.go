package store

import (
	"cmp"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store/sqlb"
)

// Statements know each table by one letter.
const (
	inInstance sqlb.SQL = "i"
	inTask     sqlb.SQL = "t"
	inViewer   sqlb.SQL = "v"
	inIndex    sqlb.SQL = "x" // of a process
	inOpen     sqlb.SQL = "w" // of a process
)

// builtin says where a built-in property is stored.
type builtin struct {
	column sqlb.SQL
	kind   value.Kind
	// tables has the letter of each table with the column. The first is joined
	// if a statement does not start from one of them.
	tables   string
	nullable bool
}

var builtins = map[query.Property]builtin{
	query.InstanceID:   {"instance_id", value.Long, "itvxw", false},
	query.Process:      {"process", value.String, "ivt", false},
	query.Version:      {"version", value.Int, "ixw", false},
	query.Folio:        {"folio", value.String, "iw", false},
	query.State:        {"state", value.Enum, "ix", false},
	query.Originator:   {"originator", value.User, "i", false},
	query.FinishedAt:   {"finished_at", value.DateTime, "i", true},
	query.Revision:     {"revision", value.Int, "i", false},
	query.Errors:       {"errors", value.JSON, "i", true},
	query.Flow:         {"flow", value.JSON, "i", false},
	query.Routing:      {"routing", value.JSON, "t", true},
	query.TaskID:       {"task_id", value.Long, "tvw", false},
	query.Activity:     {"activity", value.String, "tw", false},
	query.ClientEvent:  {"client_event", value.String, "tw", false},
	query.Status:       {"status", value.Enum, "tw", false},
	query.Owner:        {"owner", value.User, "tw", true},
	query.Assignees:    {"assignees", value.JSON, "tw", false},
	query.Instructions: {"instructions", value.String, "t", true},
	query.Platforms:    {"platforms", value.JSON, "tw", false},
	query.URLs:         {"urls", value.JSON, "t", true},
	query.DueAt:        {"due_at", value.DateTime, "tvw", true},
	query.Priority:     {"priority", value.Int, "tvw", false},
}

// urgency is the built-in properties on which every worklist has an index.
var urgency = []query.Property{query.DueAt, query.Priority}

// timeOfID maps the properties that are read off an id to that id.
var timeOfID = map[query.Property]query.Property{query.StartedAt: query.InstanceID, query.CreatedAt: query.TaskID}

// source turns properties into expressions over the table that a statement
// starts from, and notes which other tables that takes.
type source struct {
	// frame is set if paths are followed.
	frame  *frame
	layout *layout // nil across processes
	base   sqlb.SQL
	// columns are those of the base table that were used.
	columns                []sqlb.SQL
	joinInstance, joinTask bool
}

// expression is a typed value that can be compared.
type expression struct {
	sql      sqlb.SQL
	kind     value.Kind
	nullable bool
	indexed  bool
	// typ is set for a table's column, which need not have the usual type of its kind.
	typ sqlb.SQL
}

// bind adds a parameter that can be compared with the expression.
func (s *statement) bind(x expression, v any) sqlb.SQL {
	return s.args.Bind(parameter(v), cmp.Or(x.typ, sqlTypes[x.kind]))
}

func (s *source) table() sqlb.SQL {
	switch s.base {
	case inIndex:
		return s.layout.index + " x"
	case inOpen:
		return s.layout.open + " w"
	case inViewer:
		return "viewer v"
	case inTask:
		return "task t"
	}
	return "instance i"
}

func (s *source) hasTasks() bool { return s.base != inInstance && s.base != inIndex }

func (s *source) column(tables string, name sqlb.SQL) sqlb.SQL {
	if strings.Contains(tables, string(s.base)) {
		column := s.base + "." + name
		if s.columns == nil {
			s.columns = make([]sqlb.SQL, 0, 10)
		}
		if !slices.Contains(s.columns, column) {
			s.columns = append(s.columns, column)
		}
		return column
	}
	table := sqlb.SQL(tables[:1])
	s.joinInstance, s.joinTask = s.joinInstance || table == inInstance, s.joinTask || table == inTask
	return table + "." + name
}

// joins returns the joins that the expressions so far need. With lookUp, each
// is a look-up by key for every row, whatever the planner would estimate.
func (s *source) joins(lookUp bool) (joins sqlb.SQL) {
	join := func(table, alias, on sqlb.SQL) {
		if lookUp {
			joins += ", lateral (select * from " + table + " " + alias + " where " + on + " offset 0) " + alias
		} else {
			joins += " join " + table + " " + alias + " on " + on
		}
	}
	if s.joinInstance {
		join("instance", inInstance, "i.instance_id = "+s.base+".instance_id")
	}
	if s.joinTask {
		join("task", inTask, "t.instance_id = "+s.base+".instance_id and t.task_id = "+s.base+".task_id")
	}
	if s.frame != nil {
		joins += s.frame.joins
	}
	return joins
}

func (s *source) scalar(name string) expression { return s.value(query.Property(name)) }
func (s *source) one(name string) scope         { return s.fields().one(name) }

func (s *source) some(name string, passes func(scope) sqlb.SQL) sqlb.SQL {
	return s.fields().some(name, passes)
}

func (s *source) fields() fieldScope {
	fields := make([]*value.Field, len(s.layout.Data))
	for i, p := range s.layout.Data {
		fields[i] = &p.Field.Field
	}
	return fieldScope{s.frame, fields, s.json, func(f *value.Field) expression { return s.scalar(f.Name) }}
}

// json reads a list or an object from the instance.
func (s *source) json(f *value.Field) sqlb.SQL {
	p, name := s.layout.Property(f.Name), sqlb.Literal(f.Name)
	x := "coalesce(nullif(" + s.column("i", "data") + "->" + name + ", 'null'), (select l.value::jsonb from large_value l" +
		" where i.data ? " + name + " and l.instance_id = i.instance_id and l.field = " + name + "))"
	if p.Fallback != nil {
		x = "(case when i.version < " + sqlb.Int(p.Since) + " then " + sqlb.Literal(string(p.Append(nil, p.Fallback))) + "::jsonb else " + x + " end)"
	}
	return s.ownProcess(x)
}

// ownProcess keeps an expression from being tried on the instances of other
// processes, whose field of the same name may be of another type.
func (s *source) ownProcess(x sqlb.SQL) sqlb.SQL {
	return "(case when i.process = " + sqlb.Literal(s.layout.Name) + " then " + x + " end)"
}

// indexed returns the base table's copy of a datafield, or "".
func (s *source) indexed(field string) sqlb.SQL {
	if s.base != inIndex && s.base != inOpen || s.layout.ready[field] == "" {
		return ""
	}
	return s.column(string(s.base), s.layout.ready[field])
}

// value returns a scalar property in its own type.
func (s *source) value(p query.Property) expression {
	if id, ok := timeOfID[p]; ok {
		return expression{sql: "id_time(" + s.value(id).sql + ")", kind: value.DateTime}
	}
	if b, ok := builtins[p]; ok {
		return expression{sql: s.column(b.tables, b.column), kind: b.kind, nullable: b.nullable, indexed: s.base != inTask && slices.Contains(urgency, p)}
	}
	field := s.layout.Property(string(p))
	x := expression{sql: s.indexed(field.Name), kind: field.Kind, nullable: !field.Always}
	if x.indexed = x.sql != ""; !x.indexed {
		s.column("i", "data")
		x.sql = s.ownProcess(fieldValue(field))
	}
	return x
}

// cell returns a property in the form that appendCell takes.
func (s *source) cell(p query.Property) sqlb.SQL {
	name, ofActivity := p.Datafield()
	switch {
	case ofActivity:
		return s.column("t", "task_data") + "->" + sqlb.Literal(name)
	case name != "" && s.indexed(name) == "":
		return s.column("i", "data") + "->" + sqlb.Literal(name)
	}
	x := s.value(p)
	if p == query.Flow {
		return x.sql + "::json"
	}
	return asCell(x.sql, x.kind)
}

// asCell sends the kinds that clients get as strings as text.
func asCell(x sqlb.SQL, kind value.Kind) sqlb.SQL {
	if kind == value.Decimal || kind == value.Long {
		return x + "::text"
	}
	return x
}

// fieldValue reads a scalar datafield from the instance i.
func fieldValue(p *definition.Property) sqlb.SQL {
	name := sqlb.Literal(p.Name)
	x := "i.data->>" + name
	if p.MayBeApart {
		x = "case when i.data->" + name + " = 'null' then (select l.value::json #>> '{}' from large_value l" +
			" where l.instance_id = i.instance_id and l.field = " + name + ") else " + x + " end"
	}
	if p.Fallback != nil {
		x = "case when i.version < " + sqlb.Int(p.Since) + " then " + sqlb.Literal(value.Text(p.Fallback)) + " else " + x + " end"
	}
	return "(" + collated(p.Kind, "("+x+")::"+sqlTypes[p.Kind]) + ")"
}

// collated makes text sort by code point on every database.
func collated(kind value.Kind, x sqlb.SQL) sqlb.SQL {
	if kind.Textual() {
		return x + ` collate "C"`
	}
	return x
}
