package schema

import (
	"maps"
	"time"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/graph/apierror"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/store"
)

// forms adds what a form asks while it is being filled in.
func (b *builder) forms() {
	b.from = builtIn
	maps.Copy(b.resolvers, formResolvers)
	b.root("Query", field{
		name: "routeslipForm", args: "process: String, task: ID, instance: ID, data: JSON, action: String", typ: "RouteslipForm", resolver: exec.Resolve(form),
		doc: "The form that starts a process, does a task or updates an instance, as it stands with data. It changes nothing.",
	})
	b.root("Query", field{
		name: "routeslipStartDrafts", args: "process: String", typ: "[RouteslipStartDraft!]!", doc: "The caller's own.",
		resolver: exec.Resolve(func(c *exec.Call, _ any) (any, error) {
			drafts, err := caller(c).StartDrafts(c.Context, word(c.Args(), "process"))
			return same(drafts), err
		}),
	})
	b.root("Mutation", field{
		name: "routeslipStartDraftSave", args: "process: String!, data: JSON", typ: "RouteslipStartDraft",
		doc: "Replaces the caller's draft for a process. With no data it removes it.",
		resolver: exec.Resolve(func(c *exec.Call, _ any) (any, error) {
			draft, err := caller(c).SaveStartDraft(c.Context, word(c.Args(), "process"), c.Args()["data"])
			if draft == nil || err != nil {
				return nil, err
			}
			return *draft, nil
		}),
	})
}

func wantsValues(shape exec.Shape) bool { return shape["fields"]["value"] != nil }

func form(c *exec.Call, _ any) (_ any, err error) {
	args := c.Args()
	typed := machine.Typed{Action: word(args, "action"), Values: exec.Derive(c.Field, wantsValues)}
	if typed.Data, err = values(args, "data"); err != nil {
		return nil, err
	}
	var filled *machine.Form
	process, taskID, instanceID := args["process"] != nil, args["task"] != nil, args["instance"] != nil
	switch ref := ident.ParseRef(word(args, "task") + word(args, "instance")); {
	case process == (taskID || instanceID) || taskID && instanceID:
		return nil, fault.Input("process", "give one of process, task and instance")
	case process:
		filled, err = caller(c).StartForm(c.Context, word(args, "process"), typed)
	case ref.Instance != 0 && taskID == (ref.Task != 0):
		filled, err = caller(c).Form(c.Context, ref, typed)
	}
	if filled == nil || err != nil {
		return nil, err
	}
	return filled, nil
}

func formValue(shown func(*machine.FormField) bool) exec.Write {
	return write(func(dst []byte, f *machine.FormField) []byte {
		if f.Value == nil || !shown(f) {
			return dst
		}
		return f.Append(dst, f.Value)
	})
}

var formResolvers = map[string]exec.Resolvers{
	"RouteslipForm": {
		"process":    text(func(f *machine.Form) string { return f.Version.Name }),
		"version":    exec.Get(func(f *machine.Form) int { return f.Version.Number }),
		"revision":   exec.Get(func(f *machine.Form) int64 { return f.Revision }),
		"fields":     exec.Get(func(f *machine.Form) []any { return same(f.Fields) }),
		"problems":   exec.Get(func(f *machine.Form) []any { return exec.List(f.Problems, apierror.Present) }),
		"operations": exec.Get(func(f *machine.Form) []any { return same(f.Operations) }),
		"sendBackTo": exec.Get(func(f *machine.Form) []any { return same(f.SendBackTo) }),
		"clientEvent": exec.Get(func(f *machine.Form) any {
			if f.ClientEvent == nil {
				return nil
			}
			return f.ClientEvent
		}),
	},
	"RouteslipFormField": {
		"name":       text(func(f *machine.FormField) string { return f.Name }),
		"definition": exec.Get(func(f *machine.FormField) *definition.Field { return f.Field }),
		"value":      formValue(func(*machine.FormField) bool { return true }),
		"derived":    formValue(func(f *machine.FormField) bool { return f.Derived }),
		"deferred":   exec.Get(func(f *machine.FormField) bool { return f.Deferred }),
		"editable":   exec.Get(func(f *machine.FormField) bool { return f.Editable }),
		"hidden":     exec.Get(func(f *machine.FormField) bool { return f.Hidden }),
		"required":   exec.Get(func(f *machine.FormField) bool { return f.Required }),
	},
	"RouteslipStartDraft": {
		"process": text(func(d store.StartDraft) string { return d.Process }),
		"data":    write(func(dst []byte, d store.StartDraft) []byte { return append(dst, d.Data...) }),
		"savedAt": moment(func(d store.StartDraft) time.Time { return d.SavedAt }),
	},
}
