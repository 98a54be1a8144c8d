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
	if members := d.members[principal]; len(members) > 0 && strings.HasPrefix(principal, TitlePrefix) {
		return Entry{Principal: principal, Name: members[0].Title}
	}
	_, name, _ := strings.Cut(principal, ":")
	return Entry{Principal: principal, Name: name}
}

// Search returns the principals that stand for an enabled user and have the text
// in their id or name, whatever its case. Those that begin with it come first, then by name.
func (d *Directory) Search(text string, usersOnly bool, limit int) []Entry {
	type match struct {
		Entry
		rank string
	}
	var matches []match
	text = Fold(text)
	for principal := range d.members {
		if usersOnly && !IsUser(principal) {
			continue
		}
		entry := d.Entry(principal)
		switch name := Fold(entry.Name); {
		case strings.HasPrefix(name, text) || principal == text:
			matches = append(matches, match{entry, "1" + name})
		case strings.Contains(name, text) || strings.HasPrefix(principal, text):
			matches = append(matches, match{entry, "2" + name})
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.Principal, b.Principal))
	})
	entries := make([]Entry, min(limit, len(matches)))
	for i := range entries {
		entries[i] = matches[i].Entry
	}
	return entries
}
