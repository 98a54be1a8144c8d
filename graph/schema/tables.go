package schema

import (
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/smartobjects"
	"github.com/routeslip/routeslip/store"
)

func originOf(o *definition.SmartObject) *origin { return &origin{"the smartobject " + o.Name, o.Pos} }

// tables defines the types of SmartObjects. Those of all columns come first,
// since a report can group by those of another.
func (b *builder) tables() {
	origins := map[string]*origin{}
	for _, o := range b.objects.Sorted() {
		b.from = originOf(o)
		origins[o.Name] = b.from
		for _, c := range o.Columns {
			b.valueType(o.Name, &c.Field.Field)
		}
	}
	for _, o := range b.objects.Sorted() {
		if b.from = origins[o.Name]; b.mayName(o.Name) {
			b.table(o)
		}
	}
}

func (b *builder) table(o *definition.SmartObject) {
	var fields []field
	for _, c := range o.Columns {
		fields = append(fields, b.column(c))
	}
	for _, a := range o.Associations {
		fields = append(fields, association(a))
	}
	b.define("type", o.Name, "", o.Description, fields)
	b.filterTypes(o, o.Name, "")
	b.connection(o.Name, false)
	root := lowerFirst(o.Name)
	if o.Has(definition.ReadRow) {
		b.root("Query", field{name: root, args: b.keyArguments(o), typ: o.Name, resolver: oneRow(o, o.Key, func(c *exec.Call, _ any) store.RowKey {
			values := make([][]byte, len(o.Key))
			for i, key := range o.Key {
				values[i] = key.Append(nil, c.Args()[key.Name])
			}
			return store.KeyOf(values...)
		})})
	}
	if o.Has(definition.ListRows) {
		b.root("Query", rowList(root+"List", o, nil, func(*exec.Call, any) store.RowKey { return "" }))
	}
	if o.Has(definition.Report) {
		b.report(o.Name, o, smartobjects.Reporting{Table: o})
	}
	for _, method := range []definition.Method{definition.CreateRow, definition.UpdateRow, definition.DeleteRow} {
		if o.Has(method) {
			b.root("Mutation", b.rowMutation(o, method))
		}
	}
}

func (b *builder) column(c *definition.Column) field {
	typ := b.valueTypes[&c.Field.Field].output
	if c.List {
		typ = "[" + typ + "]" // an array may hold nulls
	}
	if c.Required && c.VisibleTo == nil && (c.List || c.Kind != value.JSON) {
		typ += "!"
	}
	return field{name: c.Name, typ: typ, doc: docOf(&c.Field.Field), resolver: exec.Write(func(dst []byte, call *exec.Call, parent any) []byte {
		if c.VisibleTo != nil && !c.Shows(caller(call).User()) {
			return dst
		}
		return append(dst, parent.(*store.Row).JSON(query.Property(c.Name))...)
	})}
}

func (b *builder) keyArguments(o *definition.SmartObject) string {
	var args []string
	for _, c := range o.Key {
		args = append(args, c.Name+": "+b.valueTypes[&c.Field.Field].input+"!")
	}
	return strings.Join(args, ", ")
}

// keyFunc gives the key by which a resolver finds its rows. An empty one finds none.
type keyFunc func(c *exec.Call, parent any) store.RowKey

func association(a *definition.Association) field {
	key := func(c *exec.Call, parent any) store.RowKey {
		if !a.Shows(caller(c).User()) {
			return ""
		}
		values := make([][]byte, 0, 4) // which stays on the stack
		for _, from := range a.From {
			values = append(values, parent.(*store.Row).JSON(query.Property(from.Name)))
		}
		return store.KeyOf(values...)
	}
	if a.Many {
		return rowList(a.Name, a.Target, a.To, key)
	}
	return field{name: a.Name, typ: a.Target.Name, resolver: oneRow(a.Target, a.To, key)}
}

