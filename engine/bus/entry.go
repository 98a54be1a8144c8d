package bus

import (
	"slices"
	"strconv"
	"strings"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
)

// Cursor is a place in the log. Events commit in the order of their cursors.
type Cursor int64

const cursorPrefix = "e"

func (c Cursor) String() string { return cursorPrefix + strconv.FormatInt(int64(c), 36) }

// ErrExpired refuses a cursor after which the log is no longer whole.
var ErrExpired = &fault.Error{Code: fault.CursorExpired, Field: "after", Message: "the log no longer reaches back to this cursor; read the state again, and go on from a new one"}

// ParseCursor reads what String wrote. The error names the argument.
func ParseCursor(argument, text string) (Cursor, error) {
	n, err := strconv.ParseInt(strings.TrimPrefix(text, cursorPrefix), 36, 64)
	if err != nil || n < 0 || Cursor(n).String() != text {
		return 0, fault.Input(argument, "%s is not an event cursor", fault.Quote(text))
	}
	return Cursor(n), nil
}

// Entry is an event in the log. Its Data is nil if it is large and was left unread.
type Entry struct {
	Cursor Cursor
	machine.Event
}

// Change says what an entry does to someone's worklist.
type Change string

// The changes. Reset asks the client to read its list again.
const (
	Added   Change = "ADDED"
	Updated Change = "UPDATED"
	Removed Change = "REMOVED"
	Reset   Change = "RESET"
)

// ChangeFor returns what the entry does to u's worklist, or "" for nothing.
func (e *Entry) ChangeFor(u *directory.User) Change {
	had, has := u.HoldsAny(e.Had), u.HoldsAny(e.Has)
	switch {
	case !had && !has || u.HoldsAny(e.Excluded):
		return ""
	case e.Kind == machine.PrincipalsChanged:
		return Reset
	case !had:
		return Added
	case !has:
		return Removed
	}
	return Updated
}

// Interest narrows the events that a subscriber may see to those it wants.
type Interest struct {
	// Worklist asks for the entries that change the subscriber's worklist, in
	// place of the events of instances that it may view.
	Worklist bool
	Kinds    []machine.Kind // nil for all
	Process  string         // empty for all
	Instance ident.ID       // zero for all
}

func (i Interest) wants(e *Entry) bool {
	return (i.Kinds == nil || slices.Contains(i.Kinds, e.Kind)) && (i.Process == "" || i.Process == e.Process) &&
		(i.Instance == 0 || i.Instance == e.Instance)
}
