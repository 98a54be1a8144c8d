package export

import (
	"encoding/csv"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

type csvSheet struct {
	*Table
	out    *csv.Writer
	record []string
}

// CSV returns a sheet that writes as it goes.
func (t *Table) CSV(w io.Writer) (Sheet, error) {
	s := &csvSheet{Table: t, out: csv.NewWriter(w), record: make([]string, len(t.columns))}
	for i, c := range t.columns {
		s.record[i] = c.heading
	}
	return s, s.out.Write(s.record)
}

func (s *csvSheet) row(cells []gjson.Result) error {
	for i, c := range s.columns {
		if s.record[i] = c.text(cells[i]); !c.numeric() && looksLikeFormula(s.record[i]) {
			s.record[i] = "'" + s.record[i]
		}
	}
	return s.out.Write(s.record)
}

// looksLikeFormula reports whether a spreadsheet might run the text.
func looksLikeFormula(text string) bool {
	text = strings.TrimLeft(text, " ")
	return text != "" && strings.IndexByte("=+-@\t\r\n", text[0]) >= 0
}

func (s *csvSheet) Finish() error {
	s.out.Flush()
	return s.out.Error()
}

func (*csvSheet) Close() {}
