package script

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dop251/goja"
)

// fields is the global data. It copies a field into the runtime when that is
// first read. An assignment outside Edit throws at once; a change in depth
// shows at the end, when the copies are compared with the originals.
type fields struct {
	run *run
	// editable has every known field, and is true for those in Edit.
	editable map[string]bool
	copies   map[string]goja.Value
	// inherited is Object.prototype, whose methods an absent field must not hide.
	inherited *goja.Object
}

func newFields(r *run) *fields {
	f := &fields{run: r, editable: map[string]bool{}, copies: map[string]goja.Value{}, inherited: r.vm.NewObject().Prototype()}
	for name := range r.in.Data {
		f.editable[name] = false
	}
	for _, name := range r.in.Edit {
		f.editable[name] = true
	}
	return f
}

func (f *fields) Has(name string) bool {
	_, known := f.editable[name]
	return known
}

func (f *fields) Keys() []string { return slices.Sorted(maps.Keys(f.editable)) }

func (f *fields) Get(name string) goja.Value {
	if !f.Has(name) {
		if f.inherited.Get(name) != nil {
			return nil
		}
		return goja.Null()
	}
	if f.copies[name] == nil {
		f.run.withInput(func() { f.copies[name] = f.run.toJS(f.run.in.Data[name]) })
	}
	return f.copies[name]
}

func (f *fields) Set(name string, v goja.Value) bool {
	if !f.editable[name] {
		f.run.throw(notEditable(name))
	}
	if v == nil { // Object.defineProperty without a value
		return false
	}
	f.copies[name] = v
	return true
}

func (f *fields) Delete(name string) bool { return f.Set(name, goja.Null()) }

func notEditable(name string) string {
	return fmt.Sprintf("data.%s cannot be changed, because the script's edit does not list it", name)
}

// writes returns the fields that differ from what the script was given.
func (f *fields) writes() (map[string]any, error) {
	writes := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(f.copies)) {
		v, err := f.run.fromJS(f.copies[name], nil)
		unchanged := false
		f.run.withInput(func() { unchanged = err == nil && same(f.run.in.Data[name], v, false) })
		switch {
		case unchanged:
		case !f.editable[name]:
			return nil, errors.New(notEditable(name))
		case err != nil:
			return nil, fmt.Errorf("data.%s %w", name, err)
		default:
			writes[name] = v
		}
	}
	return writes, nil
}
