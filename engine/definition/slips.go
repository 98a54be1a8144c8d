package definition

import (
	"bytes"
	"regexp"
	"slices"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/routeslip/routeslip/engine/fault"
)

// cutText is a comment that more likely continues the text before it, as in Order #${data.id}.
var cutText = regexp.MustCompile(`^ +#([0-9]|\$\{)`)

// findSlips reports what is valid YAML, but hardly means what its writer meant.
// It goes through y in the order of the source, and follows no alias.
func (r *reader) findSlips(source *cursor, y *yaml.Node) {
	at := Position{source.at.File, y.Line, y.Column}
	typed := source.from(at)
	after, plain := bytes.CutPrefix(typed, []byte(y.Value))
	plain = plain && y.Kind == yaml.ScalarNode && y.Style == 0
	switch first, _ := utf8.DecodeRuneInString(y.Value); {
	case hasStrayTag(y, typed):
		r.Add(at, "YAML takes ! for a tag: put a value that begins with it in quotes")
	case plain && unicode.Is(unicode.Zs, first):
		r.Add(at, oddSpace, first)
	case plain && y.Tag == "!!str" && cutText.Match(after):
		r.Add(at, "YAML takes # for a comment, so this text would end at %s: put it in quotes, or a space after the #", fault.Quote(y.Value))
	}
	for i, part := range y.Content {
		if y.Kind == yaml.MappingNode && y.Style&yaml.FlowStyle != 0 && i%2 == 0 && i > 0 {
			r.findCutValue(source, y.Content[i-1], part)
		}
		r.findSlips(source, part)
	}
}

// hasStrayTag allows the tags that make a value text or a number. The parser
// drops a lone ! without a trace, which would turn a condition into its opposite.
func hasStrayTag(y *yaml.Node, typed []byte) bool {
	if y.Style&yaml.TaggedStyle != 0 {
		return y.Kind != yaml.ScalarNode || !slices.Contains([]string{"!!str", "!!int", "!!float"}, y.Tag)
	}
	if y.Anchor != "" {
		typed = bytes.TrimLeft(bytes.TrimPrefix(typed, []byte("&"+y.Anchor)), " \t\n")
	}
	return y.Kind == yaml.ScalarNode && bytes.HasPrefix(typed, []byte("!"))
}

// findCutValue reports a key with no colon that follows a value with no quotes, as in { name: Doe, Jane }.
func (r *reader) findCutValue(source *cursor, before, key *yaml.Node) {
	at := Position{source.at.File, key.Line, key.Column}
	after, plain := bytes.CutPrefix(source.from(at), []byte(key.Value))
	if plain && key.Kind == yaml.ScalarNode && key.Style == 0 && before.Style == 0 && before.Value != "" && !bytes.HasPrefix(bytes.TrimLeft(after, " \t"), []byte(":")) {
		r.Add(at, "inside { }, a comma ends a value, so %s would be a key: put the whole value in quotes, or give the key a value", fault.Quote(key.Value))
	}
}
