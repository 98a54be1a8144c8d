package directory

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"
)

// Directory is every user at one moment. The zero value is empty. The one that
// follows from it shares all that a change does not touch.
type Directory struct {
	shards [256]map[string]*User
	// lists holds users by id: the enabled ones of each group and title, and those under the two names below.
	lists map[string][]*User
}

// No principal has these names.
const (
	everyone       = ":everyone"
	administrators = ":administrators"
)

var shardSeed = maphash.MakeSeed()

func shardOf(id string) uint8 { return uint8(maphash.String(shardSeed, id)) }

func byID(a, b *User) int { return cmp.Compare(a.ID, b.ID) }

// lists names those that u is on.
func (u *User) lists() []string {
	if u.Disabled {
		return []string{everyone}
	}
	names := append(slices.DeleteFunc(slices.Clone(u.Principals), func(p string) bool { return p == u.ID }), everyone)
	if u.Admin {
		names = append(names, administrators)
	}
	return names
}

// With returns a directory in which the accounts are added or replaced.
func (d *Directory) With(accounts []Account) *Directory {
	if len(accounts) == 0 {
		return d
	}
	next := &Directory{shards: d.shards, lists: map[string][]*User{}}
	maps.Copy(next.lists, d.lists)
	var copied [len(d.shards)]bool
	changed := make([]*User, len(accounts))
	for i, a := range accounts {
		shard := shardOf(a.ID)
		if !copied[shard] {
			next.shards[shard], copied[shard] = map[string]*User{}, true
			maps.Copy(next.shards[shard], d.shards[shard])
		}
		changed[i] = NewUser(a)
		next.shards[shard][a.ID] = changed[i]
	}
	slices.SortFunc(changed, byID)
	edits := map[string]*listEdit{}
	edit := func(name string) *listEdit {
		if edits[name] == nil {
			edits[name] = &listEdit{rest: d.lists[name]}
		}
		return edits[name]
	}
	for _, u := range changed {
		if next.User(u.ID) != u { // a later account has the same id
			continue
		}
		if old := d.User(u.ID); old != nil {
			for _, name := range old.lists() {
				edit(name).passOver(old)
			}
		}
		for _, name := range u.lists() {
			e := edit(name)
			e.passOver(u)
			e.done = append(e.done, u)
		}
	}
	for name, e := range edits {
		if next.lists[name] = slices.Clip(append(e.done, e.rest...)); len(next.lists[name]) == 0 {
			delete(next.lists, name)
		}
	}
	return next
}

// listEdit copies a list, with changes that come in the order of their ids.
type listEdit struct{ done, rest []*User }

// passOver copies those before u, and leaves out the one with its id.
func (e *listEdit) passOver(u *User) {
	i, found := slices.BinarySearchFunc(e.rest, u, byID)
	if e.done, e.rest = append(e.done, e.rest[:i]...), e.rest[i:]; found {
		e.rest = e.rest[1:]
	}
}

// User returns the user with the id, disabled or not, or nil.
func (d *Directory) User(id string) *User { return d.shards[shardOf(id)][id] }

// Users returns everyone, by id. Like each list of a directory, it must not be changed.
func (d *Directory) Users() []*User { return d.lists[everyone] }

// Administrators returns those who are enabled, by id.
func (d *Directory) Administrators() []*User { return d.lists[administrators] }

// Members returns the enabled users for whom a principal stands, by id.
func (d *Directory) Members(principal string) []*User {
	if u := d.User(principal); u != nil && !u.Disabled {
		return []*User{u}
	}
	if isList(principal) {
		return nil
	}
	return d.lists[principal]
}

func isList(name string) bool { return name == everyone || name == administrators }
