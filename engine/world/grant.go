package world

import (
	"strings"
	"time"

	"github.com/routeslip/routeslip/engine/fault"
)

// Scopes is a set of things that an API key may be used for. They narrow its user's rights, and add none.
type Scopes uint8

// The scopes. Write includes Read, since a mutation answers with data; Admin includes Deploy and Audit.
const (
	Read Scopes = 1 << iota
	Deploy
	Audit
	changes
	administers

	Write      = Read | changes
	Admin      = Deploy | Audit | administers
	everyScope = Write | Admin
)

// scopeNames has each scope before those that it includes.
var scopeNames = []struct {
	Scopes
	name string
}{{Write, "write"}, {Read, "read"}, {Admin, "admin"}, {Deploy, "deploy"}, {Audit, "audit"}}

// Names returns the fewest names that stand for the set.
func (s Scopes) Names() (names []string) {
	for _, known := range scopeNames {
		if s&known.Scopes == known.Scopes {
			names, s = append(names, known.name), s&^known.Scopes
		}
	}
	return names
}

func (s Scopes) String() string { return strings.Join(s.Names(), ", ") }

// ParseScopes reads at least one name, in any letter case.
func ParseScopes(names []string) (s Scopes, _ error) {
	const choice = "read, write, deploy, audit and admin"
	for _, name := range names {
		var named Scopes
		for _, known := range scopeNames {
			if strings.EqualFold(strings.TrimSpace(name), known.name) {
				named = known.Scopes
			}
		}
		if s |= named; named == 0 {
			return 0, fault.Input("scopes", "%s is none of %s", fault.Quote(name), choice)
		}
	}
	if s == 0 {
		return 0, fault.Input("scopes", "must have at least one of %s", choice)
	}
	return s, nil
}

// Grant is how far an API key reaches, with the browsers that signed in by it.
// The zero Grant withholds nothing and never ends.
type Grant struct {
	withheld Scopes
	Until    time.Time
}

// NewGrant returns a grant of the scopes. It never ends if until is zero.
func NewGrant(scopes Scopes, until time.Time) Grant { return Grant{everyScope &^ scopes, until} }

// Scopes returns what is granted.
func (g Grant) Scopes() Scopes { return everyScope &^ g.withheld }

// Allows reports whether all of the scopes are granted.
func (g Grant) Allows(needed Scopes) bool { return g.withheld&needed == 0 }

// Require refuses what needs a scope that is not granted.
func (g Grant) Require(needed Scopes) error {
	if g.Allows(needed) {
		return nil
	}
	return fault.New(fault.Forbidden, "this needs an API key with the scope %s, and this one has %s", needed, g.Scopes())
}

// Covers refuses a grant that has more scopes than g, or outlasts it.
func (g Grant) Covers(other Grant) error {
	switch {
	case !g.Allows(other.Scopes()):
		return fault.Within("scopes", fault.New(fault.Forbidden, "a key cannot make one with more scopes than its own, which are %s", g.Scopes()))
	case !g.Until.IsZero() && (other.Until.IsZero() || other.Until.After(g.Until)):
		return fault.Within("expiresAt", fault.New(fault.Forbidden, "a key cannot make one that outlasts it, and this one expires at %s", g.Until.UTC().Format(time.RFC3339)))
	}
	return nil
}

func (g Grant) String() string {
	if g.Until.IsZero() {
		return "scopes " + g.Scopes().String() + "; no expiry"
	}
	return "scopes " + g.Scopes().String() + "; expires " + g.Until.UTC().Format(time.RFC3339)
}
