package machine

import (
	"fmt"
	"maps"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
)

func (s *step) subprocess(b *Branch, e *definition.SubprocessEvent, wait *Wait) error {
	parent := Parent{Instance: s.in.ID, Depth: 1, Waits: e.Wait, WantsData: e.Into != nil}
	if s.in.Flow.Parent != nil && e.Wait {
		parent.Depth += s.in.Flow.Parent.Depth
	}
	if parent.Depth > MaxSubprocessDepth {
		return fatal{fmt.Errorf("subprocesses may be nested at most %d deep", MaxSubprocessDepth)}
	}
	originator, err := s.originatorFor(b, e)
	if err != nil {
		return err
	}
	with, err := s.result(b, e.With)
	if err == nil {
		start := startChild{process: e.Process, originator: originator, data: maps.Clone(with.(map[string]any)), files: s.held(nil), parent: parent}
		s.messages = append(s.messages, message{wait.ID, start})
	}
	return err
}

// runChild starts a subprocess. Its parent hears that it has begun, or why not.
func runChild(env *Env, instances Instances, id ident.ID, start startChild, number int) (messages []message, err error) {
	if number > MaxSubprocesses {
		return []message{{start.parent.Instance, Finish{Wait: id, Error: fmt.Sprintf("%d subprocesses started with no wait between them", MaxSubprocesses), fatal: true}}}, nil
	}
	messages, err = stepOnce(env, instances, New(env.Catalog[start.process], id), start)
	switch {
	case err != nil && fault.CodeOf(err) != fault.Internal:
		return []message{{start.parent.Instance, Finish{Wait: id, Error: start.process + " cannot start: " + err.Error()}}}, nil
	case !start.parent.Waits:
		messages = append(messages, message{start.parent.Instance, Finish{Wait: id}})
	}
	return messages, err
}

// startChild begins a subprocess. Its `with` may set any field.
type startChild struct {
	process, originator string
	data                map[string]any
	files               Files
	parent              Parent
}

func (c startChild) apply(s *step) error {
	s.in.Flow.Parent, s.received = &c.parent, c.files
	return s.start(c.originator, c.data, s.held, nil)
}

// cancelChild ends a subprocess whose parent no longer waits for it.
type cancelChild struct{}

func (cancelChild) apply(s *step) error {
	if !s.in.Finished() {
		s.cancel(about("comment", "Its parent no longer waits for it."))
	}
	return nil
}

func (s *step) reportToParent() {
	parent := s.in.Flow.Parent
	if parent == nil || !parent.Waits {
		return
	}
	finish := Finish{Wait: s.in.ID}
	if s.in.State == Cancelled {
		finish.Error = "the subprocess " + s.in.Process + " was cancelled"
	} else if parent.WantsData {
		s.requireAll()
		finish.Result, finish.files = s.in.Data, s.held(nil)
	}
	s.messages = append(s.messages, message{parent.Instance, finish})
}
