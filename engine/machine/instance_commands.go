package machine

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
)

func everyEscalation(*definition.Escalation) bool { return true }

// Start begins an instance that New made.
type Start struct{ Data map[string]any }

func (s *step) checkStart() error {
	if !s.process.Access().MayStart(s.Caller) {
		return fault.New(fault.Forbidden, "you may not start %s", s.in.Process)
	}
	return nil
}

func (c Start) apply(s *step) error {
	if err := s.checkStart(); err != nil {
		return err
	}
	return s.start(s.Caller.ID, c.Data, s.uploads, func(f *definition.Field) string {
		if f.Input {
			return ""
		}
		return "cannot be set at the start"
	})
}

func (s *step) start(originator string, data map[string]any, files fileSource, barred func(*definition.Field) string) error {
	s.in.State, s.in.Originator, s.in.Folio = Active, originator, s.defaultFolio()
	given, err := s.accept(data, s.version.Fields, files, barred)
	if err != nil {
		return err
	}
	changes := s.write(nil, given...)
	for _, f := range s.version.Fields { // in order, so that a default can use those before it
		if _, ok := data[f.Name]; !ok && f.Computed == nil {
			v, err := s.initial(f)
			if err != nil {
				return err
			}
			changes = s.write(changes, change{field: f, after: v})
		}
	}
	if changes, err = s.complete(changes, true, false); err != nil {
		return err
	}
	s.emit(InstanceStarted, about().with(changes))
	s.showData()
	for _, a := range s.version.Start {
		s.arrive(a, nil)
	}
	s.startClocks(nil, everyEscalation)
	return nil
}

func (s *step) defaultFolio() string { return s.in.Process + " " + s.in.ID.String() }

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
	given, err := s.accept(c.Data, s.version.Fields, s.uploads, nil)
	if err != nil {
		return err
	}
	stale := s.in.Flow.Stale
	if err := s.change(given, "", true); err != nil {
		return err
	}
	// A manager can correct the input, so text that cannot be made refuses the update.
	if broken := s.in.Flow.Stale; stale == nil && broken != nil {
		return fault.Input(slices.Sorted(maps.Keys(c.Data))[0], "%s", broken.Message)
	}
	return nil
}

// Cancel ends an instance and withdraws its tasks. With Recall it is the
// originator's doing, which a live activity must allow.
type Cancel struct {
	Comment string
	Recall  bool
}

func (c Cancel) apply(s *step) (err error) {
	if !c.Recall {
		err = s.manage("cancel")
	} else if s.Caller.ID != s.in.Originator {
		err = fault.New(fault.Forbidden, "only its originator may recall an instance")
	}
	if err = cmp.Or(err, checkComment(c.Comment), s.running()); err != nil {
		return err
	}
	how := ""
	if c.Recall {
		if how = "recalled"; !s.in.Flow.AllowsRecall(s.version.Process) {
			return fault.New(fault.Forbidden, "the instance is at no activity that allows recall")
		}
	}
	s.cancel(about("comment", c.Comment, "how", how))
	return nil
}

func (s *step) cancel(d details) {
	for _, b := range slices.Clone(s.in.Flow.Branches) {
		s.remove(b)
	}
	s.finish(Cancelled, InstanceCancelled, d)
}

// Erase makes an instance ready to be removed, which is for its caller to do.
type Erase struct{}

func (Erase) apply(s *step) error {
	if err := s.manage("erase"); err != nil {
		return err
	}
	s.requireAll() // for the answer, which cannot read them later
	if !s.in.Finished() {
		s.cancel(about("how", "erased"))
	}
	return nil
}

// Suspend takes an instance's tasks off the worklists and holds its timers or, with Resume, ends that.
type Suspend struct{ Resume bool }

func (c Suspend) apply(s *step) error {
	if err := cmp.Or(s.manage("suspend or resume"), s.running()); err != nil {
		return err
	}
	if s.in.Flow.Suspended != c.Resume {
		return fault.New(fault.Conflict, "the instance is in the state %s", s.in.State)
	}
	s.in.Flow.Suspended = !c.Resume
	s.emit(map[bool]Kind{false: InstanceSuspended, true: InstanceResumed}[c.Resume], about())
	for _, t := range s.liveTasks(nil) {
		t = new(*t)
		t.Held = !c.Resume
		s.update(t, TaskRefreshed, about())
	}
	return Refresh{}.apply(s) // held tasks are on no worklist, so changes to the directory pass them by
}

// Retry runs what has failed again.
type Retry struct{}

func (Retry) apply(s *step) error {
	if err := s.manage("retry"); err != nil {
		return err
	}
	if s.in.State != Failed {
		return fault.New(fault.Conflict, "the instance is in the state %s, and has nothing to retry", s.in.State)
	}
	s.emit(InstanceRepaired, about("how", "retried"))
	for _, b := range slices.Clone(s.in.Flow.Branches) {
		if b.Failure == nil {
			continue
		}
		// Its people have not had the time that its clocks have counted.
		if b.Failure = nil; b.Side == nil && b.Gate == "" && (b.Round == nil || b.Round.Live == 0) {
			s.startClocks(b, everyEscalation)
		}
	}
	if s.in.Flow.Stale != nil {
		s.in.Flow.Stale = nil
		s.showData()
	}
	return nil
}

// GoTo ends every branch and begins one at an activity. It reopens a finished instance.
type GoTo struct{ Activity, Comment string }

func (c GoTo) apply(s *step) error {
	if err := cmp.Or(s.manage("move"), checkComment(c.Comment)); err != nil {
		return err
	}
	a := s.version.Activity(c.Activity)
	if a == nil {
		return fault.Input("activity", "version %d of %s has no activity %s", s.in.Version, s.in.Process, fault.Quote(c.Activity))
	}
	reopens := s.in.Finished()
	s.in.State, s.in.FinishedAt = Active, time.Time{}
	s.emit(InstanceRepaired, about("how", "moved", "activity", a.Name, "comment", c.Comment))
	s.in.Flow.Branches = slices.DeleteFunc(s.in.Flow.Branches, func(b *Branch) bool { return b.Side != nil && b.Failure != nil })
	if s.restartAt(a); reopens {
		s.startClocks(nil, everyEscalation)
	}
	return nil
}

func (s *step) manage(verb string) error {
	if !s.manages() {
		return fault.New(fault.Forbidden, "only those who manage %s may %s an instance", s.in.Process, verb)
	}
	return nil
}

func (s *step) running() error {
	if s.in.Finished() {
		return fault.New(fault.Conflict, "the instance is already %s", s.in.State)
	}
	return nil
}

func (s *step) checkRevision(seen *int64) error {
	if seen != nil && *seen != s.in.Revision {
		return fault.New(fault.Conflict, "the data has changed: its revision is %d, not %d", s.in.Revision, *seen)
	}
	return nil
}
