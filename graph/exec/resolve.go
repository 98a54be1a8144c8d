package exec

import (
	"encoding/json"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/routeslip/routeslip/engine/budget"
)

// run is one execution of a plan.
type run struct {
	Call
	plan    *plan
	objects int
	// uncounted is the memory of objects that the budget has yet to learn of.
	uncounted int
	// allowed is the size up to which answers have been counted against the budget.
	allowed int
	// width is the number of objects on the level that is being completed.
	width int
	// failure ends the whole run.
	failure error
	// spare is allocated ahead, since objects come by the page.
	spare      []node
	spareSlots []slot
}

// node is an object of the response.
type node struct {
	value     any
	selection *selection
	slots     []slot
}

// slot is the result of a Resolve. Once complete, its value is nil, Raw, OneByOne, a *node or []any of these.
type slot struct {
	value any
	err   error
}

// What an object takes, and each of its slots with its load. They count against the budget in steps.
const (
	objectBytes = 128
	slotBytes   = 128
	stepBytes   = 64 << 10
)

// ahead is how many objects to allocate at once, as if each of the level had one below it.
func (r *run) ahead() int { return min(max(r.width, 3), 64) }

func (r *run) newNode(value any, s *selection) *node {
	if r.objects++; r.objects > MaxObjects {
		r.failure = exceeded("the answer would have more than %d objects", MaxObjects)
	} else if r.uncounted += objectBytes + s.slots*slotBytes; r.uncounted >= stepBytes && r.failure == nil {
		r.failure, r.uncounted = budget.Take(r.Context, r.uncounted), 0
	}
	if len(r.spare) == 0 {
		r.spare = make([]node, r.ahead())
	}
	if len(r.spareSlots) < s.slots {
		r.spareSlots = make([]slot, s.slots*len(r.spare))
	}
	n := &r.spare[0]
	*n = node{value, s, r.spareSlots[:s.slots]}
	r.spare, r.spareSlots = r.spare[1:], r.spareSlots[s.slots:]
	return n
}

// resolveLevels resolves the nodes and all below them. Every resolver of a
// level is called before any Thunk is, so that their loads can go together.
func (r *run) resolveLevels(level []*node) {
	for len(level) > 0 && r.failure == nil {
		for _, n := range level {
			for _, f := range n.selection.fields {
				if f.resolve != nil {
					r.resolveField(n, f)
				}
			}
		}
		r.width = len(level)
		var next []*node
		for _, n := range level {
			for _, f := range n.selection.fields {
				if f.resolve != nil {
					next = r.complete(next, n, f)
				}
			}
		}
		level = next
	}
}

func (r *run) resolveField(n *node, f *Field) {
	s := &n.slots[f.slot]
	r.Field = f
	s.value, s.err = f.resolve(&r.Call, n.value)
}

// complete finishes a field's slot, and adds the objects in it that need resolving to the next level.
func (r *run) complete(next []*node, n *node, f *Field) []*node {
	s := &n.slots[f.slot]
	if thunk, ok := s.value.(Thunk); ok && s.err == nil {
		s.value, s.err = thunk()
	}
	if s.err == nil && r.failure == nil {
		s.value, s.err = r.shape(&next, f, f.typ, s.value)
	}
	return next
}

func (r *run) shape(next *[]*node, f *Field, t *ast.Type, v any) (_ any, err error) {
	switch v.(type) {
	case nil, Raw, OneByOne:
		return v, nil
	}
	if len(f.below) == 0 {
		text, err := json.Marshal(v)
		if string(text) == "null" {
			return nil, err
		}
		return Raw(text), err
	}
	if t.Elem != nil {
		items := v.([]any)
		if len(r.spare) < len(items) {
			r.spare = make([]node, max(len(items), r.ahead()))
		}
		*next = slices.Grow(*next, len(items))
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = r.shape(next, f, t.Elem, items[i])
		}
		return v, err
	}
	object := f.object
	if object == nil {
		object = r.plan.schema.TypeOf(v)
	}
	n := r.newNode(v, f.selectionOn(object))
	if len(n.slots) > 0 {
		*next = append(*next, n)
	}
	return n, nil
}
