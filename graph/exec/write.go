package exec

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/routeslip/routeslip/engine/budget"
	"github.com/routeslip/routeslip/graph/apierror"
)

// writer turns resolved nodes into JSON.
//
// Its methods report false if the value is null because of an error. Where
// null is not allowed, that rises to the nearest place where it is, and what
// was written since is cut off again.
type writer struct {
	*run
	out    []byte
	errors gqlerror.List
	// lastErr and shown keep one failed batch from being logged for every row.
	lastErr error
	shown   *gqlerror.Error
}

// maxGuess bounds the room that an answer is given because the last one was large.
const maxGuess = 1 << 20

// freeAnswerBytes is the size of answer that a request's own bytes in the budget cover.
const freeAnswerBytes = budget.RequestBytes

func (r *run) respond(root *node, room *bytes.Buffer) *graphql.Response {
	room.Grow(int(min(r.plan.size.Load()*9/8, maxGuess) + 64))
	w := &writer{run: r, out: room.AvailableBuffer()}
	if r.failure != nil || !w.object(root) {
		w.out = append(w.out[:0], "null"...)
	}
	if r.failure != nil {
		return &graphql.Response{Data: []byte("null"), Errors: apierror.List(r.failure)}
	}
	for _, err := range w.errors {
		slices.Reverse(err.Path)
	}
	r.plan.size.Store(int64(len(w.out)))
	return &graphql.Response{Data: w.out, Errors: w.errors}
}

// grow doubles the room for the answer, where append would add a quarter and leave four times the answer behind.
func (w *writer) grow() (err error) {
	if w.allowed, err = Allow(w.Context, len(w.out), w.allowed); err == nil && w.allowed > cap(w.out) {
		w.out = append(make([]byte, 0, w.allowed+w.allowed/8), w.out...)
	}
	return err
}

func (w *writer) fail(f *Field, err error) {
	if len(w.errors) == MaxErrors {
		return
	}
	if w.shown == nil || err.Error() != w.lastErr.Error() {
		w.lastErr, w.shown = err, apierror.Present(err)
	}
	located := *w.shown
	located.Locations = []gqlerror.Location{{Line: f.source.Position.Line, Column: f.source.Position.Column}}
	w.errors = append(w.errors, &located)
}

// locate adds a step to the paths of the errors since first. Paths are built
// on the way out, so that an answer with no error pays nothing for them.
func (w *writer) locate(first int, step func() ast.PathElement) {
	for _, err := range w.errors[first:] {
		err.Path = append(err.Path, step())
	}
}

func (w *writer) object(n *node) bool {
	w.out = append(w.out, '{')
	for i, f := range n.selection.fields {
		if i > 0 {
			w.out = append(w.out, ',')
		}
		w.out = append(w.out, f.key...)
		first := len(w.errors)
		ok := w.field(n, f)
		w.locate(first, func() ast.PathElement { return ast.PathName(f.alias) })
		if len(w.out) > w.allowed && w.failure == nil {
			w.failure = w.grow()
		}
		if !ok || w.failure != nil {
			return false
		}
	}
	w.out = append(w.out, '}')
	return true
}

func (w *writer) field(n *node, f *Field) bool {
	start := len(w.out)
	if f.write != nil {
		w.Field = f
		if w.out = f.write(w.out, &w.Call, n.value); len(w.out) > start {
			return true
		}
		return w.value(f, f.typ, nil)
	}
	s := n.slots[f.slot]
	if s.err != nil {
		w.fail(f, s.err)
		return w.null(f.typ, start)
	}
	return w.value(f, f.typ, s.value)
}

func (w *writer) value(f *Field, t *ast.Type, v any) bool {
	start := len(w.out)
	switch v := v.(type) {
	case *node:
		return w.object(v) || w.null(t, start)
	case []any:
		return w.list(v, func(item any) bool { return w.value(f, t.Elem, item) }) || w.null(t, start)
	case OneByOne:
		return w.list(v, func(item any) bool { return w.resolveAndWrite(f, t.Elem, item) }) || w.null(t, start)
	case Raw:
		if w.out = append(w.out, v...); len(v) > 0 {
			return true
		}
	}
	if t.NonNull {
		w.fail(f, fmt.Errorf("the non-null field %s has no value", f.Name))
	}
	return w.null(t, start)
}

func (w *writer) resolveAndWrite(f *Field, t *ast.Type, item any) bool {
	var level []*node
	w.spare, w.spareSlots, w.width = nil, nil, 0 // which would keep the objects before alive
	object, _ := w.shape(&level, f, t, item)     // fails only for a scalar
	w.resolveLevels(level)
	return w.failure == nil && w.value(f, t, object)
}

func (w *writer) list(items []any, write func(item any) bool) bool {
	w.out = append(w.out, '[')
	for i, item := range items {
		if i > 0 {
			w.out = append(w.out, ',')
		}
		first := len(w.errors)
		ok := write(item)
		if w.locate(first, func() ast.PathElement { return ast.PathIndex(i) }); !ok || w.failure != nil {
			return false
		}
	}
	w.out = append(w.out, ']')
	return true
}

func (w *writer) null(t *ast.Type, start int) bool {
	w.out = append(w.out[:start], "null"...)
	return !t.NonNull
}
