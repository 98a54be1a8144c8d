package store

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store/sqlb"
)

// MaxReportRows bounds the groups of a report.
const MaxReportRows = 50_000

// ReportRow is one group. Its keys and totals are JSON, or empty for null, in
// the order of the report's. The key of a date's span is its first day.
type ReportRow struct {
	Count        int64
	Keys, Totals [][]byte
}

// Report totals the instances of a process that the caller may view, in the order of their keys.
func (v *View) Report(ctx context.Context, process string, report query.Report) ([]ReportRow, error) {
	s := &statement{View: v}
	from := &source{frame: &frame{statement: s}, layout: v.layouts[process], base: inIndex}
	return s.report(report, from, s.visibleIn(from.layout, inIndex), func(list, rest sqlb.SQL, row rowFunc) error {
		return s.explain(s.each(ctx, "select "+list+" from "+from.table()+from.joins(false)+rest, row))
	})
}

// RowReport totals the rows of a SmartObject that the caller may view.
func (v *View) RowReport(ctx context.Context, object *definition.SmartObject, report query.Report) ([]ReportRow, error) {
	from := (&frame{statement: &statement{View: v}}).rowOf(object)
	return from.report(report, from, from.allows(definition.ReadRow), func(list, rest sqlb.SQL, row rowFunc) error {
		return from.eachRow(ctx, "select "+list+" from "+from.table()+from.joins+rest, row)
	})
}

func (s *statement) report(report query.Report, from scope, visible sqlb.SQL, run func(list, rest sqlb.SQL, row rowFunc) error) ([]ReportRow, error) {
	list := []sqlb.SQL{"count(*)"}
	var groups []sqlb.SQL
	for _, group := range report.Groups {
		x := valueAt(from, group.Property)
		if group.Unit != "" {
			local := x.sql + "::timestamp"
			if x.typ == "timestamp" {
				x.sql = "(" + x.sql + " at time zone 'UTC')"
			}
			if x.kind == value.DateTime {
				// The colon keeps a zone such as CET from being read as a fixed offset.
				local = "(" + x.sql + " at time zone " + s.args.Bind(":"+report.Zone.String(), "text") + ")"
			}
			x = expression{sql: "date_trunc(" + sqlb.Literal(strings.ToLower(string(group.Unit))) + ", " + local + ")::date", kind: value.Date}
		}
		if groups = append(groups, x.sql); x.typ != "" && x.kind.Textual() {
			x.sql += "::text"
		}
		list = append(list, asCell(x.sql, x.kind))
	}
	for _, total := range report.Totals {
		x := valueAt(from, total.Property)
		function, kind := sqlb.Ident(string(total.Function)), total.Function.Result(x.kind)
		sql := function + "(" + x.sql + ")"
		switch {
		case total.Function == query.Avg && kind == value.Decimal:
			// avg() keeps 16 digits in all, which leaves a large number no fraction.
			sql = "trim_scale((sum(" + x.sql + ") + 0.0000000000000000) / nullif(count(" + x.sql + "), 0))"
		case x.typ == "float4": // a sum of these would keep only six digits
			sql = function + "(" + x.sql + "::text::numeric)::float8"
		}
		list = append(list, asCell(sql, kind))
	}
	sql := " where " + s.filter(from, report.Filter) + " and " + visible
	if keys := sqlb.Join(groups, ", "); keys != "" {
		sql += " group by " + keys + " order by " + keys + " limit " + sqlb.Int(MaxReportRows+1)
	}
	var rows []ReportRow
	err := run(sqlb.Join(list, ", "), sql, func(fields []pgconn.FieldDescription, row [][]byte) {
		cells := make([][]byte, len(row))
		for i := 1; i < len(row); i++ {
			cells[i] = appendCell(nil, fields[i].DataTypeOID, row[i])
		}
		rows = append(rows, ReportRow{Count: integer(row[0]), Keys: cells[1 : 1+len(groups)], Totals: cells[1+len(groups):]})
	})
	switch {
	case rolledBack(err) == codeBadParameter:
		return nil, fault.Input("timezone", "the database does not know %s", fault.Quote(report.Zone.String()))
	case len(rows) > MaxReportRows:
		return nil, fault.New(fault.LimitExceeded, "the report has more than %d groups", MaxReportRows)
	}
	return rows, err
}
