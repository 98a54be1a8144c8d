package definition

import (
	"sync"

	"github.com/routeslip/routeslip/engine/directory"
)

// projectReader reads the files of one deployment.
type projectReader struct {
	*reader
	*Project
	objects map[string]objectDocument
	// users gives those of the files that were recalled, or have been read.
	users func() directory.Listing
	// later holds what uses the other documents, wherever those stand.
	later []func()
	// sameContext is set by then if recalled processes still hold.
	sameContext bool
}

func read(files []File, known *Shared, describe Describer, earlier *Memory) (*Project, error) {
	if _, err := checkSize(files); err != nil {
		return nil, err
	}
	keys, found := earlier.recall(files)
	r := newProjectReader(known, found)
	for i, file := range files {
		r.Whole[file.Project] = r.Whole[file.Project] || !file.Alone
		if found[i] != nil {
			r.recalled(file, &found[i])
		} else {
			found[i] = r.file(file)
		}
	}
	r.shared.Objects, r.shared.Bus = r.smartObjects(r.objects, describe), r.readEvents(r.bus)
	r.Memory, r.sameContext = newMemory(r.shared), earlier.sameContext(r.shared)
	for _, read := range r.later {
		read()
	}
	r.checkSubprocesses(r.Processes)
	for i, key := range keys {
		r.Memory.files[key] = found[i]
	}
	r.Holdings = r.holdings
	return r.Project, r.Err()
}

func newProjectReader(known *Shared, recalled []*findings) *projectReader {
	r := &projectReader{reader: &reader{shared: known.clone(), defined: map[Document]Position{}}}
	r.Project = &Project{Shared: r.shared, Listings: map[Origin]directory.Listing{}, Whole: map[string]bool{}}
	r.objects, r.bus = r.storedObjects(r.shared.Objects), r.storedBus(r.shared.Sources)
	var listings []directory.Listing
	for _, f := range recalled {
		if f != nil {
			listings, r.aliased = append(listings, f.users), r.aliased.plus(f.aliased, 1)
		}
	}
	r.users = sync.OnceValue(func() directory.Listing {
		users := directory.Listing{}
		for _, listing := range listings {
			users.AddAll(listing)
		}
		return users
	})
	return r
}

func (e extent) plus(other extent, times int) extent {
	return extent{e.values + times*other.values, e.bytes + times*other.bytes}
}

// file returns nil unless a Memory can keep all that the file holds.
func (r *projectReader) file(file File) *findings {
	if r.project, file.Content = file.Project, tidy(file.Content); !r.isReadable(file) {
		return nil
	}
	if file.is(".js") {
		r.holdings = append(r.holdings, Holding{moduleDocument(file.Origin), file.Project})
		r.module(file)
		return nil
	}
	before, found, kinds := r.aliased, &findings{}, map[string]bool{}
	for _, doc := range r.documents(file) {
		if doc.dropSchema() {
			continue
		}
		kind := r.kindOf(doc)
		r.document(kind, doc, file, found)
		kinds[kind] = true
	}
	found.users, found.aliased = r.Listings[file.Origin], r.aliased.plus(before, -1)
	if delete(kinds, "scenario"); len(kinds) > 1 || len(kinds) == 1 && !kinds["process"] && !kinds["directory"] {
		return nil
	}
	return found
}

func (r *projectReader) document(kind string, doc *node, file File, found *findings) {
	switch kind {
	case "process":
		r.later = append(r.later, func() {
			r.project, r.modules = file.Project, r.shared.modulesOf(file.Project)
			calls := len(r.calls)
			p := r.process(doc)
			found.processes, found.calls = append(found.processes, p), append(found.calls, r.calls[calls:]...)
			r.add(p)
		})
	case "directory":
		if r.Listings[file.Origin] == nil {
			r.Listings[file.Origin] = directory.Listing{}
		}
		r.directory(doc, r.Listings[file.Origin], r.users())
	case "settings":
		r.settings(doc)
	case "calendar":
		r.calendar(doc)
	case "smartobject":
		if name := r.needs(doc, "a smartobject", "smartobject"); r.isText(name) {
			r.define(Document{"smartobject", name.Text}, name.pos)
			r.objects[name.Text], r.Objects = objectDocument{node: doc}, append(r.Objects, name.Text)
		}
	case "event", "policy", "schedule":
		if name := r.needs(doc, "the "+kind, kind); r.isText(name) {
			d := Document{kind, name.Text}
			r.define(d, name.pos)
			r.bus[d] = busDocument{node: doc}
			r.later = append(r.later, func() { r.bus[d] = busDocument{doc, r.shared.modulesOf(file.Project)} })
		}
	case "scenario":
		r.Scenarios = append(r.Scenarios, r.scenario(doc))
	}
}

func (r *projectReader) add(p *Process) {
	r.define(Document{"process", p.Name}, p.Pos)
	r.Processes = append(r.Processes, p)
}

// recalled takes a file's findings, or replaces them if its processes must be read again.
func (r *projectReader) recalled(file File, found **findings) {
	known := *found
	if known.users != nil {
		r.Listings[file.Origin] = known.users
	}
	if known.processes == nil {
		return
	}
	r.later = append(r.later, func() {
		if r.project = file.Project; r.sameContext {
			r.calls = append(r.calls, known.calls...)
			for _, p := range known.processes {
				r.add(p)
			}
			return
		}
		r.later, r.aliased = nil, r.aliased.plus(known.aliased, -1)
		*found = r.file(file)
		for _, read := range r.later {
			read()
		}
	})
}
