package definition

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition/format"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/value"
)

var (
	smartObjectKeys = keysOf[format.SmartObject]("smartobject")
	columnKeys      = keysOf[format.Column]("column")
	rightKeys       = keysOf[format.RowAccess]("access")

	// rights says what each key of access allows. Whoever may change a row may view it.
	rights = map[string][]Method{
		"view": {ReadRow}, "create": {CreateRow}, "update": {ReadRow, UpdateRow}, "delete": {ReadRow, DeleteRow},
		"manage": {ReadRow, CreateRow, UpdateRow, DeleteRow},
	}
)

// unusableTable begins the fault of a table that could not be described.
const unusableTable = "the table "

// LacksTable reports whether a table could not be described, which may mend with no change to the files.
func (fs Faults) LacksTable() bool {
	return slices.ContainsFunc(fs, func(f Fault) bool { return strings.HasPrefix(f.Message, unusableTable) })
}

// objectDocument is a smartobject document with its table, if that is known already.
type objectDocument struct {
	*node
	table *Table
}

// smartObjects reads all that there are, since each can have associations with any other.
func (r *reader) smartObjects(docs map[string]objectDocument, describe Describer) SmartObjects {
	objects := SmartObjects{}
	for name, doc := range docs {
		objects[name] = r.smartObject(doc, describe)
	}
	sorted := objects.Sorted()
	for _, o := range sorted {
		r.declaredAssociations(o, objects, docs[o.Name].get("associations"))
	}
	linkByForeignKeys(sorted)
	for _, o := range sorted {
		r.readRights(o, r.object(docs[o.Name].get("access"), rightKeys))
	}
	return objects
}

func (r *reader) smartObject(doc objectDocument, describe Describer) *SmartObject {
	r.object(doc.node, smartObjectKeys)
	o := &SmartObject{
		Name: r.name(doc.get("smartobject"), "a SmartObject"), Pos: doc.get("smartobject").pos, Source: string(doc.canonical(nil)), Table: doc.table,
		TableName: r.text(r.needs(doc.node, "a smartobject", "table")), Connection: strings.ToLower(r.name(doc.get("connection"), "a connection")),
	}
	if o.Table == nil && o.TableName != "" {
		var err error
		if o.Table, err = describe(o.Connection, o.TableName); err != nil {
			r.Add(doc.get("table").pos, unusableTable+"%s cannot be used: %v", o.TableName, err)
		}
	}
	if o.Table == nil {
		return o
	}
	o.Description = cmp.Or(r.text(doc.get("description")), o.Table.Comment)
	r.readColumns(o, doc.get("columns"))
	r.readKey(o, doc.get("key"))
	r.readMethods(o, doc.get("methods"))
	return o
}

func (r *reader) readColumns(o *SmartObject, n *node) {
	for i, stored := range o.Table.Columns {
		c := &Column{Stored: stored, Field: Field{Pos: o.Pos, Field: value.Field{
			Name: propertyName(stored.Name, i), Description: stored.Comment, Required: stored.NotNull,
			Type: value.Type{Kind: stored.Kind, List: stored.List, Values: stored.Values},
		}}}
		if c.Kind == value.Enum && (len(c.Values) == 0 || slices.ContainsFunc(c.Values, func(word string) bool { return !isEnumValue(word) })) {
			c.Kind, c.Values, c.Stored.Type = value.String, nil, ""
		}
		if stored.Max != "" && !c.List {
			bounds := map[bool]value.Kind{true: c.Kind, false: value.Int}[c.BoundsValues()]
			c.Min, _ = bounds.Read(value.Literal{Text: cmp.Or(stored.Min, "0")})
			c.Max, _ = bounds.Read(value.Literal{Text: stored.Max})
		}
		o.Columns = append(o.Columns, c)
	}
	for key, spec := range r.entries(n) {
		c := r.column(o, key)
		if r.object(spec, columnKeys); c == nil {
			continue
		}
		c.Pos, c.Name, c.VisibleTo = key.pos, cmp.Or(r.name(spec.get("name"), "a property"), c.Name), r.right(spec, "visibleTo")
		c.Label, c.Description = r.text(spec.get("label")), cmp.Or(r.text(spec.get("description")), c.Description)
		if r.flag(spec.get("omit"), false) {
			o.Columns = slices.DeleteFunc(o.Columns, func(other *Column) bool { return other == c })
		}
	}
	if len(o.Columns) == 0 {
		r.Add(o.Pos, "%s has no columns", o.Name)
	}
	for _, c := range o.Columns {
		if first := o.Column(c.Name); first != c {
			r.Add(c.Pos, "the columns %q and %q would both be %s: give one another name under columns", first.Stored.Name, c.Stored.Name, c.Name)
		}
	}
}

