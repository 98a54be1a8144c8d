// Package outline builds the YAML of a definition, and prints it as a person would write it.
package outline

import (
	"encoding/json"
	"errors"
	"iter"
	"slices"

	"go.yaml.in/yaml/v4"
)

type kind int

const (
	scalar kind = iota
	list
	mapping
)

const maxNesting = 100

// Node is a scalar, a list, or a map that keeps its order. A nil one is absent.
type Node struct {
	kind kind
	text string
	// bare marks a number, true, false or null.
	bare  bool
	keys  []string
	items []*Node
	// Block keeps a list or map from being printed on one line.
	Block bool
	// Above and Beside are comments.
	Above  []string
	Beside string
	// Origin is what Print reports for its lines.
	Origin any
}

// Text returns a string, or nil for an empty one.
func Text(text string) *Node {
	if text == "" {
		return nil
	}
	return &Node{text: text}
}

// Bare returns a number, true, false or null.
func Bare(text string) *Node { return &Node{text: text, bare: true} }

// List returns a list, or nil for an empty one.
func List(items ...*Node) *Node {
	if len(items) == 0 {
		return nil
	}
	return &Node{kind: list, items: items}
}

// None returns an empty list.
func None() *Node { return &Node{kind: list} }

// Texts returns a list of strings, or nil for an empty one.
func Texts(texts ...string) *Node {
	var items []*Node
	for _, text := range texts {
		items = append(items, &Node{text: text})
	}
	return List(items...)
}

// Map returns an empty map.
func Map() *Node { return &Node{kind: mapping} }

// IsMap reports whether the node is a map.
func (n *Node) IsMap() bool { return n != nil && n.kind == mapping }

// Empty reports whether the node has no text and no items.
func (n *Node) Empty() bool { return n == nil || n.text == "" && len(n.items) == 0 }

// OrNil returns nil for an empty node.
func (n *Node) OrNil() *Node {
	if n.Empty() {
		return nil
	}
	return n
}

// String returns a scalar's text.
func (n *Node) String() string {
	if n == nil {
		return ""
	}
	return n.text
}

// Items returns a list's items. Anything else is a list of one.
func (n *Node) Items() []*Node {
	switch {
	case n == nil:
		return nil
	case n.kind == list:
		return n.items
	}
	return []*Node{n}
}

// Entries yields a map's keys and values.
func (n *Node) Entries() iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) {
		for i := 0; n != nil && i < len(n.keys); i++ {
			if !yield(n.keys[i], n.items[i]) {
				return
			}
		}
	}
}

// Get returns a map's value, or nil if it is absent or null.
func (n *Node) Get(key string) *Node {
	for k, item := range n.Entries() {
		if k == key && (!item.bare || item.text != "null") {
			return item
		}
	}
	return nil
}

// Set gives a map's key a value or, for nil, removes it.
func (n *Node) Set(key string, item *Node) *Node {
	switch i := slices.Index(n.keys, key); {
	case i >= 0 && item == nil:
		n.keys, n.items = slices.Delete(n.keys, i, i+1), slices.Delete(n.items, i, i+1)
	case i >= 0:
		n.items[i] = item
	case item != nil:
		n.keys, n.items = append(n.keys, key), append(n.items, item)
	}
	return n
}

// Put is Set for a string.
func (n *Node) Put(key, text string) *Node { return n.Set(key, Text(text)) }

// Take removes a map's key, and returns its value.
func (n *Node) Take(key string) *Node {
	item := n.Get(key)
	if n.IsMap() {
		n.Set(key, nil)
	}
	return item
}

// Append adds items to the list under a map's key.
func (n *Node) Append(key string, items ...*Node) *Node {
	return n.Set(key, List(append(n.Get(key).Items(), items...)...))
}

// Lists reports whether a string is in the list under a map's key.
func (n *Node) Lists(key, text string) bool {
	return slices.ContainsFunc(n.Get(key).Items(), func(item *Node) bool { return item.text == text })
}

// Merge sets each entry of another map.
func (n *Node) Merge(other *Node) *Node {
	for key, item := range other.Entries() {
		n.Set(key, item)
	}
	return n
}

// Lead moves the keys to the front of a map, in this order.
func (n *Node) Lead(keys ...string) *Node {
	sorted := Map()
	for _, key := range keys {
		sorted.Set(key, n.Get(key))
	}
	sorted.Merge(n)
	n.keys, n.items = sorted.keys, sorted.items
	return n
}

// Walk calls visit for the node and all below it.
func (n *Node) Walk(visit func(*Node)) {
	if n != nil {
		visit(n)
		for _, item := range n.items {
			item.Walk(visit)
		}
	}
}

// Parse reads the first document of a text, which must be a map with no aliases.
func Parse(text string) (*Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("expected keys with values")
	}
	return convert(document.Content[0], 0)
}

func convert(y *yaml.Node, depth int) (*Node, error) {
	switch {
	case y.Kind == yaml.AliasNode || depth > maxNesting:
		return nil, errors.New("it has an alias, or is nested too deep")
	case y.Kind == yaml.ScalarNode && y.Tag == "!!null":
		return Bare("null"), nil
	case y.Kind == yaml.ScalarNode:
		return &Node{text: y.Value, bare: y.Style == 0 && y.Tag != "!!str" && json.Valid([]byte(y.Value))}, nil
	}
	n := &Node{kind: list}
	if y.Kind == yaml.MappingNode {
		n.kind = mapping
	}
	for i, part := range y.Content {
		if n.kind == mapping && i%2 == 0 {
			n.keys = append(n.keys, part.Value)
			continue
		}
		item, err := convert(part, depth+1)
		if err != nil {
			return nil, err
		}
		n.items = append(n.items, item)
	}
	return n, nil
}
