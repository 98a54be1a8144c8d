package machine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
)

// Limits that stop a process which multiplies or never waits.
const (
	MaxActivitiesPerStep = 1000
	MaxBranches          = 1000
)

func (s *step) branch(id int) *Branch {
	if i := slices.IndexFunc(s.in.Flow.Branches, func(b *Branch) bool { return b.ID == id }); i >= 0 {
		return s.in.Flow.Branches[i]
	}
	return nil
}

// activity is nil for a side branch of the whole instance.
func (s *step) activity(b *Branch) *definition.Activity { return s.version.Activity(b.Activity) }

func (s *step) eventsOf(b *Branch) []definition.Event {
	switch {
	case b.Side == nil:
		return s.activity(b).Events
	case b.Side.Path != "":
		return s.version.Sequence(b.Side.Path).Events
	}
	return nil
}

// current returns the event at which a branch stands, or nil.
func (s *step) current(b *Branch) definition.Event {
	if events := s.eventsOf(b); b.Gate == "" && b.Event < len(events) {
		return events[b.Event]
	}
	return nil
}

func (s *step) add(b *Branch) *Branch {
	flow := &s.in.Flow
	flow.LastID++
	b.ID, flow.Branches, s.Changed = flow.LastID, append(flow.Branches, b), true
	return b
}

// arrive brings a new branch to an activity.
func (s *step) arrive(a *definition.Activity, trail []Visit) *Branch {
	s.entered++
	s.forget(func(m Miss) bool { return m.At == a.Name }) // it will decide anew
	b := s.add(&Branch{Activity: a.Name, Gate: AtPrecede, Trail: trail})
	if a.Join != "" {
		b.Gate = AtJoin
	}
	return b
}

// remove ends a branch, with its tasks, its timers and what it waits for. Do
// lists that it has begun run on, or stay failed, so that nothing which they send is lost.
func (s *step) remove(b *Branch) {
	s.interrupt(b)
	flow := &s.in.Flow
	flow.Timers = slices.DeleteFunc(flow.Timers, func(t Timer) bool { return t.Branch == b.ID })
	flow.Branches, s.Changed = slices.DeleteFunc(flow.Branches, func(o *Branch) bool {
		return o == b || o.Side != nil && o.Side.Of == b.ID && o.Side.Escalation != nil
	}), true
}

// interrupt stops the event at which a branch waits.
func (s *step) interrupt(b *Branch) {
	if b.Side == nil {
		s.closeRound(b)
	}
	if b.Wait != nil && b.Wait.Child {
		s.messages = append(s.messages, message{b.Wait.ID, cancelChild{}})
	}
	b.Wait, b.Turns, b.Failure, b.Sent = nil, nil, nil, 0
}

// removeAll ends every branch but the do lists that are under way.
func (s *step) removeAll() {
	for _, b := range slices.Clone(s.in.Flow.Branches) {
		if b.Side == nil || b.Side.Path == "" {
			s.remove(b)
		}
	}
	s.in.Flow.Missed = nil
}

// settle runs the branches until each waits, has failed or has ended.
func (s *step) settle() {
	for moved := !s.in.Flow.Suspended; moved; {
		var restless []*Branch
		for _, b := range s.in.Flow.Branches {
			if !b.rests() {
				restless = append(restless, b)
			}
		}
		moved = false
		for _, b := range restless {
			for !b.rests() && slices.Contains(s.in.Flow.Branches, b) && s.advance(b) {
				moved, s.Changed = true, true
			}
		}
		moved = moved || s.join()
	}
}

// rests reports that only a command, or a join, can move the branch.
func (b *Branch) rests() bool {
	return b.Failure != nil || b.Wait != nil || b.Gate == AtJoin || b.Side == nil && b.Round != nil && b.Round.Open && !b.Round.Undecided
}

