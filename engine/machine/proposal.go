package machine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/outbound"
	"github.com/routeslip/routeslip/engine/value"
)

// maxShown bounds the characters of one value in a Proposal.
const maxShown = 10_000

// Proposal is what someone sees before they confirm an action. It has no field that they may not see.
type Proposal struct {
	ClientEvent, Action, Folio, Instructions string
	Revision                                 int64
	// Draft holds what they have saved on the task, which the action sends too.
	Data, Draft, Forms []Labelled
	Comment            string
	Inputs             []Input
	// NeedsForm reports that the action requires a value for which there can be no Input.
	NeedsForm bool
}

// Labelled is a text with what it stands for.
type Labelled struct{ Label, Text string }

// Input is a scalar that an action requires or, unless Needed, may require.
type Input struct {
	*definition.Field
	Needed bool
}

// Propose returns what env.Caller would confirm by an action, or the refusal that acting would meet.
func Propose(env Env, in *Instance, task ident.ID, name string) (_ *Proposal, err error) {
	defer catchNeed(&err)
	s := newStep(env, in)
	switch t := in.Task(task); {
	case t == nil || t.Live():
	case t.Status == Withdrawn:
		return nil, fault.New(fault.Conflict, "the task has been withdrawn")
	case t.Owner == env.Caller.ID:
		return nil, fault.New(fault.Conflict, "you have already finished the task")
	default:
		return nil, fault.New(fault.Conflict, "someone else has finished the task")
	}
	t, err := s.claim(task)
	if err != nil {
		return nil, err
	}
	event := s.version.ClientEvent(t.ClientEvent)
	action := event.Action(name)
	if action == nil {
		return nil, fault.New(fault.Conflict, "the task no longer has this action")
	}
	s.requireAll()
	p := &Proposal{
		ClientEvent: event.Name, Action: cmp.Or(action.Label, action.Name),
		Folio: in.Folio, Instructions: t.Instructions, Revision: in.Revision, Forms: t.forms(event),
	}
	var draft map[string]any
	draft, p.Comment = s.withDraft(t, nil, "", false)
	for _, f := range s.version.Fields {
		s.propose(p, nil, proposed{
			Field: f, governing: s.process.Property(f.Name), value: in.Data[f.Name], draft: draft,
			required: slices.Contains(action.Require, f.Name), writable: slices.Contains(event.Edit, f.Name),
		})
	}
	own := decodeObject(event.Activity.Fields, t.Data)
	for _, f := range event.Activity.Fields {
		s.propose(p, s.branch(t.Branch), proposed{
			Field: f, governing: s.process.Step(event.Name).Data.Get(f.Name), value: own[f.Name], draft: draft,
			required: slices.Contains(action.Require, f.Name) || f.Required && f.Initial == nil && own[f.Name] == nil, writable: true,
		})
	}
	return p, nil
}

// proposed is a field on its way into a Proposal.
type proposed struct {
	*definition.Field
	// governing has the newest visibleTo.
	governing          *definition.Property
	value              any
	draft              map[string]any
	required, writable bool
}

func (s *step) propose(p *Proposal, b *Branch, f proposed) {
	visible, label := f.governing.Shows(s.Caller), cmp.Or(f.Label, f.Name)
	rawDraft, drafted := f.draft[f.Name]
	switch needed := f.required && rawDraft == nil; {
	case visible && f.Scalar() && f.Kind != value.XML && (needed || f.writable && f.RequiredWhen != nil):
		p.Inputs = append(p.Inputs, Input{f.Field, needed})
	case needed:
		p.NeedsForm = true
	}
	if !visible {
		return
	}
	if drafted {
		saved, _ := f.Stored(rawDraft) // a step wrote it
		p.Draft = append(p.Draft, Labelled{label, shownValue(f.Type, saved)})
	}
	if f.HiddenWhen != nil {
		if hidden, _ := s.holds(b, f.HiddenWhen); hidden { // a rule that fails hides nothing
			return
		}
	}
	if f.value != nil {
		p.Data = append(p.Data, Labelled{label, shownValue(f.Type, f.value)})
	}
}

func shownValue(t value.Type, v any) string { return outbound.Clip(readable(t, v), maxShown) }

// readable gives each Object of a list a line.
func readable(t value.Type, v any) string {
	switch t.Kind {
	case value.File:
		var names []any
		for _, file := range t.Files(v) {
			names = append(names, file["name"])
		}
		v = names
	case value.JSON:
		v = string(t.Append(nil, v))
	case value.Object:
		var parts []string
		if items, isList := v.([]any); isList {
			for _, item := range items {
				parts = append(parts, readable(t.Item(), item))
			}
			return strings.Join(parts, "\n")
		}
		fields, _ := v.(map[string]any)
		for _, f := range t.Fields {
			if fields[f.Name] != nil {
				parts = append(parts, cmp.Or(f.Label, f.Name)+": "+readable(f.Type, fields[f.Name]))
			}
		}
		return "(" + strings.Join(parts, ", ") + ")"
	}
	return value.Text(v)
}
