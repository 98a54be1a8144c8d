package definition

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/value"
)

// documents returns the documents of a file, but for empty ones.
func (r *reader) documents(file File) []*node {
	if file.is(".json") {
		return r.jsonDocuments(file)
	}
	return r.yamlDocuments(file)
}

// versionDirective is one that the parser refuses, though Routeslip reads values as YAML 1.2 does.
var versionDirective = regexp.MustCompile(`(?m)^%YAML 1\.2`)

func (r *reader) yamlDocuments(file File) (docs []*node) {
	text := file.Content
	if bytes.Contains(text, []byte("%YAML")) {
		text = versionDirective.ReplaceAll(text, []byte("%YAML 1.1"))
	}
	limit := loaderlimits.New(loaderlimits.DepthValue(maxNesting))
	loader, _ := yaml.NewLoader(bytes.NewReader(text), yaml.WithPlugin(limit)) // only a wrong option fails
	for source := newCursor(file); ; {
		var doc yaml.Node
		if err := loader.Load(&doc); errors.Is(err, io.EOF) {
			return docs
		} else if err != nil {
			r.syntaxFault(file, err)
			return docs
		}
		if !r.fits(file.Name, doc.Content[0], nil, 0) {
			return nil
		}
		r.findSlips(source, doc.Content[0])
		if n := r.convert(file.Name, doc.Content[0]); n.kind != nullNode {
			docs = append(docs, n)
		}
	}
}

// dropSchema removes the key by which a document points editors to its JSON
// Schema. It reports whether the document is itself such a schema.
func (n *node) dropSchema() (isSchema bool) {
	i := slices.IndexFunc(n.keys, func(key *node) bool { return key.Text == "$schema" })
	if i < 0 {
		return false
	}
	_, address, _ := strings.Cut(n.items[i].Text, "://")
	n.keys, n.items = slices.Delete(n.keys, i, i+1), slices.Delete(n.items, i, i+1)
	return strings.HasPrefix(address, "json-schema.org/") && !slices.ContainsFunc(documentKinds.names, func(kind string) bool { return n.get(kind) != nil })
}

// convert resolves aliases and merge keys. y must fit the limits.
func (r *reader) convert(file string, y *yaml.Node) *node {
	if y.Kind == yaml.AliasNode {
		return r.convert(file, y.Alias)
	}
	n := &node{pos: Position{file, y.Line, y.Column}}
	switch y.Kind {
	case yaml.SequenceNode:
		n.kind, n.items = listNode, make([]*node, len(y.Content))
		for i, item := range y.Content {
			n.items[i] = r.convert(file, item)
		}
	case yaml.MappingNode:
		r.convertMap(n, y)
	default:
		r.convertScalar(n, y)
	}
	return n
}

// bareNumber is one as JSON writes it, or with no zero before its point. 010 and +31 are none.
var bareNumber = regexp.MustCompile(`^-?((0|[1-9][0-9]*)(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?$`)

func (r *reader) convertScalar(n *node, y *yaml.Node) {
	n.Text = y.Value
	if y.Tag == "!!null" {
		return
	}
	unquoted := y.Style == 0 || y.Tag != "!!str"
	n.kind, n.Bare = scalarNode, y.Tag == "!!bool" || unquoted && bareNumber.MatchString(y.Value)
	if err := value.CheckText(n.Text); err != nil {
		r.Add(n.pos, "text %v", err)
	}
	switch {
	case y.Anchor != "": // which stands before the text
	case y.Style == 0:
		n.textColumn = y.Column
	case y.Style == yaml.DoubleQuotedStyle, y.Style == yaml.SingleQuotedStyle:
		n.textColumn = y.Column + 1
	}
}

func (r *reader) convertMap(n *node, y *yaml.Node) {
	n.kind = mapNode
	seen := map[string]*node{}
	add := func(key, item *node) {
		seen[key.Text], n.keys, n.items = key, append(n.keys, key), append(n.items, item)
	}
	var merged []*node
	for pair := range slices.Chunk(y.Content, 2) {
		key, item := r.convert(n.pos.File, pair[0]), r.convert(n.pos.File, pair[1])
		switch {
		case key.kind > scalarNode:
			r.Add(key.pos, "a key must be a single word or text")
		case seen[key.Text] != nil:
			r.Add(key.pos, "the key %s is already on line %d", fault.Quote(key.Text), seen[key.Text].pos.Line)
		case pair[0].Tag == "!!merge":
			seen[key.Text], merged = key, r.list(item)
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
