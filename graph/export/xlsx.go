package export

import (
	"archive/zip"
	"compress/flate"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/tidwall/gjson"
	"github.com/xuri/excelize/v2"

	"github.com/routeslip/routeslip/engine/fault"
)

// exactDigits is how many digits of a number a spreadsheet keeps.
const exactDigits = 15

var layouts = map[string]string{"Date": time.DateOnly, "DateTime": time.RFC3339}

type workbook struct {
	*Table
	file  *excelize.File
	sheet *excelize.StreamWriter
	// line is the last that was written, counting the heading.
	line   int
	styles map[string]int
	values []any
}

// XLSX returns a sheet that gathers its rows in a temporary file, and writes them at the end.
func (t *Table) XLSX(w io.Writer) (_ Sheet, err error) {
	b := &workbook{Table: t, file: excelize.NewFile(), styles: map[string]int{}, values: make([]any, len(t.columns))}
	b.file.SetZipWriter(func(io.Writer) excelize.ZipWriter { // and not to the library's buffer, which would hold it all
		archive := zip.NewWriter(w)
		archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
		return archive
	})
	for scalar, format := range map[string]string{"Date": "yyyy-mm-dd", "DateTime": "yyyy-mm-dd hh:mm:ss"} {
		if b.styles[scalar], err = b.file.NewStyle(&excelize.Style{CustomNumFmt: &format}); err != nil {
			return nil, err
		}
	}
	return b, b.open("Sheet1")
}

func (b *workbook) open(name string) (err error) {
	if b.sheet, err = b.file.NewStreamWriter(name); err != nil {
		return err
	}
	for i, c := range b.columns {
		b.values[i] = c.heading
	}
	b.line = 1
	if err := b.sheet.SetColWidth(1, len(b.columns), 20); err != nil {
		return err
	}
	return b.sheet.SetRow("A1", b.values)
}

func (b *workbook) nextSheet() error {
	name := fmt.Sprint("Sheet", b.file.SheetCount+1)
	if err := b.sheet.Flush(); err != nil {
		return err
	}
	if _, err := b.file.NewSheet(name); err != nil {
		return err
	}
	return b.open(name)
}

func (b *workbook) row(cells []gjson.Result) error {
	if b.line == excelize.TotalRows {
		if err := b.nextSheet(); err != nil {
			return err
		}
	}
	for i, c := range b.columns {
		b.values[i] = b.cell(c, cells[i])
		if text, _ := b.values[i].(string); len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
			return fault.New(fault.LimitExceeded, "a value of %s is longer than the %d characters that a cell holds: export CSV", c.heading, excelize.TotalCellChars)
		}
	}
	b.line++
	return b.sheet.SetRow("A"+strconv.Itoa(b.line), b.values)
}

// cell gives a value its type, unless a spreadsheet would change it. A string is never a formula.
func (b *workbook) cell(c column, v gjson.Result) any {
	text := c.text(v)
	switch {
	case v.Type == gjson.Null:
		return nil
	case c.scalar == "Boolean":
		return v.Bool()
	case c.numeric():
		number, err := strconv.ParseFloat(text, 64)
		digits := strings.Trim(strings.Replace(text, ".", "", 1), "-0")
		if err == nil && !math.IsNaN(number) && !math.IsInf(number, 0) && (c.scalar == "Float" || len(digits) <= exactDigits) {
			return number
		}
	case b.styles[c.scalar] != 0:
		if at, err := time.Parse(layouts[c.scalar], text); err == nil && at.Year() > 1900 {
			return excelize.Cell{StyleID: b.styles[c.scalar], Value: at}
		}
	}
	return text
}

func (b *workbook) Finish() error {
	if err := b.sheet.Flush(); err != nil {
		return err
	}
	return b.file.Write(io.Discard)
}

func (b *workbook) Close() { _ = b.file.Close() }
