package store

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/store/sqlb"
)

// reportView is what a view of the schema reporting should be. None selects
// from just one table, so PostgreSQL lets nobody write through it.
type reportView struct {
	name, process string
	columns       []viewColumn
	// rows is what follows the columns. It calls reported, which marks the view as Routeslip's.
	rows sqlb.SQL
	// obsolete marks the view of a process that is gone or left out.
	obsolete bool
	stored   viewRecord
}

type viewColumn struct {
	name string
	// typ is as format_type writes it. With no value the column is null.
	typ, value sqlb.SQL
	field      string
}

const timestampType = "timestamp with time zone"

// longTypeNames has those of sqlTypes that format_type writes otherwise.
var longTypeNames = map[sqlb.SQL]sqlb.SQL{"timestamptz": timestampType, "float8": "double precision"}

func (v reportView) qualified() sqlb.SQL { return "reporting." + sqlb.Ident(v.name) }

func (v reportView) definition(columns []viewColumn) sqlb.SQL {
	list := make([]sqlb.SQL, len(columns))
	for i, c := range columns {
		if c.value == "" {
			c.value = "null"
		}
		if list[i] = "(" + c.value + ")::" + c.typ; c.typ == "text" || c.typ == "text[]" {
			list[i] += ` collate "C"`
		}
		list[i] += " as " + sqlb.Ident(c.name)
	}
	var options sqlb.SQL
	if v.process == "" { // so that a reader's own functions never meet the rows of a process that is left out
		options = " with (security_barrier)"
	}
	return "view " + v.qualified() + options + " as select " + sqlb.Join(list, ", ") + " " + v.rows
}

func (v reportView) fieldColumns() map[string]string {
	columns := map[string]string{}
	for _, c := range v.columns {
		if c.field != "" {
			columns[c.field] = c.name
		}
	}
	return columns
}

// reportedKeys lists all that the views may show: each process and, as a set, each
// datafield and activity datafield, each datafield with its type, and each index column that is kept.
func reportedKeys(catalog definition.Catalog) (processes []string, fields map[string]bool) {
	fields = map[string]bool{}
	for _, l := range catalog.Sorted() {
		if !l.Newest.Objects.Reporting {
			continue
		}
		if processes = append(processes, l.Name); l.ShowsAll(&directory.User{}) {
			fields[l.Name+" hides nothing"] = true
		}
		for _, p := range l.Data {
			if p.VisibleTo == nil {
				fields[l.Name+"."+p.Name], fields[typedKey(l, p)] = true, true
			}
			if p.VisibleTo == nil && p.Indexed {
				fields[indexedKey(l, p)] = true
			}
		}
		for _, step := range l.Steps {
			for _, p := range step.Data {
				if p.VisibleTo == nil {
					fields[l.Name+"."+step.Name+"."+p.Name] = true
				}
			}
		}
	}
	return processes, fields
}

func typedKey(l *definition.Lineage, p *definition.Property) string {
	return l.Name + "." + p.Name + ": " + p.String()
}

func indexedKey(l *definition.Lineage, p *definition.Property) string {
	return l.Name + " index " + columnFor(p).name()
}

func reported(key string) sqlb.SQL { return "reported(" + sqlb.Literal(key) + ")" }

func reportedField(key string) sqlb.SQL { return "reported_field(" + sqlb.Literal(key) + ")" }

// planViews returns the views of a catalog, and the recorded ones that are obsolete.
func planViews(catalog definition.Catalog, records []viewRecord) []reportView {
	views := fixedViews()
	names, byName, byProcess := sqlNames{}, map[string]viewRecord{}, map[string]viewRecord{}
	for _, v := range views {
		names[v.name] = true
	}
	for _, r := range records {
		names[r.Name], byName[r.Name], byProcess[r.Process] = true, r, r
		if l := catalog[r.Process]; r.Process != "" && (l == nil || !l.Newest.Objects.Reporting) {
			views = append(views, reportView{name: r.Name, process: r.Process, rows: "where " + reported(""), obsolete: true})
		}
	}
	for _, l := range catalog.Sorted() {
		if r := byProcess[l.Name]; l.Newest.Objects.Reporting {
			views = append(views, processView(newLayout(l, nil), names.take(l.Name, r.Name), r.Columns))
		}
	}
	for i := range views {
		views[i].stored = byName[views[i].name]
	}
	return views
}

