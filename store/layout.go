package store

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store/sqlb"
)

// layout is the two tables of a process. Both hold a typed copy of its indexed
// fields: the index table for each instance, and the open table for each open
// task and principal.
type layout struct {
	*definition.Lineage
	index, open sqlb.SQL
	// ready names the column of each field that is filled and indexed.
	ready map[string]sqlb.SQL
	// kept are the columns that writers fill: the ready ones, then the pending.
	kept []indexColumn
	// sorted lists the fields of each index, in its order.
	sorted [][]string

	insertIndex, updateIndex, insertOpen, deleteOpen *sqlb.Bulk
}

// indexColumn is the copy of a field. Its name follows from all that decides
// its content, so a column is never reused for something else.
type indexColumn struct {
	Field    string     `json:"field"`
	Kind     value.Kind `json:"kind"`
	Since    int        `json:"since"`
	Fallback *string    `json:"fallback,omitempty"`
}

var sqlTypes = map[value.Kind]sqlb.SQL{
	value.Int: "integer", value.Long: "bigint", value.Decimal: "numeric", value.Float: "float8",
	value.Boolean: "boolean", value.Date: "date", value.DateTime: "timestamptz",
	value.String: "text", value.Enum: "text", value.User: "text", value.XML: "text",
}

// storedName makes a name that fits PostgreSQL's 63 bytes and differs whenever its parts do.
func storedName(prefix string, parts ...string) string {
	hash := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%s_%.36s_%x", prefix, strings.ToLower(parts[0]), hash[:6])
}

func columnFor(p *definition.Property) indexColumn {
	c := indexColumn{Field: p.Name, Kind: p.Kind, Since: p.Since}
	if p.Fallback != nil {
		c.Fallback = new(value.Text(p.Fallback))
	}
	return c
}

func (c indexColumn) name() string {
	if c.Fallback != nil {
		return storedName("f", c.Field, string(c.Kind), *c.Fallback)
	}
	return storedName("f", c.Field, string(c.Kind))
}

// sent is the column as writers send it: as text, which PostgreSQL converts.
func (c indexColumn) sent() sqlb.Column {
	return sqlb.Column{Name: sqlb.Ident(c.name()), Type: "text::" + sqlTypes[c.Kind]}
}

func indexedColumns(l *definition.Lineage) (columns []indexColumn) {
	for _, p := range l.Data {
		if p.Indexed {
			columns = append(columns, columnFor(p))
		}
	}
	return columns
}

var (
	instanceKey = columnList("instance_id bigint")
	indexFixed  = columnList("version integer, state text")
	openKey     = columnList("principal text, task_id bigint")
	openFixed   = columnList(`instance_id bigint, unless text[], version integer, folio text, activity text, client_event text,
		status text, owner text, assignees json, platforms jsonb, priority integer, due_at timestamptz`)
)

func newLayout(lineage *definition.Lineage, pending []indexColumn) *layout {
	l := &layout{
		Lineage: lineage, ready: map[string]sqlb.SQL{}, kept: indexedColumns(lineage),
		index: sqlb.Ident(storedName("index", lineage.Name)), open: sqlb.Ident(storedName("open", lineage.Name)),
	}
	for _, c := range l.kept {
		l.ready[c.Field], l.sorted = sqlb.Ident(c.name()), append(l.sorted, []string{c.Field})
	}
	l.sorted, l.kept = append(l.sorted, lineage.Newest.Indexes...), append(l.kept, pending...)
	var fields []sqlb.Column
	for _, c := range l.kept {
		fields = append(fields, c.sent())
	}
	l.insertIndex = sqlb.Insert(l.index, slices.Concat(instanceKey, indexFixed, fields), "")
	l.updateIndex = sqlb.Update(l.index, instanceKey, slices.Concat(indexFixed, fields))
	l.insertOpen = sqlb.Insert(l.open, slices.Concat(openKey, openFixed, fields), "")
	l.deleteOpen = sqlb.Delete(l.open, openKey)
	return l
}

// values returns what an instance puts into the kept columns.
func (l *layout) values(in *machine.Instance) []any {
	values := make([]any, len(l.kept))
	for i, c := range l.kept {
		v := in.Data[c.Field]
		switch {
		case in.Version < c.Since && c.Fallback != nil:
			values[i] = *c.Fallback
		case v == nil:
		// A pending column may be for a new type, which only an unused version allows.
		case i < len(l.ready) || l.Version(in.Version).Fields.Get(c.Field).Kind == c.Kind:
			values[i] = value.Text(v)
		}
	}
	return values
}
