package scenario

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/machine"
)

// delivery is a command that an event has set off, as it would wait in a lane.
type delivery struct {
	machine.Heard
	// Either of these is set.
	policy   string
	listener *machine.Instance
	wait     *machine.Wait
}

// raise needs no user, since an event may come from outside.
func (r *run) raise(a args) error {
	event := r.env.Shared.Events[a.text("event")]
	if event == nil {
		return fmt.Errorf("there is no event %q", a.text("event"))
	}
	u := r.env.Directory.User(directory.Fold(a.text("as")))
	if u == nil && a["as"] != nil {
		return fmt.Errorf("no directory document lists the user %q", a.text("as"))
	}
	data, err := a.object("data")
	if err != nil {
		return err
	}
	raise := machine.Raise{Data: data, Scheduled: r.env.Shared.Schedules[event.Title] != nil}
	if typed, err := event.Fields().Type().Read(data); err == nil {
		var ids []string
		for _, file := range event.Fields().Type().Files(typed) {
			ids = append(ids, file["id"].(string))
		}
		raise.Files, _ = r.Files(u, ids)
	}
	return r.do(u, machine.NewTransient(event.Lineage, r.env.NewID()), raise)
}

// record notes whom an event is for.
func (r *run) record(e machine.Event) {
	r.logged++
	heard := machine.Heard{Cursor: bus.Cursor(r.logged).String(), Kind: e.Kind, At: e.At, Subject: e.Process, Ref: e.Ref, Actor: e.Actor, Data: e.Data, Depth: e.Depth}
	for _, name := range slices.Sorted(maps.Keys(r.env.Shared.Policies)) {
		if r.env.Shared.Policies[name].Wants(string(e.Kind), e.Process) {
			r.deliveries = append(r.deliveries, delivery{Heard: heard, policy: name})
		}
	}
	event := r.env.Shared.EventOf(e.Process)
	if event == nil {
		return
	}
	values := machine.DecodeFields(event.Fields(), e.Data)
	r.raised = append(r.raised, item{"event", fields{"event": event.Title, "data": typed(event.Fields().Type(), values)}})
	for _, in := range r.instances {
		for _, b := range in.Flow.Branches {
			if b.Wait != nil && b.Wait.Key != "" && slices.ContainsFunc(r.env.Catalog[in.Process].Newest.Listens, func(l *definition.ListenEvent) bool {
				return b.Wait.Key == machine.MatchKey(event, l.Keys, values)
			}) {
				r.deliveries = append(r.deliveries, delivery{Heard: heard, listener: in, wait: b.Wait})
			}
		}
	}
}

// deliver runs policies and resumes listeners until there is nothing more for them.
func (r *run) deliver() (err error) {
	for count := 0; len(r.deliveries) > 0 && err == nil; count++ {
		d := r.deliveries[0]
		if r.deliveries = r.deliveries[1:]; count > maxAlarms {
			return fmt.Errorf("more than %d events were dealt with in one step", maxAlarms)
		}
		if d.listener != nil {
			in, _ := r.Get(d.listener.ID)
			err = r.carryOut(nil, in, machine.Hear{Wait: d.wait.ID, Heard: d.Heard})
			continue
		}
		react := machine.React{Trigger: machine.Trigger{Heard: d.Heard}}
		if in, _ := r.Get(d.Ref.Instance); in != nil {
			react.Folio, react.Originator, react.Data = in.Folio, in.Originator, in.Data
		}
		err = r.carryOut(nil, machine.NewTransient(r.env.Shared.Policies[d.policy].Lineage, r.env.NewID()), react)
	}
	return err
}

func deadLetterItem(in *machine.Instance) any {
	if !in.Transient() || in.State != machine.Failed {
		return nil
	}
	return item{"policy", fields{"policy": strings.TrimPrefix(in.Process, definition.PolicyPrefix), "error": containing(in.Flow.Trigger.LastError)}}
}
