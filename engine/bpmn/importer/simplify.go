package importer

import (
	"cmp"
	"slices"
)

// simplify folds the steps that only route into their neighbours.
func (p *process) simplify() {
	p.keepEndings()
	bypassed := map[*step]bool{}
	for _, s := range p.ordered() {
		p.bypass(s, bypassed)
	}
	steps := p.ordered()
	before, gone := predecessors(steps), map[*step]bool{}
	for _, s := range steps[1:] {
		if gone[s] {
			continue
		}
		for {
			if s.asks() {
				if len(s.events) == 0 {
					p.decisionTask(s)
				}
				p.offerChoices(s)
			}
			if !s.straight() || len(s.lines[0].to) != 1 {
				break
			}
			next := s.lines[0].to[0].step
			if len(before[next]) != 1 || next == s || !s.mayAbsorb(next) {
				break
			}
			s.absorb(next)
			gone[next] = true
		}
		if p.native {
			p.followDrawing(s)
		}
	}
}

// keepEndings makes an activity of each named end event, if there is more than one way to end.
func (p *process) keepEndings() {
	ends := slices.DeleteFunc(slices.Clone(p.steps), func(s *step) bool {
		return !s.from.Is("endEvent") || s.from.Parent != p.el && !s.from.Parent.Flag("triggeredByEvent", false)
	})
	several := slices.ContainsFunc(ends, func(s *step) bool { return s.from != ends[0].from })
	for _, s := range ends {
		s.keep = s.keep || several && s.label != ""
	}
}

// bypass leads a step's lines and jumps past the steps that do nothing but go straight on.
func (p *process) bypass(s *step, bypassed map[*step]bool) {
	if bypassed[s] {
		return
	}
	bypassed[s] = true
	// An activity starts once however many lines of a split name it, where BPMN sends a token along each.
	taken := map[*step]bool{}
	for _, l := range s.lines {
		if !s.splitAll || p.native {
			clear(taken)
		}
		var to []target
		for _, t := range l.to {
			beyond := p.beyond(t, bypassed)
			if slices.ContainsFunc(beyond, func(b target) bool {
				return taken[b.step] || b.ends() && s == p.top || b.step == stop && (len(l.to) > 1 || s.splitAll && !p.native)
			}) {
				beyond = []target{t}
			}
			p.passOver(s, t, beyond)
			for _, b := range beyond {
				if b.step != end {
					to, taken[b.step] = append(to, b), b.step != stop
				}
			}
		}
		if l.to = to; len(to) == 0 {
			l.to = []target{{step: end}}
		}
	}
	for _, j := range s.jumps {
		if beyond := p.beyond(j.to, bypassed); len(beyond) == 1 && !beyond[0].ends() {
			if p.passOver(s, j.to, beyond); j.to.from.Is("boundaryEvent") && !p.native {
				j.holder.Beside = nameOf(j.to.from)
			}
			j.to = beyond[0]
		}
	}
}

// beyond returns where a target leads if it only goes straight on, and otherwise itself.
func (p *process) beyond(t target, bypassed map[*step]bool) []target {
	if t.ends() || !t.routes() || !t.straight() {
		return []target{t}
	}
	p.bypass(t.step, bypassed)
	beyond := slices.Clone(t.lines[0].to)
	for i := range beyond {
		beyond[i].via = cmp.Or(beyond[i].via, t.via)
	}
	return beyond
}

// passOver keeps as comments what was written on a step that is bypassed.
func (p *process) passOver(s *step, t target, beyond []target) {
	if t.ends() || beyond[0].step == t.step {
		return
	}
	if t.label != "" && !t.from.Is("boundaryEvent") {
		p.unnamed = append(p.unnamed, t.from)
	}
	if !beyond[0].ends() {
		s = beyond[0].step
	}
	s.comments, t.comments = append(t.comments, s.comments...), nil
}

// mayAbsorb reports whether a step and the one that only it leads to can be one activity.
func (s *step) mayAbsorb(next *step) bool {
	idle := len(s.events) == 0 && s.keys.Get("precede") == nil
	switch {
	case next.join != "":
		return false
	case next.routes():
		return !next.asks() || len(s.events) == 0 && s.mark == "" || s.human() && s.keys.Get("slots") == nil
	case s.mark != "":
		return next.mark == s.mark && (idle || next.keys.Get("precede") == nil) && (!s.human() || !next.human() || s.samePeople(next))
	}
	return len(s.events) == 0 && !s.keep && len(s.jumps) == 0 && (idle || next.keys.Get("precede") == nil)
}

func (s *step) samePeople(other *step) bool {
	return !slices.ContainsFunc([]string{"destinations", "slots", "order"}, func(key string) bool {
		return s.keys.Get(key).Flat() != other.keys.Get(key).Flat()
	})
}

func (s *step) absorb(next *step) {
	if len(s.events) == 0 && s.mark == "" && !s.keep && (!next.routes() || next.asks()) {
		if s.label != "" && s.label != next.label {
			s.comments = append(s.comments, "After: "+s.label)
		}
		s.from, s.label, s.mark, s.keep = next.from, next.label, next.mark, next.keep
	} else if !next.routes() {
		s.label = cmp.Or(s.label, next.label)
	}
	escalations := slices.Concat(s.keys.Get("escalations").Items(), next.keys.Get("escalations").Items())
	s.keys.Merge(next.keys).Set("escalations", nil).Append("escalations", escalations...)
	s.events, s.jumps, s.comments = append(s.events, next.events...), append(s.jumps, next.jumps...), append(s.comments, next.comments...)
	if s.route = next.route; next.human() || s.worker == nil {
		s.worker, s.require, s.failures = next.worker, next.require, next.failures
	}
}
