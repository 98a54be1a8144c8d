// Package xmltree holds an XML document as a tree, and remembers which parts
// of it were asked for, so that a reader can report those that it passed over.
package xmltree

import (
	"bytes"
	"encoding/xml"
	"iter"
	"slices"
	"strings"
)

// Element is an XML element. A nil one is absent: it has no attributes, children or text.
type Element struct {
	// Name has the prefix that was chosen for Space, its namespace.
	Name, Space string
	Attrs       []Attr
	Children    []*Element
	Parent      *Element
	Text        string
	Line        int
	Seen        bool
}

// Attr is an attribute.
type Attr struct {
	Name, Space, Value string
	Seen               bool
}

// Get returns the first of the attributes that has a value, without the space around it.
func (e *Element) Get(names ...string) string {
	if e == nil {
		return ""
	}
	for _, name := range names {
		for i := range e.Attrs {
			if a := &e.Attrs[i]; a.Name == name && strings.TrimSpace(a.Value) != "" {
				a.Seen = true
				return strings.TrimSpace(a.Value)
			}
		}
	}
	return ""
}

// Flag reads a boolean attribute.
func (e *Element) Flag(name string, otherwise bool) bool {
	if text := e.Get(name); text != "" {
		return text == "1" || strings.EqualFold(text, "true")
	}
	return otherwise
}

// Is reports whether the element has one of the names.
func (e *Element) Is(names ...string) bool { return e != nil && slices.Contains(names, e.Name) }

// All returns the children with one of the names.
func (e *Element) All(names ...string) (found []*Element) {
	if e == nil {
		return nil
	}
	for _, child := range e.Children {
		if child.Is(names...) {
			child.Seen, found = true, append(found, child)
		}
	}
	return found
}

// Child returns the first child with one of the names, or nil.
func (e *Element) Child(names ...string) *Element {
	if e == nil {
		return nil
	}
	for _, child := range e.Children {
		if child.Is(names...) {
			child.Seen = true
			return child
		}
	}
	return nil
}

// Content returns the text without the space around it.
func (e *Element) Content() string {
	if e == nil {
		return ""
	}
	return strings.TrimSpace(e.Text)
}

// Walk yields the element and all below it, in the order of the document.
func (e *Element) Walk() iter.Seq[*Element] {
	return func(yield func(*Element) bool) { e.walk(yield) }
}

func (e *Element) walk(yield func(*Element) bool) bool {
	return e == nil || yield(e) && !slices.ContainsFunc(e.Children, func(child *Element) bool { return !child.walk(yield) })
}

// New returns an element with attributes, given as names and values. It leaves out the empty ones.
func New(name string, attrs ...string) *Element { return (&Element{Name: name}).Set(attrs...) }

// Set adds attributes, as New does.
func (e *Element) Set(attrs ...string) *Element {
	for pair := range slices.Chunk(attrs, 2) {
		if pair[1] != "" {
			e.Attrs = append(e.Attrs, Attr{Name: pair[0], Value: pair[1]})
		}
	}
	return e
}

// Add appends a new child, and returns that.
func (e *Element) Add(name string, attrs ...string) *Element {
	child := New(name, attrs...)
	child.Parent, e.Children = e, append(e.Children, child)
	return child
}

// Bytes returns the document of which e is the root.
func (e *Element) Bytes() []byte {
	out := bytes.NewBufferString(xml.Header)
	e.write(out, "")
	return out.Bytes()
}

var textEscapes = strings.NewReplacer("&#34;", `"`, "&#39;", "'", "&#xA;", "\n")

func escape(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a Builder cannot fail
	return out.String()
}

func (e *Element) write(out *bytes.Buffer, indent string) {
	out.WriteString(indent + "<" + e.Name)
	for _, a := range e.Attrs {
		out.WriteString(" " + a.Name + `="` + escape(a.Value) + `"`)
	}
	switch {
	case len(e.Children) > 0:
		out.WriteString(">\n")
		for _, child := range e.Children {
			child.write(out, indent+"  ")
		}
		out.WriteString(indent + "</" + e.Name + ">\n")
	case e.Text != "":
		out.WriteString(">" + textEscapes.Replace(escape(e.Text)) + "</" + e.Name + ">\n")
	default:
		out.WriteString(" />\n")
	}
}
