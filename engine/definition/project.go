package definition

import (
	"cmp"
	"fmt"
	"slices"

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
	// Memory spares the next deployment of these files from reading all again.
	Memory *Memory

	bus busDocuments
}

var documentKinds = kindsOf[format.Document]("document")

// Read checks the files as a whole. They may use what is known from earlier
// deployments, which may be nil. Its error is Faults.
func Read(files []File, known *Shared) (*Project, error) {
	return ReadWith(files, known, Lock{}.Describe)
}

// ReadWith is Read for files that may name tables.
func ReadWith(files []File, known *Shared, describe Describer) (*Project, error) {
	return read(files, known, describe, nil)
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
	docs := r.yamlDocuments(File{Name: name, Content: []byte(source)})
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
