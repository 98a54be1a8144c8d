// Package directory knows the people: users, the principals that stand for
// them, and how the lists of several projects merge.
package directory

import (
	"cmp"
	"slices"
	"time"

	"github.com/routeslip/routeslip/engine/fault"
)

// Profile is what a definition file or an administrator says about a user.
type Profile struct {
	Name    string   `json:"name,omitempty"`
	Email   string   `json:"email,omitempty"`
	Title   string   `json:"title,omitempty"`
	Manager string   `json:"manager,omitempty"`
	Groups  []string `json:"groups,omitempty"` // folded and sorted
	Admin   bool     `json:"admin,omitempty"`
}

// Account is a user as stored.
type Account struct {
	ID string
	Profile
	Disabled bool
	// Manual marks a user whom an administrator added, and no file can remove.
	Manual  bool
	Absence *Absence // or nil
}

// Absence is a time in which a stand-in gets a user's tasks too.
type Absence struct {
	From    time.Time `json:"from"`
	Until   time.Time `json:"until"`
	StandIn string    `json:"standIn"`
}

// User is an account with its principals worked out. It never changes.
type User struct {
	Account
	// Principals are the user's id, groups and title, sorted.
	Principals []string

	// searched is the folded DisplayName.
	searched string
}

// NewUser derives the principals of an account.
func NewUser(a Account) *User {
	principals := []string{a.ID}
	for _, group := range a.Groups {
		principals = append(principals, GroupPrefix+group)
	}
	if a.Title != "" {
		principals = append(principals, TitlePrefix+Fold(a.Title))
	}
	slices.Sort(principals)
	return &User{Account: a, Principals: principals, searched: Fold(cmp.Or(a.Name, a.ID))}
}

// DisplayName returns the user's name, or the id if there is none.
func (u *User) DisplayName() string { return cmp.Or(u.Name, u.ID) }

// Holds reports whether the principal stands for u.
func (u *User) Holds(principal string) bool {
	_, found := slices.BinarySearch(u.Principals, principal)
	return found
}

// HoldsAny reports whether one of the principals stands for u.
func (u *User) HoldsAny(principals []string) bool { return slices.ContainsFunc(principals, u.Holds) }

// Account returns the account with the id or, for an administrator to add, a new one.
func (d *Directory) Account(id string) Account {
	if u := d.User(id); u != nil {
		return u.Account
	}
	return Account{ID: id, Manual: true}
}

// Describe returns the user with the id, or one that has only the id.
func (d *Directory) Describe(id string) *User {
	if u := d.User(id); u != nil {
		return u
	}
	return NewUser(Account{ID: id})
}

// Anyone reports whether the offer reaches an enabled user.
func (d *Directory) Anyone(o Offer) bool {
	return slices.ContainsFunc(d.Members(o.Principal), o.Reaches)
}

// StandIns returns who covers for a user at a time: their stand-in, that one's if away too, and so on.
func (d *Directory) StandIns(id string, at time.Time) (standIns []string) {
	for u := d.User(id); u != nil && u.Absence != nil && !at.Before(u.Absence.From) && at.Before(u.Absence.Until); {
		next := u.Absence.StandIn
		if u = d.User(next); next == id || slices.Contains(standIns, next) {
			break
		}
		standIns = append(standIns, next)
	}
	return standIns
}

// CheckAbsence completes an absence of a user, or tells why it cannot be.
func (d *Directory) CheckAbsence(id string, a *Absence, now time.Time) error {
	if a.StandIn = Fold(a.StandIn); a.From.IsZero() {
		a.From = now.UTC().Truncate(time.Microsecond)
	}
	switch standIn := d.User(a.StandIn); {
	case standIn == nil || standIn.Disabled || standIn.ID == id:
		return fault.Input("to", "must be another user, who is enabled")
	case !a.Until.After(a.From):
		return fault.Input("until", "must be given, and come after from")
	}
	return nil
}

// Facts returns the user as rules see them.
func (u *User) Facts() map[string]any {
	groups := make([]any, len(u.Groups))
	for i, group := range u.Groups {
		groups[i] = group
	}
	facts := map[string]any{"id": u.ID, "name": u.DisplayName(), "groups": groups, "email": nil, "title": nil, "manager": nil}
	for name, text := range map[string]string{"email": u.Email, "title": u.Title, "manager": u.Manager} {
		if text != "" {
			facts[name] = text
		}
	}
	return facts
}
