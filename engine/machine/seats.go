package machine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/rule"
)

// MaxPrincipals bounds the destinations of one shared task, and those excluded from it.
const MaxPrincipals = 500

var errNobody = errors.New("the destinations come to nobody: their users are unknown, disabled or excluded")

// Seat is a slot that has no task yet.
type Seat struct {
	To     []string `json:"to"`
	Weight int64    `json:"weight"`
	// Data is what its person wrote in the activity's client event before.
	Data RawJSON `json:"data,omitempty"`
}

// person returns the user whose seat it is, or "" if several share it.
func (seat Seat) person() string {
	if len(seat.To) == 1 && directory.IsUser(seat.To[0]) {
		return seat.To[0]
	}
	return ""
}

func (s *step) reaches(principals, excluded []string) bool {
	return slices.ContainsFunc(principals, func(p string) bool { return s.Directory.Anyone(directory.Offer{Principal: p, Unless: excluded}) })
}

// seats works out who gets an activity's work.
func (s *step) seats(a *definition.Activity) (seats []Seat, excluded []string, err error) {
	if excluded, err = s.principals(a.Exclude, true); err != nil {
		return nil, nil, err
	}
	for _, d := range a.Destinations {
		more, err := s.destination(a, d)
		if err != nil {
			return nil, nil, err
		}
		seats = append(seats, more...)
	}
	seats = distinct(seats)
	if a.Slots == 1 {
		shared := Seat{}
		for _, seat := range seats {
			shared.To, shared.Weight = append(shared.To, seat.To...), max(shared.Weight, seat.Weight)
		}
		seats = []Seat{shared}
	} else {
		seats = slices.DeleteFunc(seats, func(seat Seat) bool { return seat.person() != "" && !s.reaches(seat.To, excluded) })
	}
	switch {
	case len(seats) == 0 || slices.ContainsFunc(seats, func(seat Seat) bool { return !s.reaches(seat.To, excluded) }):
		err = errNobody
	case len(seats) < a.Slots:
		err = fmt.Errorf("%d people must act, but the destinations come to %d", a.Slots, len(seats))
	case len(seats) > definition.MaxSlots || len(seats[0].To) > MaxPrincipals || len(excluded) > MaxPrincipals:
		err = fmt.Errorf("an activity may have %d slots, and a task %d destinations", definition.MaxSlots, MaxPrincipals)
	}
	return seats, excluded, err
}

// destination returns a seat for each principal of a destination or, where people have their own, for each person.
func (s *step) destination(a *definition.Activity, d definition.Destination) (seats []Seat, _ error) {
	if applies, err := s.holds(nil, d.When); !applies {
		return nil, err
	}
	principals, err := s.principals([]*rule.Template{d.To}, false)
	weight := any(int64(1))
	if d.Weight != nil && err == nil {
		weight, err = s.evaluate(nil, d.Weight, definition.WeightField)
	}
	if err != nil {
		return nil, err
	}
	for _, principal := range principals {
		// With a slot of its own, a destination with nobody in it would be a skipped step.
		if a.Slots != 1 && !s.reaches([]string{principal}, nil) {
			return nil, fmt.Errorf("the destination %s comes to nobody", d.To.Source)
		}
		if a.Slots == 1 || a.Slots == definition.SlotsEach {
			seats = append(seats, Seat{To: []string{principal}, Weight: weight.(int64)})
			continue
		}
		for _, u := range s.Directory.Members(principal) {
			seats = append(seats, Seat{To: []string{u.ID}, Weight: weight.(int64)})
		}
	}
	return seats, nil
}

// distinct keeps each principal's first seat, with its highest weight.
func distinct(seats []Seat) (kept []Seat) {
	places := make(map[string]int, len(seats))
	for _, seat := range seats {
		if i, seen := places[seat.To[0]]; seen {
			kept[i].Weight = max(kept[i].Weight, seat.Weight)
		} else {
			places[seat.To[0]], kept = len(kept), append(kept, seat)
		}
	}
	return kept
}

// totalWeight is that of the heaviest seats that can be filled.
func totalWeight(seats []Seat, slots int) (total int64) {
	for _, seat := range slices.SortedFunc(slices.Values(seats), func(a, b Seat) int { return cmp.Compare(b.Weight, a.Weight) })[:slots] {
		total += seat.Weight
	}
	return total
}

func (s *step) principals(templates []*rule.Template, mayBeEmpty bool) (principals []string, _ error) {
	for _, template := range templates {
		texts, err := s.texts(nil, template, mayBeEmpty)
		if err != nil {
			return nil, err
		}
		for _, text := range texts {
			principal, err := directory.Principal(text)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", template.Source, err)
			}
			principals = append(principals, principal)
		}
	}
	return principals, nil
}

// texts works out a template that gives one text or a list of them.
func (s *step) texts(b *Branch, template *rule.Template, mayBeEmpty bool) (texts []string, err error) {
	s.require(template.Reads)
	var v any
	if x := template.Sole(); x != nil {
		v, err = x.Eval(s.scope(b))
	} else {
		v, err = template.Complete(s.scope(b))
	}
	switch {
	case err != nil || v == nil && mayBeEmpty:
		return nil, err
	case v == nil:
		return nil, fmt.Errorf("the destination %s is empty", template.Source)
	}
	items, isList := v.([]any)
	if !isList {
		items = []any{v}
	}
	for _, item := range items {
		text, _ := item.(string)
		texts = append(texts, text)
	}
	return texts, nil
}
