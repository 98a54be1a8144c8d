package machine

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
)

const (
	// MaxPolicyDepth bounds a chain of policies, each set off by an event of the one before.
	MaxPolicyDepth = 10
	maxBackOff     = 10 * time.Minute
)

// Trigger is why a policy runs, and how it has fared.
type Trigger struct {
	Heard
	// Folio and Originator are those of the event's instance, if it has one.
	Folio      string `json:"folio,omitempty"`
	Originator string `json:"originator,omitempty"`
	// Failures counts those of the run, and LastError is the cause of the latest.
	Failures  int    `json:"failures,omitempty"`
	LastError string `json:"lastError,omitempty"`
	// Steps are those of the policy as it was when the run last moved.
	Steps []definition.PolicyStep `json:"steps,omitempty"`
}

// React begins the run of a policy. One that ends in the state ERROR is a dead letter.
type React struct {
	Trigger
	// Data is that of the event's instance, for a policy that names its process.
	Data map[string]any
	// Error, if set, makes it a dead letter at once.
	Error string
}

//nolint:unparam // it is a Command
func (c React) apply(s *step) error {
	c.Steps = s.Shared.PolicyOf(s.in.Process).Steps
	s.in.State, s.in.Flow.Trigger, s.in.Originator = Active, &c.Trigger, c.Originator
	if s.in.Flow.Actor = c.Actor; c.Originator == "" {
		s.in.Originator = c.Actor
	}
	for _, f := range s.version.Fields {
		if v := c.Data[f.Name]; v != (Unloaded{}) {
			s.put(f.Name, v)
		}
	}
	if b := s.arrive(s.version.Start[0], nil); c.Error != "" {
		s.raise(b, fatal{errors.New(c.Error)})
	}
	return nil
}

// tooDeep stops a run that is about to do its first thing. An administrator's retry lets it go on.
func (s *step) tooDeep() error {
	if t := s.in.Flow.Trigger; t != nil && t.Depth >= MaxPolicyDepth && t.LastError == "" {
		return fatal{fmt.Errorf("%d policies have set each other off, one after another", MaxPolicyDepth)}
	}
	return nil
}

// unwanted stops a run whose policy has been given another event since, unless
// it has done all its steps. Those that are left were not written for this event.
func (s *step) unwanted(b *Branch) error {
	t := s.in.Flow.Trigger
	if t == nil || s.Shared.PolicyOf(s.in.Process).Wants(string(t.Kind), t.Subject) || b.Activity == "do" && b.Gate == "" && s.current(b) == nil {
		return nil
	}
	return fatal{errors.New("the policy no longer reacts to this event")}
}

// backOff makes a policy's run try its event again later, if it has tries left.
func (s *step) backOff(b *Branch, failure *Failure, final bool) bool {
	if s.in.Flow.Trigger == nil {
		return false
	}
	t := *s.in.Flow.Trigger
	t.Failures, t.LastError = t.Failures+1, failure.Message
	if s.in.Flow.Trigger = &t; final || t.Failures > s.Shared.PolicyOf(s.in.Process).Retry {
		return false
	}
	b.Wait = &Wait{Name: "retry", Until: s.Now.Add(min(time.Second<<min(t.Failures-1, 20), maxBackOff)), Again: true}
	return true
}

// originatorFor returns who an instance that the event starts is from. A
// policy's is whom it names, or who raised its custom event, or else the policy itself.
func (s *step) originatorFor(b *Branch, e *definition.SubprocessEvent) (string, error) {
	t := s.in.Flow.Trigger
	switch {
	case t == nil:
		return s.in.Originator, nil
	case e.As != nil:
		name, err := s.text(b, e.As)
		if u := s.Directory.User(directory.Fold(name)); u != nil && !u.Disabled {
			return u.ID, nil
		}
		return "", cmp.Or(err, fmt.Errorf("%s is no enabled user", e.As.Source))
	case t.Kind == Custom && t.Actor != "":
		return t.Actor, nil
	}
	return s.in.Process, nil
}

// Settle is an administrator's verdict on a dead letter: to run it again with new tries, or to Drop it.
type Settle struct{ Drop bool }

func (c Settle) apply(s *step) error {
	if s.in.State != Failed {
		return fault.New(fault.Conflict, "it is being tried again")
	}
	if c.Drop {
		return Cancel{}.apply(s)
	}
	t := *s.in.Flow.Trigger
	t.Failures, s.in.Flow.Trigger = 0, &t
	err := Retry{}.apply(s)
	s.Caller = nil // what it does is the policy's doing
	return err
}

// Abandon fails what waits under an id, for good, since what was brought to it could not be stored.
type Abandon struct {
	Wait  ident.ID
	Error string
}

//nolint:unparam // it is a Command
func (c Abandon) apply(s *step) error {
	b := s.waiting(c.Wait)
	if s.in.Transient() && s.in.State == Active { // it was its next try, and no other is to come
		b, s.in.Flow.Alarm = s.in.Flow.Branches[0], time.Time{}
	}
	if b != nil {
		s.Changed = true
		s.raise(b, fatal{errors.New(c.Error)})
	}
	return nil
}
