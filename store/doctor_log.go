package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
)

// checkLogEnd sees that the next event comes after all that a cursor can name.
func (d *Doctor) checkLogEnd(ctx context.Context) error {
	return d.look(ctx, func(x *exam) error {
		var end, issued int64 // a sequence is in no snapshot, so it can only be ahead
		err := x.conn.QueryRow(ctx, "select "+headSQL+", last_value - (not is_called)::int from event_seq_seq").Scan(&end, &issued)
		if issued < end {
			x.found = append(x.found, Finding{"the event log", fmt.Sprintf(
				"new events get numbers that are used already; run: select setval('routeslip.event_seq_seq', %d)", end)})
		}
		return err
	})
}

// checkHistories compares each instance with its events. What is left of a removed one is of no public kind.
func (x *exam) checkHistories(part stretch, loaded []*entry) error {
	histories := make(map[ident.ID]*machine.History, len(loaded))
	for _, e := range loaded {
		histories[e.after.ID] = &machine.History{}
	}
	rows, _ := x.conn.Query(x.ctx, "select instance_id, task_id, kind from event where "+inStretch+" order by instance_id, seq", part.after, part.upTo)
	var id, task, gone int64
	var kind string
	_, err := pgx.ForEachRow(rows, []any{&id, &task, &kind}, func() error {
		switch history := histories[ident.ID(id)]; {
		case history != nil:
			history.Add(machine.Kind(kind), ident.ID(task))
		case machine.Kind(kind).Public() && id != gone && !slices.Contains(x.unreadable, ident.ID(id)):
			gone = id
			x.note(ident.ID(id), "it is gone, but has a history")
		}
		return nil
	})
	for _, e := range loaded {
		for _, cause := range histories[e.after.ID].Differences(e.after) {
			x.note(e.after.ID, "%s", cause)
		}
	}
	return err
}
