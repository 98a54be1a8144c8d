package definition

import (
	"strconv"

	"github.com/routeslip/routeslip/engine/value"
)

type nodeKind int

const (
	nullNode nodeKind = iota
	scalarNode
	listNode
	mapNode
)

// node is a YAML or JSON value with aliases and merge keys resolved. A scalar keeps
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
