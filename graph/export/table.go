// Package export turns the answers to a GraphQL query for a list into CSV or XLSX.
package export

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/graph/exec"
)

// Table is the columns that a query selects.
type Table struct {
	// Name is the alias of the query's one field.
	Name    string
	columns []column
	// rows is the path to the list in an answer, and top leads from one of its items to the columns.
	rows string
	top  branch
}

type column struct {
	heading string
	// scalar is the name of its type, or "" for a list.
	scalar string
}

// branch leads by alias to a column, or on to another branch.
type branch map[string]*step

type step struct {
	column int
	below  branch
}

var errShape = fault.Input("query", "must be a query with one list, worklist or report, and of a list only its nodes")

// NewTable returns the table of a request.
func NewTable(r *exec.Request) (*Table, error) {
	roots := r.Fields(r.Operation.SelectionSet)
	if r.Operation.Operation != ast.Query || len(roots) != 1 || roots[0].SelectionSet == nil {
		return nil, errShape
	}
	list := roots[0]
	t := &Table{Name: list.Alias, rows: list.Alias, top: branch{}}
	if below := r.Fields(list.SelectionSet); list.Definition.Type.Elem == nil {
		// The log is no list that one statement can stream.
		if len(below) != 1 || below[0].Name != "nodes" || !strings.HasSuffix(list.Definition.Type.Name(), "Connection") || list.Name == "events" {
			return nil, errShape
		}
		list, t.rows = below[0], t.rows+"."+below[0].Alias
	}
	if t.add(r, t.top, "", list.SelectionSet); len(t.columns) == 0 {
		return nil, fault.Input("query", "selects no column")
	}
	return t, nil
}

func (t *Table) add(r *exec.Request, to branch, prefix string, set ast.SelectionSet) {
	for _, f := range r.Fields(set) {
		isList := f.Definition.Type.Elem != nil
		switch {
		case f.SelectionSet != nil && !isList:
			if to[f.Alias] == nil {
				to[f.Alias] = &step{below: branch{}}
			}
			t.add(r, to[f.Alias].below, prefix+f.Alias+".", f.SelectionSet)
		case to[f.Alias] == nil:
			to[f.Alias], t.columns = &step{column: len(t.columns)}, append(t.columns, column{prefix + f.Alias, f.Definition.Type.NamedType})
		}
	}
}

func (b branch) fill(cells []gjson.Result, object gjson.Result) {
	object.ForEach(func(key, v gjson.Result) bool {
		if s := b[key.Str]; s != nil && s.below == nil {
			cells[s.column] = v
		} else if s != nil && v.IsObject() {
			s.below.fill(cells, v)
		}
		return true
	})
}

// Sheet takes the rows of a table.
type Sheet interface {
	row(cells []gjson.Result) error
	// Finish writes what is left.
	Finish() error
	// Close frees what the sheet holds.
	Close()
}

// Write adds the rows in the data of one answer.
func (t *Table) Write(to Sheet, data []byte) (err error) {
	rows, cells := gjson.GetBytes(data, t.rows), make([]gjson.Result, len(t.columns))
	if !rows.IsArray() {
		return errors.New("the answer has no list")
	}
	rows.ForEach(func(_, row gjson.Result) bool {
		clear(cells)
		t.top.fill(cells, row)
		err = to.row(cells)
		return err == nil
	})
	return err
}

func (c column) numeric() bool {
	return c.scalar == "Int" || c.scalar == "Long" || c.scalar == "Decimal" || c.scalar == "Float"
}

// text shows a value. A list of scalars is its items with commas between, and anything else with parts is JSON.
func (c column) text(v gjson.Result) string {
	switch {
	case v.Type == gjson.Null:
		return ""
	case v.Type == gjson.String:
		return v.Str
	case c.scalar != "" || v.Get("0").IsObject():
		return v.Raw
	}
	var items []string
	for _, item := range v.Array() {
		items = append(items, column{scalar: "JSON"}.text(item))
	}
	return strings.Join(items, ", ")
}
