package definition

import (
	"slices"

	"github.com/routeslip/routeslip/engine/value"
)

// check finds what the newest version asks that instances of older ones cannot satisfy.
func (l *Lineage) check(faults *Faults) {
	for _, old := range l.Versions[:len(l.Versions)-1] {
		for _, f := range l.Newest.Fields {
			checkField(faults, f.Pos, f.Name, &f.Field, old.Fields.Type(), old)
			if f.VisibleTo != nil && slices.Contains(old.shows, f.Name) {
				faults.Add(f.Pos, "%s cannot get visibleTo: instances of version %d show it in a folio, form URL, priority, deadline, message or instructions", f.Name, old.Number)
			}
		}
		for _, step := range l.Steps {
			if was := old.ClientEvent(step.Name); was != nil {
				l.checkStep(faults, step, was, old)
			}
		}
	}
}

func (l *Lineage) checkStep(faults *Faults, step *Step, was *ClientEvent, old *Version) {
	for _, p := range step.Data {
		if now := l.Newest.Fields.Get(p.Name); now != nil {
			faults.Add(now.Pos, "%s is a datafield of the activity %s in version %d, which has instances", p.Name, was.Activity.Name, old.Number)
		}
		if step.Removed || p.Removed {
			continue
		}
		if old.Fields.Get(p.Name) != nil {
			faults.Add(p.Pos, "%s is a datafield of the process in version %d, which has instances", p.Name, old.Number)
		}
		if before := was.Activity.Fields.Get(p.Name); before != nil {
			checkType(faults, p.Pos, p.Name, step.Activity.Fields.Get(p.Name).Type, before.Type, old)
		}
	}
}

func checkField(faults *Faults, at Position, path string, f *value.Field, owner value.Type, old *Version) {
	before := owner.Field(f.Name)
	if f.Required && f.Default == nil && (before == nil || !before.Required) {
		faults.Add(at, "%s is newly required, so it needs a constant default: instances of version %d may have no value", path, old.Number)
	}
	if before != nil {
		checkType(faults, at, path, f.Type, before.Type, old)
	}
}

func checkType(faults *Faults, at Position, path string, now, before value.Type, old *Version) {
	if now.Kind != before.Kind || now.List != before.List {
		faults.Add(at, "%s cannot change its type to %s: instances of version %d hold %s", path, now, old.Number, before)
		return
	}
	for _, f := range now.Fields {
		checkField(faults, at, path+"."+f.Name, f, before, old)
	}
}

// guards reports whether v holds the last visibleTo of a field that older
// versions have and the next one lacks. Such a version must stay, even unused.
func (v *Version) guards(older []*Version, next *Process) bool {
	hides := func(of func(*Process) Fields) bool {
		return slices.ContainsFunc(of(v.Process), func(f *Field) bool {
			return f.VisibleTo != nil && of(next).Get(f.Name) == nil &&
				slices.ContainsFunc(older, func(o *Version) bool { return of(o.Process).Get(f.Name) != nil })
		})
	}
	for name := range v.clientEvents {
		if hides(func(p *Process) Fields { return p.activityFields(name) }) {
			return true
		}
	}
	return hides(func(p *Process) Fields { return p.Fields })
}

func (p *Process) activityFields(clientEvent string) Fields {
	if e := p.ClientEvent(clientEvent); e != nil {
		return e.Activity.Fields
	}
	return nil
}

// backfills reports whether v gave older instances a field's default that the
// next version would change. It must stay too, or their value would.
func (v *Version) backfills(older []*Version, next *Process) bool {
	return len(older) > 0 && slices.ContainsFunc(v.Fields, func(f *Field) bool {
		now := next.Fields.Get(f.Name)
		return f.Default != nil && now != nil && now.Kind == f.Kind && now.List == f.List && value.Text(now.Default) != value.Text(f.Default) &&
			!slices.ContainsFunc(older, func(o *Version) bool { return o.Fields.Get(f.Name) != nil })
	})
}
