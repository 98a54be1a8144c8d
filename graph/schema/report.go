package schema

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/smartobjects"
	"github.com/routeslip/routeslip/store"
)

// reportRow is the parent of a row's fields, and of those of its key and totals.
type reportRow struct {
	report *smartobjects.Report
	*store.ReportRow
}

var sameRow = exec.Get(func(r reportRow) reportRow { return r })

func (b *builder) report(p *processTypes) {
	object := smartobjects.Object{Process: p.Lineage}
	var values, keys []field
	for _, g := range object.Groupings() {
		if g.Name == "true" || g.Name == "false" || g.Name == "null" { // these cannot be enum values
			continue
		}
		from := builtIn
		if g.Field != nil {
			from = &origin{"the datafield " + g.Field.Name, g.Field.Pos}
		}
		key := field{name: g.Name, typ: typeOf(g.Property, p.datafields).output, resolver: reportKey(g)}
		if g.Unit != "" {
			key.typ, key.doc = "Date", "The first day of the span."
		}
		values, keys = append(values, field{name: g.Name, from: from}), append(keys, key)
	}
	b.define("enum", p.Name+"GroupBy", "", "", values)
	b.define("type", p.Name+"ReportKey", "", "What a row is grouped by. The other fields are null.", keys)
	row := []field{
		{name: "key", typ: p.Name + "ReportKey!", resolver: sameRow},
		{name: "count", typ: "Int!", resolver: exec.Get(func(r reportRow) int64 { return r.Count })},
	}
	for _, function := range query.Functions {
		var totals []field
		for _, property := range object.Totalled(function) {
			total := smartobjects.Total{Function: function, Property: property.Name}
			totals = append(totals, field{name: property.Name, typ: string(function.Result(property.Kind)), resolver: write(func(dst []byte, r reportRow) []byte {
				return append(dst, r.Totals[slices.Index(r.report.Totals, total)]...)
			})})
		}
		if name := p.Name + "Report" + upperFirst(string(function)); len(totals) > 0 {
			b.define("type", name, "", "", totals)
			row = append(row, field{name: string(function), typ: name + "!", resolver: sameRow})
		}
	}
	b.define("type", p.Name+"ReportRow", "", "", row)
	b.root("Query", field{
		name: p.root + "Report", typ: "[" + p.Name + "ReportRow!]!", resolver: reportOf(p.Name),
		args: "where: " + p.Name + "Filter, groupBy: [" + p.Name + "GroupBy!], timezone: String",
		doc:  "Counts and totals, in the order of their keys. Dates are grouped in the time zone, by default UTC.",
	})
}

// reportKey resolves a part of the key. If a date is grouped by a span, the
// date's own field gives the start of that span.
func reportKey(g smartobjects.Grouping) exec.Resolve {
	return func(c *exec.Call, parent any) (any, error) {
		r := parent.(reportRow)
		if i := slices.IndexFunc(r.report.Groupings, func(o smartobjects.Grouping) bool { return o.Name == g.Name }); i >= 0 {
			return fromJSON(c, value.Type{Kind: g.Kind}, r.Keys[i])
		}
		i := slices.IndexFunc(r.report.Groupings, func(o smartobjects.Grouping) bool { return o.Property.Name == g.Name })
		if i < 0 || len(r.Keys[i]) == 0 {
			return nil, nil
		}
		if g.Kind == value.Date {
			return exec.Raw(r.Keys[i]), nil
		}
		var year, month, day int // the year may be 10000, which time.Parse refuses
		_, err := fmt.Sscanf(string(r.Keys[i]), `"%d-%d-%d"`, &year, &month, &day)
		return exec.Raw(value.AppendTime(nil, time.Date(year, time.Month(month), day, 0, 0, 0, 0, r.report.Zone))), err
	}
}

func reportOf(process string) exec.Resolve {
	totals := func(shape exec.Shape) *[]smartobjects.Total {
		var totals []smartobjects.Total
		for _, function := range query.Functions {
			for _, name := range slices.Sorted(maps.Keys(shape[string(function)])) {
				if name != "__typename" {
					totals = append(totals, smartobjects.Total{Function: function, Property: name})
				}
			}
		}
		return &totals
	}
	return func(c *exec.Call, _ any) (any, error) {
		args := c.Args()
		report, err := caller(c).Report(c.Context, smartobjects.Reporting{
			Process: process, Where: exec.Arg[map[string]any](args, "where"), GroupBy: words[string](args, "groupBy"),
			Totals: *exec.Derive(c.Field, totals), Zone: word(args, "timezone"),
		})
		if err != nil {
			return nil, err
		}
		return exec.List(report.Rows, func(row store.ReportRow) reportRow { return reportRow{report, &row} }), nil
	}
}

// words returns a list of enum values, or nil if the argument is absent.
func words[T ~string](args exec.Args, name string) []T {
	items, given := args[name].([]any)
	if !given {
		return nil
	}
	list := make([]T, len(items))
	for i, item := range items {
		list[i] = T(item.(string))
	}
	return list
}
