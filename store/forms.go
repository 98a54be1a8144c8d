package store

import (
	"context"
	"errors"

	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
)

// StartForm judges the start form of a process that the view knows.
func (v *View) StartForm(ctx context.Context, process string, typed machine.Typed) (*machine.Form, error) {
	env := v.store.env(v.snapshot, nil)
	return v.fill(ctx, env, machine.New(v.Catalog[process], env.NewID()), typed)
}

// Form judges the form of an instance that the caller may view, or of one of its tasks. For any other it is nil.
func (v *View) Form(ctx context.Context, ref ident.Ref, typed machine.Typed) (form *machine.Form, _ error) {
	if visible, err := v.InstancesByID(ctx, []ident.ID{ref.Instance}, nil); len(visible) == 0 {
		return nil, err
	}
	typed.Task = ref.Task
	err := v.store.inspectWith(ctx, usualTasksSQL, []ident.Ref{ref}, func(env machine.Env, in *machine.Instance) (err error) {
		form, err = v.fill(ctx, env, in, typed)
		return err
	})
	if errors.Is(err, machine.ErrNoTask) {
		return nil, nil
	}
	return form, err
}

// fill supplies the files that a form names, and leaves any other Need to its caller.
func (v *View) fill(ctx context.Context, env machine.Env, in *machine.Instance, typed machine.Typed) (*machine.Form, error) {
	env.Caller, typed.Files = v.User, machine.Files{}
	for {
		form, err := machine.Fill(env, in, typed)
		need, _ := errors.AsType[*machine.Need](err)
		if need == nil || need.Files == nil {
			return form, err
		}
		readable, err := v.readableFiles(ctx, v.store.pinned, need.Files)
		if err != nil {
			return nil, err
		}
		for _, id := range need.Files {
			typed.Files[id] = readable[id].FileInfo
		}
	}
}
