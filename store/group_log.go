package store

import (
	"slices"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/store/sqlb"
)

// lastSeq is that of the group's last event. Under the log's lock its events
// have the numbers just before, so a row names one by how far back it stands.
const lastSeq = "currval('event_seq_seq')"

func afterEvents(columns, statement sqlb.SQL) *sqlb.Bulk {
	return sqlb.NewBulk(columnList("back bigint, "+columns), func(_, from sqlb.SQL) sqlb.SQL {
		return "with n as (select " + lastSeq + " - back as seq, * from " + from + ") " + statement
	})
}

var (
	insertTrigger = afterEvents("lane text, depth integer, instance_id bigint",
		"insert into pending (lane, seq, depth, instance_id) select lane, seq, depth, instance_id from n")
	// Every wait that began before an event has committed by now, and none that began after it.
	insertHearing = afterEvents("key text, depth integer",
		"insert into pending (lane, seq, depth, instance_id, wait_id) select '', seq, depth, instance_id, wait_id from n join listener using (key) order by seq")
	insertEventKey = afterEvents("account text, key text, fingerprint text", "insert into idempotency select account, key, fingerprint, 0, seq from n")

	listenerKey    = columnList("key text, instance_id bigint, wait_id bigint")
	insertListener = sqlb.Insert("listener", listenerKey, "")
	deleteListener = sqlb.Delete("listener", listenerKey)
)

// addEvents writes the group's events, with the work that they give policies and listeners.
func (g *group) addEvents(t *transaction) {
	for i, e := range g.events {
		t.add(logging, insertEvent, int64(e.Instance), int64(e.Task), e.At, string(e.Kind), e.Process, e.Actor,
			array(e.Had), array(e.Has), array(e.Excluded), []byte(e.Data))
		back := int64(len(g.events) - 1 - i)
		for _, p := range g.Shared.Policies {
			if p.Wants(string(e.Kind), e.Process) {
				g.pending = true
				t.add(logged, insertTrigger, back, p.Name, int64(e.Depth), int64(e.Instance))
			}
		}
		if event := g.Shared.EventOf(e.Process); event != nil && g.matches[event.Title] != nil {
			values := machine.DecodeFields(event.Fields(), e.Data)
			for _, fields := range g.matches[event.Title] {
				g.pending = true
				t.add(logged, insertHearing, back, machine.MatchKey(event, fields, values), int64(e.Depth))
			}
		}
	}
	for _, key := range g.newKeys {
		if first := g.keys[key]; first.raised != nil {
			t.add(logged, insertEventKey, int64(len(g.events)-1-g.raised[first.raised]), key.user, key.key, first.fingerprint)
		} else {
			t.add(inserting, insertKey, key.user, key.key, first.fingerprint, int64(first.Instance), int64(first.Task))
		}
	}
}

// raise returns the entry of the event that a Raise has just added. It gets its cursor when the group commits.
func (g *group) raise() *bus.Entry {
	entry := &bus.Entry{Event: g.events[len(g.events)-1]}
	if g.raised == nil {
		g.raised = map[*bus.Entry]int{}
	}
	g.raised[entry] = len(g.events) - 1
	return entry
}

// matchesOf returns, for each event, the sets of fields by which some version waits for it.
func matchesOf(catalog definition.Catalog) map[string][][]string {
	matches := map[string][][]string{}
	for _, l := range catalog {
		for _, v := range l.Versions {
			for _, e := range v.Listens {
				if !slices.ContainsFunc(matches[e.Title], func(fields []string) bool { return slices.Equal(fields, e.Keys) }) {
					matches[e.Title] = append(matches[e.Title], e.Keys)
				}
			}
		}
	}
	return matches
}

func (t *transaction) addListeners(before, after *machine.Instance) {
	only := func(in, other *machine.Instance, phase int, statement *sqlb.Bulk) {
		for _, b := range in.Flow.Branches {
			same := func(o *machine.Branch) bool { return o.Wait != nil && o.Wait.ID == b.Wait.ID }
			if b.Wait != nil && b.Wait.Key != "" && !slices.ContainsFunc(other.Flow.Branches, same) {
				t.add(phase, statement, b.Wait.Key, int64(in.ID), int64(b.Wait.ID))
			}
		}
	}
	only(before, after, deleting, deleteListener)
	only(after, before, inserting, insertListener)
}
