package staff

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

const separators = ",;\t|"

// maxLines is all the rows of a spreadsheet, empty ones included.
const maxLines = 1 << 20

// maxRowBytes is far above any real row. The CSV reader takes 40 bytes for each separator.
const maxRowBytes = 64 << 10

func csvSheet(content []byte, encoding string, known vocabulary) (s sheet, _ error) {
	if e, _ := charset.Lookup(encoding); e == nil && encoding != "" {
		return s, fmt.Errorf("there is no encoding %q: try windows-1250, windows-1251, shift_jis or utf-16le", encoding)
	}
	// The library looks at a kilobyte, so that must be one which tells.
	sample := bytes.TrimLeftFunc(content, func(c rune) bool { return c < utf8.RuneSelf })
	decoding, name, certain := charset.DetermineEncoding(append(bytes.Clone(sample[:min(len(sample), 1024)]), '\n'), "text/csv; charset="+encoding)
	text, err := decoding.NewDecoder().Bytes(content)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return s, errors.New("this is neither XLSX nor CSV text: save it as one of those, or name its encoding, as in --encoding utf-16le")
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	if s.even = true; !certain && name != "utf-8" && len(sample) > 0 {
		s.guessed = name
	}
	if len(bytes.Trim(text, separators+" \n")) == 0 {
		return s, errEmpty
	}
	if bytes.Count(text, []byte("\n")) > maxLines {
		return s, fmt.Errorf("the file has more than %d lines", maxLines)
	}
	separator := ','
	for _, candidate := range separators {
		if h := known.find(csvTable(text, candidate)); s.table == nil || h.compare(s.header) > 0 {
			separator, s.table, s.header = candidate, csvTable(text, candidate), h
		}
	}
	return s, checkQuotes(text, separator)
}

var errLongRow = fmt.Errorf("it is longer than %d KB, or has a quote that is not closed", maxRowBytes>>10)

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(into []byte) (int, error) { return f(into) }

// records returns a function that reads the next one, with the line on which it begins.
func records(text []byte, separator rune, lazyQuotes bool) func() (row, error) {
	source, left := bytes.NewReader(text), 0
	reader := csv.NewReader(readerFunc(func(into []byte) (n int, err error) {
		if left < 0 {
			return 0, errLongRow
		}
		n, err = source.Read(into)
		left -= len(bytes.Trim(into[:n], "\n"))
		return n, err
	}))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, lazyQuotes, separator != '\t'
	return func() (r row, err error) {
		left = maxRowBytes
		r.cells, err = reader.Read()
		if wrong, ok := errors.AsType[*csv.ParseError](err); ok {
			r.number = wrong.StartLine
		} else if len(r.cells) > 0 {
			r.number, _ = reader.FieldPos(0)
		}
		return r, err
	}
}

// csvTable takes a quote inside a cell as it stands, as in Robert "Bob" Smith.
func csvTable(text []byte, separator rune) table {
	return func(yield func(row, error) bool) {
		for next := records(text, separator, true); ; {
			switch r, err := next(); {
			case errors.Is(err, io.EOF):
				return
			case err != nil:
				yield(r, Faults{{r.number, err.Error()}})
				return
			case len(r.cells) > maxColumns:
				yield(r, tooWide(r.number))
				return
			case !r.isEmpty() && !yield(r, nil):
				return
			}
		}
	}
}

func tooWide(row int) error {
	return Faults{{row, fmt.Sprintf("it has more than %d columns", maxColumns)}}
}

// checkQuotes finds one that is not closed, which would swallow the rows after it.
func checkQuotes(text []byte, separator rune) error {
	if bytes.IndexByte(text, '"') < 0 {
		return nil
	}
	for next := records(text, separator, false); ; {
		switch r, err := next(); {
		case errors.Is(err, csv.ErrQuote):
			return Faults{{r.number, `a cell that begins with " must end with one, and have "" for each within it`}}
		case err != nil && !errors.Is(err, csv.ErrBareQuote):
			return nil // the end, or what the table reports
		}
	}
}
