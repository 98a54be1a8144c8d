package definition

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition/format"
	"github.com/routeslip/routeslip/engine/directory"
)

// File is one definition file.
type File struct {
	// Name is how faults refer to it.
	Name    string
	Content []byte
	Origin
	// Alone marks a file that was named by itself, and not found in its project's folder.
	Alone bool
}

// Origin identifies a file from one deployment to the next.
type Origin struct {
	Project string
	Path    string // within the project
}

// Project is the checked content of one deployment.
type Project struct {
	Processes []*Process
	Scenarios []*Scenario
	// Holdings are its documents, but for scenarios and the directory.
	Holdings []Holding
	// Prunes is set if directory files that its projects no longer have are gone.
	Prunes bool
	// Objects names the SmartObjects that its files hold.
	Objects []string
	// Shared is what was known before, with the project's settings, calendars, modules and SmartObjects.
	Shared *Shared
	// Listings holds the users of each file that has a directory document.
	Listings map[Origin]directory.Listing
	// Whole holds the projects that are deployed with all their files.
	Whole map[string]bool

	bus busDocuments
}

var (
	documentKinds = kindsOf[format.Document]("document")
	directoryKeys = keysOf[format.Users]("directory")
	userKeys      = keysOf[format.User]("user")
)

// Read checks the files as a whole. They may use what is known from earlier
// deployments, which may be nil. Its error is Faults.
func Read(files []File, known *Shared) (*Project, error) {
	return ReadWith(files, known, Lock{}.Describe)
}

// ReadWith is Read for files that may name tables.
func ReadWith(files []File, known *Shared, describe Describer) (*Project, error) {
	r := &reader{shared: known.clone(), defined: map[Document]Position{}}
	project := &Project{Shared: r.shared, Listings: map[Origin]directory.Listing{}, Whole: map[string]bool{}}
	users, objects := directory.Listing{}, r.storedObjects(r.shared.Objects)
	project.bus = r.storedBus(r.shared.Sources)
	var later []func() // processes use the other documents, wherever those stand
	for _, file := range files {
		project.Whole[file.Project] = project.Whole[file.Project] || !file.Alone
		if r.project = file.Project; strings.EqualFold(path.Ext(file.Name), ".js") {
			r.holdings = append(r.holdings, Holding{moduleDocument(file.Origin), file.Project})
			r.module(file)
			continue
		}
		for _, doc := range r.documents(file) {
			switch kind := r.kindOf(doc); kind {
			case "process":
				later = append(later, func() {
					r.project, r.modules = file.Project, r.shared.modulesOf(file.Project)
					p := r.process(doc)
					r.define(Document{"process", p.Name}, p.Pos)
					project.Processes = append(project.Processes, p)
				})
			case "directory":
				if project.Listings[file.Origin] == nil {
					project.Listings[file.Origin] = directory.Listing{}
				}
				r.directory(doc, project.Listings[file.Origin], users)
			case "settings":
				r.settings(doc)
			case "calendar":
				r.calendar(doc)
			case "smartobject":
				if name := r.needs(doc, "a smartobject", "smartobject"); r.isText(name) {
					r.define(Document{"smartobject", name.Text}, name.pos)
					objects[name.Text], project.Objects = objectDocument{node: doc}, append(project.Objects, name.Text)
				}
			case "event", "policy", "schedule":
				if name := r.needs(doc, "the "+kind, kind); r.isText(name) {
					d := Document{kind, name.Text}
					r.define(d, name.pos)
					project.bus[d] = busDocument{node: doc}
					later = append(later, func() { project.bus[d] = busDocument{doc, r.shared.modulesOf(file.Project)} })
				}
			case "scenario":
				project.Scenarios = append(project.Scenarios, r.scenario(doc))
			}
		}
	}
	r.shared.Objects, r.shared.Bus = r.smartObjects(objects, describe), r.readEvents(project.bus)
	for _, read := range later {
		read()
	}
	r.checkSubprocesses(project.Processes)
	project.Holdings = r.holdings
	return project, r.Err()
}

