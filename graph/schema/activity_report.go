package schema

import (
	"time"

	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/store"
)

func (b *builder) activityReport() {
	type row = *store.ActivityRow
	figures := []field{
		{name: "count", typ: "Int!", doc: "The tasks that were completed.", resolver: exec.Get(func(r row) int64 { return r.Completed })},
		{name: "medianSeconds", typ: "Float", doc: "From a task's creation to its completion.", resolver: exec.Get(func(r row) *float64 { return r.Median })},
		{name: "p95Seconds", typ: "Float", doc: "The 95th percentile of that time.", resolver: exec.Get(func(r row) *float64 { return r.P95 })},
		{name: "waiting", typ: "Int!", doc: "The tasks that are open now, whatever the period.", resolver: exec.Get(func(r row) int64 { return r.Waiting })},
		{name: "waitingSince", typ: "DateTime", doc: "When the oldest of those was created.", resolver: moment(func(r row) time.Time { return r.WaitingSince })},
	}
	b.define("type", "ActivityReportRow", "", "The tasks of an activity that one person completed, has taken, or is the only assignee of.", append([]field{
		{name: "user", typ: "User!", resolver: userAt(func(r row) string { return r.Person })},
	}, figures...))
	b.define("type", "ActivityReport", "", "The tasks of one activity.", append([]field{
		{name: "activity", typ: "String!", resolver: text(func(r row) string { return r.Activity })},
		{name: "withdrawn", typ: "Int!", doc: "The tasks that ended with no action.", resolver: exec.Get(func(r row) int64 { return r.Withdrawn })},
		{name: "people", typ: "[ActivityReportRow!]!", resolver: exec.Get(func(r row) []any { return activityRows(r.People) })},
	}, figures...))
	b.root("Query", field{
		name: "activityReport", args: "process: String!, from: DateTime, until: DateTime", typ: "[ActivityReport!]!",
		doc: "Counts and times of the tasks that the caller may view. from and until bound when they ended.",
		resolver: exec.Resolve(func(c *exec.Call, _ any) (any, error) {
			args := c.Args()
			bound := func(name string) *time.Time {
				if at, given := args[name].(time.Time); given {
					return &at
				}
				return nil
			}
			rows, err := caller(c).ActivityReport(c.Context, word(args, "process"), bound("from"), bound("until"))
			return activityRows(rows), err
		}),
	})
}

func activityRows(rows []*store.ActivityRow) []any {
	return exec.List(rows, func(r *store.ActivityRow) *store.ActivityRow { return r })
}
