package smartobjects

import (
	"context"
	"io"
	"mime"
	"path"
	"strings"
	"unicode"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/value"
)

// maxLabelBytes bounds a file's name and its content type.
const maxLabelBytes = 255

// Upload stores a file, which is the caller's until a datafield holds it.
func (c *Caller) Upload(ctx context.Context, name, contentType string, content io.Reader) (value.FileInfo, error) {
	name = strings.TrimSpace(name[strings.LastIndexAny(name, `/\`)+1:])
	if err := checkFileName(name); err != nil {
		return value.FileInfo{}, err
	}
	mediaType, params, err := mime.ParseMediaType(contentType)
	// The second is what curl sends unless it is told otherwise.
	if contentType == "" || mediaType == "application/x-www-form-urlencoded" {
		mediaType, params, err = "application/octet-stream", nil, nil
		if known := mime.TypeByExtension(path.Ext(name)); known != "" {
			mediaType, params, err = mime.ParseMediaType(known)
		}
	}
	if contentType = mime.FormatMediaType(mediaType, params); err != nil || !strings.Contains(mediaType, "/") || len(contentType) > maxLabelBytes {
		return value.FileInfo{}, fault.Input("contentType", "must be a media type, such as application/pdf")
	}
	return c.gateway.Files.Put(ctx, c.User().ID, name, contentType, content)
}

func checkFileName(name string) error {
	// Marks of direction can make one extension look like another.
	hidden := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
	switch {
	case strings.Trim(name, ".") == "":
		return fault.Input("name", "the file needs a name: send ?name=NAME, or a form with a file in it")
	case len(name) > maxLabelBytes:
		return fault.Input("name", "must be at most %d bytes long", maxLabelBytes)
	case value.CheckText(name) != nil || strings.ContainsFunc(name, hidden):
		return fault.Input("name", "must be UTF-8 with no control characters")
	}
	return nil
}

// Download returns a file that the caller may see, with its content to close.
func (c *Caller) Download(ctx context.Context, id string) (value.FileInfo, io.ReadSeekCloser, error) {
	file, err := c.view.File(ctx, id)
	if err != nil {
		return file.FileInfo, nil, err
	}
	content, err := c.gateway.Files.Open(ctx, file)
	return file.FileInfo, content, err
}
