package machine

import (
	"errors"
	"maps"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
)

// Round is one run of a client event. It keeps counts, so that an action in a
// large vote need not read the other tasks.
type Round struct {
	// Open reports that it has no outcome yet, and Undecided that its outcomes must be tried.
	Open      bool `json:"open,omitempty"`
	Undecided bool `json:"undecided,omitempty"`
	// Slots is how many may act, Live how many tasks are open, and Queue who gets one next.
	Slots   int              `json:"slots"`
	Weight  int64            `json:"weight"`
	Live    int              `json:"live,omitempty"`
	Queue   []Seat           `json:"queue,omitempty"`
	Votes   map[string]int64 `json:"votes,omitempty"`
	Weights map[string]int64 `json:"weights,omitempty"`
	Voters  []string         `json:"voters,omitempty"`
	Last    string           `json:"last,omitempty"` // the last action
	// Done is kept only if the activity KeepsSlots.
	Done     []Slot   `json:"done,omitempty"`
	Excluded []string `json:"excluded,omitempty"`
	// Overlaps reports that one person may have several of its tasks.
	Overlaps bool `json:"overlaps,omitempty"`
}

// Slot is what one person did in an activity.
type Slot struct {
	User    string  `json:"user"`
	Action  string  `json:"action,omitempty"`
	Comment string  `json:"comment,omitempty"`
	Data    RawJSON `json:"data,omitempty"`
	// Person is whose slot it was, if one person's.
	Person string `json:"person,omitempty"`
}

func (r *Round) clone() *Round {
	if r == nil {
		return nil
	}
	next := *r
	next.Votes, next.Weights = maps.Clone(r.Votes), maps.Clone(r.Weights)
	next.Voters, next.Done = slices.Clip(r.Voters), slices.Clip(r.Done)
	return &next
}

// pending counts the slots that are neither filled nor skipped.
func (r *Round) pending() int {
	filled := 0
	for _, count := range r.Votes {
		filled += int(count)
	}
	return min(r.Slots-filled, r.Live+len(r.Queue))
}

func (s *step) clientEvent(b *Branch, event *definition.ClientEvent) (moved bool, _ error) {
	switch {
	case b.Round == nil || !b.Round.Open:
		return true, s.openRound(b, event)
	case b.Round.Undecided:
		return true, s.decide(b, event)
	}
	return false, nil
}

func (s *step) openRound(b *Branch, event *definition.ClientEvent) error {
	a := event.Activity
	seats, excluded, err := s.seats(a)
	if err != nil {
		return err
	}
	if b.Round != nil { // a slot goes on from the client event before
		for _, slot := range b.Round.Done {
			if i := slices.IndexFunc(seats, func(seat Seat) bool { return a.Slots == 1 || slot.Person != "" && seat.person() == slot.Person }); i >= 0 {
				seats[i].Data = slot.Data
			}
		}
	}
	model, err := s.modelTask(b, event)
	if err != nil {
		return err
	}
	r := &Round{Open: true, Slots: len(seats), Excluded: excluded, Overlaps: a.Slots == definition.SlotsEach}
	if a.Slots > 0 {
		r.Slots = a.Slots
	}
	if r.Weight, b.Round, b.Outcome = totalWeight(seats, r.Slots), r, ""; a.Serial {
		seats, r.Queue = seats[:1], seats[1:]
	}
	for _, seat := range seats {
		s.offer(b, model, seat)
	}
	return nil
}

// vote counts a finished task.
func (s *step) vote(b *Branch, t *Task) {
	r := b.Round
	if r.Votes == nil {
		r.Votes, r.Weights = map[string]int64{}, map[string]int64{}
	}
	r.Votes[t.Action]++
	r.Weights[t.Action] += t.ExtraWeight + 1
	r.Live--
	r.Last, r.Undecided, b.Failure = t.Action, true, nil
	if t.Owner != "" {
		r.Voters, s.in.Flow.Actor = append(r.Voters, t.Owner), t.Owner
	}
	if s.activity(b).KeepsSlots {
		r.Done = append(r.Done, Slot{t.Owner, t.Action, t.Comment, t.Data, t.Person})
	}
	// Someone who has filled another's slot cannot fill their own as well, so it goes to that other.
	if t.Person != "" && t.Person != t.Owner && t.Owner != "" {
		s.swapSeat(b, t.Owner, t.Person)
	}
	if r.Overlaps && r.Live > 0 {
		for _, other := range s.liveTasks(b) {
			s.barVoters(b, other)
		}
	}
}

