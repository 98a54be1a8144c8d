package schema

import (
	"encoding/json"
	"time"

	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/graph/apierror"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/smartobjects"
	"github.com/routeslip/routeslip/store"
)

// This file resolves where an instance stands: its slip, its waits, and a task's draft.

type slipEntry struct {
	machine.SlipEntry
	instance ident.ID
}

func slip(c *exec.Call, parent any) (any, error) {
	r := record(parent)
	return later(caller(c).Slip(c.Context, r), func(entries []machine.SlipEntry) (any, error) {
		return exec.List(entries, func(e machine.SlipEntry) slipEntry { return slipEntry{e, r.Instance} }), nil
	}), nil
}

type wait struct {
	machine.Wait
	activity string
	instance ident.ID
}

func waits(_ *exec.Call, parent any) (any, error) {
	r, list := record(parent), []any{}
	flow, err := flowOf(r)
	for _, b := range flow.Branches {
		if awaited := b.Awaited(); awaited != nil {
			list = append(list, wait{*awaited, b.Activity, r.Instance})
		}
	}
	return list, err
}

// ownDraft returns a task's draft only to whoever saved it.
func ownDraft(c *exec.Call, r *store.Record) *machine.Draft {
	stored := r.JSON(query.Routing)
	if len(stored) == 0 {
		return nil
	}
	var routing machine.Routing
	if json.Unmarshal(stored, &routing) != nil || routing.Draft == nil || routing.Draft.User != caller(c).User().ID {
		return nil
	}
	return routing.Draft
}

func draft(c *exec.Call, parent any) (any, error) {
	if d := ownDraft(c, record(parent)); d != nil {
		return map[string]any{"data": d.Data, "comment": d.Comment}, nil
	}
	return nil, nil
}

// activityValue returns an activity's datafield as the caller has drafted it, or else as it is stored.
func activityValue(c *exec.Call, r *store.Record, name string) []byte {
	var drafted map[string]json.RawMessage
	if d := ownDraft(c, r); d == nil || json.Unmarshal(d.Data, &drafted) != nil || drafted[name] == nil {
		return r.JSON(query.ActivityField(name))
	}
	if string(drafted[name]) == "null" {
		return nil
	}
	return drafted[name]
}

func userAt[P any](id func(P) string) exec.Resolve {
	return func(c *exec.Call, parent any) (any, error) { return user(c, id(parent.(P))), nil }
}

// optionalID writes nothing for a ref with no task.
func optionalID[P any](ref func(P) ident.Ref) exec.Write {
	return write(func(dst []byte, parent P) []byte {
		if r := ref(parent); r.Task != 0 {
			return appendID(dst, r)
		}
		return dst
	})
}

var routingResolvers = map[string]exec.Resolvers{
	"SlipEntry": {
		"status":      text(func(e slipEntry) string { return string(e.Status) }),
		"activity":    text(func(e slipEntry) string { return e.Activity }),
		"clientEvent": text(func(e slipEntry) string { return e.ClientEvent }),
		"assignees":   texts(func(e slipEntry) []string { return e.Assignees }),
		"user":        userAt(func(e slipEntry) string { return e.User }),
		"action":      text(func(e slipEntry) string { return e.Action }),
		"comment":     text(func(e slipEntry) string { return e.Comment }),
		"at":          moment(func(e slipEntry) time.Time { return e.At }),
		"taskId":      optionalID(func(e slipEntry) ident.Ref { return ident.Ref{Instance: e.instance, Task: e.Task} }),
	},
	"Wait": {
		"name":         text(func(w wait) string { return w.Name }),
		"activity":     text(func(w wait) string { return w.activity }),
		"serialNumber": optionalID(func(w wait) ident.Ref { return ident.Ref{Instance: w.instance, Task: w.ID} }),
		"until":        moment(func(w wait) time.Time { return w.Until }),
	},
	"RouteslipAbsence": {
		"from":  moment(func(a *directory.Absence) time.Time { return a.From }),
		"until": moment(func(a *directory.Absence) time.Time { return a.Until }),
		"to":    userAt(func(a *directory.Absence) string { return a.StandIn }),
	},
	"TaskResult": {
		"id":   exec.Get(func(o smartobjects.Outcome) string { return o.ID }),
		"task": exec.Resolve(func(_ *exec.Call, o any) (any, error) { return asTask(o.(smartobjects.Outcome).Record) }),
		"error": exec.Get(func(o smartobjects.Outcome) any {
			if o.Err == nil {
				return nil
			}
			return apierror.Present(o.Err)
		}),
	},
	"RouteslipError": {
		"message": text(func(e *gqlerror.Error) string { return e.Message }),
		"code":    exec.Get(func(e *gqlerror.Error) any { return e.Extensions["code"] }),
		"field":   exec.Get(func(e *gqlerror.Error) any { return e.Extensions["field"] }),
	},
}