// processView starts from the index table. The planner drops the join for a
// report that needs no more.
func processView(l *layout, name string, earlier map[string]string) reportView {
	// The planner may try a condition on any row of instance, where another process has other types and readers.
	own := "i.process = " + sqlb.Literal(l.Name)
	ofInstance := func(x sqlb.SQL) sqlb.SQL { return "case when " + own + " then " + x + " end" }
	v := reportView{
		name: name, process: l.Name,
		rows: "from " + l.index + " x left join instance i on i.instance_id = x.instance_id and " + own + " where " + reported(l.Name),
		columns: []viewColumn{
			{name: "id", typ: "text", value: "id_text(x.instance_id)"},
			{name: "_key", typ: "bigint", value: "x.instance_id"},
			{name: "_process", typ: "text", value: sqlb.Literal(l.Name)},
			{name: "_version", typ: "integer", value: "x.version"},
			{name: "_folio", typ: "text", value: ofInstance("i.folio")},
			{name: "_state", typ: "text", value: "x.state"},
			{name: "_originator", typ: "text", value: ofInstance("i.originator")},
			{name: "_started_at", typ: timestampType, value: "id_time(x.instance_id)"},
			{name: "_finished_at", typ: timestampType, value: ofInstance("i.finished_at")},
			{name: "_revision", typ: "bigint", value: ofInstance("i.revision")},
		},
	}
	shown := slices.DeleteFunc(slices.Clone(l.Data), func(p *definition.Property) bool {
		return p.VisibleTo != nil || !p.Scalar() || sqlTypes[p.Kind] == ""
	})
	names := sqlNames{"id": true}
	for _, p := range shown {
		names[earlier[p.Name]] = true
	}
	for _, p := range shown {
		c := viewColumn{name: names.take(p.Name, earlier[p.Name]), typ: sqlTypes[p.Kind], value: "case", field: p.Name}
		if long := longTypeNames[c.typ]; long != "" {
			c.typ = long
		}
		if p.Indexed {
			c.value += " when " + reportedField(indexedKey(l.Lineage, p)) + " then x." + l.ready[p.Name]
		}
		c.value += " when " + reportedField(typedKey(l.Lineage, p)) + " and " + own + " then " + fieldValue(p) + " end"
		v.columns = append(v.columns, c)
	}
	return v
}

// shownMembers keeps the members of a JSON object whose name is reported after the prefix.
func shownMembers(object, prefix sqlb.SQL) sqlb.SQL {
	return "(select jsonb_object_agg(m.key, m.value) from jsonb_each(" + object + ") m where reported_field(" + prefix + " || m.key))"
}

