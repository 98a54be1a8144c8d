package staff

import (
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
)

// index finds the people of a list by what a manager's cell may hold.
type index struct {
	people    []Person
	byID      map[string]*Person
	byAlias   map[string][]*Person // by folded name and address
	directory *directory.Directory
}

func newIndex(people []Person, d *directory.Directory) index {
	x := index{people, make(map[string]*Person, len(people)), map[string][]*Person{}, d}
	for i := range people {
		p := &people[i]
		x.byID[p.ID] = p
		for _, alias := range []*string{p.Name, p.Email} {
			if alias == nil || *alias == "" {
				continue
			}
			// Two are enough to know that it is ambiguous.
			if key := directory.Fold(*alias); len(x.byAlias[key]) < 2 && !slices.Contains(x.byAlias[key], p) {
				x.byAlias[key] = append(x.byAlias[key], p)
			}
		}
	}
	return x
}

// profile lays a row over what the list said before.
func (x index) profile(p Person, profile directory.Profile, faults *Faults) directory.Profile {
	lay(&profile.Name, p.Name)
	lay(&profile.Email, p.Email)
	lay(&profile.Title, p.Title)
	lay(&profile.Admin, p.Admin)
	if p.Groups != nil {
		profile.Groups = slices.Concat(p.Groups) // which is nil for none, as when it is stored
	}
	if p.Manager != nil {
		profile.Manager = x.manager(p, faults)
	}
	return profile
}

func lay[T any](into, given *T) {
	if given != nil {
		*into = *given
	}
}

func (x index) manager(p Person, faults *Faults) string {
	id := directory.Fold(*p.Manager)
	switch alike := x.byAlias[id]; {
	case id == "" || x.byID[id] != nil:
	case len(alike) == 1:
		id = alike[0].ID
	case len(alike) > 1:
		faults.add(p.Row, "the manager %s could be the one in row %d or in row %d: give their id", fault.Quote(*p.Manager), alike[0].Row, alike[1].Row)
	case x.directory.User(id) == nil:
		faults.add(p.Row, "the manager %s is neither in this list nor a user", fault.Quote(*p.Manager))
	}
	if id == p.ID { // as lists show the head of a company, who must not approve their own requests
		return ""
	}
	return id
}

// checkZeros finds 10 in the place of 010, which would become another user.
func (x index) checkZeros(before directory.Listing, faults *Faults) {
	padded := map[string]string{}
	for id := range before {
		if strings.HasPrefix(id, "0") && x.byID[id] == nil {
			padded[strings.TrimLeft(id, "0")] = id
		}
	}
	for _, p := range x.people {
		if was := padded[p.ID]; was != "" && p.ID != "" && x.directory.User(p.ID) == nil {
			faults.add(p.Row, "the id %q was %q before, so a spreadsheet may have dropped its zeros: format the column as text", p.ID, was)
		}
	}
}
