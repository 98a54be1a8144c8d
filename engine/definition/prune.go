package definition

import (
	"fmt"
	"maps"
	"slices"
)

// Document names something that a project's files hold.
type Document struct{ Kind, Name string }

func (d Document) String() string { return d.Kind + " " + d.Name }

func moduleDocument(o Origin) Document { return Document{"module", o.Project + "/" + o.Path} }

// Holding says that a project's files hold a document.
type Holding struct {
	Document
	Project string
}

// Leftovers returns what the project's files held before and no longer do, and
// of that the documents which no other project holds either.
func (p *Project) Leftovers(before []Holding) (dropped []Holding, gone []Document) {
	kept := map[Document]bool{}
	for _, h := range p.Holdings {
		kept[h.Document] = true
	}
	for _, h := range before {
		if _, ours := p.Whole[h.Project]; !ours {
			kept[h.Document] = true
		} else if !slices.Contains(p.Holdings, h) {
			dropped = append(dropped, h)
		}
	}
	for _, h := range dropped {
		if !kept[h.Document] && !slices.Contains(gone, h.Document) {
			gone = append(gone, h.Document)
		}
	}
	return dropped, gone
}

// Without returns what is known once documents have gone.
func Without(catalog Catalog, shared *Shared, gone []Document) (Catalog, *Shared) {
	catalog, shared = maps.Clone(catalog), shared.clone()
	shared.Objects, shared.Sources = maps.Clone(shared.Objects), maps.Clone(shared.Sources)
	maps.DeleteFunc(shared.Sources, func(d Document, _ string) bool { return slices.Contains(gone, d) })
	is := func(kind, name string) bool { return slices.Contains(gone, Document{kind, name}) }
	maps.DeleteFunc(catalog, func(name string, _ *Lineage) bool { return is("process", name) })
	maps.DeleteFunc(shared.Settings, func(name string, _ Setting) bool { return is("setting", name) })
	maps.DeleteFunc(shared.Calendars, func(name string, _ Calendar) bool { return is("calendar", name) })
	maps.DeleteFunc(shared.Objects, func(name string, _ *SmartObject) bool { return is("smartobject", name) })
	maps.DeleteFunc(shared.Modules, func(o Origin, _ string) bool { return slices.Contains(gone, moduleDocument(o)) })
	return catalog, shared
}

// CheckUses finds the versions that use a setting, calendar, SmartObject, event
// or process that is not there. Its error is Faults.
func (c Catalog) CheckUses(shared *Shared) error {
	var faults Faults
	for _, l := range c {
		for _, v := range l.Versions {
			r := &reader{shared: shared}
			for _, e := range r.load(fmt.Sprintf("%s version %d", l.Name, v.Number), v.Source).subprocesses {
				if c[e.Process] == nil {
					r.Add(e.Pos, "there is no process %s to start", e.Process)
				}
			}
			for _, f := range r.Faults {
				faults.Add(f.Position, "it needs something that would be pruned: %s", f.Message)
			}
		}
	}
	return faults.Err()
}
