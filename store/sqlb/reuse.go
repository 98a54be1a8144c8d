package sqlb

import "slices"

// Columns returns those of a row that the statement takes.
func (b *Bulk) Columns() []Column { return b.columns }

// In returns the same rows for another statement, which is built as NewBulk does.
func (r *Rows) In(statement func(names, from SQL) SQL) *Rows {
	return &Rows{Bulk: NewBulk(r.columns, statement), arrays: slices.Clone(r.arrays), count: r.count}
}
