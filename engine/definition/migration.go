package definition

import "slices"

// Loss is what an instance's past may refer to that the newest version no longer describes.
type Loss struct {
	// Guarded reports that a datafield is gone which has visibleTo or holds files.
	// History is shown by its definition.
	Guarded bool
	// ClientEvents are those that are gone, or have lost a datafield.
	ClientEvents []string
	// Shown reports that a field is no longer put into text that every viewer
	// reads, so that a later version may give it visibleTo.
	Shown bool
}

// LossSince compares an older version with the newest.
func (l *Lineage) LossSince(old *Version) (loss Loss) {
	for _, f := range old.Fields {
		if p := l.Property(f.Name); p.Removed && (p.VisibleTo != nil || p.HasFiles()) {
			loss.Guarded = true
		}
		loss.Shown = loss.Shown || slices.Contains(old.shows, f.Name) && !slices.Contains(l.Newest.shows, f.Name)
	}
	for name, e := range old.clientEvents {
		kept := l.Newest.activityFields(name)
		if l.Newest.ClientEvent(name) == nil || slices.ContainsFunc(e.Activity.Fields, func(f *Field) bool { return kept.Get(f.Name) == nil }) {
			loss.ClientEvents = append(loss.ClientEvents, name)
		}
	}
	return loss
}

// ClientEventOn returns the client event of a task whose instance is on a version.
// One that was finished before a migration may be of a client event that the version lacks.
func (l *Lineage) ClientEventOn(v *Version, name string) *ClientEvent {
	if e := v.ClientEvent(name); e != nil || l.Step(name) == nil {
		return e
	}
	return l.Step(name).ClientEvent
}
