package staff

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
)

// Load is a request to make a list take effect.
type Load struct {
	// List tells it from other lists. Each load of one replaces the last.
	List   string
	People []Person
	Actor  string
	// Prune drops those whom the list had and no longer has.
	Prune bool
	// Force allows what Plan.Risk warns of.
	Force  bool
	DryRun bool
}

// Plan is what a load changes.
type Plan struct {
	// Listing is what the list says from now on.
	Listing  directory.Listing
	Accounts []directory.Account
	// Changes has a line for each of Accounts.
	Changes                  []string
	Added, Changed, Disabled int
	// Missing are those whom the list no longer has, but who stay for want of Prune.
	Missing []string
	// Kept are those who leave the list, but stay enabled because something else lists them.
	Kept []string
	// Risk, unless it is empty, says why the load needs Force.
	Risk string
}

// Summary counts the changes.
func (p *Plan) Summary() string {
	return fmt.Sprintf("%d added, %d changed, %d disabled", p.Added, p.Changed, p.Disabled)
}

// Plan takes what the list said before, and what directory files and other lists say. If rows are bad, its error is Faults.
func (l Load) Plan(d *directory.Directory, before, others directory.Listing) (*Plan, error) {
	switch {
	case len(l.People) > MaxPeople:
		return nil, errTooMany
	case len(l.People) == 0 && (!l.Prune || !l.Force):
		return nil, fault.New(fault.BadInput, "the list has nobody in it")
	}
	var faults Faults
	check(l.People, &faults)
	index := newIndex(l.People, d)
	index.checkZeros(before, &faults)
	p := &Plan{Listing: make(directory.Listing, len(l.People))}
	for _, person := range l.People {
		if person.Active == nil || *person.Active {
			p.Listing[person.ID] = index.profile(person, before[person.ID], &faults)
		}
	}
	if err := faults.err(); err != nil {
		return nil, err
	}
	for id, profile := range before {
		if index.byID[id] == nil && !l.Prune {
			p.Listing[id], p.Missing = profile, append(p.Missing, id)
		}
	}
	slices.Sort(p.Missing)
	p.merge(d, before, others)
	p.findKept(d, index, before)
	if err := l.judge(p, d, len(before)); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Plan) merge(d *directory.Directory, before, others directory.Listing) {
	for _, a := range d.Merge(before, p.Listing, others) {
		old := d.User(a.ID)
		// No file disables someone whom it lists or who was added by hand. An administrator did, and that stands.
		if _, elsewhere := others[a.ID]; old != nil && old.Disabled && (elsewhere || old.Manual) {
			a.Disabled = true
		}
		line := describe(old, a)
		switch {
		case line == "":
			continue
		case old == nil:
			p.Added++
		case a.Disabled && !old.Disabled:
			p.Disabled++
		default:
			p.Changed++
		}
		p.Accounts, p.Changes = append(p.Accounts, a), append(p.Changes, line)
	}
}

func (p *Plan) findKept(d *directory.Directory, index index, before directory.Listing) {
	leavers := map[string]bool{}
	for id := range before {
		leavers[id] = true
	}
	for id := range index.byID {
		leavers[id] = true
	}
	for _, a := range p.Accounts {
		leavers[a.ID] = !a.Disabled
	}
	maps.DeleteFunc(leavers, func(id string, enabled bool) bool {
		_, listed := p.Listing[id]
		return listed || !enabled || d.User(id) == nil || d.User(id).Disabled
	})
	p.Kept = slices.Sorted(maps.Keys(leavers))
}

// judge keeps a wrong file from shutting out the company, or the one who could undo that.
func (l Load) judge(p *Plan, d *directory.Directory, listed int) error {
	const few = 2
	shutOut := 0
	for _, a := range p.Accounts {
		old := d.User(a.ID)
		if old == nil || old.Disabled {
			continue
		}
		if a.ID == l.Actor && (a.Disabled || old.Admin && !a.Admin) {
			return fault.New(fault.BadInput, "this would end your own rights as administrator, %s: have another administrator load it", a.ID)
		}
		if a.Disabled || len(old.Groups) > 0 && len(a.Groups) == 0 {
			shutOut++
		}
	}
	if shutOut > few && shutOut*10 > listed {
		p.Risk = fmt.Sprintf("%d of the list's %d people would be disabled or lose all their groups", shutOut, listed)
	}
	if p.Risk != "" && !l.Force && !l.DryRun {
		return fault.New(fault.BadInput, "%s, so nobody was changed: if this is the right file, and all of it, add --force", p.Risk)
	}
	return nil
}

// describe returns "" if nothing differs.
func describe(old *directory.User, now directory.Account) string {
	mark, was := "+", directory.Account{}
	if old != nil {
		mark, was = "~", old.Account
	}
	if now.Disabled && !was.Disabled {
		return "- " + now.ID + ": disabled"
	}
	parts := now.Changes(was)
	if parts == nil && old != nil {
		return ""
	}
	return strings.TrimSuffix(fmt.Sprintf("%s %s: %s", mark, now.ID, strings.Join(parts, ", ")), ": ")
}
