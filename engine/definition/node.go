package definition

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/routeslip/routeslip/engine/value"
)

// Limits on what one deployment's files may expand to, aliases included.
const (
	maxNodes   = 1_000_000
	maxBytes   = 32 << 20
	maxNesting = 100
)

type nodeKind int

const (
	nullNode nodeKind = iota
	scalarNode
	listNode
	mapNode
)

// node is a YAML value with aliases and merge keys resolved. A scalar keeps
// its text as typed; whoever reads it decides its type.
type node struct {
	kind nodeKind
	pos  Position
	value.Literal
	// textColumn is where Text begins, or 0 if it is not on one line as typed.
	textColumn int
	items      []*node // of a list, or the values of a map
	keys       []*node
}

// get returns a map's value, or nil if it is absent or null.
func (n *node) get(key string) *node {
	for i, k := range n.keys {
		if k.Text == key && n.items[i].kind != nullNode {
			return n.items[i]
		}
	}
	return nil
}

// within returns the position of a character of a scalar.
func (n *node) within(offset int) Position {
	at := n.pos
	if n.textColumn > 0 {
		at.Column = n.textColumn + offset
	}
	return at
}

// canonical writes the node as one line of ASCII YAML that reads back the same.
func (n *node) canonical(dst []byte) []byte {
	switch {
	case n.kind == nullNode:
		return append(dst, "null"...)
	case n.Bare:
		return append(dst, n.Text...)
	case n.kind == scalarNode:
		return strconv.AppendQuoteToASCII(dst, n.Text)
	case n.kind == listNode:
		dst = append(dst, '[')
		for _, item := range n.items {
			dst = item.canonical(value.Comma(dst))
		}
		return append(dst, ']')
	}
	dst = append(dst, '{')
	for i, key := range n.keys {
		// A key after "? " may be longer than YAML's 1,024 characters.
		dst = strconv.AppendQuoteToASCII(append(value.Comma(dst), "? "...), key.Text)
		dst = n.items[i].canonical(append(dst, ": "...))
	}
	return append(dst, '}')
}

var (
	syntaxError = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)
	// openTemplate finds ${…} without quotes inside [ ] or { }, which YAML takes for a map.
	openTemplate = regexp.MustCompile(`[\[{,][^"'#]*?(\$\{)`)
)

// documents returns the documents of a file, but for empty ones.
func (r *reader) documents(file File) (docs []*node) {
	r.bangs = loneBangs(file)
	decoder := yaml.NewDecoder(bytes.NewReader(file.Content))
	for {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return docs
		} else if err != nil {
			r.syntaxFault(file, err)
			return docs
		}
		n := r.convert(file.Name, doc.Content[0], 0)
		if r.overflowed {
			return nil
		}
		if n.kind != nullNode {
			docs = append(docs, n)
		}
	}
}

// loneBangs finds each "! ". At the start of a value, the parser drops it
// without a trace, which would turn a condition into its opposite.
func loneBangs(file File) map[Position]bool {
	found, at := map[Position]bool{}, Position{file.Name, 1, 1}
	for i, c := range string(file.Content) {
		if c == '!' && i+1 < len(file.Content) && file.Content[i+1] <= ' ' {
			found[at] = true
		}
		if at.Column++; c == '\n' {
			at.Line, at.Column = at.Line+1, 1
		}
	}
	return found
}

