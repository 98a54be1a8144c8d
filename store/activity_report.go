package store

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/store/sqlb"
)

// ActivityRow has the figures of an activity's tasks, or of one person's among them.
type ActivityRow struct {
	Activity, Person              string
	Completed, Withdrawn, Waiting int64
	// Median and P95 are the seconds from creation to completion, or nil.
	Median, P95 *float64
	// WaitingSince is zero if no task waits.
	WaitingSince time.Time
	People       []*ActivityRow
}

// taskPerson is null for a task that was withdrawn, or that is still shared.
const taskPerson = `case when t.status = 'WITHDRAWN' then null when t.owner is not null then t.owner
	when json_array_length(t.assignees) = 1 and strpos(t.assignees->>0, ':') = 0 then t.assignees->>0 end`

// ActivityReport has a row for each activity with a client event, in the newest
// version's order, and then for those of older versions that have tasks. Of the
// tasks that ended, it counts those from from and before until; nil is no bound.
func (v *View) ActivityReport(ctx context.Context, process string, from, until *time.Time) ([]*ActivityRow, error) {
	s, l := &statement{View: v}, v.layouts[process]
	where := "t.process = " + sqlb.Literal(process) + " and " + s.visibleIn(l, inTask)
	if from != nil {
		where += " and (t.finished_at is null or t.finished_at >= " + s.args.Bind(*from, "timestamptz") + ")"
	}
	if until != nil {
		where += " and (t.finished_at is null or t.finished_at < " + s.args.Bind(*until, "timestamptz") + ")"
	}
	// One node's clock may be behind another's, so a time is at least zero.
	rows := s.query(ctx, `select activity, coalesce(person, ''), count(seconds), count(*) - count(seconds) - count(waiting), count(waiting),
			percentile_cont(0.5) within group (order by seconds), percentile_cont(0.95) within group (order by seconds), coalesce(min(waiting), 0)
		from (select t.activity, `+taskPerson+` as person, case when t.finished_at is null then t.task_id end as waiting,
				case when t.status = 'COMPLETED' then greatest(date_part('epoch', t.finished_at - id_time(t.task_id)), 0) end as seconds
			from task t where `+where+` offset 0) t
		group by activity, rollup (person) having grouping(person) = 1 or person is not null
		order by 1, 2 limit `+sqlb.Int(MaxReportRows+1))
	found, err := pgx.CollectRows(rows, scanActivityRow)
	if len(found) > MaxReportRows {
		return nil, fault.New(fault.LimitExceeded, "the report has more than %d groups", MaxReportRows)
	}
	var report []*ActivityRow
	for _, a := range l.Newest.Activities {
		if len(a.ClientEvents()) > 0 {
			report = append(report, &ActivityRow{Activity: a.Name})
		}
	}
	for _, row := range found { // an activity comes before its people
		switch i := slices.IndexFunc(report, func(r *ActivityRow) bool { return r.Activity == row.Activity }); {
		case i < 0:
			report = append(report, row)
		case row.Person == "":
			report[i] = row
		default:
			report[i].People = append(report[i].People, row)
		}
	}
	return report, err
}

func scanActivityRow(row pgx.CollectableRow) (*ActivityRow, error) {
	r := &ActivityRow{}
	var oldest int64
	err := row.Scan(&r.Activity, &r.Person, &r.Completed, &r.Withdrawn, &r.Waiting, &r.Median, &r.P95, &oldest)
	if oldest != 0 {
		r.WaitingSince = ident.ID(oldest).Time()
	}
	return r, err
}
