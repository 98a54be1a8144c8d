package definition

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/value"
)

// reader turns nodes into definitions. It records a fault and carries on with
// a zero value, so that one run reports all faults. A nil node is an absent one.
type reader struct {
	Faults
	// aliased is what aliases have added to the files so far.
	aliased extent
	// shared is nil for a stored process, which was checked against it when it was deployed.
	shared   *Shared
	defined  map[Document]Position
	holdings []Holding
	project  string // being read
	calls    []call
	modules  map[string]string // of the project being read
}

// nearest returns the candidate that is most like the word.
func nearest(word string, candidates []string) string {
	word = strings.ToLower(word[:min(len(word), 100)])
	return slices.MinFunc(candidates, func(a, b string) int {
		return levenshtein.ComputeDistance(word, strings.ToLower(a)) - levenshtein.ComputeDistance(word, strings.ToLower(b))
	})
}

func (r *reader) unknown(n *node, what string, candidates []string) {
	hint := ""
	if word, _, joined := strings.Cut(n.Text, ":"); joined && slices.Contains(candidates, word) {
		hint = "; put a space after the colon"
	} else if len(candidates) > 0 && len(r.Faults) < maxFaults {
		hint = fmt.Sprintf("; did you mean %q?", nearest(n.Text, candidates))
	}
	r.Add(n.pos, "unknown %s %s%s", what, fault.Quote(n.Text), hint)
}

// object checks that n is a map with only the allowed keys. It never returns nil.
func (r *reader) object(n *node, allowed keys) *node {
	for key := range r.entries(n) {
		if slices.Contains(allowed.misplaced, key.Text) {
			r.Add(key.pos, "%q is no %s key: put the field in the process's own data", key.Text, allowed.of)
		} else if allowed.get(key.Text) == nil {
			r.unknown(key, allowed.of+" key", slices.Concat(allowed.names(), allowed.misplaced))
		}
	}
	if n == nil {
		return &node{}
	}
	return n
}

func (r *reader) entries(n *node) iter.Seq2[*node, *node] {
	return func(yield func(*node, *node) bool) {
		if n == nil || n.kind == nullNode {
			return
		}
		if n.kind != mapNode {
			r.Add(n.pos, "expected keys with values here")
		}
		for i, key := range n.keys {
			if !yield(key, n.items[i]) {
				return
			}
		}
	}
}

// list returns a list's items. Anything else is a list of one.
func (r *reader) list(n *node) []*node {
	switch {
	case n == nil:
		return nil
	case n.kind == listNode:
		return n.items
	}
	return []*node{n}
}

func (r *reader) isText(n *node) bool {
	switch {
	case n == nil:
	case n.kind == mapNode && len(n.keys) == 1 && n.items[0].kind == scalarNode:
		r.Add(n.pos, "expected text, but \": \" makes this a key with a value: remove the space or add quotes")
	case n.kind == nullNode && n.Text != "":
		r.Add(n.pos, "expected text, but %s stands for no value: put it in quotes", n.Text)
	case n.kind == nullNode:
		r.Add(n.pos, "expected text here")
	case n.kind != scalarNode:
		r.Add(n.pos, "expected text here: if it begins with [ or {, put it in quotes")
	default:
		return true
	}
	return false
}

func (r *reader) text(n *node) string {
	if !r.isText(n) {
		return ""
	}
	return n.Text
}

// choice reads one of some words. It returns "" for none.
func (r *reader) choice(n *node, what string, words ...string) string {
	if r.isText(n) && !slices.Contains(words, n.Text) {
		r.unknown(n, what, words)
		return ""
	}
	return r.text(n)
}

// count reads a whole number within bounds.
func (r *reader) count(n *node, least, most, otherwise int) int {
	if !r.isText(n) {
		return otherwise
	}
	whole, err := value.Int.Read(n.Literal)
	read, _ := whole.(int64)
	count := int(read)
	if err != nil || count < least || count > most {
		r.Add(n.pos, "%q must be a whole number from %d to %d", n.Text, least, most)
		return otherwise
	}
	return count
}

// needs returns a map's value, and reports it if it is absent.
func (r *reader) needs(n *node, what, key string) *node {
	if n.get(key) == nil {
		r.Add(n.pos, "%s needs %q", what, key)
	}
	return n.get(key)
}

func (r *reader) flag(n *node, otherwise bool) bool {
	if !r.isText(n) {
		return otherwise
	}
	v, err := value.Boolean.Read(n.Literal)
	if err != nil {
		r.Add(n.pos, "%q %v", n.Text, err)
		return otherwise
	}
	return v.(bool)
}

// name reads the name of something that becomes part of the API.
func (r *reader) name(n *node, what string) string {
	if r.isText(n) && !identifier.MatchString(n.Text) {
		r.Add(n.pos, "%q cannot name %s: use up to 100 letters, digits and _, beginning with a letter", n.Text, what)
	}
	return r.text(n)
}

// checked reads text with one of the directory's functions.
func (r *reader) checked(n *node, read func(string) (string, error)) string {
	if !r.isText(n) {
		return ""
	}
	name, err := read(n.Text)
	if err != nil {
		r.Add(n.pos, "%q: %v", n.Text, err)
	}
	return name
}

// principals returns nil for an absent list, which differs from an empty one.
func (r *reader) principals(n *node) []string {
	if n == nil {
		return nil
	}
	principals := []string{}
	for _, item := range r.list(n) {
		if strings.Contains(item.Text, "${") {
			r.Add(item.pos, "only view and manage can follow the data")
		} else {
			principals = append(principals, r.checked(item, directory.Principal))
		}
	}
	return principals
}

// valued refuses the keys if they have no value, where that could mean "never" as well as "always".
func (r *reader) valued(n *node, keys ...string) {
	for i, key := range n.keys {
		if slices.Contains(keys, key.Text) && n.items[i].kind == nullNode {
			r.Add(key.pos, "%s has no value: give it one, or remove it", key.Text)
		}
	}
}

// right reads the principals under a key. An empty list is nobody.
func (r *reader) right(n *node, key string) []string {
	r.valued(n, key)
	return r.principals(n.get(key))
}
