package graph

import (
	"bytes"
	"cmp"
	"io"
	"mime"
	"net/http"

	"github.com/routeslip/routeslip/engine/budget"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/graph/export"
	"github.com/routeslip/routeslip/graph/transport"
	"github.com/routeslip/routeslip/smartobjects"
)

// MaxExports bounds those that run at once, since each has a connection to itself.
const MaxExports = 4

var exportFormats = map[string]struct {
	contentType string
	open        func(*export.Table, io.Writer) (export.Sheet, error)
}{
	"csv":  {"text/csv; charset=utf-8", (*export.Table).CSV},
	"xlsx": {"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", (*export.Table).XLSX},
}

// download sends its headers with its first byte, so that an error before that can take its place.
type download struct {
	http.ResponseWriter
	name, contentType string
	begun             bool
}

func (d *download) Write(p []byte) (int, error) {
	if !d.begun {
		d.begun = true
		d.Header().Set("Content-Type", d.contentType)
		d.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": d.name}))
		d.Header().Set("X-Content-Type-Options", "nosniff")
		d.Header().Set("Cache-Control", "no-store")
	}
	return d.ResponseWriter.Write(p)
}

func (s *Server) export(w http.ResponseWriter, r *http.Request) error {
	extension := cmp.Or(r.URL.Query().Get("format"), "csv")
	format, known := exportFormats[extension]
	if !known {
		return fault.Input("format", "must be csv or xlsx")
	}
	params, err := transport.Params(w, r)
	if err != nil {
		return err
	}
	doc, errs := s.current.Load().compile(r.Context(), params.Query)
	if errs != nil {
		return errs
	}
	request, errs := doc.Bind(r.Context(), params.OperationName, params.Variables)
	if errs != nil {
		return errs
	}
	table, err := export.NewTable(request)
	if err != nil {
		return err
	}
	caller, err := s.gateway.As(transport.Session(r.Context()))
	if err != nil {
		return err
	}
	defer s.exports.Add(-1)
	if s.exports.Add(1) > MaxExports {
		return fault.New(fault.Unavailable, "%d exports are running; try again when one has ended", MaxExports)
	}
	out := &download{ResponseWriter: w, name: table.Name + "." + extension, contentType: format.contentType}
	sheet, err := format.open(table, out)
	if err != nil {
		return err
	}
	defer sheet.Close()
	var room bytes.Buffer
	write := func(part *smartobjects.Caller) error {
		share := budget.Part(r.Context())
		defer share.Release()
		response := request.Run(share, part, &room)
		if response.Errors != nil {
			return response.Errors
		}
		return table.Write(sheet, response.Data)
	}
	caller.ExportWith(write)
	if err = write(caller); err == nil {
		err = sheet.Finish()
	}
	if err != nil && out.begun {
		panic(http.ErrAbortHandler) // so that a part is never taken for the whole
	}
	return err
}
