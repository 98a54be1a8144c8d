package store

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
)

// lacksSQL holds, for each thing that an instance may rely on, when that is missing.
// An alarm that has not been tried is found by its time, which is much cheaper than by its arguments.
const lacksSQL = `select instance_id, cause from unnest($1::bigint[], $2::text[], $3::text[], $4::timestamptz[], $5::bigint[], $6::text[])
		n(instance_id, what, args, at, child, cause)
	where case
		when what = 'child' then not exists (select from instance i where i.instance_id = child and finished_at is null offset 0)
		when what = 'try' then not exists (select from pending p where lane = n.args and due = n.at and p.instance_id = n.instance_id offset 0)
		when what = 'alarm' and exists (select from river_job j
			where state = 'available' and queue = 'alarm' and priority = 1 and scheduled_at = n.at and j.args::text = n.args::jsonb::text offset 0) then false
		else not exists (select from river_job j where j.args @> n.args::jsonb and finalized_at is null offset 0) end`

// checkWaits sees that something will move each branch.
func (x *exam) checkWaits(_ stretch, loaded []*entry) error {
	var ids, children []ident.ID
	var whats, args, causes []string
	var times []time.Time
	for _, e := range loaded {
		in, outlook := e.after, x.outlooks[e.after.ID]
		needs := func(what, detail string, child ident.ID, cause string) {
			ids, whats, args, times = append(ids, in.ID), append(whats, what), append(args, detail), append(times, outlook.Alarm)
			children, causes = append(children, child), append(causes, "it is stuck: "+cause)
		}
		for _, cause := range outlook.Causes {
			x.note(in.ID, "%s", cause)
		}
		switch at := outlook.Alarm; {
		case at.IsZero():
		case in.Transient():
			needs("try", in.Process, 0, "its next try is not queued")
		default:
			alarm := jsonText(jobFor(in.ID, machine.Effect{Alarm: at}).args)
			needs("alarm", alarm, 0, "its alarm of "+at.Format(time.RFC3339)+" has no job")
		}
		for _, w := range outlook.Answers {
			if w.Child {
				needs("child", "", w.ID, "it waits for the subprocess "+w.ID.String()+", which has ended or is gone")
			} else {
				needs("answer", fmt.Sprintf(`{"instance": %d, "wait": %d}`, in.ID, w.ID), 0, "it waits for "+w.Name+", which has no job")
			}
		}
	}
	if ids == nil {
		return nil
	}
	return x.noteEach(lacksSQL, ids, whats, args, times, children, causes)
}

// checkRuns is checkWaits for the runs of policies. Dead letters wait for an administrator.
func (d *Doctor) checkRuns(ctx context.Context) error {
	for part := (stretch{after: math.MinInt64}); part.after < 0; part.after = part.upTo {
		err := d.look(ctx, func(x *exam) error {
			err := x.conn.QueryRow(ctx, "select least(0, (select run_id from policy_run where run_id > $1 order by 1 offset $2 limit 1))",
				part.after, examInstances-1).Scan(&part.upTo)
			if err != nil {
				return err
			}
			loaded, err := x.load("select run_id from policy_run where run_id > $1 and run_id <= $2 and not dead", part.after, part.upTo)
			if err != nil {
				return err
			}
			return x.checkWaits(part, loaded)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
