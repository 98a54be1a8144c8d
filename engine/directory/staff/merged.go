package staff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// span is a merged cell, such as a department beside all its people. Only its first row holds the value.
type span struct{ column, first, last int }

func spanOf(area string) (s span) {
	from, to, _ := strings.Cut(area, ":")
	s.column, s.first, _ = excelize.CellNameToCoordinates(from) // a wrong name spans nothing
	_, s.last, _ = excelize.CellNameToCoordinates(to)
	return s
}

func (s span) rows() bool { return s.first > 0 && s.last > s.first && s.column <= maxColumns }

// filler repeats the values of merged cells in the rows below their first.
type filler struct {
	ahead []span
	// open holds, by column, the last row of the span that has begun there, and its value.
	open map[int]carried
}

type carried struct {
	last  int
	value string
}

// filler asks for a sheet's merged cells only if there are some, since Excelize then loads the whole sheet.
func (b *workbook) filler(name string) (*filler, error) {
	f := &filler{open: map[int]carried{}}
	if !b.spansRows {
		return f, nil
	}
	cells, err := b.GetMergeCells(name, true)
	for _, cell := range cells {
		if s := spanOf(cell.GetStartAxis() + ":" + cell.GetEndAxis()); s.rows() {
			f.ahead = append(f.ahead, s)
		}
	}
	slices.SortFunc(f.ahead, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	return f, err
}

// fill takes the rows in their order.
func (f *filler) fill(r row) row {
	for ; len(f.ahead) > 0 && f.ahead[0].first <= r.number; f.ahead = f.ahead[1:] {
		if s := f.ahead[0]; s.first == r.number && s.column <= len(r.cells) {
			f.open[s.column-1] = carried{s.last, r.cells[s.column-1]}
		}
	}
	for column, c := range f.open {
		if r.number <= c.last {
			r.cells = append(r.cells, make([]string, max(column+1-len(r.cells), 0))...)
			r.cells[column] = c.value
		}
	}
	return r
}
