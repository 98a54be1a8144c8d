package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/outbound"
	"github.com/routeslip/routeslip/engine/value"
)

// expect checks each key, and reports all that differ.
func (r *run) expect(a args) error {
	var failures []error
	for _, key := range slices.Sorted(maps.Keys(a)) {
		found, err := r.found(key, a)
		if err != nil {
			return err
		}
		failures = append(failures, match(key, a[key], found))
	}
	return errors.Join(failures...)
}

// found returns what is there for a key of expect, in the form that match takes.
func (r *run) found(key string, a args) (any, error) {
	switch key {
	case "worklists":
		return r.worklists(a)
	case "mail":
		sent := r.mail
		r.mail = nil
		return each(sent, func(m outbound.Mail) any {
			files := each(m.Attachments, func(a outbound.Attachment) any { return a.Name })
			return item{"subject", fields{"to": names(m.To), "subject": m.Subject, "body": containing(m.Body), "attach": files}}
		}), nil
	case "events":
		raised := r.raised
		r.raised = nil
		return raised, nil
	case "deadLetters":
		return each(r.instances, deadLetterItem), nil
	case "calls":
		made := r.calls
		r.calls = nil
		return each(made, func(c machine.Call) any {
			var with any
			_ = value.Unmarshal(c.With, &with) // a step wrote it
			columns := r.env.Shared.Objects[c.Object].Type()
			with, _ = columns.Stored(with)
			return item{"call", fields{"call": c.Object + "." + string(c.Method), "with": typed(columns, with)}}
		}), nil
	case "requests":
		return each(r.requests(), call.item), nil
	}
	in, err := r.instance(a)
	if err != nil {
		return nil, err
	}
	switch key {
	case "process":
		return in.Process, nil
	case "state":
		return string(in.State), nil
	case "folio":
		return in.Folio, nil
	case "path":
		return r.paths[in.ID], nil
	case "data":
		data := fields{}
		for _, f := range r.env.Catalog[in.Process].Newest.Fields {
			data[f.Name] = typed(f.Type, in.Data[f.Name])
		}
		return data, nil
	case "errors":
		return each(in.Errors, func(f machine.Failure) any {
			return item{"message", fields{"message": containing(f.Message), "activity": f.Activity, "event": f.Event}}
		}), nil
	case "slip":
		slip, err := machine.Slip(r.env, in)
		return each(slip, slipItem), err
	case "tasks":
		return each(in.Tasks, taskItem), nil
	}
	return each(in.Flow.Branches, func(b *machine.Branch) any {
		switch {
		case key == "activities" && b.Side == nil:
			return b.Activity
		case key == "activities" || b.Awaited() == nil:
			return nil
		}
		return item{"name", fields{"name": b.Awaited().Name, "activity": b.Activity, "until": b.Awaited().Until}}
	}), nil
}

// each leaves out the items for which show gives nil.
func each[T any](items []T, show func(T) any) (list []any) {
	for _, it := range items {
		if shown := show(it); shown != nil {
			list = append(list, shown)
		}
	}
	return list
}

func names(list []string) []any { return each(list, func(s string) any { return name(s) }) }

func taskItem(t *machine.Task) any {
	if !t.Live() {
		return nil
	}
	urls := fields{}
	for platform, url := range t.URLs {
		urls[platform] = url
	}
	return item{"task", fields{
		"task": t.ClientEvent, "activity": t.Activity, "assignees": names(t.Assignees), "status": string(t.Status), "owner": name(t.Owner),
		"due": t.DueAt, "priority": t.Priority, "instructions": t.Instructions, "urls": urls,
	}}
}

func slipItem(e machine.SlipEntry) any {
	return item{"who", fields{
		"who": name(cmp.Or(e.User, strings.Join(e.Assignees, ", "))), "status": string(e.Status), "activity": e.Activity,
		"task": e.ClientEvent, "action": e.Action, "comment": e.Comment,
	}}
}

func (r *run) worklists(a args) (any, error) {
	users, err := a.object("worklists")
	lists := fields{}
	for id := range users {
		u := r.env.Directory.User(directory.Fold(id))
		if u == nil {
			return nil, fmt.Errorf("no directory document lists the user %q", id)
		}
		var list []any
		for _, in := range r.instances {
			list = append(list, each(slices.DeleteFunc(slices.Clone(in.Tasks), func(t *machine.Task) bool { return !onWorklist(t, u) }), taskItem)...)
		}
		lists[id] = list
	}
	return lists, err
}

// call is an http event that waits, with its request or why it has none.
type call struct {
	in      *machine.Instance
	wait    ident.ID
	request *outbound.Request
	err     error
}

func (r *run) requests() (calls []call) {
	for _, in := range r.instances {
		for _, b := range in.Flow.Branches {
			if b.Wait == nil {
				continue
			}
			if request, err := machine.Request(r.env, in, b.Wait.ID); request != nil || err != nil {
				calls = append(calls, call{in, b.Wait.ID, request, err})
			}
		}
	}
	return calls
}

func (c call) item() any {
	if c.err != nil {
		return c.err.Error()
	}
	headers, body := fields{}, any(string(c.request.Body))
	for name, text := range c.request.Headers {
		headers[name] = text
	}
	if c.request.Headers["Content-Type"] == "application/json" {
		body = typed(value.Type{Kind: value.JSON}, value.Document(c.request.Body))
	}
	return item{"url", fields{"method": c.request.Method, "url": c.request.URL, "headers": headers, "body": body}}
}