func fixedViews() []reportView {
	task := []viewColumn{
		{name: "id", typ: "text", value: "id_text(t.instance_id) || '_' || id_text(t.task_id)"},
		{name: "_key", typ: "bigint", value: "t.task_id"},
		{name: "_instance_id", typ: "text", value: "id_text(t.instance_id)"},
		{name: "_instance_key", typ: "bigint", value: "t.instance_id"},
		{name: "_process", typ: "text", value: "t.process"},
		{name: "_folio", typ: "text", value: "i.folio"},
		{name: "_activity", typ: "text", value: "t.activity"},
		{name: "_client_event", typ: "text", value: "t.client_event"},
		{name: "_status", typ: "text", value: "t.status"},
		{name: "_owner", typ: "text", value: "t.owner"},
		{name: "_assignees", typ: "text[]", value: "array(select json_array_elements_text(t.assignees))"},
		{name: "_priority", typ: "integer", value: "t.priority"},
		{name: "_created_at", typ: timestampType, value: "id_time(t.task_id)"},
		{name: "_due_at", typ: timestampType, value: "t.due_at"},
	}
	const ofTask = " left join instance i on i.instance_id = t.instance_id where reported(t.process)"
	changes := shownMembers("d.data->'changes'", "e.process || '.' || case e.kind when 'TASK_COMPLETED' then (d.data->>'clientEvent') || '.' else '' end")
	shown := "case when d.data->>'event' ~ " + sqlb.Literal(definition.QuotingEvents.String()) + " and not reported_field(e.process || ' hides nothing') then d.data - 'message' else d.data end"
	// An error's message may hold a NUL, which jsonb refuses.
	data := "replace(replace(e.data, " + sqlb.Literal(`\\`) + ", " + sqlb.Literal(`\u005c`) + "), " + sqlb.Literal(`\u0000`) + ", " + sqlb.Literal(`\ufffd`) + ")::jsonb"
	return []reportView{{
		name: "worklist", columns: append(slices.Clip(task), viewColumn{name: "_holders", typ: "text[]", value: "v.holders"}),
		rows: `from (select instance_id, task_id, array_agg(principal order by principal) as holders from viewer
			where task_id > 0 and not starts_with(principal, ` + sqlb.Literal(machine.AsleepPrefix) + `) group by instance_id, task_id) v
			join task t on t.instance_id = v.instance_id and t.task_id = v.task_id` + ofTask,
	}, {
		name: "tasks", rows: "from task t" + ofTask,
		columns: append(slices.Clip(task), []viewColumn{
			{name: "_finished_at", typ: timestampType, value: "t.finished_at"},
			{name: "_action", typ: "text", value: "t.action"},
			{name: "_comment", typ: "text", value: "t.comment"},
			{name: "_data", typ: "jsonb", value: shownMembers("t.task_data", "t.process || '.' || t.client_event || '.'")},
		}...),
	}, {
		name: "events",
		rows: "from event e, (select) read_only where reported(e.process) and e.kind = any(" + sqlb.Literal(sqlb.Array(definition.InstanceKinds)) + "::text[])",
		columns: []viewColumn{
			{name: "seq", typ: "bigint", value: "e.seq"},
			{name: "kind", typ: "text", value: "e.kind"},
			{name: "at", typ: timestampType, value: "e.at"},
			{name: "actor", typ: "text", value: "nullif(e.actor, '')"},
			{name: "process", typ: "text", value: "e.process"},
			{name: "instance_id", typ: "text", value: "id_text(e.instance_id)"},
			{name: "instance_key", typ: "bigint", value: "e.instance_id"},
			{name: "task_id", typ: "text", value: "id_text(e.instance_id) || '_' || id_text(nullif(e.task_id, 0))"},
			{name: "task_key", typ: "bigint", value: "nullif(e.task_id, 0)"},
			{name: "data", typ: "jsonb", value: "select jsonb_set_lax(" + shown + ", '{changes}', " + changes + ", false, 'delete_key') from (select " + data + " as data offset 0) d"},
		},
	}}
}

// sqlNames holds the names that are taken.
type sqlNames map[string]bool

var (
	afterAcronym = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
	afterWord    = regexp.MustCompile(`([a-z0-9])([A-Z])`)
)

// take returns the name that the source had earlier, if any, so that no report
// comes to read something else. A new one that is taken or too long ends in a hash.
func (taken sqlNames) take(source, earlier string) string {
	const maxNameBytes = 63
	if earlier != "" {
		return earlier
	}
	name := strings.ToLower(afterWord.ReplaceAllString(afterAcronym.ReplaceAllString(source, "${1}_$2"), "${1}_$2"))
	for taken[name] || len(name) > maxNameBytes {
		hash := sha256.Sum256([]byte(source + name))
		name = fmt.Sprintf("%.54s_%x", name, hash[:4])
	}
	taken[name] = true
	return name
}