// advance takes a branch one move on, and reports whether it could.
func (s *step) advance(b *Branch) bool {
	if b.rests() {
		return false
	}
	moved, err := true, s.unwanted(b)
	if err != nil {
		s.raise(b, err)
		return true
	}
	switch event := s.current(b).(type) {
	case *definition.ClientEvent:
		moved, err = s.clientEvent(b, event)
	case nil:
		moved, err = s.between(b)
	default:
		err = s.serverEvent(b, event)
	}
	if err != nil {
		s.raise(b, err)
	}
	return moved || err != nil
}

// between does what comes before a branch's first event, or after its last.
func (s *step) between(b *Branch) (moved bool, _ error) {
	switch a := s.activity(b); {
	case b.Side != nil && b.Side.Escalation != nil:
		return true, s.escalate(b)
	case b.Side != nil:
		s.remove(b)
	case b.Gate == AtPrecede:
		if holds, err := s.holds(b, a.Precede); !holds {
			return false, err
		}
		b.Gate = ""
		s.emit(ActivityStarted, about("activity", a.Name))
		s.startClocks(b, everyEscalation)
	default:
		return true, s.leave(b, a)
	}
	return true, nil
}

// next moves a branch past its event, or on to the event's next slot.
func (b *Branch) next() {
	if b.Wait, b.Sent = nil, 0; len(b.Turns) > 1 {
		b.Turns = b.Turns[1:]
	} else {
		b.Turns, b.Event = nil, b.Event+1
	}
}

// leave takes the lines that match, or ends the branch if the activity has none.
func (s *step) leave(b *Branch, a *definition.Activity) error {
	targets, stop, err := s.chooseLines(b, a)
	if err == nil && !stop {
		err = s.mayEnter(len(targets))
	}
	if err == nil && targets != nil {
		err = s.tooDeep()
	}
	if err != nil {
		return err
	}
	s.emit(ActivityCompleted, about("activity", a.Name, "outcome", b.Outcome).listing("next", definition.Targets(targets, stop)))
	if stop {
		s.removeAll()
		s.in.Flow.Timers = nil
	} else {
		s.move(b, targets...)
	}
	return nil
}

func (s *step) mayEnter(activities int) error {
	switch {
	case activities > 0 && s.entered >= MaxActivitiesPerStep:
		return fatal{fmt.Errorf("%d activities ran with no wait between them", MaxActivitiesPerStep)}
	case activities > 1 && len(s.in.Flow.Branches)+activities > MaxBranches:
		return fatal{fmt.Errorf("an instance may have at most %d branches", MaxBranches)}
	}
	return nil
}

// move replaces a branch by one at each of the activities.
func (s *step) move(b *Branch, targets ...*definition.Activity) {
	s.remove(b)
	s.noteMissed(b, targets)
	var trail []Visit
	if s.version.SendsBack {
		trail = append(slices.DeleteFunc(slices.Clone(b.Trail), func(v Visit) bool { return v.Activity == b.Activity }), Visit{b.Activity, b.ID})
	}
	for _, a := range targets {
		if s.ahead == nil || s.ahead.firstVisit(a) {
			s.arrive(a, trail)
		}
	}
}

func (s *step) chooseLines(b *Branch, a *definition.Activity) (targets []*definition.Activity, stop bool, _ error) {
	matched := len(a.Lines) == 0
	for _, line := range a.Lines {
		if matched && !a.SplitAll || line.Outcome != "" && line.Outcome != b.Outcome {
			continue
		}
		holds, err := s.holds(b, line.When)
		if err != nil {
			return nil, false, err
		}
		if !holds {
			continue
		}
		matched, stop = true, stop || line.Stop
		for _, to := range line.To {
			if !slices.Contains(targets, to) {
				targets = append(targets, to)
			}
		}
	}
	switch {
	case matched:
		return targets, stop, nil
	case b.Outcome != "":
		return nil, false, fmt.Errorf("no line matches the outcome %s", b.Outcome)
	}
	return nil, false, errors.New("no line matches")
}
