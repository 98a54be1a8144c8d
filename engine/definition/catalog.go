package definition

import (
	"cmp"
	"maps"
	"slices"
)

// Catalog is every deployed process, by name. It never changes once shared.
type Catalog map[string]*Lineage

// Sorted returns the processes by name.
func (c Catalog) Sorted() []*Lineage {
	return slices.SortedFunc(maps.Values(c), func(a, b *Lineage) int { return cmp.Compare(a.Name, b.Name) })
}

// With returns the catalog after a deployment of the processes, and those that
// get a new version. Older versions stay only if used reports instances on them.
func (c Catalog) With(processes []*Process, used func(process string, version int) bool) (Catalog, []*Lineage, error) {
	next, changed := Catalog{}, []*Lineage(nil)
	maps.Copy(next, c)
	var faults Faults
	for _, p := range processes {
		var kept []*Version
		number := 1
		if old := c[p.Name]; old != nil {
			if old.Newest.Source == p.Source {
				continue
			}
			number = old.Newest.Number + 1
			for _, v := range old.Versions {
				if used(p.Name, v.Number) || v.guards(kept, p) || v.backfills(kept, p) {
					kept = append(kept, v)
				}
			}
		}
		l := NewLineage(append(kept, &Version{p, number}))
		l.check(&faults)
		next[p.Name], changed = l, append(changed, l)
	}
	for _, l := range changed {
		for _, e := range l.Newest.subprocesses {
			if next[e.Process] == nil {
				faults.Add(e.Pos, "there is no process %s to start", e.Process)
			}
		}
	}
	return next, changed, faults.Err()
}
