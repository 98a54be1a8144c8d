package definition

import (
	"cmp"
	"slices"

	"github.com/routeslip/routeslip/engine/value"
)

// Version is a deployed process with its number, which counts from 1.
type Version struct {
	*Process
	Number int
}

// Lineage is a process across the versions that still matter: the newest, and
// those that stored instances are on. One set of types serves them all.
type Lineage struct {
	Name     string
	Newest   *Version
	Versions []*Version // oldest first
	// Data has the datafields of every version.
	Data  Properties
	Steps []*Step

	data  map[string]*Property
	steps map[string]*Step
}

// Property is a datafield across versions. Its Field is the newest one that
// exists, with a Type that holds the values of all.
type Property struct {
	Field
	// Removed marks a field that the newest version lacks.
	Removed bool
	// Always reports that every instance has a value.
	Always bool
	// MayBeApart reports that a value may be stored apart from its instance.
	MayBeApart bool
	// Instances on a version below Since lack the field, and show Fallback.
	Since    int
	Fallback any
}

// Properties are in the order of the newest version, with removed ones last.
type Properties []*Property

// Get returns the property with the name, or nil.
func (ps Properties) Get(name string) *Property {
	if i := slices.IndexFunc(ps, func(p *Property) bool { return p.Name == name }); i >= 0 {
		return ps[i]
	}
	return nil
}

// Step is a client event across versions.
type Step struct {
	*ClientEvent // the newest that exists
	Removed      bool
	// Data has the datafields of its activity in every version.
	Data Properties
	// AllActions and AllEdit are those of every version.
	AllActions []*Action
	AllEdit    []string
}

// Version returns the version with the number, or nil.
func (l *Lineage) Version(number int) *Version {
	i, found := slices.BinarySearchFunc(l.Versions, number, func(v *Version, n int) int { return cmp.Compare(v.Number, n) })
	if !found {
		return nil
	}
	return l.Versions[i]
}

// Property returns the process datafield with the name, or nil.
func (l *Lineage) Property(name string) *Property { return l.data[name] }

// Step returns the client event with the name, or nil.
func (l *Lineage) Step(name string) *Step { return l.steps[name] }

// Access returns the rights that govern every version.
func (l *Lineage) Access() Access { return l.Newest.Access }

// NewLineage merges versions, given oldest first.
func NewLineage(versions []*Version) *Lineage {
	newest := versions[len(versions)-1]
	l := &Lineage{Name: newest.Name, Newest: newest, Versions: versions, data: map[string]*Property{}, steps: map[string]*Step{}}
	l.Data = mergeFields(versions, func(v *Version) (Fields, bool) { return v.Fields, true })
	for _, p := range l.Data {
		l.data[p.Name] = p
	}
	for _, v := range slices.Backward(versions) {
		for _, a := range v.Activities {
			for _, e := range a.ClientEvents() {
				l.addClientEvent(e, v != newest)
			}
		}
	}
	return l
}

func (l *Lineage) addClientEvent(e *ClientEvent, old bool) {
	step := l.steps[e.Name]
	if step == nil {
		step = &Step{ClientEvent: e, Removed: old}
		step.Data = mergeFields(l.Versions, func(v *Version) (Fields, bool) {
			return v.activityFields(e.Name), v.ClientEvent(e.Name) != nil
		})
		for _, p := range step.Data {
			p.VisibleTo = l.lastVisibleTo(e.Activity.Name, p)
		}
		l.steps[e.Name], l.Steps = step, append(l.Steps, step)
	}
	for _, action := range e.Actions {
		if !slices.ContainsFunc(step.AllActions, func(a *Action) bool { return a.Name == action.Name }) {
			step.AllActions = append(step.AllActions, action)
		}
	}
	for _, name := range e.Edit {
		if !slices.Contains(step.AllEdit, name) {
			step.AllEdit = append(step.AllEdit, name)
		}
	}
}

// lastVisibleTo follows an activity's field even if its client event was renamed.
func (l *Lineage) lastVisibleTo(activity string, p *Property) []string {
	for _, v := range slices.Backward(l.Versions) {
		if a := v.Activity(activity); a != nil && a.Fields.Get(p.Name) != nil {
			return a.Fields.Get(p.Name).VisibleTo
		}
	}
	return p.VisibleTo
}

// mergeFields merges the fields that each version has, if it takes part.
func mergeFields(versions []*Version, of func(*Version) (Fields, bool)) (merged Properties) {
	byName, seen := map[string]*Property{}, 0
	present := map[string]int{} // how many versions have the field, and require it
	for _, v := range slices.Backward(versions) {
		fields, takesPart := of(v)
		if !takesPart {
			continue
		}
		for _, f := range fields {
			p := byName[f.Name]
			if p == nil {
				p = &Property{Field: *f, Removed: seen > 0}
				p.Indexed = f.Indexed && !p.Removed
				byName[f.Name], merged = p, append(merged, p)
			}
			p.Type = widen(p.Type, f.Type)
			p.Since, p.Fallback = v.Number, f.Default
			p.MayBeApart = p.MayBeApart || f.OnDemand || !f.Indexed && (!f.Scalar() || f.Kind == value.String || f.Kind == value.XML)
			if f.Required {
				present[f.Name]++
			}
			p.Always = present[f.Name] == seen+1
		}
		seen++
	}
	for _, p := range merged {
		if present[p.Name] < seen && p.Fallback == nil {
			p.Always = false
		}
		if p.Since == versions[0].Number {
			p.Fallback = nil // no instance is older
		}
	}
	return merged
}

// widen returns a type for the values of both, in which a nested field is
// required only if both require it.
func widen(newer, older value.Type) value.Type {
	t := newer
	if !slices.Equal(newer.Values, older.Values) {
		t.Values = slices.Clone(newer.Values)
		for _, word := range older.Values {
			if !slices.Contains(t.Values, word) {
				t.Values = append(t.Values, word)
			}
		}
	}
	t.Fields = nil
	for _, f := range slices.Concat(newer.Fields, older.Fields) {
		if t.Field(f.Name) != nil {
			continue
		}
		both := *f
		if a, b := newer.Field(f.Name), older.Field(f.Name); a != nil && b != nil {
			both.Type, both.Required = widen(a.Type, b.Type), a.Required && b.Required
		} else {
			both.Required = false
		}
		t.Fields = append(t.Fields, &both)
	}
	return t
}
