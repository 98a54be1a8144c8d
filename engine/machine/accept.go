package machine

import (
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
func (s *step) accept(given map[string]any, fields definition.Fields, files fileSource, barred func(*definition.Field) string) ([]change, error) {
	writes := make([]change, 0, len(given))
	for _, f := range fields {
		raw, ok := given[f.Name]
		if !ok {
			continue
		}
		if f.Computed != nil {
			return nil, fault.Input(f.Name, "is computed, and cannot be set")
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
			if fields.Get(name) == nil && s.in.Transient() {
				return nil, fault.Input(name, "there is no such field")
			} else if fields.Get(name) == nil {
				return nil, fault.Input(name, "version %d of %s has no such field", s.in.Version, s.in.Process)
			}
		}
	}
	if err := describeFiles(files, writes...); err != nil {
		return nil, err
	}
	return writes, nil
}

func (s *step) checkSize(f *definition.Field, v any) error {
	text, isText := v.(string)
	// The newest version decides what is indexed, for old instances too.
	if p := s.process.Property(f.Name); len(text) > definition.MaxIndexedBytes && p != nil && (p.Indexed || f.Indexed) {
		return fmt.Errorf("is indexed, so it must be at most %d bytes long", definition.MaxIndexedBytes)
	}
	if len(text) > MaxValueBytes || !isText && !f.Scalar() && len(f.Append(nil, v)) > MaxValueBytes {
		return fault.New(fault.LimitExceeded, "must be at most %d MB", MaxValueBytes>>20)
	}
	return nil
}

// checkIndexes refuses texts that are too long for one row of an index together.
func (s *step) checkIndexes(writes []change) error {
	for _, index := range s.process.Newest.Indexes {
		total, written := 0, ""
		for _, name := range index {
			if slices.ContainsFunc(writes, func(c change) bool { return c.field.Name == name }) {
				written = name
			}
			text, _ := s.in.Data[name].(string)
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
