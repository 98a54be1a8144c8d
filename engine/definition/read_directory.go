package definition

import (
	"cmp"
	"maps"
	"slices"

	"github.com/routeslip/routeslip/engine/definition/format"
	"github.com/routeslip/routeslip/engine/directory"
)

var (
	directoryKeys = keysOf[format.Users]("directory")
	userKeys      = keysOf[format.User]("user")
)

// directory adds a document's users to the listing of its file, and of the whole project.
func (r *reader) directory(doc *node, file, all directory.Listing) {
	r.object(doc, keysOf[format.Directory]("directory document"))
	seen := map[string]*node{}
	for key, n := range r.entries(r.object(doc.get("directory"), directoryKeys).get("users")) {
		id, profile := r.checked(key, directory.UserID), r.profile(r.object(n, userKeys))
		if first := seen[id]; first != nil && id != "" {
			r.Add(key.pos, "%q is the same user as %q on line %d: letter case does not count", key.Text, first.Text, first.pos.Line)
			continue
		}
		seen[id] = key
		before := all[id]
		for _, said := range []struct{ what, before, now string }{
			{"name", before.Name, profile.Name}, {"email", before.Email, profile.Email},
			{"title", before.Title, profile.Title}, {"manager", before.Manager, profile.Manager},
		} {
			if said.before != "" && said.now != "" && said.before != said.now {
				r.Add(n.get(said.what).pos, "the %s of %s is %q elsewhere in this project", said.what, id, said.before)
			}
		}
		file.Add(id, profile)
		all.Add(id, profile)
	}
}

func (r *reader) profile(n *node) directory.Profile {
	p := directory.Profile{
		Name: r.text(n.get("name")), Email: r.checked(n.get("email"), directory.Email), Title: r.checked(n.get("title"), directory.Title),
		Manager: r.checked(n.get("manager"), directory.UserID), Admin: r.flag(n.get("admin"), false),
	}
	for _, group := range r.list(n.get("groups")) {
		p.Groups = append(p.Groups, r.checked(group, directory.GroupName))
	}
	return p
}

// Relist returns the accounts that the project's directory files change, given
// what every file said when it was last deployed, and the files that are gone.
//
// A file that is left out stays. But if a whole project comes without it, and
// lists one of its users elsewhere, it has been renamed or merged.
func (p *Project) Relist(d *directory.Directory, stored map[Origin]directory.Listing) (changed []directory.Account, gone []Origin) {
	var before, after, others []directory.Listing
	touched := map[string]bool{} // only these users can change
	for origin, users := range p.Listings {
		changed, removed := users.Changes(stored[origin])
		for _, id := range slices.AppendSeq(removed, maps.Keys(changed)) {
			touched[id] = true
		}
		after = append(after, users)
	}
	for _, origin := range slices.SortedFunc(maps.Keys(stored), func(a, b Origin) int { return cmp.Compare(a.Project+a.Path, b.Project+b.Path) }) {
		switch users := stored[origin]; {
		case p.Listings[origin] != nil:
			before = append(before, users)
		case p.replaces(origin, users):
			before, gone = append(before, users), append(gone, origin)
			for id := range users {
				touched[id] = true
			}
		default:
			others = append(others, users)
		}
	}
	return d.Merge(directory.Among(touched, before), directory.Among(touched, after), directory.Among(touched, others)), gone
}

// replaces reports whether a directory file that is left out has gone.
func (p *Project) replaces(file Origin, users directory.Listing) bool {
	whole, ours := p.Whole[file.Project]
	if ours && p.Prunes {
		return true
	}
	for origin, listed := range p.Listings {
		if !whole || origin.Project != file.Project {
			continue
		}
		for id := range users {
			if _, found := listed[id]; found {
				return true
			}
		}
	}
	return false
}
