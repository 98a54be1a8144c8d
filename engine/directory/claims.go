package directory

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/fault"
)

// Identity is a person as an OIDC provider knows them.
type Identity struct{ Issuer, Subject string }

// Check tells why the identity cannot be stored.
func (i Identity) Check() error {
	for _, part := range [][2]string{{"issuer", i.Issuer}, {"subject", i.Subject}} {
		if _, err := Name(part[1]); err != nil || len(part[1]) > MaxNameBytes {
			return fault.Input(part[0], "must be text of 1 to %d bytes, with no control characters", MaxNameBytes)
		}
	}
	return nil
}

// UserID returns the id of the user who is added for the identity. It owes
// nothing to a name, so nobody can pick one that a definition gives rights to.
func (i Identity) UserID() string {
	return fmt.Sprintf("oidc-%.10x", sha256.Sum256([]byte(i.Issuer+"\x00"+i.Subject)))
}

// Claims are what a provider says of a person.
type Claims struct {
	Name string `json:"name,omitempty"`
	// Email is an address that the provider has verified, or "".
	Email  string   `json:"email,omitempty"`
	Groups []string `json:"groups,omitempty"` // folded and sorted
	// TokenGroups tells that the tokens sent to the API have named groups.
	TokenGroups bool `json:"tokenGroups,omitempty"`
}

// Then returns what is claimed after a later sign-in or token, whose Groups are nil if it has no such claim.
//
// Providers leave out an empty list, so no claim means no groups. But many put no
// groups in any token for the API, and such a token must not take them away.
func (c Claims) Then(later Claims, byToken bool) Claims {
	next := Claims{cmp.Or(later.Name, c.Name), cmp.Or(later.Email, c.Email), later.Groups, c.TokenGroups || byToken && later.Groups != nil}
	if byToken && !next.TokenGroups {
		next.Groups = c.Groups
	}
	return next
}

// Settled reports whether the claims say the same as before, and the user has their groups.
func (c Claims) Settled(before Claims, u *User) bool {
	return c.Name == before.Name && c.Email == before.Email && slices.Equal(c.Groups, before.Groups) &&
		!slices.ContainsFunc(c.Groups, func(group string) bool { return !u.Holds(GroupPrefix + group) })
}

// Apply returns a profile after the claims have replaced earlier ones. An edit of a
// name or address stands until the claim changes. A group that files list stays.
func (c Claims) Apply(p Profile, before Claims, listed Profile) Profile {
	dropped := slices.DeleteFunc(slices.Clone(before.Groups), func(group string) bool { return slices.Contains(c.Groups, group) })
	return mergeProfile(p, Profile{Name: before.Name, Email: before.Email, Groups: dropped}, Profile{Name: c.Name, Email: c.Email, Groups: c.Groups}, listed)
}

// WithEmail returns the enabled users who have the address or, if there are none, the disabled ones.
func (d *Directory) WithEmail(address string) []*User {
	found := map[bool][]*User{}
	for _, u := range d.Users() {
		if address != "" && SameEmail(u.Email, address) {
			found[u.Disabled] = append(found[u.Disabled], u)
		}
	}
	return found[len(found[false]) == 0]
}

// SameEmail ignores the case of ASCII letters alone: Unicode's rules would let a Kelvin sign pass for a k.
func SameEmail(a, b string) bool {
	lower := func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}
	return len(a) == len(b) && strings.Map(lower, a) == strings.Map(lower, b)
}
