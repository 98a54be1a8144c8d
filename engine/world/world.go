// Package world holds what every request is judged against: the deployed
// processes, the people, and the keys that no longer work.
package world

import (
	"strings"
	"time"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
)

// World is a snapshot that never changes. Each deployment, directory change or
// revoked key gives a new one, with a higher Epoch.
type World struct {
	Epoch int64
	// Generation is the last Epoch at which Catalog changed.
	Generation int64
	Catalog    definition.Catalog
	Shared     *definition.Shared
	Directory  *directory.Directory
	// Revoked holds the keys that were revoked since this node started.
	Revoked map[int64]bool
}

// Session is a caller who has shown a valid key, cookie or token.
type Session struct {
	Key  int64
	User string
	// Expires is when it stops working, or zero. It is not after the Grant's end.
	Expires time.Time
	Grant
}

// ErrSignedOut refuses a caller without a working key.
var ErrSignedOut = fault.New(fault.Unauthenticated, "the API key is unknown or revoked, or its user is disabled")

// ErrSessionEnded refuses a caller whose cookie or token no longer works.
var ErrSessionEnded = fault.New(fault.Unauthenticated, "the sign-in has expired or was ended: sign in again")

// Caller returns the session's user, with today's rights.
func (w *World) Caller(s Session) (*directory.User, error) {
	u := w.Directory.User(s.User)
	ended, expired := u == nil || u.Disabled || w.Revoked[s.Key], !s.Expires.IsZero() && !time.Now().Before(s.Expires)
	switch {
	case !ended && !expired:
		return u, nil
	case !s.Expires.Equal(s.Until): // it has a time of its own
		return nil, ErrSessionEnded
	case ended:
		return nil, ErrSignedOut
	}
	return nil, fault.New(fault.Unauthenticated, "the API key expired at %s", s.Until.UTC().Format(time.RFC3339))
}

// ObjectOf returns the SmartObject of an event from what it has for a process, or nil.
func (w *World) ObjectOf(subject string) *definition.SmartObject {
	if name, isObject := strings.CutPrefix(subject, definition.ObjectPrefix); isObject {
		return w.Shared.Objects[name]
	}
	return nil
}

// Audience returns the principals who, beside administrators, see the events of a SmartObject or a custom event.
func (w *World) Audience(subject string) []string {
	if o := w.ObjectOf(subject); o != nil {
		return o.Viewers()
	}
	if e := w.Shared.EventOf(subject); e != nil {
		return e.Access().View
	}
	return nil
}
