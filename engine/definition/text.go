package definition

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// decode follows a byte-order mark, and drops it.
func decode(content []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content) // these replace, and never fail
	return text
}

// tidy gives one form to what looks the same in an editor: line ends, and
// letters with accents. So where a file was saved makes no new version, and a
// name in a rule equals the one in the directory.
func tidy(content []byte) []byte {
	text := decode(content)
	// Files that were joined keep their byte-order marks.
	for _, swap := range [][2]string{{"\r\n", "\n"}, {"\r", "\n"}, {"\n\ufeff", "\n"}} {
		text = bytes.ReplaceAll(text, []byte(swap[0]), []byte(swap[1]))
	}
	return norm.NFC.Bytes(text)
}

// isReadable reports where a file stops being text.
func (r *reader) isReadable(file File) bool {
	for i := 0; i < len(file.Content); {
		c, size := utf8.DecodeRune(file.Content[i:])
		if c == 0 || c == utf8.RuneError && size == 1 {
			r.Add(newCursor(file).position(i), "this is not UTF-8: save the file in that encoding")
			return false
		}
		i += size
	}
	return true
}

// lineEnds are those by which the YAML parser counts.
const lineEnds = "\n\u0085\u2028\u2029"

// cursor turns a file's offsets into positions and back. It only moves forward.
type cursor struct {
	text   []byte
	offset int
	at     Position
}

func newCursor(file File) *cursor { return &cursor{text: file.Content, at: Position{file.Name, 1, 1}} }

func (c *cursor) step() {
	letter, size := utf8.DecodeRune(c.text[c.offset:])
	if c.offset, c.at.Column = c.offset+size, c.at.Column+1; strings.ContainsRune(lineEnds, letter) {
		c.at.Line, c.at.Column = c.at.Line+1, 1
	}
}

func (c *cursor) position(offset int) Position {
	for c.offset < min(offset, len(c.text)) {
		c.step()
	}
	return c.at
}

// from returns the text that begins at a position, or nil if that is behind the cursor.
func (c *cursor) from(at Position) []byte {
	for c.offset < len(c.text) && (c.at.Line < at.Line || c.at.Line == at.Line && c.at.Column < at.Column) {
		c.step()
	}
	if c.at != at {
		return nil
	}
	return c.text[c.offset:]
}
