package directory

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
)

// Listing is what one or more files say, by user id.
type Listing map[string]Profile

// Add merges a profile into the listing: groups and admin add up, and other
// values stand unless they were empty.
func (l Listing) Add(id string, p Profile) {
	old, listed := l[id]
	if !listed && len(p.Groups) > 0 && isSet(p.Groups) {
		l[id] = p
		return
	}
	l[id] = Profile{
		Name: cmp.Or(old.Name, p.Name), Email: cmp.Or(old.Email, p.Email),
		Title: cmp.Or(old.Title, p.Title), Manager: cmp.Or(old.Manager, p.Manager),
		Groups: slices.Compact(slices.Sorted(slices.Values(slices.Concat(old.Groups, p.Groups)))),
		Admin:  old.Admin || p.Admin,
	}
}

// AddAll merges another listing into this one.
func (l Listing) AddAll(other Listing) {
	for id, p := range other {
		l.Add(id, p)
	}
}

// isSet reports whether the names are sorted, and none comes twice.
func isSet(names []string) bool {
	for i := 1; i < len(names); i++ {
		if names[i-1] >= names[i] {
			return false
		}
	}
	return true
}

// Among merges what the listings say of some users.
func Among(ids map[string]bool, listings []Listing) Listing {
	merged := Listing{}
	for _, l := range listings {
		candidates := maps.Keys(l)
		if len(ids) < len(l) {
			candidates = maps.Keys(ids)
		}
		for id := range candidates {
			if p, listed := l[id]; listed && ids[id] {
				merged.Add(id, p)
			}
		}
	}
	return merged
}

// Changes returns the profiles that differ from those before, and the users who are no longer listed.
func (l Listing) Changes(before Listing) (changed Listing, removed []string) {
	changed = Listing{}
	if reflect.ValueOf(l).UnsafePointer() == reflect.ValueOf(before).UnsafePointer() {
		return changed, nil
	}
	stayed := 0
	for id, p := range l {
		was, listed := before[id]
		if listed {
			stayed++
		}
		if !listed || !p.equal(was) {
			changed[id] = p
		}
	}
	if stayed < len(before) {
		removed = slices.DeleteFunc(slices.Collect(maps.Keys(before)), func(id string) bool { _, listed := l[id]; return listed })
	}
	return changed, removed
}

func (p Profile) equal(o Profile) bool {
	return p.Name == o.Name && p.Email == o.Email && p.Title == o.Title && p.Manager == o.Manager && p.Admin == o.Admin && slices.Equal(p.Groups, o.Groups)
}

// Merge returns the accounts that change when files that said before now say
// after. Only the difference is written, so that an administrator's edit stands
// until a file changes that same value. What other files list stays.
func (d *Directory) Merge(before, after, others Listing) []Account {
	relisted, ids := after.Changes(before)
	ids = slices.AppendSeq(ids, maps.Keys(relisted))
	slices.Sort(ids)
	var changed []Account
	for _, id := range ids {
		old := Account{}
		if u := d.User(id); u != nil {
			old = u.Account
		}
		next := old
		next.ID, next.Profile = id, mergeProfile(old.Profile, before[id], after[id], others[id])
		_, was := before[id]
		_, is := after[id]
		_, elsewhere := others[id]
		if is && !was {
			next.Disabled = false
		} else if !is && !elsewhere && !next.Manual {
			next.Disabled = true
		}
		if !reflect.DeepEqual(old, next) {
			changed = append(changed, next)
		}
	}
	return changed
}

func mergeProfile(p, before, after, others Profile) Profile {
	p.Name = mergeValue(p.Name, before.Name, after.Name, others.Name)
	p.Email = mergeValue(p.Email, before.Email, after.Email, others.Email)
	p.Title = mergeValue(p.Title, before.Title, after.Title, others.Title)
	p.Manager = mergeValue(p.Manager, before.Manager, after.Manager, others.Manager)
	p.Admin = mergeValue(p.Admin, before.Admin, after.Admin, others.Admin)
	var groups []string
	for _, g := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.Groups, after.Groups)))) {
		in := func(p Profile) bool { return slices.Contains(p.Groups, g) }
		if mergeValue(in(p), in(before), in(after), in(others)) {
			groups = append(groups, g)
		}
	}
	p.Groups = groups
	return p
}

func mergeValue[T comparable](current, before, after, others T) T {
	if before == after {
		return current
	}
	return cmp.Or(after, others)
}
