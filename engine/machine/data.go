package machine

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/value"
)

// Limits on what a step may store.
const (
	MaxValueBytes = 8 << 20
	// MaxWrittenBytes bounds the history of one step, which a loop could multiply.
	MaxWrittenBytes = 64 << 20
	MaxFolioLength  = 500
)

// accept checks a caller's values, and returns them as writes in the order of
// the fields. barred, if set, tells why the caller may not write a field.
func (s *step) accept(given map[string]any, fields definition.Fields, barred func(*definition.Field) string) ([]change, error) {
	writes := make([]change, 0, len(given))
	for _, f := range fields {
		raw, ok := given[f.Name]
		if !ok {
			continue
		}
		if barred != nil && barred(f) != "" {
			return nil, fault.Input(f.Name, "%s", barred(f))
		}
		v, err := f.Accept(raw)
		if err != nil {
			return nil, err
		}
		if err := errors.Join(s.checkSize(f, v), s.checkUsers(f.Type, v)); err != nil {
			return nil, fault.Within(f.Name, err)
		}
		writes = append(writes, change{field: f, after: v})
	}
	if len(writes) < len(given) {
		for _, name := range slices.Sorted(maps.Keys(given)) {
			if fields.Get(name) == nil {
				return nil, fault.Input(name, "version %d of %s has no such field", s.in.Version, s.in.Process)
			}
		}
	}
	return writes, nil
}

func (s *step) checkSize(f *definition.Field, v any) error {
	text, isText := v.(string)
	// The newest version decides what is indexed, for old instances too.
	if p := s.Process.Property(f.Name); len(text) > definition.MaxIndexedBytes && p != nil && (p.Indexed || f.Indexed) {
		return fmt.Errorf("is indexed, so it must be at most %d bytes long", definition.MaxIndexedBytes)
	}
	if len(text) > MaxValueBytes || !isText && !f.Scalar() && len(f.Append(nil, v)) > MaxValueBytes {
		return fault.New(fault.LimitExceeded, "must be at most %d MB", MaxValueBytes>>20)
	}
	return nil
}

// checkIndexes refuses texts that are too long for one row of an index together.
func (s *step) checkIndexes(writes []change) error {
	for _, index := range s.Process.Newest.Indexes {
		total, written := 0, ""
		for _, name := range index {
			v := s.in.Data[name]
			if i := slices.IndexFunc(writes, func(c change) bool { return c.field.Name == name }); i >= 0 {
				v, written = writes[i].after, name
			}
			text, _ := v.(string)
			total += len(text)
		}
		if written != "" && total > 2*definition.MaxIndexedBytes {
			return fault.Input(written, "the index %v holds at most %d bytes of text", index, 2*definition.MaxIndexedBytes)
		}
	}
	return nil
}

// checkUsers refuses the name of a user who does not exist.
func (s *step) checkUsers(t value.Type, v any) error {
	switch v := v.(type) {
	case string:
		if t.Kind == value.User && s.Directory.User(v) == nil {
			return errors.New("there is no such user")
		}
	case []any:
		for i, item := range v {
			if err := s.checkUsers(t, item); err != nil {
				return fault.Within(fmt.Sprintf("[%d]", i), err)
			}
		}
	case map[string]any:
		for _, f := range t.Fields {
			if err := s.checkUsers(f.Type, v[f.Name]); err != nil {
				return fault.Within(f.Name, err)
			}
		}
	}
	return nil
}

// initial returns the default of a field that the caller did not give.
func (s *step) initial(f *definition.Field) (any, error) {
	if f.Initial == nil {
		return f.Accept(nil)
	}
	v, err := s.evaluate(nil, f.Initial, &f.Field)
	if err == nil {
		err = s.checkSize(f, v)
	}
	if _, needs := errors.AsType[*Need](err); err != nil && !needs {
		return nil, fault.Input(f.Name, "its default cannot be used: %v", err)
	}
	return v, err
}

// set runs a set event. If one value fails, none is written.
func (s *step) set(b *Branch, event *definition.SetEvent) error {
	writes := make([]change, len(event.Assignments))
	for i, a := range event.Assignments {
		v, err := s.evaluate(b, a.Value, &a.Field.Field)
		if err != nil {
			return err
		}
		if err := errors.Join(s.checkSize(a.Field, v), s.checkUsers(a.Field.Type, v)); err != nil {
			return fault.Within(a.Field.Name, err)
		}
		writes[i] = change{field: a.Field, after: v}
	}
	if s.recorded > MaxWrittenBytes {
		return fmt.Errorf("more than %d MB was written with no wait between", MaxWrittenBytes>>20)
	}
	return s.change(writes, b.Activity)
}

// change writes datafields, records it, and updates the text that shows them.
func (s *step) change(writes []change, activity string) error {
	changes, err := s.write(writes)
	if len(changes) == 0 {
		return err
	}
	s.recorded += len(s.emit(DataChanged, about("activity", activity).with(changes)).Data)
	if err := s.renderFolio(); err != nil {
		return err
	}
	return s.refreshTasks()
}

// write stores values, and returns those that differ from what was there.
func (s *step) write(writes []change) (changes []change, _ error) {
	if err := s.checkIndexes(writes); err != nil {
		return nil, err
	}
	for _, c := range writes {
		name := c.field.Name
		if err := s.require([]string{name}); err != nil {
			return nil, err
		}
		if c.before = s.in.Data[name]; same(c.field, c.before, c.after) {
			continue
		}
		if s.in.Data[name] = c.after; c.after == nil {
			delete(s.in.Data, name)
		}
		if changes = append(changes, c); !slices.Contains(s.written, name) {
			s.written = append(s.written, name)
		}
	}
	return changes, nil
}

func same(f *definition.Field, a, b any) bool {
	if a == nil || b == nil || !f.List && f.Kind.Textual() {
		return a == b
	}
	return bytes.Equal(f.Append(nil, a), f.Append(nil, b))
}

func (s *step) renderFolio() error {
	template := s.version.Folio
	if template == nil {
		return nil
	}
	if err := s.require(template.Reads); err != nil {
		return err
	}
	folio, err := template.Text(s.scope(nil))
	if err == nil {
		s.in.Folio = fmt.Sprintf("%.*s", MaxFolioLength, folio)
	}
	return err
}

// decodeObject reads an activity's datafields as a step has stored them.
func decodeObject(fields definition.Fields, data RawJSON) map[string]any {
	raw := map[string]any{}
	_ = value.Unmarshal(data, &raw) // no data gives no fields
	object, _ := fields.Type().Stored(raw)
	values, _ := object.(map[string]any)
	return values
}
