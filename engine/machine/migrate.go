package machine

import (
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/value"
)

// Migrate moves an instance to the newest version. It does nothing to one that is there.
type Migrate struct {
	// Activities maps old names to new ones. A branch that cannot go on where it
	// stands begins the new activity anew, but only if its own is listed here.
	Activities map[string]string
	Data       map[string]any
	Comment    string
}

// migration is a Migrate under way. Its step is on the version from, and then on to.
type migration struct {
	*step
	Migrate
	from, to *definition.Version
}

func (c Migrate) apply(s *step) error {
	m := migration{s, c, s.version, s.process.Newest}
	if err := s.manage("migrate"); err != nil || m.from == m.to {
		return err
	}
	if err := m.check(); err != nil {
		return err
	}
	restarts, err := m.endStranded()
	if err != nil {
		return err
	}
	clocks, err := m.carryFlow()
	if err != nil {
		return err
	}
	s.version, s.in.Version = m.to, m.to.Number
	changes, err := m.carryData()
	if err != nil {
		return err
	}
	d := about("comment", c.Comment)
	d = strconv.AppendInt(value.AppendKey(d, "fromVersion"), int64(m.from.Number), 10)
	d = strconv.AppendInt(value.AppendKey(d, "toVersion"), int64(m.to.Number), 10)
	s.emit(InstanceMigrated, d.with(changes))
	if err := m.showAnew(); err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(clocks)) {
		if b := s.branch(id); b != nil || id == 0 { // a clock that fails may have ended it
			s.startClocks(b, func(e *definition.Escalation) bool { return slices.Contains(clocks[id], e) })
		}
	}
	for _, b := range restarts {
		s.arrive(m.target(b.Activity), m.trail(b.Trail)).Gate = AtPrecede
	}
	return nil
}

func (m migration) check() error {
	for _, from := range slices.Sorted(maps.Keys(m.Activities)) {
		if !slices.ContainsFunc(m.process.Versions, func(v *definition.Version) bool { return v.Activity(from) != nil }) {
			return fault.Input("activities", "no version of %s has an activity %s", m.in.Process, fault.Quote(from))
		}
		if m.target(from) == nil {
			return fault.Input("activities", "version %d of %s has no activity %s", m.to.Number, m.in.Process, fault.Quote(m.Activities[from]))
		}
	}
	return checkComment(m.Comment)
}

// carryData fits the data to the new version. It reads no value whose field is as it was.
func (m migration) carryData() ([]change, error) {
	given, err := m.accept(m.Data, m.to.Fields, m.uploads, nil)
	if err != nil {
		return nil, err
	}
	changes := m.write(nil, given...)
	for _, f := range m.from.Fields {
		if m.to.Fields.Get(f.Name) == nil {
			changes = m.write(changes, change{field: f})
		}
	}
	for _, f := range m.to.Fields { // in order, so that a default can use those before it
		_, isGiven := m.Data[f.Name]
		was := m.from.Fields.Get(f.Name)
		if isGiven || f.Computed != nil || was != nil && was.Indexed == f.Indexed && reflect.DeepEqual(was.Field, f.Field) {
			continue
		}
		v, err := m.carried(f, was)
		if err != nil {
			return nil, err
		}
		changes = m.write(changes, change{field: f, after: v})
	}
	return m.complete(changes, len(given) > 0, false)
}

func (m migration) carried(f, was *definition.Field) (v any, err error) {
	if p := m.process.Property(f.Name); was != nil {
		m.require([]string{f.Name})
		v = f.Carry(m.in.Data[f.Name], was.Type)
	} else if m.from.Number < p.Since {
		v = f.Carry(p.Fallback, p.Type) // what the instance has shown so far
	}
	if v == nil && (was == nil || f.Required) {
		return m.initial(f)
	}
	if err = f.Check(v); err == nil {
		err = m.checkSize(f, v)
	}
	if err != nil {
		refusal := fault.Within(f.Name, err)
		refusal.Message += "; give it a value in data"
		return nil, refusal
	}
	return v, nil
}

// showAnew makes the folio and the tasks' text by the new version, which must be able to.
func (m migration) showAnew() error {
	stale := m.in.Flow.Stale
	m.in.Folio = m.defaultFolio()
	m.showData()
	if broken := m.in.Flow.Stale; stale == nil && broken != nil {
		return fault.Input("data", "%s", broken.Message)
	}
	return nil
}

// carryJSON keeps those of the stored datafields that to has too.
func carryJSON(data RawJSON, from, to definition.Fields) RawJSON {
	var stored map[string]any
	if value.Unmarshal(data, &stored) != nil {
		return nil
	}
	out := []byte{'{'}
	for _, f := range to {
		if raw, ok := stored[f.Name]; ok && from.Get(f.Name) != nil {
			was := from.Get(f.Name).Type
			v, _ := was.Stored(raw) // a step wrote it
			out = f.Append(value.AppendKey(out, f.Name), f.Carry(v, was))
		}
	}
	return append(out, '}')
}
