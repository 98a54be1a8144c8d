package store

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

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
	s, from := &statement{View: v}, &source{layout: v.layouts[process], base: inIndex}
	list := []sqlb.SQL{"count(*)"}
	var groups []sqlb.SQL
	for _, group := range report.Groups {
		x := from.value(group.Property)
		if group.Unit != "" {
			local := x.sql + "::timestamp"
			if x.kind == value.DateTime {
				// The colon keeps a zone such as CET from being read as a fixed offset.
				local = "(" + x.sql + " at time zone " + s.args.Bind(":"+report.Zone.String(), "text") + ")"
			}
			x = expression{sql: "date_trunc(" + sqlb.Literal(strings.ToLower(string(group.Unit))) + ", " + local + ")::date", kind: value.Date}
		}
		list, groups = append(list, asCell(x.sql, x.kind)), append(groups, x.sql)
	}
	for _, total := range report.Totals {
		x := from.value(total.Property)
		sql, kind := sqlb.Ident(string(total.Function))+"("+x.sql+")", total.Function.Result(x.kind)
		if total.Function == query.Avg && kind == value.Decimal {
			// avg() keeps 16 digits in all, which leaves a large number no fraction.
			sql = "trim_scale((sum(" + x.sql + ") + 0.0000000000000000) / nullif(count(" + x.sql + "), 0))"
		}
		list = append(list, asCell(sql, kind))
	}
	where := s.filter(from, report.Filter) + " and " + s.visibleIn(from.layout, inIndex)
	sql := "select " + sqlb.Join(list, ", ") + " from " + from.table() + from.joins(false) + " where " + where
	if keys := sqlb.Join(groups, ", "); keys != "" {
		sql += " group by " + keys + " order by " + keys + " limit " + sqlb.Int(MaxReportRows+1)
	}
	var rows []ReportRow
	err := s.each(ctx, sql, func(fields []pgconn.FieldDescription, row [][]byte) {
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
