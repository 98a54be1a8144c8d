package importer

import (
	"slices"

	"github.com/routeslip/routeslip/engine/bpmn/translate"
	"github.com/routeslip/routeslip/engine/value"
)

// An engine lets any task write any variable, and a model seldom says which does.
// A definition must, so this file looks for who can have written each before it is read.

// purpose is what a variable is read for.
type purpose int

const (
	toShow   purpose = iota // in text, where it may be empty
	toBegin                 // before the step's own work
	toFinish                // after that
	toDecide                // in the condition of a flow
)

type reading struct {
	at *step
	purpose
}

// resolver resolves the variables of an expression in a step.
func (p *process) resolver(s *step, why purpose) translate.Resolver {
	return func(name string, want value.Type) translate.Variable {
		for scope := s.from; scope != nil; scope = scope.Parent {
			if l, ok := p.locals[scope][name]; ok {
				return l
			}
		}
		f := p.field(name, want)
		if r := (reading{s, why}); len(f.readings) == 0 || f.readings[len(f.readings)-1] != r {
			f.readings = append(f.readings, r)
		}
		return translate.Variable{CEL: "data." + f.name, Type: f.t, Optional: f.optional && f.keys.Get("default") == nil}
	}
}

// template translates text with expressions in it, and refuses the step's element if it cannot.
func (p *process) template(s *step, why purpose, text string, want value.Type) string {
	translated, err := translate.Template(text, want, p.resolver(s, why))
	if err != nil {
		p.refuse(s.from, "has the expression %.200q, which cannot be translated: %v", text, err)
	}
	return translated
}

func (p *process) findWriters() {
	steps := p.ordered()
	before := predecessors(steps)
	for _, s := range steps {
		if s.straight() && s.lines[0].to[0].ends() {
			for _, f := range p.results {
				f.readings = append(f.readings, reading{s, toFinish})
			}
		}
	}
	for _, f := range p.fields {
		if f.settled {
			continue
		}
		if guessed := p.trace(f, before); len(guessed) > 0 {
			p.note(p.el, "does not say who gives %s, so it can be written by %s", f.name, describeAll(guessed))
		}
	}
}

// visit is a step that lies before a reading.
type visit struct {
	*step
	// guess is set if the step is to write the field, for want of any that does.
	// decisive is set if nothing is done between it and a condition on the field.
	guess, decisive bool
}

// trace goes back from each reading of a field to the steps that write it, or to the start. If the model
// names none, it lets the open steps on the way write it, as far as the nearest person, and returns their elements.
func (p *process) trace(f *field, before map[*step][]*step) (guessed []*element) {
	var queue []visit
	seen := map[visit]bool{}
	push := func(like visit, steps ...*step) {
		for _, like.step = range steps {
			if !seen[like] {
				seen[like], queue = true, append(queue, like)
			}
		}
	}
	for _, r := range f.readings {
		if v := (visit{guess: !f.written && !f.input && r.purpose != toShow, decisive: r.purpose == toDecide}); r.purpose >= toFinish {
			push(v, r.at)
		} else {
			push(v, before[r.at]...)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		known, guess := slices.Contains(v.writes, f), v.guess && v.open
		if guess && !known {
			v.edit(f)
			guessed = append(guessed, v.from)
		}
		// What the very next gateway tests is that person's answer. Anything else may come from the start as well.
		answer := v.human() && v.decisive && f.answers() && p.forms[v.from] == nil && v.worker.Lists("edit", f.name)
		if answer {
			v.demand(f)
		}
		f.input = f.input || v.step == p.top || guess && v.human() && !answer
		if v.decisive = v.decisive && len(v.events) == 0; guess && !v.human() || !guess && !known {
			push(v, before[v.step]...)
		}
	}
	return guessed
}

// answers reports whether the field can hold a person's answer to a question, and has none otherwise.
func (f *field) answers() bool {
	return !f.t.List && (f.t.Kind == value.Boolean || f.t.Kind == value.String) && f.keys.Get("default") == nil
}

// demand makes each of the step's actions require a field.
func (s *step) demand(f *field) {
	if !slices.Contains(s.require, f.name) {
		s.require = append(s.require, f.name)
	}
}