// columnsFor finds the columns that a selection needs, with those that its associations start from.
func columnsFor(o *definition.SmartObject, shape exec.Shape) (columns []query.Property) {
	for _, c := range o.Columns {
		if shape[c.Name] != nil || slices.ContainsFunc(o.Associations, func(a *definition.Association) bool { return shape[a.Name] != nil && slices.Contains(a.From, c) }) {
			columns = append(columns, query.Property(c.Name))
		}
	}
	return columns
}

// loadRow returns what loads the row of o whose columns have a key.
func loadRow(o *definition.SmartObject, on []*definition.Column) func(*exec.Call, store.RowKey) exec.Thunk {
	listing := func(shape exec.Shape) *smartobjects.RowListing {
		return &smartobjects.RowListing{RowList: store.RowList{Object: o, On: on, Unique: true, List: store.List{Wants: columnsFor(o, shape), Records: true}}}
	}
	return func(c *exec.Call, key store.RowKey) exec.Thunk {
		return later(caller(c).Rows(c.Context, c.Field, exec.Derive(c.Field, listing), key), func(page *store.RowPage) (any, error) {
			if len(page.Rows) == 0 {
				return nil, nil
			}
			return page.Rows[0], nil
		})
	}
}

func oneRow(o *definition.SmartObject, on []*definition.Column, key keyFunc) exec.Resolve {
	load := loadRow(o, on)
	return func(c *exec.Call, parent any) (any, error) { return load(c, key(c, parent)), nil }
}

func rowList(name string, o *definition.SmartObject, on []*definition.Column, key keyFunc) field {
	parts := func(shape exec.Shape) *store.List { return partsOf(shape, columnsFor(o, nodeShape(shape))) }
	listingOf := func(c *exec.Call) (_ *smartobjects.RowListing, err error) {
		args := c.Args()
		listing := &smartobjects.RowListing{
			RowList: store.RowList{List: *exec.Derive(c.Field, parts), Object: o, On: on},
			Where:   exec.Arg[map[string]any](args, "where"), OrderBy: exec.Arg[[]any](args, "orderBy"),
		}
		listing.Window, err = window(args)
		return listing, err
	}
	return field{name: name, args: listArguments(o.Name, sortable(o), ""), typ: o.Name + "Connection!", resolver: exec.Resolve(func(c *exec.Call, parent any) (any, error) {
		listing, err := exec.Once(c, listingOf)
		if err != nil {
			return nil, err
		}
		return later(caller(c).Rows(c.Context, c.Field, listing, key(c, parent)), func(page *store.RowPage) (any, error) {
			list := &connection{items: same(page.Rows), window: listing.Window, more: page.More, total: page.Total}
			if listing.Cursors {
				list.cursor = func(item any) string { return page.Cursor(item.(*store.Row)) }
			}
			return list, nil
		}), nil
	})}
}

func (b *builder) rowMutation(o *definition.SmartObject, method definition.Method) field {
	verb, creates := upperFirst(string(method)), method == definition.CreateRow
	var inputs []field
	for _, c := range o.Columns {
		if method != definition.DeleteRow && !c.Stored.Generated {
			typ := wrap(&c.Field.Field, b.valueTypes[&c.Field.Field].input, creates && c.Required && !c.Stored.HasDefault)
			inputs = append(inputs, field{name: c.Name, typ: typ, doc: docOf(&c.Field.Field)})
		}
	}
	args := strings.TrimSuffix(b.input(o.Name+verb+"Input", "!", inputs), ", ")
	if !creates {
		if c := o.Column("input"); o.IsKey(c) {
			b.faults.Add(c.Pos, "a key cannot be named input: give it another name under columns")
		}
		args = strings.TrimSuffix(b.keyArguments(o)+", "+args, ", ")
	}
	return field{name: lowerFirst(o.Name) + verb, args: args, typ: o.Name + "!", resolver: exec.Resolve(func(c *exec.Call, _ any) (any, error) {
		return caller(c).WriteRow(c.Context, store.RowWrite{Object: o.Name, Method: method, Key: c.Args(), Values: exec.Arg[map[string]any](c.Args(), "input")})
	})}
}