func (s *step) swapSeat(b *Branch, from, to string) {
	r := b.Round
	if slices.Contains(r.Voters, to) {
		return
	}
	if i := slices.IndexFunc(r.Queue, func(seat Seat) bool { return seat.person() == from }); i >= 0 {
		r.Queue = slices.Clone(r.Queue)
		r.Queue[i].To = []string{to}
	}
	for _, t := range s.liveTasks(b) {
		if t.Person == from {
			s.reassign(b, t, []string{to}, aboutTask(t, "how", "exchanged", "to", to))
		}
	}
}

// decide ends the round if it has an outcome, and otherwise sees that it can go on.
func (s *step) decide(b *Branch, event *definition.ClientEvent) error {
	r := b.Round
	outcome, err := s.outcome(b, event)
	switch {
	case err != nil:
		return err
	case outcome != "":
		s.closeRound(b)
		b.Outcome = outcome
		b.next()
		return nil
	case r.pending() == 0 && len(r.Votes) == 0:
		return errors.New("everyone was passed over, and no outcome holds")
	case r.pending() == 0:
		return errors.New("all have acted, and no outcome holds")
	case r.Live == 0:
		err = s.nextTurn(b, event)
	case r.Overlaps && slices.ContainsFunc(s.liveTasks(b), func(t *Task) bool { return !s.reaches(slices.Concat(t.Assignees, t.Cover), t.Excluded) }):
		err = errors.New("a slot comes to nobody who has not acted already: redirect its task, or add someone")
	}
	r.Undecided = err != nil
	return err
}

// outcome returns "" if there is none yet. With no outcomes, everyone must
// take the first action, and any other ends the round at once.
func (s *step) outcome(b *Branch, event *definition.ClientEvent) (string, error) {
	r, rules := b.Round, event.Activity.Outcomes
	if !event.Last || len(rules) == 0 {
		if r.pending() == 0 || r.Last != event.Actions[0].Name {
			return r.Last, nil
		}
		return "", nil
	}
	for _, o := range rules {
		if holds, err := s.holds(b, o.Rule); holds || err != nil {
			return o.Name, err
		}
	}
	return "", nil
}

// nextTurn gives the next of a serial route their task.
func (s *step) nextTurn(b *Branch, event *definition.ClientEvent) error {
	r := b.Round
	if !s.reaches(r.Queue[0].To, slices.Concat(r.Excluded, r.Voters)) {
		return errors.New("the next slot comes to nobody who is enabled and has not acted already")
	}
	model, err := s.modelTask(b, event)
	if err == nil {
		s.offer(b, model, r.Queue[0])
		r.Queue = r.Queue[1:]
		s.startClocks(b, func(e *definition.Escalation) bool { return e.Skip })
	}
	return err
}

// closeRound withdraws the round's tasks, and records who acted.
func (s *step) closeRound(b *Branch) {
	r := b.Round
	if r == nil || !r.Open {
		return
	}
	for _, t := range s.liveTasks(b) {
		s.withdraw(t, false)
	}
	flow := &s.in.Flow
	if flow.Actors == nil {
		flow.Actors = map[string][]string{}
	}
	actors := r.Voters
	if s.current(b) != definition.Event(s.activity(b).ClientEvents()[0]) {
		earlier := slices.DeleteFunc(slices.Clone(flow.Actors[b.Activity]), func(id string) bool { return slices.Contains(r.Voters, id) })
		actors = slices.Concat(earlier, r.Voters)
	}
	flow.Actors[b.Activity] = actors
	r.Open, r.Undecided, r.Live, r.Queue, r.Voters, r.Excluded = false, false, 0, nil, nil, nil
}
