package schema

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/routeslip/routeslip/engine/definition"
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

// report defines the report of a process or a table, which fixed names.
func (b *builder) report(name string, object query.Type, fixed smartobjects.Reporting) {
	var values, keys []field
	taken, literals := map[string]bool{}, []string{"true", "false", "null"} // which cannot be enum values
	for _, g := range query.Groupings(object) {
		from := builtIn
		if p, isDatafield := g.Guard.(*definition.Property); isDatafield && g.Via.Of == nil {
			from = &origin{"the datafield " + p.Name, p.Pos}
		}
		// Only two datafields can clash: a name from further away gives way.
		if taken[g.Key] && from == builtIn || slices.Contains(literals, g.Key) {
			continue
		}
		key := field{name: g.Key, typ: b.typeOf(g.Member).output, resolver: reportKey(g)}
		if taken[g.Key] = true; g.Unit != "" {
			key.typ, key.doc = "Date", "The first day of the span."
		}
		values, keys = append(values, field{name: g.Key, from: from}), append(keys, key)
	}
	if values == nil {
		return
	}
	b.define("enum", name+"GroupBy", "", "", values)
	b.define("type", name+"ReportKey", "", "What a row is grouped by. The other fields are null.", keys)
	row := []field{
		{name: "key", typ: name + "ReportKey!", resolver: sameRow},
		{name: "count", typ: "Int!", resolver: exec.Get(func(r reportRow) int64 { return r.Count })},
	}
	for _, function := range query.Functions {
		var totals []field
		for _, property := range query.Totalled(object, function) {
			total := smartobjects.Total{Function: function, Property: property.Name}
			totals = append(totals, field{name: property.Name, typ: string(function.Result(property.Kind)), resolver: write(func(dst []byte, r reportRow) []byte {
				return append(dst, r.Totals[slices.Index(r.report.Totals, total)]...)
			})})
		}
		if typ := name + "Report" + upperFirst(string(function)); len(totals) > 0 {
			b.define("type", typ, "", "", totals)
			row = append(row, field{name: string(function), typ: typ + "!", resolver: sameRow})
		}
	}
	b.define("type", name+"ReportRow", "", "", row)
	b.root("Query", field{
		name: lowerFirst(name) + "Report", typ: "[" + name + "ReportRow!]!", resolver: reportOf(fixed),
		args: "where: " + name + "Filter, groupBy: [" + name + "GroupBy!], timezone: String",
		doc:  "Counts and totals, in the order of their keys. Dates are grouped in the time zone, by default UTC.",
	})
}

// reportKey resolves a part of the key. If a date is grouped by a span, the
// date's own field gives the start of that span.
func reportKey(g query.Grouping) exec.Resolve {
	return func(c *exec.Call, parent any) (any, error) {
		r := parent.(reportRow)
		if i := slices.IndexFunc(r.report.Groupings, func(o query.Grouping) bool { return o.Key == g.Key }); i >= 0 {
			return fromJSON(c, value.Type{Kind: g.Kind}, r.Keys[i])
		}
		i := slices.IndexFunc(r.report.Groupings, func(o query.Grouping) bool { return o.Name == g.Key })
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

func reportOf(fixed smartobjects.Reporting) exec.Resolve {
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
			Process: fixed.Process, Table: fixed.Table, Where: exec.Arg[map[string]any](args, "where"), GroupBy: words[string](args, "groupBy"),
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
