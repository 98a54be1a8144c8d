package smartobjects

import (
	"cmp"
	"context"
	"slices"
	"time"
	_ "time/tzdata" // reports group by time zone on machines without a zone database too

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/store"
)

// Total names one column of a report.
type Total struct {
	Function query.Function
	Property string
}

// Reporting is a client's request for a report on a process or a table.
type Reporting struct {
	Process string
	Table   *definition.SmartObject
	Where   map[string]any
	GroupBy []string
	Totals  []Total
	Zone    string // empty for UTC
}

// Report is the answer to a Reporting. Its rows have keys in the order of
// Groupings, and totals in the order of Totals.
type Report struct {
	Groupings []query.Grouping
	Totals    []Total
	Zone      *time.Location
	Rows      []store.ReportRow
}

// Report counts and totals the instances or rows that the caller may view.
func (c *Caller) Report(ctx context.Context, r Reporting) (_ *Report, err error) {
	process, err := c.Process(ctx, r.Process)
	if err != nil {
		return nil, err
	}
	var of query.Type = c.object(process, false)
	if r.Table != nil {
		if r.Table, err = c.table(r.Table); err != nil {
			return nil, err
		}
		of = r.Table
	}
	var q query.Report
	if q.Filter, err = query.ReadFilter(of, r.Where, c.User()); err != nil {
		return nil, err
	}
	if q.Zone, err = time.LoadLocation(r.Zone); err != nil || q.Zone == time.Local {
		return nil, fault.Input("timezone", "%s is not a time zone such as Europe/Amsterdam", fault.Quote(r.Zone))
	}
	report := &Report{Totals: r.Totals, Zone: q.Zone}
	if report.Groupings, err = c.groupings(of, r.GroupBy); err != nil {
		return nil, fault.Within("groupBy", err)
	}
	for _, g := range report.Groupings {
		q.Groups = append(q.Groups, query.Group{Property: g.Source, Unit: g.Unit})
	}
	for _, total := range r.Totals {
		m, err := query.Usable(of, total.Property, c.User())
		if err != nil {
			return nil, fault.Within(total.Property, err)
		}
		q.Totals = append(q.Totals, query.Total{Function: total.Function, Property: m.Source})
	}
	if r.Table != nil {
		report.Rows, err = c.view.RowReport(ctx, r.Table, q)
	} else {
		report.Rows, err = c.view.Report(ctx, r.Process, q)
	}
	return report, err
}

func (c *Caller) groupings(of query.Type, names []string) (chosen []query.Grouping, _ error) {
	all := query.Groupings(of)
	for _, name := range names {
		named := func(g query.Grouping) bool { return g.Key == name }
		i := slices.IndexFunc(all, named)
		if i < 0 {
			return nil, fault.Input(name, "there is no such field")
		}
		if err := cmp.Or(all[i].Via.Check(c.User()), all[i].Check(c.User())); err != nil {
			return nil, fault.Within(name, err)
		}
		if !slices.ContainsFunc(chosen, named) {
			chosen = append(chosen, all[i])
		}
	}
	return chosen, nil
}
