package graph

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"mime"
	"mime/multipart"
	"net/http"
	"strings"
	"time"

	"github.com/routeslip/routeslip/engine/budget"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/graph/schema"
	"github.com/routeslip/routeslip/graph/transport"
)

// formBytes is the room in a form for all but its file.
const formBytes = 1 << 20

// transferBytes is the most that an upload or download holds of its file at once.
const transferBytes = 4 << 20

func (s *Server) upload(w http.ResponseWriter, r *http.Request) error {
	caller, err := s.gateway.As(transport.Session(r.Context()))
	if err != nil {
		return err
	}
	name, contentType, limit := r.URL.Query().Get("name"), r.Header.Get("Content-Type"), s.gateway.Files.MaxBytes
	isForm := strings.HasPrefix(strings.ToLower(contentType), "multipart/form-data")
	if isForm {
		limit += formBytes
	}
	body := &uploadBody{tooLarge: s.gateway.Files.TooLarge()}
	if r.ContentLength > limit {
		return body.tooLarge
	}
	if r.ContentLength >= 0 {
		limit = r.ContentLength
	}
	if err := budget.Take(r.Context(), int(min(2*limit, transferBytes))); err != nil {
		return err
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	if body.content = r.Body; isForm {
		part, err := body.openForm(r)
		if err != nil {
			return err
		}
		name, contentType = cmp.Or(name, part.FileName()), part.Header.Get("Content-Type")
	}
	file, err := caller.Upload(r.Context(), name, contentType, body)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Location", schema.FilePath+file.ID)
	w.WriteHeader(http.StatusCreated)
	_ = json.NewEncoder(w).Encode(struct { // the client may have gone
		value.FileInfo
		URL string `json:"url"`
	}{file, schema.FilePath + file.ID})
	return nil
}

// uploadBody is the content of an upload. It ends only once the whole request
// has proved sound, and its errors are the client's.
type uploadBody struct {
	content  io.Reader
	form     *multipart.Reader // nil for a raw body, or once it has ended
	tooLarge error
}

func (b *uploadBody) openForm(r *http.Request) (part *multipart.Part, err error) {
	if b.form, err = r.MultipartReader(); err == nil {
		part, err = b.nextFile()
	}
	if err == nil && part == nil {
		return nil, fault.New(fault.BadInput, "the form has no file in it")
	}
	b.content = part
	return part, b.refusal(err)
}

// nextFile returns nil at the end of the form.
func (b *uploadBody) nextFile() (*multipart.Part, error) {
	for {
		part, err := b.form.NextPart()
		if err == io.EOF { // a wrapped EOF is a form that was cut off
			b.form = nil
			return nil, nil
		}
		if err != nil || part.FileName() != "" {
			return part, err
		}
	}
}

func (b *uploadBody) Read(p []byte) (int, error) {
	n, err := b.content.Read(p)
	if !errors.Is(err, io.EOF) {
		return n, b.refusal(err)
	}
	if b.form != nil {
		if part, err := b.nextFile(); err != nil {
			return n, b.refusal(err)
		} else if part != nil {
			return n, fault.New(fault.BadInput, "the form has more than one file in it: send one in each request")
		}
	}
	return n, io.EOF
}

func (b *uploadBody) refusal(err error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return b.tooLarge
	} else if err != nil {
		return fault.New(fault.BadInput, "the upload cannot be read: %v", err)
	}
	return nil
}

func (s *Server) download(w http.ResponseWriter, r *http.Request) error {
	caller, err := s.gateway.As(transport.Session(r.Context()))
	if err != nil {
		return err
	}
	file, content, err := caller.Download(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	if err := budget.Take(r.Context(), int(min(2*file.Size, transferBytes/2))); err != nil {
		return err
	}
	header := w.Header()
	header.Set("Content-Type", file.ContentType)
	// Anyone may upload anything, so a browser must never show or run it as ours.
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cache-Control", "private, no-store")
	header.Set("ETag", `"`+file.ID+`"`)
	if strings.Contains(r.Header.Get("Range"), ",") {
		r.Header.Del("Range") // each of many small ranges would cost a read of the store
	}
	http.ServeContent(w, r, "", time.Time{}, loggedContent{content, r})
	return nil
}

// loggedContent reports why a download breaks off, which http.ServeContent does not.
type loggedContent struct {
	io.ReadSeeker
	request *http.Request
}

func (c loggedContent) Read(p []byte) (int, error) {
	n, err := c.ReadSeeker.Read(p)
	if err != nil && !errors.Is(err, io.EOF) && c.request.Context().Err() == nil {
		slog.Error("a download broke off", "path", c.request.URL.Path, "error", err)
	}
	return n, err
}
