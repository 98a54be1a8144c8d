package telemetry_test

import (
	"bytes"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/routeslip/routeslip/graph/telemetry"
)

func TestAFailureIsLoggedWithoutWhatItQuotes(t *testing.T) {
	refusal := func(code, message string) error {
		return &pgconn.PgError{Severity: "ERROR", Code: code, Message: message}
	}
	_, unsent := pgtype.NewMap().Encode(pgtype.Int4OID, pgtype.BinaryFormatCode, []string{"pay: 9000"}, nil)
	for want, err := range map[string]error{
		`ERROR: invalid input syntax for type integer: … (SQLSTATE 22P02)`: refusal("22P02", "invalid input syntax for type integer: \"pay\"\n9000\""),
		`ERROR: … (SQLSTATE P0001)`:                                        refusal("P0001", "Ada earns 9000"),
		`ERROR: relation "pay" does not exist (SQLSTATE 42P01)`:            refusal("42P01", `relation "pay" does not exist`),
		`unable to encode … into binary format for int4 (OID 23)`:          unsent,
		`550 <…@example.com> is unknown`:                                   errors.New("550 <zoë.o'neil+x@example.com> is unknown"),
		`Get "https://…@example.com/a?…": EOF`:                             errors.New(`Get "https://user:pass@example.com/a?token=1": EOF`),
	} {
		var out bytes.Buffer
		telemetry.NewLogger(&out, true, slog.LevelInfo).Warn("it failed", "error", err)
		require.Equal(t, want, gjson.Get(out.String(), "error").Str)
	}
}

func TestRepeatsAreThinnedOutAndCounted(t *testing.T) {
	var out bytes.Buffer
	handler, began := telemetry.NewLogger(&out, false, slog.LevelInfo).With("part", "jobs").Handler(), time.Now()
	write := func(at time.Time, level slog.Level, message string, attrs ...any) {
		record := slog.NewRecord(at, level, message, 0)
		record.Add(attrs...)
		require.NoError(t, handler.Handle(t.Context(), record))
	}
	for range 20 {
		write(began, slog.LevelError, "away")
		write(began, slog.LevelError, "defect", "id", "X")
		write(began, slog.LevelInfo, "erased")
	}
	write(began.Add(time.Minute), slog.LevelError, "away")
	for message, want := range map[string]int{"away": 6, "defect": 20, "erased": 20, "away part=jobs left_out=15": 1} {
		require.Equal(t, want, strings.Count(out.String(), "msg="+message), message)
	}
}
