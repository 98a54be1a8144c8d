package machine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/rule"
)

// MaxPrincipals bounds the destinations of one shared task, and those excluded from it.
const MaxPrincipals = 500

// offer makes the task of a client event.
func (s *step) offer(b *Branch, event *definition.ClientEvent) (err error) {
	t := &Task{Branch: b.ID, Activity: b.Activity, ClientEvent: event.Name, Status: Available}
	if len(b.Slots) > 0 {
		t.Data = b.Slots[0].Data // the slot goes on from the client event before
	}
	for _, p := range event.Platforms {
		t.Platforms = append(t.Platforms, directory.Fold(p.Label))
	}
	if t.Assignees, t.Excluded, err = s.destinations(event.Activity); err != nil {
		return err
	}
	if event.Priority != nil {
		priority, err := s.evaluate(b, event.Priority, definition.PriorityField)
		if err != nil {
			return err
		}
		t.Priority = priority.(int64)
	}
	if err := s.renderTask(t, event); err != nil {
		return err
	}
	t.ID = s.NewID()
	s.putTask(t, TaskCreated, aboutTask(t))
	return nil
}

func (s *step) destinations(a *definition.Activity) (assignees, excluded []string, err error) {
	for _, d := range a.Destinations {
		applies, err := s.holds(nil, d.When)
		if applies {
			assignees, err = s.addPrincipals(assignees, d.To, false)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	for _, template := range a.Exclude {
		if excluded, err = s.addPrincipals(excluded, template, true); err != nil {
			return nil, nil, err
		}
	}
	if len(assignees) == 0 {
		return nil, nil, errors.New("the destinations come to nobody")
	}
	if !slices.ContainsFunc(directory.Offers(assignees, excluded), s.Directory.Anyone) {
		return nil, nil, errors.New("the destinations come to nobody: their users are unknown, disabled or excluded")
	}
	return assignees, excluded, nil
}

func (s *step) addPrincipals(principals []string, template *rule.Template, mayBeEmpty bool) ([]string, error) {
	if err := s.require(template.Reads); err != nil {
		return nil, err
	}
	var v any
	var err error
	if x := template.Sole(); x != nil {
		v, err = x.Eval(s.scope(nil))
	} else {
		v, err = template.Complete(s.scope(nil))
	}
	switch {
	case err != nil || v == nil && mayBeEmpty:
		return principals, err
	case v == nil:
		return nil, fmt.Errorf("the destination %s is empty", template.Source)
	}
	items, isList := v.([]any)
	if !isList {
		items = []any{v}
	}
	for _, item := range items {
		text, _ := item.(string)
		principal, err := directory.Principal(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", template.Source, err)
		}
		if !slices.Contains(principals, principal) {
			principals = append(principals, principal)
		}
		if len(principals) > MaxPrincipals {
			return nil, fmt.Errorf("%s comes to more than %d principals", template.Source, MaxPrincipals)
		}
	}
	return principals, nil
}

// renderTask fills in the task's instructions and form URLs from today's data.
func (s *step) renderTask(t *Task, event *definition.ClientEvent) (err error) {
	for _, template := range event.Shown() {
		if err := s.require(template.Reads); err != nil {
			return err
		}
	}
	if event.Instructions != nil {
		if t.Instructions, err = event.Instructions.Text(s.scope(nil)); err != nil {
			return err
		}
	}
	t.URLs = map[string]string{}
	for i, p := range event.Platforms {
		if p.URL != nil {
			if t.URLs[t.Platforms[i]], err = p.URL.URL(s.scope(nil)); err != nil {
				return err
			}
		}
	}
	return nil
}

// refreshTasks brings the open tasks up to date after a change of data.
func (s *step) refreshTasks() error {
	for _, t := range s.in.Tasks {
		if t.Live() {
			fresh := *t
			if err := s.renderTask(&fresh, s.version.ClientEvent(t.ClientEvent)); err != nil {
				return err
			}
			s.putTask(&fresh, TaskRefreshed, about())
		}
	}
	return nil
}

// putTask adds or replaces a task, and reports whose worklists that changes.
func (s *step) putTask(t *Task, kind Kind, d details) {
	before := s.in.Task(t.ID)
	if before == nil {
		s.in.Tasks = append(s.in.Tasks, t)
	} else {
		s.in.Tasks[slices.Index(s.in.Tasks, before)] = t
	}
	e := s.emit(kind, d)
	e.Task, e.Had, e.Has, e.Excluded = t.ID, before.Holders(), t.Holders(), t.Excluded
}

func aboutTask(t *Task, pairs ...string) details {
	return about(append([]string{"activity", t.Activity, "clientEvent", t.ClientEvent}, pairs...)...)
}
