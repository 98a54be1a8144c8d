package smartobjects

import (
	"context"
	"slices"
	"time"
	_ "time/tzdata" // reports group by time zone on machines without a zone database too

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/store"
)

// Listing is a client's request for a page.
type Listing struct {
	// List has all but the filter and the order.
	store.List
	Where   map[string]any
	OrderBy []any
	Of      Sort
	// Platform narrows a Worklist, and Assignee a list of Tasks, unless empty.
	Platform, Assignee string
}

// Sort says what is listed.
type Sort int

// The sorts of list.
const (
	Instances Sort = iota
	// Worklist is the caller's open tasks.
	Worklist
	// Tasks is every task that the caller may view.
	Tasks
)

// List returns a page.
func (c *Caller) List(ctx context.Context, l Listing) (_ *store.Page, err error) {
	object := Object{Tasks: l.Of != Instances}
	if object.Process, err = c.Process(ctx, l.Process); err != nil {
		return nil, err
	}
	if l.Filter, err = object.Filter(l.Where, c.User()); err != nil {
		return nil, err
	}
	if l.Order, err = object.Order(l.OrderBy, c.User()); err != nil {
		return nil, err
	}
	if l.Assignee != "" {
		if l.Assignee, err = directory.Principal(l.Assignee); err != nil {
			return nil, fault.Within("assignee", err)
		}
	}
	switch l.Of {
	case Worklist:
		return c.view.Worklist(ctx, l.List, l.Platform)
	case Tasks:
		return c.view.Tasks(ctx, l.List, l.Assignee)
	}
	return c.view.Instances(ctx, l.List)
}

// Total names one column of a report.
type Total struct {
	Function query.Function
	Property string
}

// Reporting is a client's request for a report.
type Reporting struct {
	Process string
	Where   map[string]any
	GroupBy []string
	Totals  []Total
	Zone    string // empty for UTC
}

// Report is the answer to a Reporting. Its rows have keys in the order of
// Groupings, and totals in the order of Totals.
type Report struct {
	Groupings []Grouping
	Totals    []Total
	Zone      *time.Location
	Rows      []store.ReportRow
}

// Report counts and totals the instances that the caller may view.
func (c *Caller) Report(ctx context.Context, r Reporting) (_ *Report, err error) {
	var object Object
	if object.Process, err = c.Process(ctx, r.Process); err != nil {
		return nil, err
	}
	var q query.Report
	if q.Filter, err = object.Filter(r.Where, c.User()); err != nil {
		return nil, err
	}
	if q.Zone, err = time.LoadLocation(r.Zone); err != nil || q.Zone == time.Local {
		return nil, fault.Input("timezone", "%s is not a time zone such as Europe/Amsterdam", fault.Quote(r.Zone))
	}
	report := &Report{Totals: r.Totals, Zone: q.Zone}
	if report.Groupings, err = c.groupings(object, r.GroupBy); err != nil {
		return nil, fault.Within("groupBy", err)
	}
	for _, g := range report.Groupings {
		q.Groups = append(q.Groups, query.Group{Property: g.Source, Unit: g.Unit})
	}
	for _, total := range r.Totals {
		p, err := object.usable(total.Property, c.User())
		if err != nil {
			return nil, fault.Within(total.Property, err)
		}
		q.Totals = append(q.Totals, query.Total{Function: total.Function, Property: p.Source})
	}
	report.Rows, err = c.view.Report(ctx, r.Process, q)
	return report, err
}

func (c *Caller) groupings(object Object, names []string) (chosen []Grouping, _ error) {
	all := object.Groupings()
	for _, name := range names {
		named := func(g Grouping) bool { return g.Name == name }
		i := slices.IndexFunc(all, named)
		if i < 0 {
			return nil, fault.Input(name, "there is no such field")
		}
		if _, err := object.usable(all[i].Property.Name, c.User()); err != nil {
			return nil, fault.Within(name, err)
		}
		if !slices.ContainsFunc(chosen, named) {
			chosen = append(chosen, all[i])
		}
	}
	return chosen, nil
}
