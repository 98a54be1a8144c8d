package store

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/tidwall/gjson"

	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store/sqlb"
)

// Row is a row of a SmartObject, with the columns that were asked for.
type Row struct {
	sheet *sheet
	first int
}

// JSON returns a column, or nothing if it is empty. The caller must not change it.
func (r *Row) JSON(p query.Property) []byte { return r.sheet.cell(r.first, p) }

// RowKey is the texts of some columns' values.
type RowKey string

// KeyOf joins values that are JSON. It returns "" if one is empty, since that matches no row.
func KeyOf(values ...[]byte) RowKey {
	key := make([]byte, 0, 64)
	for _, v := range values {
		switch {
		case len(v) == 0:
			return ""
		case v[0] != '"':
			key = append(key, v...)
		case !slices.Contains(v, '\\'):
			key = append(key, v[1:len(v)-1]...)
		default:
			key = append(key, gjson.Parse(string(v)).Str...)
		}
		key = append(key, 0)
	}
	return RowKey(key)
}

// rowSelection is the select list of a statement that gives rows, and reads them.
type rowSelection struct {
	from  *rowScope
	list  []sqlb.SQL
	kinds []value.Kind
	sheet *sheet
	// spare is allocated ahead, since rows come by the page.
	spare []Row
	// required has the places of the columns that the schema promises a value for.
	required []int
	// changed is set if a column is no longer as it was deployed.
	changed error
}

func newRowSelection(from *rowScope, wants []query.Property) *rowSelection {
	s := &rowSelection{from: from, sheet: &sheet{ends: []int{0}}}
	for _, p := range wants {
		kind := from.object.Column(string(p)).Kind
		if from.object.Column(string(p)).List {
			kind = value.JSON
		}
		s.add(p, from.cell(p), kind)
	}
	return s
}

func (s *rowSelection) add(p query.Property, cell sqlb.SQL, kind value.Kind) {
	s.sheet.name(p)
	s.list, s.kinds = append(s.list, cell), append(s.kinds, kind)
}

// binaryKinds has the types that come in their binary form, by the kind that they must be of.
var binaryKinds = map[value.Kind][]uint32{
	value.Int: {pgtype.Int2OID, pgtype.Int4OID}, value.Float: {pgtype.Float4OID, pgtype.Float8OID}, value.Boolean: {pgtype.BoolOID},
	value.Date: {pgtype.DateOID}, value.DateTime: {pgtype.TimestampOID, pgtype.TimestamptzOID},
}

// scan reads the cells at the start of a row.
func (s *rowSelection) scan(fields []pgconn.FieldDescription, row [][]byte) *Row {
	first := len(s.sheet.ends) - 1
	for i, kind := range s.kinds {
		if first == 0 && binaryKinds[kind] != nil && (!slices.Contains(binaryKinds[kind], fields[i].DataTypeOID) || fields[i].Format != pgtype.BinaryFormatCode) {
			s.changed = s.from.tableChanged("the column " + fields[i].Name + " has another type")
		}
		s.sheet.add(fields[i].DataTypeOID, row[i])
	}
	for _, i := range s.required {
		if row[i] == nil && s.changed == nil {
			s.changed = s.from.tableChanged("a column that allowed no null has one")
		}
	}
	if len(s.spare) == cap(s.spare) {
		s.spare = make([]Row, 0, min(2*cap(s.spare)+1, streamRows))
	}
	s.spare = append(s.spare, Row{s.sheet, first})
	return &s.spare[len(s.spare)-1]
}

// expect makes room for about as many rows.
func (s *rowSelection) expect(rows int) {
	cells := min(rows*len(s.list), 4096)
	s.sheet.text, s.sheet.ends = slices.Grow(s.sheet.text, 8*cells), slices.Grow(s.sheet.ends, cells)
}

// eachRow runs a statement in the database of the scope's object.
func (r *rowScope) eachRow(ctx context.Context, sql sqlb.SQL, row rowFunc) error {
	pool, err := r.store.database(r.object.Connection)
	if err != nil {
		return err
	}
	r.store.options.OnRead(string(sql))
	for again := true; again; again = stale(err) {
		rows, _ := pool.Query(ctx, string(sql), r.args...)
		err = scanRows(metered(ctx, rows), row)
	}
	return r.unreachable(r.explain(err))
}
