package sqlb

import (
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
)

// Epoch is the moment from which PostgreSQL's binary format counts.
var Epoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// Column is a name and a type.
type Column struct{ Name, Type SQL }

// sent returns the type in which the column's values travel.
func (c Column) sent() (SQL, uint32) {
	switch c.Type {
	case "bigint", "integer":
		return "bigint", pgtype.Int8OID
	case "timestamptz":
		return "timestamptz", pgtype.TimestamptzOID
	}
	return "text", pgtype.TextOID
}

// Bulk is a statement that takes any number of rows, as one array for each
// column. Its text stays the same, so it is planned once. A single row, which
// is what a quiet node writes, goes as plain values to a cheaper plan.
type Bulk struct {
	many, one SQL
	columns   []Column
}

// NewBulk builds a statement around "from", which yields the rows as n.
func NewBulk(columns []Column, statement func(names, from SQL) SQL) *Bulk {
	var names, arrays, values []SQL
	for i, c := range columns {
		sent, _ := c.sent()
		parameter, as := "$"+Int(i+1)+"::"+sent, "::"+c.Type+" as "+c.Name
		// In a select list unnest hands its values on, where in a from clause it stores them first.
		names, arrays, values = append(names, c.Name), append(arrays, "unnest("+parameter+"[])"+as), append(values, parameter+as)
	}
	over := func(list []SQL) SQL { return statement(Join(names, ", "), "(select "+Join(list, ", ")+") n") }
	return &Bulk{over(arrays), over(values), columns}
}

// OrElse returns an update or a delete that evaluates fail unless it finds a row for each that it is given.
func (b *Bulk) OrElse(fail SQL) *Bulk {
	checked := func(statement, count SQL) SQL {
		return "with found as (" + statement + " returning 1) select " + fail + " from found having count(*) <> " + count
	}
	return &Bulk{checked(b.many, "cardinality($1)"), checked(b.one, "1"), b.columns}
}

// Insert adds rows to a table. The clause follows the statement.
func Insert(table SQL, columns []Column, clause SQL) *Bulk {
	return NewBulk(columns, func(names, from SQL) SQL {
		return "insert into " + table + " (" + names + ") select * from " + from + " " + clause
	})
}

// Update sets the columns of the rows with the keys. A row is keys, then columns.
func Update(table SQL, keys, columns []Column) *Bulk {
	return UpdateIf(table, keys, columns, pairs("", columns, ", "), "true")
}

// UpdateIf is Update with assignments and a condition of its own, in which o is the stored row.
func UpdateIf(table SQL, keys, columns []Column, set, condition SQL) *Bulk {
	by := func(match SQL) *Bulk {
		return NewBulk(slices.Concat(keys, columns), func(_, from SQL) SQL {
			return "update " + table + " o set " + set + " from " + from + " where " + match + " and " + condition
		})
	}
	b := by("o.ctid = " + place(table, keys))
	b.one = by(pairs("o.", keys, " and ")).one
	return b
}

// Delete removes the rows with the keys.
func Delete(table SQL, keys []Column) *Bulk {
	return NewBulk(keys, func(_, from SQL) SQL {
		return "delete from " + table + " where ctid = any(array(select " + place(table, keys) + " from " + from + "))"
	})
}

// place finds the ctid of the row with the keys of n. A row that another writer
// changes meanwhile is missed, so the caller holds a lock or uses OrElse.
func place(table SQL, keys []Column) SQL {
	return "(select ctid from " + table + " where " + ByKey(keys) + ")"
}

// ByKey is the condition and order that find the row with the keys of n.
//
// A plan that is kept may date from when the table was nearly empty. As a join,
// it could then read the whole table, or a whole worklist in another index. This
// has one plan while sorts are off, since only the right index gives the order.
func ByKey(keys []Column) SQL {
	last := keys[len(keys)-1].Name
	where := last + " between n." + last + " and n." + last
	if len(keys) > 1 {
		where += " and " + pairs("", keys[:len(keys)-1], " and ")
	}
	return where + " order by " + last
}

func pairs(prefix SQL, columns []Column, separator SQL) SQL {
	parts := make([]SQL, len(columns))
	for i, c := range columns {
		parts[i] = prefix + c.Name + " = n." + c.Name
	}
	return Join(parts, separator)
}

// Rows gathers the rows for one run of a Bulk, in PostgreSQL's binary format.
type Rows struct {
	*Bulk
	arrays [][]byte
	count  uint32
}

const (
	countOffset = 12 // of the length in an array's header
	firstOffset = 20 // of its first item, which begins with a length
	null        = ^uint32(0)
)

// Rows returns an empty set of rows.
func (b *Bulk) Rows() *Rows {
	r := &Rows{Bulk: b, arrays: make([][]byte, len(b.columns))}
	const room = 96
	space := make([]byte, room*len(b.columns))
	for i, c := range b.columns {
		_, oid := c.sent()
		r.arrays[i] = space[i*room : i*room : (i+1)*room]
		for _, word := range [...]uint32{1, 1, oid, 0, 1} { // dimensions, has nulls, type, length, first index
			r.arrays[i] = binary.BigEndian.AppendUint32(r.arrays[i], word)
		}
	}
	return r
}

// Add appends a row. A value is nil, an int64, a time.Time, or text as a
// string or []byte. The zero time and a nil []byte are null.
func (r *Rows) Add(row ...any) {
	r.count++
	for i, v := range row {
		out := r.arrays[i]
		if cap(out)-len(out) < 32 { // append alone grows a long array by too little at a time
			out = slices.Grow(out, 2*len(out))
		}
		switch v := v.(type) {
		case nil:
			out = binary.BigEndian.AppendUint32(out, null)
		case int64:
			out = appendInt(out, v)
		case time.Time:
			if v.IsZero() {
				out = binary.BigEndian.AppendUint32(out, null)
			} else {
				out = appendInt(out, v.UnixMicro()-Epoch.UnixMicro())
			}
		case string:
			out = append(binary.BigEndian.AppendUint32(out, uint32(len(v))), v...)
		case []byte:
			if v == nil {
				out = binary.BigEndian.AppendUint32(out, null)
			} else {
				out = append(binary.BigEndian.AppendUint32(out, uint32(len(v))), v...)
			}
		default:
			panic(fmt.Sprintf("sqlb: column %s cannot take this value", r.columns[i].Name))
		}
		r.arrays[i] = out
	}
}

func appendInt(dst []byte, n int64) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(dst, 8), uint64(n))
}

// Statement returns the text and its parameters, all in binary format. It ends the use of r.
func (r *Rows) Statement() (sql string, params [][]byte) {
	for i, array := range r.arrays {
		switch {
		case r.count != 1:
			binary.BigEndian.PutUint32(array[countOffset:], r.count)
		case binary.BigEndian.Uint32(array[firstOffset:]) == null:
			r.arrays[i] = nil
		default:
			r.arrays[i] = array[firstOffset+4:]
		}
	}
	if r.count == 1 {
		return string(r.one), r.arrays
	}
	return string(r.many), r.arrays
}
