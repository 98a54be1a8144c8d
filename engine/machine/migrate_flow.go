package machine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
)

// target returns where a branch at an old activity goes, or nil.
func (m migration) target(activity string) *definition.Activity {
	if to, mapped := m.Activities[activity]; mapped {
		return m.to.Activity(to)
	}
	return m.to.Activity(activity)
}

// renamed returns the new name of an activity that lies behind, or "" if it is gone.
func (m migration) renamed(activity string) string {
	if a := cmp.Or(m.to.Activity(activity), m.target(activity)); a != nil {
		return a.Name
	}
	return ""
}

func (m migration) trail(old []Visit) (trail []Visit) {
	for _, v := range old {
		if v.Activity = m.renamed(v.Activity); v.Activity != "" {
			trail = append(trail, v)
		}
	}
	return trail
}

// endStranded ends the branches that cannot go on where they stand, and returns them to begin anew.
func (m migration) endStranded() (ended []*Branch, _ error) {
	for _, b := range slices.Clone(m.in.Flow.Branches) {
		if b.Side != nil {
			continue
		}
		to := m.target(b.Activity)
		if to == nil {
			return nil, fault.Input("activities", "version %d has no activity %s, where the instance is: map it to another", m.to.Number, b.Activity)
		}
		if obstacle := m.obstacle(b, to); obstacle != "" {
			if _, mapped := m.Activities[b.Activity]; !mapped {
				return nil, fault.Input("activities", "in version %d, %s %s: map it, to itself or another, to begin that activity anew", m.to.Number, b.Activity, obstacle)
			}
			m.remove(b)
			ended = append(ended, b)
		}
	}
	return ended, nil
}

// obstacle tells why a branch cannot go on in an activity, or returns "".
func (m migration) obstacle(b *Branch, to *definition.Activity) string {
	from, r := m.activity(b), cmp.Or(b.Round, &Round{})
	at := m.place(b, to.Events)
	switch {
	case at < 0:
		return "has no one event like " + m.current(b).Base().Title + ", where the instance is"
	case len(r.Votes) > 0 && to.KeepsSlots && !from.KeepsSlots:
		return "uses slots, which were not kept for those who have acted"
	case !r.Open:
		return ""
	case from.Slots != to.Slots || from.Serial != to.Serial:
		return "has other slots or another order"
	}
	for _, action := range slices.Sorted(maps.Keys(r.Votes)) {
		if to.Events[at].(*definition.ClientEvent).Action(action) == nil {
			return "lacks the action " + action + ", which someone has taken"
		}
	}
	return ""
}

// place returns the index among events of the one at which a branch stands, or
// -1. Events that are alike go by their order, if there are as many as before.
func (m migration) place(b *Branch, events []definition.Event) int {
	current := m.current(b)
	if b.Gate != "" {
		return 0
	} else if current == nil {
		return len(events)
	}
	alike := func(events []definition.Event) (indexes []int) {
		for i, e := range events {
			if likeness(e) == likeness(current) {
				indexes = append(indexes, i)
			}
		}
		return indexes
	}
	before, after := alike(m.eventsOf(b)), alike(events)
	if len(before) != len(after) {
		return -1
	}
	return after[slices.Index(before, b.Event)]
}

// likeness is all that the state of a branch depends on in its event.
func likeness(e definition.Event) string {
	like := fmt.Sprintf("%T %q %t", e, e.Base().Title, e.Base().Each)
	switch e := e.(type) {
	case *definition.SubprocessEvent:
		like += fmt.Sprint(e.Wait, e.Into != nil)
	case *definition.ListenEvent: // its key is looked up only while some version matches by these fields
		like += fmt.Sprint(e.Keys)
	}
	return like
}

// newClocks holds the escalations that have yet to start, by branch. The instance's own are under 0.
type newClocks map[int][]*definition.Escalation

// carryFlow puts the branches, timers and open tasks in the new version's terms.
func (m migration) carryFlow() (newClocks, error) {
	flow, clocks := &m.in.Flow, newClocks{}
	if !m.in.Finished() {
		clocks[0] = m.carryClocks(0, m.from.Escalations, m.to.Escalations)
	}
	for _, b := range slices.Clone(flow.Branches) {
		if b.Side == nil && b.Gate == "" {
			clocks[b.ID] = m.carryClocks(b.ID, m.activity(b).Escalations, m.target(b.Activity).Escalations)
		}
	}
	for _, t := range m.liveTasks(nil) {
		m.in.Tasks[slices.Index(m.in.Tasks, t)] = m.carryTask(*t)
	}
	for _, b := range flow.Branches {
		if err := m.carryBranch(b); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(flow.Actors)) {
		if now := m.renamed(name); now != name {
			if now != "" && flow.Actors[now] == nil {
				flow.Actors[now] = flow.Actors[name]
			}
			delete(flow.Actors, name)
		}
	}
	for i, miss := range flow.Missed {
		flow.Missed[i] = Miss{m.renamed(miss.Join), cmp.Or(m.renamed(miss.At), miss.At), m.trail(miss.Trail)}
	}
	m.forget(func(miss Miss) bool { return miss.Join == "" || m.to.Activity(miss.Join).Join != definition.JoinAll })
	return clocks, nil
}

