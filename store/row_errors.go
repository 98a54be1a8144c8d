package store

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
)

// SQLSTATE codes of a table's refusals.
const (
	codeNotNull    = "23502"
	codeForeignKey = "23503"
	codeRestrict   = "23001"
	codeExclusion  = "23P01"
	codeRaised     = "P0001"
	codeNoRight    = "42501"
	codeStalePlan  = "0A000"
	codeReadOnly   = "25006"
	codeByZero     = "22012"
)

var (
	aliased         = regexp.MustCompile(`\bo\d+\.`)
	failedParameter = regexp.MustCompile(`portal.*\$(\d+)`)
)

func (s *statement) tableChanged(how string) error {
	return fault.New(fault.Unavailable, "the table of %s has changed since it was deployed (%s): deploy it again", strings.Join(s.objects, " or "), how)
}

// explain tells the caller what has gone wrong with a SmartObject's table.
func (s *statement) explain(err error) error {
	e, fromServer := errors.AsType[*pgconn.PgError](err)
	switch {
	case len(s.objects) == 0 || !fromServer || e.Code == codeOutOfRange || e.Code == codeBadParameter:
		return err
	case strings.HasPrefix(e.Code, "42") || e.Code == "3F000" || e.Code == codeStalePlan:
		return s.tableChanged(aliased.ReplaceAllString(e.Message, ""))
	case e.Code == codeReadOnly:
		return fault.New(fault.Unavailable, "the database of %s takes no writes", s.objects[0])
	case e.Code == codeByZero || !strings.HasPrefix(e.Code, "22") && e.Code != codeLockTimeout && Refusal(err) == nil:
		// A view's own query has failed, say. Its message may quote a row.
		slog.Warn("a table cannot be used", "smartobjects", s.objects, "error", err)
		return fault.New(fault.Unavailable, "the database refuses a statement on %s (SQLSTATE %s); the server's log has the cause", strings.Join(s.objects, " or "), e.Code)
	case strings.HasPrefix(e.Code, "22"): // its message may quote a row
		return fault.New(fault.BadInput, "a value does not fit the type of its column in %s", strings.Join(s.objects, " or "))
	}
	return err
}

// unreachable names the other database that is down, which would be taken for Routeslip's own.
func (r *rowScope) unreachable(err error) error {
	if _, connecting := errors.AsType[*pgconn.ConnectError](err); !connecting || r.object.Connection == "" || errors.Is(err, context.Canceled) {
		return err
	}
	slog.Warn("a database cannot be reached", "connection", r.object.Connection, "error", err)
	return fault.New(fault.Unavailable, "the database of %s (connection %s) cannot be reached", r.object.Name, r.object.Connection)
}

// constraintColumns finds those of a constraint, or of a unique index that is none.
const constraintColumns = `select attname::text from pg_attribute, to_regclass(format('%I.%I', $1::text, $2::text)) t,
	coalesce((select conkey from pg_constraint where conrelid = t and conname = $3::text),
		(select indkey::int2[] from pg_index where indexrelid = to_regclass(format('%I.%I', $1::text, $3::text)))) numbers
	where attrelid = t and attnum = any(numbers) order by array_position(numbers, attnum)`

// refusal turns a table's refusal of a write into one that names the field. It
// never passes on the server's detail, which shows whole rows. db must be outside the failed statement.
func (w *rowWriter) refusal(ctx context.Context, db querier, err error) error {
	e, fromServer := errors.AsType[*pgconn.PgError](err)
	if !fromServer {
		return err
	}
	refusal := &fault.Error{Code: fault.BadInput, Field: w.culprit(ctx, db, e), Message: "breaks the constraint " + e.ConstraintName}
	referred := e.Code == codeForeignKey && (w.Method == definition.DeleteRow || refusal.Field == "")
	switch {
	case e.Code == codeNotNull:
		refusal.Message = "is required"
	case e.Code == codeDuplicate || e.Code == codeExclusion:
		refusal.Code, refusal.Message = fault.Conflict, "is taken by another row ("+e.ConstraintName+")"
	case referred || e.Code == codeRestrict:
		refusal.Code, refusal.Field, refusal.Message = fault.Conflict, "", "rows of "+e.TableName+" still refer to it ("+e.ConstraintName+")"
		if len(w.object.Key) > 0 {
			refusal.Field = w.object.Key[0].Name
		}
	case e.Code == codeForeignKey:
		refusal.Message = "refers to a row that does not exist (" + e.ConstraintName + ")"
	case e.Code == codeRaised || e.ConstraintName == "" && (strings.HasPrefix(e.Code, "23") || strings.HasPrefix(e.Code, "44")):
		refusal.Message = e.Message
	case strings.HasPrefix(e.Code, "22"):
		refusal.Message = "does not fit the type of its column"
	case e.Code == codeNoRight:
		return fault.New(fault.Forbidden, "the database refuses it: %s", e.Message)
	case !strings.HasPrefix(e.Code, "23"):
		return w.scope.explain(err)
	}
	if refusal.Field == "" && refusal.Message != e.Message {
		refusal.Message = "a value " + refusal.Message
	}
	return refusal
}

// culprit returns the field that an error is about, by preference one that was written, or "".
func (w *rowWriter) culprit(ctx context.Context, db querier, e *pgconn.PgError) (field string) {
	if m := failedParameter.FindStringSubmatch(e.Where); m != nil {
		if n, _ := strconv.Atoi(m[1]); n <= len(w.bound) {
			return w.bound[n-1].Name
		}
	}
	names := []string{e.ColumnName}
	if e.ConstraintName != "" && e.TableName != "" {
		rows, _ := db.Query(ctx, constraintColumns, e.SchemaName, e.TableName, e.ConstraintName)
		names, _ = pgx.CollectRows(rows, pgx.RowTo[string]) // without them, no field is named
	}
	if e.Code == codeForeignKey && !slices.ContainsFunc(w.object.Table.ForeignKeys, func(fk definition.ForeignKey) bool { return slices.Equal(fk.Columns, names) }) {
		return ""
	}
	for _, c := range w.object.Columns {
		switch {
		case !slices.Contains(names, c.Stored.Name) && (e.DataTypeName == "" || c.Stored.Domain != e.DataTypeName):
		case slices.Contains(w.bound, c):
			return c.Name
		default:
			field = cmp.Or(field, c.Name)
		}
	}
	return field
}
