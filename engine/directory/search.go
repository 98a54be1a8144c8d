package directory

import (
	"cmp"
	"slices"
	"strings"
)

// Entry is a principal as a person would choose it from a list.
type Entry struct{ Principal, Name, Title string }

// Entry describes a principal, which need not be known.
func (d *Directory) Entry(principal string) Entry {
	if IsUser(principal) {
		u := d.Describe(principal)
		return Entry{principal, u.DisplayName(), u.Title}
	}
	if members := d.Members(principal); len(members) > 0 && strings.HasPrefix(principal, TitlePrefix) {
		return Entry{Principal: principal, Name: members[0].Title}
	}
	_, name, _ := strings.Cut(principal, ":")
	return Entry{Principal: principal, Name: name}
}

// Search returns the principals that stand for an enabled user and have the text
// in their id or name, whatever its case. Those that begin with it come first, then by name.
func (d *Directory) Search(text string, usersOnly bool, limit int) []Entry {
	type match struct {
		rank            int
		name, principal string
	}
	order := func(a, b match) int {
		if a.rank != b.rank {
			return a.rank - b.rank
		}
		return cmp.Or(strings.Compare(a.name, b.name), strings.Compare(a.principal, b.principal))
	}
	var best []match
	text = Fold(text)
	try := func(principal, name string) {
		m := match{1, name, principal}
		if !strings.HasPrefix(name, text) && principal != text {
			if m.rank = 2; !strings.Contains(name, text) && !strings.HasPrefix(principal, text) {
				return
			}
		}
		if len(best) < limit || limit > 0 && order(m, best[limit-1]) < 0 {
			i, _ := slices.BinarySearchFunc(best, m, order)
			best = slices.Insert(best[:min(len(best), limit-1)], i, m)
		}
	}
	for _, u := range d.Users() {
		if !u.Disabled {
			try(u.ID, u.searched)
		}
	}
	for principal := range d.lists {
		if _, name, _ := strings.Cut(principal, ":"); !usersOnly && !isList(principal) {
			try(principal, name)
		}
	}
	entries := make([]Entry, len(best))
	for i, m := range best {
		entries[i] = d.Entry(m.principal)
	}
	return entries
}
