// Package world holds what every request is judged against: the deployed
// processes, the people, and the keys that no longer work.
package world

import (
	"strings"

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

// Session is a caller who has shown a valid key.
type Session struct {
	Key  int64
	User string
}

// ErrSignedOut refuses a caller without a working key.
var ErrSignedOut = fault.New(fault.Unauthenticated, "the API key is unknown or revoked, or its user is disabled")

// Caller returns the session's user, with today's rights.
func (w *World) Caller(s Session) (*directory.User, error) {
	u := w.Directory.User(s.User)
	if u == nil || u.Disabled || w.Revoked[s.Key] {
		return nil, ErrSignedOut
	}
	return u, nil
}

// ObjectPrefix and a SmartObject's name stand in its events where others have their process.
const ObjectPrefix = "object:"

// ObjectOf returns the SmartObject of such an event, or nil.
func (w *World) ObjectOf(subject string) *definition.SmartObject {
	if name, isObject := strings.CutPrefix(subject, ObjectPrefix); isObject {
		return w.Shared.Objects[name]
	}
	return nil
}
