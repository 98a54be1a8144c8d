package definition

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/jsonc"
	"go.yaml.in/yaml/v4"
	"golang.org/x/text/unicode/norm"
)

// jsonDocuments reads one document, a list of them, or several with --- between
// them. The YAML parser will not do: it refuses "\ud83d\ude00", and takes a // comment for text.
func (r *reader) jsonDocuments(file File) (docs []*node) {
	source, start := newCursor(file), 0
	const separator = "\n---"
	for text := range bytes.SplitSeq(jsonc.ToJSON(file.Content), []byte(separator)) { // which keeps all offsets
		y := r.parseJSON(text, func(offset int) Position { return source.position(start + offset) })
		if start += len(text) + len(separator); y != nil && r.fits(file.Name, y, nil, 0) {
			docs = append(docs, r.list(r.convert(file.Name, y))...)
		}
	}
	return docs
}

// parseJSON returns nil if the text is empty or faulty.
func (r *reader) parseJSON(text []byte, position func(offset int) Position) *yaml.Node {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil
	}
	if wrong, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		message := "invalid JSON: " + wrong.Error()
		if strings.HasSuffix(message, "max depth") {
			message = tooDeep
		}
		r.Add(position(int(wrong.Offset)-1), "%s", message)
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return nextJSON(decoder, func() Position {
		return position(len(text) - len(bytes.TrimLeft(text[decoder.InputOffset():], " \t\n,:")))
	})
}

// nextJSON takes a value, or a key, from valid JSON.
func nextJSON(decoder *json.Decoder, here func() Position) *yaml.Node {
	at := here()
	y := &yaml.Node{Kind: yaml.ScalarNode, Line: at.Line, Column: at.Column}
	switch token, _ := decoder.Token(); token := token.(type) {
	case json.Delim:
		if y.Kind = yaml.SequenceNode; token == '{' {
			y.Kind = yaml.MappingNode
		}
		for decoder.More() {
			y.Content = append(y.Content, nextJSON(decoder, here))
		}
		_, _ = decoder.Token()
	case string: // whose escapes may spell an accent apart from its letter
		y.Tag, y.Style, y.Value = "!!str", yaml.DoubleQuotedStyle, norm.NFC.String(token)
	case nil:
		y.Tag, y.Value = "!!null", "null"
	case bool:
		y.Tag, y.Value = "!!bool", fmt.Sprint(token)
	default:
		y.Value = fmt.Sprint(token)
	}
	return y
}
