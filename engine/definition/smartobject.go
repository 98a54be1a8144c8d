package definition

import (
	"cmp"
	"iter"
	"maps"
	"reflect"
	"slices"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
)

// Method is something that can be done with a SmartObject.
type Method string

// The methods. Rights are given for Read, which covers List and Report too, and for each write.
const (
	ReadRow   Method = "read"
	ListRows  Method = "list"
	Report    Method = "report"
	CreateRow Method = "create"
	UpdateRow Method = "update"
	DeleteRow Method = "delete"
)

// SmartObject is a table or view that was there before Routeslip. It never changes once read.
type SmartObject struct {
	Name, Description string
	Pos               Position
	// Source is the document in a canonical form, and TableName the table as that names it.
	Source, TableName string
	Connection        string // "" for Routeslip's own database
	Table             *Table
	Columns           []*Column
	Key               []*Column // empty for a view that has been given none
	Methods           []Method
	Associations      []*Association

	grants map[Method][]rowGrant
}

// Column is a column as a property.
type Column struct {
	Field
	Stored TableColumn
}

// Association leads from a row to the rows of Target whose columns To equal its columns From.
type Association struct {
	Name     string
	Target   *SmartObject
	From, To []*Column
	Many     bool
}

// Shows reports whether u may follow the association, which would tell of its columns.
func (a *Association) Shows(u *directory.User) bool {
	hidden := func(c *Column) bool { return !c.Shows(u) }
	return !slices.ContainsFunc(a.From, hidden) && !slices.ContainsFunc(a.To, hidden)
}

// rowGrant gives principals a right to the rows that pass a filter or, with none, to all.
type rowGrant struct {
	to    []string
	where Formula
}

// Differs reports whether its document or its table is not that of an earlier one, which may be nil.
func (o *SmartObject) Differs(before *SmartObject) bool {
	return before == nil || o.Source != before.Source || !reflect.DeepEqual(o.Table, before.Table)
}

// Has reports whether a method is switched on.
func (o *SmartObject) Has(m Method) bool { return slices.Contains(o.Methods, m) }

// IsKey reports whether a column is part of the key.
func (o *SmartObject) IsKey(c *Column) bool { return slices.Contains(o.Key, c) }

// Type returns the columns as one Object.
func (o *SmartObject) Type() value.Type {
	t := value.Type{Kind: value.Object}
	for _, c := range o.Columns {
		t.Fields = append(t.Fields, &c.Field.Field)
	}
	return t
}

// Column returns the column with the property's name, or nil.
func (o *SmartObject) Column(name string) *Column {
	return find(o.Columns, func(c *Column) bool { return c.Name == name })
}

// Association returns the association with the name, or nil.
func (o *SmartObject) Association(name string) *Association {
	return find(o.Associations, func(a *Association) bool { return a.Name == name })
}

func find[T any](items []*T, is func(*T) bool) *T {
	if i := slices.IndexFunc(items, is); i >= 0 {
		return items[i]
	}
	return nil
}

// Viewers returns the principals who, beside administrators, may view every row.
func (o *SmartObject) Viewers() (principals []string) {
	for _, g := range o.grants[ReadRow] {
		if g.where == nil {
			principals = append(principals, g.to...)
		}
	}
	return principals
}

// Rows returns the filter of the rows to which u has a right. A rule that
// cannot be worked out for them gives none.
func (o *SmartObject) Rows(right Method, u *directory.User, shared *Shared) query.Filter {
	if u.Admin {
		return query.All{}
	}
	scope := func(name string) any {
		if name == "actor" {
			return u.Facts()
		}
		return shared.SettingValues()
	}
	rows := query.Any{}
	for _, g := range o.grants[right] {
		switch {
		case !u.HoldsAny(g.to):
		case g.where == nil:
			return query.All{}
		default:
			raw, err := g.where.Eval(scope)
			if err != nil {
				continue
			}
			if filter, err := query.ReadFilter(o, raw.(map[string]any), nil); err == nil {
				rows = append(rows, filter)
			}
		}
	}
	return rows
}

// Members implements query.Type. One statement cannot follow an association into another database.
func (o *SmartObject) Members() iter.Seq[query.Member] {
	return func(yield func(query.Member) bool) {
		for _, c := range o.Columns {
			if !SmartObjects(nil).FieldMembers(&c.Field.Field, c, yield) {
				return
			}
		}
		for _, a := range o.Associations {
			if a.Target.Connection == o.Connection && !yield(query.Member{Name: a.Name, Source: query.Property(a.Name), Of: a.Target, List: a.Many, Guard: a}) {
				return
			}
		}
	}
}

// SmartObjects are all that are deployed, by name.
type SmartObjects map[string]*SmartObject

// Sorted returns them by name.
func (os SmartObjects) Sorted() []*SmartObject {
	return slices.SortedFunc(maps.Values(os), func(a, b *SmartObject) int { return cmp.Compare(a.Name, b.Name) })
}

// FieldMembers yields a field as a member, and then the association of its reference.
func (os SmartObjects) FieldMembers(f *value.Field, guard query.Guard, yield func(query.Member) bool) bool {
	m := query.Member{Name: f.Name, Source: query.Property(f.Name), Kind: f.Kind, List: f.List, Field: f, Groups: f.Kind != value.XML, Guard: guard}
	if f.Fields != nil {
		m.Of = nestedType{f, os}
	}
	if f.Kind != value.JSON && !yield(m) {
		return false
	}
	r := f.References
	return r == nil || os[r.Object].Connection != "" || yield(query.Member{Name: r.As, Source: query.Property(r.As), Of: os[r.Object], List: f.List, Guard: guard})
}

// nestedType is a datafield that has fields of its own.
type nestedType struct {
	*value.Field
	objects SmartObjects
}

func (t nestedType) Members() iter.Seq[query.Member] {
	return func(yield func(query.Member) bool) {
		for _, f := range t.Fields {
			if !t.objects.FieldMembers(f, nil, yield) {
				return
			}
		}
	}
}

// FieldsType returns fields that reference nothing as a query.Type.
func FieldsType(fields []*value.Field) query.Type {
	return nestedType{Field: &value.Field{Type: value.Type{Fields: fields}}}
}

// Equal reports whether both have the same documents and tables.
func (os SmartObjects) Equal(other SmartObjects) bool {
	return maps.EqualFunc(os, other, func(a, b *SmartObject) bool { return !a.Differs(b) })
}
