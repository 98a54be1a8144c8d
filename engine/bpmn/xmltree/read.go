package xmltree

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on one document.
const (
	MaxBytes      = 8 << 20
	MaxNesting    = 100
	MaxElements   = 200_000
	MaxAttributes = 300_000
)

// Error is a document that cannot be read.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Read returns a document's root. prefix gives what the names of a namespace begin with.
func Read(source io.Reader, prefix func(space string) string) (*Element, error) {
	raw, err := io.ReadAll(io.LimitReader(source, MaxBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(raw) > MaxBytes:
		return nil, &Error{1, fmt.Sprintf("the file is larger than %d MB", MaxBytes>>20)}
	case bytes.Count(raw, []byte("=")) > MaxAttributes: // counted ahead, since the decoder holds all of a tag at once
		return nil, &Error{1, fmt.Sprintf("the file has more than %d attributes", MaxAttributes)}
	}
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return nil, err
	}
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.CharsetReader = func(label string, rest io.Reader) (io.Reader, error) {
		if len(content) != len(raw) || strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return rest, nil // a byte-order mark outranks the declaration
		}
		return charset.NewReaderLabel(label, rest)
	}
	root, err := build(decoder, prefix)
	if err == nil {
		return root, nil
	}
	line, _ := decoder.InputPos()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok && syntax.Msg == "invalid UTF-8" {
		return nil, &Error{line, "this is not UTF-8, as the file says it is: save it as UTF-8, or name its encoding in the first line"}
	} else if ok {
		return nil, &Error{line, "this is not well-formed XML: " + syntax.Msg}
	}
	return nil, &Error{line, err.Error()}
}

func build(decoder *xml.Decoder, prefix func(string) string) (*Element, error) {
	document, count := &Element{}, 0
	open, texts := document, [][]byte{nil}
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && len(document.Children) == 1:
			document.Children[0].Parent = nil
			return document.Children[0], nil
		case errors.Is(err, io.EOF):
			return nil, errors.New("this is not an XML document: it must have one outermost element")
		case err != nil:
			return nil, err
		}
		last := len(texts) - 1
		switch t := token.(type) {
		case xml.Directive:
			if bytes.Contains(t, []byte("ENTITY")) {
				return nil, errors.New("the file declares an XML entity, which is not allowed")
			}
		case xml.CharData:
			texts[last] = append(texts[last], t...)
		case xml.EndElement:
			open.Text, open, texts = string(texts[last]), open.Parent, texts[:last]
		case xml.StartElement:
			if count++; count > MaxElements || last == MaxNesting {
				return nil, fmt.Errorf("a file may have %d elements, nested %d deep", MaxElements, MaxNesting)
			}
			open, texts = open.Add(prefix(t.Name.Space)+t.Name.Local), append(texts, nil)
			open.Space, open.Line, open.Attrs = t.Name.Space, line, attributes(t.Attr, prefix)
		}
	}
}

func attributes(given []xml.Attr, prefix func(string) string) []Attr {
	attrs := make([]Attr, 0, len(given))
	for _, a := range given {
		if a.Name.Space != "xmlns" && a.Name.Local != "xmlns" {
			attrs = append(attrs, Attr{Name: prefix(a.Name.Space) + a.Name.Local, Space: a.Name.Space, Value: a.Value})
		}
	}
	return attrs
}