// Deployed returns the catalog after a deployment of the project, as Catalog.With
// does. Only then can the policies be read, which it adds to Shared.
func (p *Project) Deployed(before Catalog, used func(process string, version int) bool) (Catalog, []*Lineage, error) {
	after, changed, err := before.With(p.Processes, used)
	r := &reader{shared: p.Shared}
	r.readPolicies(p.bus, &p.Shared.Bus, after)
	var newest []*Process
	for _, l := range after {
		newest = append(newest, l.Newest.Process)
	}
	r.checkSubprocesses(newest)
	r.checkListens(after)
	return after, changed, cmp.Or(err, after.CheckReferences(p.Shared.Objects), r.Err())
}

// define refuses a second definition of one thing in a deployment.
func (r *reader) define(what Document, at Position) {
	if first, ok := r.defined[what]; ok {
		r.Add(at, "the %s is already defined at %s", what, first)
	}
	r.defined[what], r.holdings = at, append(r.holdings, Holding{what, r.project})
}

// Relist returns the accounts that the project's directory files change, given
// what every file said when it was last deployed, and the files that are gone.
//
// A file that is left out stays. But if a whole project comes without it, and
// lists one of its users elsewhere, it has been renamed or merged.
func (p *Project) Relist(d *directory.Directory, stored map[Origin]directory.Listing) (changed []directory.Account, gone []Origin) {
	before, after, others := directory.Listing{}, directory.Listing{}, directory.Listing{}
	listed := map[[2]string]bool{}
	for origin, users := range p.Listings {
		after.AddAll(users)
		for id := range users {
			listed[[2]string{origin.Project, id}] = true
		}
	}
	for _, origin := range slices.SortedFunc(maps.Keys(stored), func(a, b Origin) int { return cmp.Compare(a.Project+a.Path, b.Project+b.Path) }) {
		_, ours := p.Whole[origin.Project]
		users, moved := stored[origin], ours && p.Prunes
		for id := range users {
			moved = moved || p.Whole[origin.Project] && listed[[2]string{origin.Project, id}]
		}
		switch {
		case p.Listings[origin] != nil:
			before.AddAll(users)
		case moved:
			before.AddAll(users)
			gone = append(gone, origin)
		default:
			others.AddAll(users)
		}
	}
	return d.Merge(before, after, others), gone
}

// Load reads a Process.Source. The name stands for the file in positions.
func Load(name, source string) (*Process, error) {
	r := &reader{}
	p := r.load(name, source)
	if err := r.Err(); err != nil {
		return nil, fmt.Errorf("a stored definition cannot be read: %s", err.Error())
	}
	return p, nil
}

func (r *reader) load(name, source string) *Process {
	if doc := r.stored(name, source); doc != nil {
		return r.process(doc)
	}
	return nil
}

// stored parses a canonical source, and makes its modules the reader's.
func (r *reader) stored(name, source string) *node {
	docs := r.documents(File{Name: name, Content: []byte(source)})
	if r.modules = map[string]string{}; len(docs) == 0 {
		return nil
	}
	for _, doc := range docs[1:] {
		for module, code := range r.entries(doc) {
			r.modules[module.Text] = code.Text
		}
	}
	return docs[0]
}

func (r *reader) kindOf(doc *node) string {
	for _, kind := range documentKinds.names { // in this order, since process and event name a policy's trigger
		if slices.ContainsFunc(doc.keys, func(key *node) bool { return key.Text == kind }) {
			return kind
		}
	}
	if len(doc.keys) > 0 {
		r.unknown(doc.keys[0], "kind of document", documentKinds.names)
	} else {
		r.Add(doc.pos, "a document must have a key such as process or directory")
	}
	return ""
}

// directory adds a document's users to the listing of its file, and of the whole project.
func (r *reader) directory(doc *node, file, all directory.Listing) {
	r.object(doc, keysOf[format.Directory]("directory document"))
	for key, n := range r.entries(r.object(doc.get("directory"), directoryKeys).get("users")) {
		id, profile := r.checked(key, directory.UserID), r.profile(r.object(n, userKeys))
		before := all[id]
		said := map[string][2]string{
			"name": {before.Name, profile.Name}, "email": {before.Email, profile.Email},
			"title": {before.Title, profile.Title}, "manager": {before.Manager, profile.Manager},
		}
		for _, what := range slices.Sorted(maps.Keys(said)) {
			if pair := said[what]; pair[0] != "" && pair[1] != "" && pair[0] != pair[1] {
				r.Add(n.get(what).pos, "the %s of %s is %q elsewhere in this project", what, id, pair[0])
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