// column returns the column that n names, as the table or as the object does, or nil.
func (r *reader) column(o *SmartObject, n *node) *Column {
	c := cmp.Or(o.stored(r.text(n)), o.Column(n.Text))
	if c == nil && o.Table != nil {
		var names []string
		for _, c := range o.Columns {
			names = append(names, c.Stored.Name)
		}
		r.unknown(n, "column of "+o.TableName, names)
	}
	return c
}

func (o *SmartObject) stored(name string) *Column {
	return find(o.Columns, func(c *Column) bool { return c.Stored.Name == name })
}

// storedAll returns nil if one of the columns is omitted.
func (o *SmartObject) storedAll(names []string) (columns []*Column) {
	for _, name := range names {
		if columns = append(columns, o.stored(name)); o.stored(name) == nil {
			return nil
		}
	}
	return columns
}

func (r *reader) readKey(o *SmartObject, n *node) {
	if n == nil {
		o.Key = o.storedAll(o.Table.Key)
	}
	for _, item := range r.list(n) {
		if c := r.column(o, item); c != nil && !slices.Contains(o.Key, c) {
			o.Key = append(o.Key, c)
		}
	}
	for _, c := range o.Key {
		if c.VisibleTo != nil || !c.Scalar() {
			r.Add(c.Pos, "%s is part of the key, so it cannot have visibleTo, or be a list or JSON", c.Name)
		}
	}
}

// KeyMayRepeat reports whether the key is one that the database does not keep unique.
func (o *SmartObject) KeyMayRepeat() bool {
	return o.Key != nil && !slices.Equal(o.Key, o.storedAll(o.Table.Key))
}

func (r *reader) readMethods(o *SmartObject, n *node) {
	if n == nil {
		o.Methods = []Method{ReadRow, ListRows}
	}
	for _, item := range r.list(n) {
		m := Method(r.choice(item, "method", smartObjectKeys.words("methods")...))
		switch o.Methods = append(o.Methods, m); {
		case m == "" || m == ReadRow || m == ListRows || m == Report:
		case !slices.Contains(o.Table.Writes, string(m)):
			r.Add(item.pos, "the database does not let Routeslip %s rows of %s", m, o.TableName)
		case o.Key == nil && m != CreateRow:
			r.Add(item.pos, "%s has no primary key, so %s needs key", o.TableName, m)
		}
	}
	if o.Has(ListRows) {
		o.Methods = append(o.Methods, Report)
	}
	if o.Key == nil {
		o.Methods = slices.DeleteFunc(o.Methods, func(m Method) bool { return m == ReadRow })
	}
}

func (r *reader) readRights(o *SmartObject, n *node) {
	o.grants = map[Method][]rowGrant{}
	env := rule.NewEnv(person("actor"), settingsName(r.shared))
	for key := range r.entries(n) {
		for _, item := range r.list(n.get(key.Text)) {
			grant := r.rowGrant(env, o, item)
			for _, right := range rights[key.Text] {
				o.grants[right] = append(o.grants[right], grant)
			}
		}
	}
}

func (r *reader) rowGrant(env *rule.Env, o *SmartObject, n *node) rowGrant {
	if n.kind != mapNode {
		return rowGrant{to: r.principals(n)}
	}
	r.valued(r.object(n, keysOf[format.RowRule]("row rule")), "where")
	grant, where := rowGrant{to: r.principals(r.needs(n, "a row rule", "to"))}, n.get("where")
	if where == nil || o.Table == nil {
		return grant
	}
	grant.where = r.part(env, where, anyJSON.Type)
	given, isObject := withUnknowns(where.plain()).(map[string]any)
	if !isObject {
		r.Add(where.pos, `where is a filter, such as { owner: { eq: "${actor.id}" } }`)
	} else if _, err := query.ReadFilter(o, given, nil); err != nil {
		r.Add(where.pos, "%v", err)
	}
	return grant
}

func withUnknowns(v any) any {
	switch v := v.(type) {
	case value.Literal:
		if strings.Contains(v.Text, "${") {
			return query.Unknown{}
		}
	case []any:
		for i := range v {
			v[i] = withUnknowns(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = withUnknowns(v[key])
		}
	}
	return v
}

// storedObjects returns the documents of SmartObjects of which only Source and Table are set.
func (r *reader) storedObjects(stored SmartObjects) map[string]objectDocument {
	docs := map[string]objectDocument{}
	for name, o := range stored {
		for _, doc := range r.yamlDocuments(File{Name: "the deployed smartobject " + name, Content: []byte(o.Source)}) {
			docs[name] = objectDocument{doc, o.Table}
		}
	}
	return docs
}

// LoadSmartObjects completes SmartObjects of which only Source and Table are set.
func LoadSmartObjects(stored SmartObjects) (SmartObjects, error) {
	r := &reader{}
	objects := r.smartObjects(r.storedObjects(stored), nil)
	if err := r.Err(); err != nil {
		return nil, fmt.Errorf("a stored definition cannot be read: %s", err.Error())
	}
	return objects, nil
}
