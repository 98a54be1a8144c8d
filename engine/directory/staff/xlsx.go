package staff

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"
)

// Limits of an XLSX file, which is a ZIP of XML.
const (
	maxUnpackedBytes = 100 << 20
	maxNesting       = 100
)

type workbook struct {
	*excelize.File
	// spansRows is set if some sheet has cells that are merged from row to row.
	spansRows bool
}

func openWorkbook(content []byte) (*workbook, error) {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, fmt.Errorf("this XLSX file is damaged or cut short: %w", err)
	}
	left := uint64(maxUnpackedBytes)
	for _, part := range archive.File { // which cannot be read past the size that it states
		if part.UncompressedSize64 > left {
			return nil, fmt.Errorf("the file unpacks to more than %d MB: remove the other sheets, or save the list as CSV", maxUnpackedBytes>>20)
		}
		left -= part.UncompressedSize64
	}
	book := &workbook{}
	for _, part := range archive.File {
		if err := book.inspect(part); err != nil {
			return nil, fmt.Errorf("this XLSX file cannot be read: %q: %w", part.Name, err)
		}
	}
	book.File, err = excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: maxUnpackedBytes, UnzipXMLSizeLimit: maxUnpackedBytes})
	if err != nil {
		return nil, fmt.Errorf("this XLSX file cannot be read: %w", err)
	}
	return book, nil
}

func (b *workbook) close() { _ = b.Close() } // it is only in memory

// inspect reads a part's XML to its end. Excelize takes a fault there for the
// end of the sheet, which would leave out the people after it.
func (b *workbook) inspect(part *zip.File) error {
	if extension := path.Ext(part.Name); extension != ".xml" && extension != ".rels" || path.Dir(part.Name) == "customXml" {
		return nil
	}
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	for decoder, depth := xml.NewDecoder(content), 0; ; {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.Directive:
			return errors.New("it declares a document type or an entity, as no spreadsheet does")
		case xml.StartElement:
			if depth++; depth > maxNesting {
				return fmt.Errorf("it is nested more than %d deep", maxNesting)
			}
			if token.Name.Local == "mergeCell" && len(token.Attr) > 0 {
				b.spansRows = b.spansRows || spanOf(token.Attr[0].Value).rows()
			}
		case xml.EndElement:
			depth--
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// sheet returns the one of that name or, for "", the one that is not hidden and has a header with ids.
func (b *workbook) sheet(name string, known vocabulary) (best sheet, _ error) {
	var fitting []string
	for _, candidate := range b.GetSheetList() {
		if visible, _ := b.GetSheetVisible(candidate); name == "" && !visible || name != "" && !strings.EqualFold(name, candidate) {
			continue
		}
		rows := b.table(candidate)
		h := known.find(rows)
		if h.columns["id"] != nil {
			fitting = append(fitting, candidate)
		}
		if best.table == nil || h.columns["id"] != nil || fitting == nil && h.compare(best.header) > 0 {
			best = sheet{table: rows, header: h}
		}
	}
	switch {
	case len(fitting) > 1:
		return best, fmt.Errorf("each of the sheets %s could be the list: choose with --sheet NAME", quoteAll(fitting))
	case b.SheetCount == 0:
		return best, errors.New("this is no XLSX workbook: save it as .xlsx or .csv")
	case best.table == nil:
		return best, fmt.Errorf("there is no sheet %q, only %s", name, quoteAll(b.GetSheetList()))
	}
	return best, nil
}

// table gives cells as they are shown, so that 10 in the format 000 is 010.
func (b *workbook) table(name string) table {
	return func(yield func(row, error) bool) {
		rows, err := b.Rows(name)
		var merged *filler
		if err == nil {
			defer func() { _ = rows.Close() }()
			merged, err = b.filler(name)
		}
		for r := (row{number: 1}); err == nil && rows.Next(); r.number++ {
			if r.cells, err = rows.Columns(); len(r.cells) > maxColumns {
				err = tooWide(r.number)
			}
			if err == nil && !r.isEmpty() && !yield(merged.fill(r), nil) {
				return
			}
		}
		if err == nil {
			err = rows.Error()
		}
		if err != nil {
			yield(row{}, err)
		}
	}
}
