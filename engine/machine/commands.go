package machine

import (
	"errors"
	"maps"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
)

// Start begins an instance that New made.
type Start struct{ Data map[string]any }

func (c Start) apply(s *step) error {
	if !s.Process.Access().MayStart(s.Caller) {
		return fault.New(fault.Forbidden, "you may not start %s", s.in.Process)
	}
	s.in.State, s.in.Originator, s.in.Folio = Active, s.Caller.ID, s.in.Process+" "+s.in.ID.String()
	given, err := s.accept(c.Data, s.version.Fields, func(f *definition.Field) string {
		if f.Input {
			return ""
		}
		return "cannot be set at the start"
	})
	if err != nil {
		return err
	}
	changes, err := s.write(given)
	if err != nil {
		return err
	}
	defaulted, err := s.writeDefaults(c.Data)
	if err != nil {
		return err
	}
	s.emit(InstanceStarted, about().with(append(changes, defaulted...)))
	for i, a := range s.version.Start {
		s.in.Flow.Branches = append(s.in.Flow.Branches, Branch{ID: i + 1})
		s.enter(&s.in.Flow.Branches[i], a)
	}
	if err := s.renderFolio(); err != nil {
		return s.fail(err, "", "folio")
	}
	return s.advanceAll()
}

// writeDefaults fills the fields that were not given, in the order of their
// definition, so that a default can use those before it.
func (s *step) writeDefaults(given map[string]any) (changes []change, _ error) {
	for _, f := range s.version.Fields {
		if _, ok := given[f.Name]; ok {
			continue
		}
		v, err := s.initial(f)
		if err != nil {
			return nil, err
		}
		written, err := s.write([]change{{field: f, after: v}})
		if err != nil {
			return nil, err
		}
		changes = append(changes, written...)
	}
	return changes, nil
}

// Update is a manager's change to an instance's datafields.
type Update struct {
	Data     map[string]any
	Revision *int64 // the revision that the caller saw, or nil
}

func (c Update) apply(s *step) error {
	if err := s.manage("update"); err != nil {
		return err
	}
	if err := s.checkRevision(c.Revision); err != nil {
		return err
	}
	given, err := s.accept(c.Data, s.version.Fields, nil)
	if err != nil {
		return err
	}
	// A manager can correct the input, so text that cannot be made refuses the
	// update and leaves the instance running.
	err = s.change(given, "")
	if _, needs := errors.AsType[*Need](err); err != nil && !needs {
		return fault.Within(slices.Sorted(maps.Keys(c.Data))[0], err)
	}
	return err
}

// Cancel ends an instance and withdraws its tasks.
type Cancel struct{ Comment string }

func (c Cancel) apply(s *step) error {
	if err := s.manage("cancel"); err != nil {
		return err
	}
	if err := checkComment(c.Comment); err != nil {
		return err
	}
	if s.in.Finished() {
		return fault.New(fault.Conflict, "the instance is already %s", s.in.State)
	}
	for _, t := range s.in.Tasks {
		if t.Live() {
			withdrawn := *t
			withdrawn.Status, withdrawn.FinishedAt = Withdrawn, s.Now
			s.putTask(&withdrawn, TaskWithdrawn, aboutTask(t))
		}
	}
	s.in.State, s.in.FinishedAt, s.in.Flow.Branches = Cancelled, s.Now, nil
	s.emit(InstanceCancelled, about("comment", c.Comment))
	return nil
}

func (s *step) manage(verb string) error {
	if !s.Process.Access().Manages(s.Caller) {
		return fault.New(fault.Forbidden, "only those who manage %s may %s an instance", s.in.Process, verb)
	}
	return nil
}

func (s *step) checkRevision(seen *int64) error {
	if seen != nil && *seen != s.in.Revision {
		return fault.New(fault.Conflict, "the data has changed: its revision is %d, not %d", s.in.Revision, *seen)
	}
	return nil
}
