package store

import (
	"cmp"
	"errors"
	"io"
	"net"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/store/dial"
)

// SQLSTATE codes that the store acts on.
const (
	codeOutOfDate     = "RS001" // raised by lock_log
	codeLostUpdate    = "40001"
	codeDeadlock      = "40P01"
	codeDuplicate     = "23505"
	codeDependents    = "2BP01"
	codeLockTimeout   = "55P03"
	codeTimeout       = "57014"
	codeBadParameter  = "22023"
	codeOutOfRange    = "22003"
	codeNotUTF8       = "22021"
	codeNulInJSON     = "22P05"
	classProgramLimit = "54"
)

// rolledBack returns the SQLSTATE of an error after which the transaction has
// certainly not committed, or "".
func rolledBack(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok && e.SeverityUnlocalized == "ERROR" {
		return e.Code
	}
	return ""
}

// stale tells that a statement was prepared before one of its columns got another
// type, and so has done nothing. pgx then forgets it, so it fails once on each connection.
func stale(err error) bool {
	e, ok := errors.AsType[*pgconn.PgError](err)
	return ok && e.Code == codeStalePlan && e.Routine == "RevalidateCachedQuery" && e.Where == ""
}

// unavailable tells that a database has failed in a way that may pass.
func unavailable(err error) bool {
	return cmp.Or(Refusal(err), &fault.Error{}).Code == fault.Unavailable
}

// Refusal returns what a caller may be told about a database error, or nil if
// it is a defect that must stay private.
func Refusal(err error) *fault.Error {
	_, fromServer := errors.AsType[*pgconn.PgError](err)
	_, fromNetwork := errors.AsType[net.Error](err)
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	switch code := rolledBack(err); {
	case code == codeTimeout:
		return fault.New(fault.LimitExceeded, "the request needed more of the database's time than a statement may have; narrow it, or index its fields")
	case code == codeOutOfRange || strings.HasPrefix(code, classProgramLimit):
		return fault.New(fault.LimitExceeded, "a value or the request is too large for the database")
	case code == codeNotUTF8 || code == codeNulInJSON:
		return fault.New(fault.BadInput, "text must be valid UTF-8, and must not contain the character U+0000")
	case code == codeReadOnly:
		return fault.New(fault.Unavailable, "the database takes no writes; nothing was changed, so try again")
	case code == dial.CodeLockLost:
		return fault.New(fault.Unavailable, "a connection to the database was lost; try again")
	case stale(err) || code == codeLostUpdate || code == codeDeadlock || code == codeOutOfDate || strings.HasPrefix(code, "53"):
		return fault.New(fault.Unavailable, "the database is busy; nothing was changed, so try again")
	case code == "" && (fromServer || fromNetwork || connecting || pgconn.SafeToRetry(err) || errors.Is(err, io.ErrUnexpectedEOF)):
		return fault.New(fault.Unavailable, "the database cannot be reached; send a mutation again with the same idempotency key")
	}
	return nil
}
