package staff

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
)

// Limits of a file.
const (
	maxFileBytes = 32 << 20
	maxColumns   = 500
)

// Options say what a file cannot. Each may be empty.
type Options struct {
	// Sheet is the worksheet of an XLSX file.
	Sheet string
	// Encoding is that of a CSV file with no byte-order mark.
	Encoding string
	// Columns gives fields their headings. An empty one leaves the field out.
	Columns map[string]string
}

// List is what a file says.
type List struct {
	People []Person
	// Guessed is the code page in which the file was read, if nothing named one and it is not Unicode.
	Guessed string
	// Unused are the headings of the columns that were passed over.
	Unused []string
}

type row struct {
	number int
	cells  []string
}

func (r row) filled() (count int) {
	for _, cell := range r.cells {
		if cell != "" && clean(cell) != "" {
			count++
		}
	}
	return count
}

func (r row) isEmpty() bool {
	return !slices.ContainsFunc(r.cells, func(cell string) bool { return clean(cell) != "" })
}

// table gives the rows that are not empty, from the top each time. An error ends it.
type table iter.Seq2[row, error]

// sheet is a table with its header.
type sheet struct {
	table
	header
	// even is set if every row must have as many cells as the header.
	even    bool
	guessed string
}

var (
	errEmpty = errors.New("the file is empty")

	zipMark = []byte("PK\x03\x04")
	oleMark = []byte("\xd0\xcf\x11\xe0")
)

// Read takes CSV or XLSX, whatever the file is called. If rows are bad, its error is Faults.
func Read(file io.Reader, options Options) (*List, error) {
	content, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	known, err := newVocabulary(options.Columns)
	var s sheet
	switch {
	case err != nil:
	case len(content) > maxFileBytes:
		err = fmt.Errorf("the file is larger than %d MB", maxFileBytes>>20)
	case bytes.HasPrefix(content, oleMark):
		err = errors.New("this is an old .xls file, or one with a password: save it as .xlsx with none")
	case bytes.HasPrefix(content, zipMark):
		var book *workbook
		if book, err = openWorkbook(content); err == nil {
			defer book.close()
			s, err = book.sheet(options.Sheet, known)
		}
	default:
		s, err = csvSheet(content, options.Encoding, known)
	}
	if err != nil {
		return nil, err
	}
	return s.read(options.Columns)
}

func (s sheet) read(named map[string]string) (*List, error) {
	if s.cells == nil {
		for _, err := range s.table {
			return nil, err
		}
		return nil, errEmpty
	}
	if err := s.settle(named); err != nil {
		return nil, err
	}
	list := &List{Guessed: s.guessed, Unused: s.unused(), People: []Person{}}
	var faults Faults
	for r, err := range s.table {
		switch {
		case err != nil:
			return nil, err
		case len(faults) > maxFaults:
			return nil, faults.err()
		case r.number <= s.number || slices.Equal(r.cells, s.cells): // a header may be repeated on each page
		case len(list.People) == MaxPeople:
			return nil, errTooMany
		case s.even && len(r.cells) < len(s.cells):
			faults.add(r.number, "it has only %d of the header's %d cells: a separator is missing, or the file was cut short", len(r.cells), len(s.cells))
		case s.even && len(r.cells) > len(s.cells):
			faults.add(r.number, "it has %d cells, and the header %d: put quotes around a cell that holds the separator", len(r.cells), len(s.cells))
		case !(cells{s, r, nil}).isAside():
			list.People = append(list.People, cells{s, r, &faults}.person())
		}
	}
	check(list.People, &faults)
	return list, faults.err()
}
