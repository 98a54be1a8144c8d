package store

import (
	"slices"

	"github.com/routeslip/routeslip/engine/query"
)

// fewColumns is how many names are compared faster than one is hashed.
const fewColumns = 12

// columns are the properties of a sheet, in the order of a record's cells.
type columns struct {
	names []query.Property
	// places has those beyond fewColumns.
	places map[query.Property]int
}

func (c *columns) name(p query.Property) {
	if len(c.names) == fewColumns {
		c.places = map[query.Property]int{}
	}
	if c.places != nil {
		c.places[p] = len(c.names)
	}
	c.names = append(c.names, p)
}

// find returns -1 for a property that has no column.
func (c *columns) find(p query.Property) int {
	if i, ok := c.places[p]; ok {
		return i
	}
	return slices.Index(c.names[:min(len(c.names), fewColumns)], p)
}

// sheet holds the cells of all records of a statement in one buffer.
type sheet struct {
	columns
	text []byte
	ends []int // of each cell, after a leading 0
}

func (s *sheet) add(oid uint32, raw []byte) {
	s.text = appendCell(s.text, oid, raw)
	s.ends = append(s.ends, len(s.text))
}

// cell returns a property of the record whose cells begin at first.
func (s *sheet) cell(first int, p query.Property) []byte {
	if i := s.find(p); i >= 0 {
		return s.text[s.ends[first+i]:s.ends[first+i+1]]
	}
	return nil
}
