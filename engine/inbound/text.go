package inbound

import (
	"io"
	"mime"
	"net/mail"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
)

// maxLabelBytes bounds a file's name and its content type, as for an upload.
const maxLabelBytes = 255

var words = &mime.WordDecoder{CharsetReader: func(charset string, r io.Reader) (io.Reader, error) { return decoding(charset, r), nil }}

// decoding leaves an unknown charset to clean, and ASCII too, which is often claimed for UTF-8.
func decoding(charset string, r io.Reader) io.Reader {
	encoding, err := htmlindex.Get(charset)
	if err != nil || strings.EqualFold(charset, "us-ascii") {
		return r
	}
	return encoding.NewDecoder().Reader(r)
}

// clean makes text fit to be stored. What is not UTF-8 is taken for Windows-1252.
func clean(text string) string {
	if !utf8.ValidString(text) {
		text, _ = charmap.Windows1252.NewDecoder().String(text) // which takes any byte
	}
	return strings.ReplaceAll(text, "\x00", "")
}

// headerText returns one line, without the marks of direction that can make one extension look like another.
func headerText(raw string) string {
	if decoded, err := words.DecodeHeader(clean(raw)); err == nil {
		raw = decoded
	}
	hidden := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
	return strings.TrimSpace(strings.Join(strings.FieldsFunc(clean(raw), hidden), " "))
}

// address returns the first in a header, or "".
func address(raw string) string {
	list, _ := (&mail.AddressParser{WordDecoder: words}).ParseList(clean(raw))
	if len(list) == 0 {
		return ""
	}
	return list[0].Address
}

// fileName mends what an upload would be refused for, since the sender is not there to ask.
func fileName(raw, mediaType string) string {
	name := headerText(raw)
	if name = strings.TrimSpace(name[strings.LastIndexAny(name, `/\`)+1:]); strings.Trim(name, ".") == "" {
		name = "attachment"
		if mediaType == "message/rfc822" {
			name += ".eml"
		} else if known, _ := mime.ExtensionsByType(mediaType); known != nil {
			name += known[len(known)-1]
		}
	}
	if len(name) > maxLabelBytes {
		extension := path.Ext(name[len(name)-16:])
		name = strings.ToValidUTF8(name[:maxLabelBytes-len(extension)], "") + extension
	}
	return name
}

func contentType(mediaType, charset string) string {
	params := map[string]string{}
	if charset != "" {
		params["charset"] = charset
	}
	if text := mime.FormatMediaType(mediaType, params); strings.Contains(mediaType, "/") && text != "" && len(text) <= maxLabelBytes {
		return text
	}
	return "application/octet-stream"
}