// syntaxFault adds a column and the usual causes to the parser's error, which
// gives only a line, and sometimes the one before.
func (r *reader) syntaxFault(file File, err error) {
	at, message := Position{file.Name, 1, 1}, err.Error()
	if m := syntaxError.FindStringSubmatch(message); m != nil {
		line, _ := strconv.Atoi(m[1])
		at.Line, message = max(line, 1), m[2]
	}
	lines := strings.Split(string(file.Content), "\n")
	if i := slices.IndexFunc(lines, func(line string) bool { return !utf8.ValidString(line) }); i >= 0 {
		r.Add(Position{file.Name, i + 1, slices.Index([]rune(lines[i]), utf8.RuneError) + 1}, "this is not UTF-8: save the file in that encoding")
		return
	}
	first := min(at.Line, len(lines)) - 1
	at.Column += len(lines[first]) - len(strings.TrimLeft(lines[first], " "))
	for i, line := range lines[first:min(first+2, len(lines))] {
		indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		if tab := strings.IndexByte(indent, '\t'); tab >= 0 {
			r.Add(Position{file.Name, first + i + 1, tab + 1}, "a tab cannot indent YAML: use spaces")
			return
		}
		if m := openTemplate.FindStringSubmatchIndex(line); m != nil {
			at = Position{file.Name, first + i + 1, utf8.RuneCountInString(line[:m[2]]) + 1}
			r.Add(at, "inside [ ] or { }, a value with ${…} needs quotes (%s)", message)
			return
		}
	}
	r.Add(at, "invalid YAML: %s", message)
}

func (r *reader) convert(file string, y *yaml.Node, depth int) *node {
	n := &node{pos: Position{file, y.Line, y.Column}}
	r.nodes, r.bytes = r.nodes+1, r.bytes+len(y.Value)
	if !r.overflowed && (r.nodes > maxNodes || r.bytes > maxBytes || depth > maxNesting) {
		r.overflowed = true
		r.Add(n.pos, "too large: with aliases expanded, the files may hold %d values and %d MB, nested %d deep",
			maxNodes, maxBytes>>20, maxNesting)
	}
	if r.overflowed {
		return n
	}
	if y.Style&yaml.TaggedStyle != 0 && y.Tag != "!!str" || r.bangs[n.pos] {
		r.Add(n.pos, "YAML takes ! for a tag: put a value that begins with it in quotes")
	}
	switch y.Kind {
	case yaml.AliasNode:
		return r.convert(file, y.Alias, depth+1)
	case yaml.SequenceNode:
		n.kind = listNode
		for _, item := range y.Content {
			n.items = append(n.items, r.convert(file, item, depth+1))
		}
	case yaml.MappingNode:
		r.convertMap(n, y, depth)
	default:
		r.convertScalar(n, y)
	}
	return n
}

func (r *reader) convertScalar(n *node, y *yaml.Node) {
	n.Text = y.Value
	if y.Tag == "!!null" {
		return
	}
	n.kind, n.Bare = scalarNode, y.Tag != "!!str" && json.Valid([]byte(y.Value))
	if err := value.CheckText(n.Text); err != nil {
		r.Add(n.pos, "text %v", err)
	}
	switch y.Style {
	case 0:
		n.textColumn = y.Column
	case yaml.DoubleQuotedStyle, yaml.SingleQuotedStyle:
		n.textColumn = y.Column + 1
	}
}

func (r *reader) convertMap(n *node, y *yaml.Node, depth int) {
	n.kind = mapNode
	seen := map[string]*node{}
	add := func(key, item *node) {
		seen[key.Text], n.keys, n.items = key, append(n.keys, key), append(n.items, item)
	}
	var merged []*node
	for pair := range slices.Chunk(y.Content, 2) {
		key, item := r.convert(n.pos.File, pair[0], depth+1), r.convert(n.pos.File, pair[1], depth+1)
		switch {
		case r.overflowed:
			return
		case pair[0].Tag == "!!merge":
			merged = append(merged, r.list(item)...)
		case key.kind > scalarNode:
			r.Add(key.pos, "a key must be a single word or text")
		case seen[key.Text] != nil:
			r.Add(key.pos, "the key %q is already on line %d", key.Text, seen[key.Text].pos.Line)
		default:
			key.kind = scalarNode // even "null" is a name here
			add(key, item)
		}
	}
	for _, source := range merged {
		for key, item := range r.entries(source) {
			if seen[key.Text] == nil {
				add(key, item)
			}
		}
	}
}