// carryClocks lets each escalation whose deadline is as it was run on, ends the other old ones, and returns the new.
func (m migration) carryClocks(branch int, from, to []*definition.Escalation) (fresh []*definition.Escalation) {
	flow, moved := &m.in.Flow, map[int]int{}
	from = slices.Clone(from)
	for now, e := range to {
		was := slices.IndexFunc(from, func(o *definition.Escalation) bool {
			return o != nil && o.When.Source == e.When.Source && o.Calendar == e.Calendar
		})
		if was < 0 {
			fresh = append(fresh, e)
		} else {
			moved[was], from[was] = now, nil
		}
	}
	carry := func(t *Timer) (kept bool) {
		t.Index, kept = moved[t.Index]
		return kept
	}
	timers := flow.Timers[:0]
	for _, t := range flow.Timers {
		if t.Task != 0 || t.Branch != branch || carry(&t) {
			timers = append(timers, t)
		}
	}
	flow.Timers = timers
	flow.Branches = slices.DeleteFunc(flow.Branches, func(b *Branch) bool {
		if b.Side == nil || b.Side.Escalation == nil || b.Side.Of != branch {
			return false
		}
		b.Side = new(*b.Side)
		b.Side.Escalation = new(*b.Side.Escalation)
		return !carry(b.Side.Escalation)
	})
	return fresh
}

func (m migration) carryTask(t Task) *Task {
	was, event := m.from.ClientEvent(t.ClientEvent), m.to.ClientEvent(t.ClientEvent)
	t.Activity, t.Platforms, t.Instructions = event.Activity.Name, platformsOf(event), ""
	t.Data = carryJSON(t.Data, was.Activity.Fields, event.Activity.Fields)
	if t.Draft != nil {
		editable := slices.Clone(event.Activity.Fields)
		for _, name := range event.Edit {
			editable = append(editable, m.to.Fields.Get(name))
		}
		t.Draft = new(*t.Draft)
		t.Draft.Data = carryJSON(t.Draft.Data, slices.Concat(was.Activity.Fields, m.from.Fields), editable)
	}
	return &t
}

func (m migration) carryBranch(b *Branch) error {
	from, to := m.activity(b), m.target(b.Activity)
	if from != nil && to == nil {
		return fault.Input("activities", "version %d has no activity %s, whose do list is under way: map it to another", m.to.Number, b.Activity)
	}
	switch {
	case b.Side == nil:
		if b.Event = m.place(b, to.Events); b.Gate == AtJoin && to.Join == "" {
			b.Gate = AtPrecede
		}
	case b.Side.Path != "":
		side := *b.Side
		if rest, ofActivity := strings.CutPrefix(side.Path, b.Activity+"/"); ofActivity && to != nil {
			side.Path = to.Name + "/" + rest
		}
		list := m.to.Sequence(side.Path)
		if list == nil || m.place(b, list.Events) < 0 {
			return fault.New(fault.Conflict, "the do list at %s is under way or has failed, and version %d has none like it there: let it end first", b.Side.Path, m.to.Number)
		}
		b.Event, b.Side = m.place(b, list.Events), &side
	}
	if to == nil {
		return nil
	}
	b.Activity, b.Trail, b.Turns = to.Name, m.trail(b.Trail), carrySlots(b.Turns, from, to)
	if b.Failure != nil {
		b.Failure = &Failure{b.Failure.Message, to.Name, b.Failure.Event}
	}
	if r := b.Round; r != nil {
		r.Done, r.Queue = carrySlots(r.Done, from, to), slices.Clone(r.Queue)
		for i, seat := range r.Queue {
			r.Queue[i].Data = carryJSON(seat.Data, from.Fields, to.Fields)
		}
		r.Undecided = r.Undecided || r.Open && len(r.Votes) > 0 // the new outcomes may hold already
	}
	return nil
}

func carrySlots(slots []Slot, from, to *definition.Activity) []Slot {
	slots = slices.Clone(slots)
	for i, slot := range slots {
		slots[i].Data = carryJSON(slot.Data, from.Fields, to.Fields)
	}
	return slots
}
