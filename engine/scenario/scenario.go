// Package scenario runs scenario documents on the state machine that the
// server uses, with no database and a pretend clock.
package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"mime"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/outbound"
	"github.com/routeslip/routeslip/engine/value"
)

// firstMoment is where the clock stands unless a scenario sets it: a Monday morning.
var firstMoment = time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)

// pretendLinks and the name of an action stand for its link in mail.
const pretendLinks = "https://routeslip.example/links/"

// Suite runs the scenarios of a project. Each starts from nothing.
type Suite struct{ env machine.Env }

// NewSuite returns the suite of a checked project.
func NewSuite(project *definition.Project) (*Suite, error) {
	catalog, _, err := project.Deployed(nil, nil)
	nobody := &directory.Directory{}
	accounts, _ := project.Relist(nobody, nil)
	return &Suite{machine.Env{
		Catalog: catalog, Shared: project.Shared, Directory: nobody.With(accounts), Now: firstMoment,
		Secret: func(name string) string { return "secret-" + name },
	}}, err
}

// Failure is a step that did not go as its scenario says.
type Failure struct {
	Scenario string
	Step     definition.ScenarioStep
	Number   int // of the step, from 1
	// Details say what was expected and what was there.
	Details []string
}

func (f *Failure) Error() string {
	return fmt.Sprintf("%s: %s: step %d (%s) failed\n    %s", f.Step.Pos, f.Scenario, f.Number, f.Step.Verb, strings.Join(f.Details, "\n    "))
}

// run is a scenario under way. It implements machine.Instances.
type run struct {
	env machine.Env
	// instances are in the order of their starts, and started is the last that a step started.
	instances []*machine.Instance
	started   ident.ID
	paths     map[ident.ID][]any
	alarms    []alarm
	// mail holds what was sent since it was last expected.
	mail []outbound.Mail
	// calls holds those that were made since they were last expected.
	calls, unanswered []machine.Call
	// raised holds the custom events since they were last expected.
	raised     []any
	logged     int
	deliveries []delivery
	// unsent holds the mail of the command under way, whose summary shows where that ends.
	unsent []letter
}

type letter struct {
	machine.Effect
	instance ident.ID
}

// Run returns a *Failure for the first step that fails.
func (s *Suite) Run(scenario *definition.Scenario) error {
	r, ids := &run{env: s.env, paths: map[ident.ID][]any{}}, ident.NewSource(0)
	r.env.NewID = func() ident.ID { return ids.Next(r.env.Now) }
	for i, step := range scenario.Steps {
		if err := args(step.Args).judge(r.step(step)); err != nil {
			return &Failure{scenario.Name, step, i + 1, append(strings.Split(err.Error(), "\n"), r.describe()...)}
		}
	}
	return nil
}

// judge holds a step's result to its key refused, which is an error code or part of a message.
func (a args) judge(err error) error {
	want := a.text("refused")
	refusal, refused := errors.AsType[*fault.Error](err)
	switch {
	case want == "" && refused:
		return fmt.Errorf("it was refused: %s: %w", refusal.Code, err)
	case want == "" || err != nil && !refused:
		return err
	case err == nil:
		return fmt.Errorf("expected the refusal %q, but it was accepted", want)
	case string(refusal.Code) != want && !strings.Contains(err.Error(), want):
		return fmt.Errorf("expected the refusal %q, but found %s: %w", want, refusal.Code, err)
	}
	return nil
}

// describe says where everything stands, for a failure.
func (r *run) describe() (lines []string) {
	shown := slices.DeleteFunc(slices.Clone(r.instances), func(in *machine.Instance) bool { return in.Transient() && in.Finished() })
	for _, in := range shown[max(len(shown)-5, 0):] {
		line := fmt.Sprintf("at %s, %s is %s", value.Text(r.env.Now), in.Process, in.State)
		for _, t := range in.Tasks {
			if t.Live() {
				line += fmt.Sprintf("; %s waits for %s", t.ClientEvent, strings.Join(t.Assignees, ", "))
			}
		}
		for _, failure := range in.Errors {
			line += "; " + failure.Message
		}
		lines = append(lines, line)
	}
	return lines
}

// do carries out a command, and what its events set off. The caller is nil for one that no user sends.
func (r *run) do(caller *directory.User, in *machine.Instance, command machine.Command) error {
	if err := r.carryOut(caller, in, command); err != nil {
		return err
	}
	return r.deliver()
}

func (r *run) carryOut(caller *directory.User, in *machine.Instance, command machine.Command) error {
	env := r.env
	env.Caller = caller
	err := machine.Run(env, r, in, command)
	for _, l := range r.unsent {
		in, _ := r.Get(l.instance)
		if l.Notice != nil {
			for _, u := range l.Notice.Recipients(env.Directory, in) {
				r.mail = append(r.mail, *l.Notice.Mail(env, in, u.ID, func(action string) string { return pretendLinks + action }))
			}
			continue
		}
		if in.Flow.Trigger != nil {
			in, _ = r.Get(in.Flow.Trigger.Ref.Instance)
		}
		if l.Summary && in != nil {
			slip, _ := machine.Slip(env, in)
			l.Mail.Body += "\n\n" + machine.SlipText(env, slip)
		}
		r.mail = append(r.mail, *l.Mail)
	}
	r.unsent = nil
	return err
}

func (r *run) index(id ident.ID) int {
	return slices.IndexFunc(r.instances, func(in *machine.Instance) bool { return in.ID == id })
}

func (r *run) Get(id ident.ID) (*machine.Instance, error) {
	if i := r.index(id); i >= 0 {
		return r.instances[i], nil
	}
	return nil, nil
}

// Supply is never called, since nothing is stored apart here.
func (r *run) Supply(_ *machine.Instance, need *machine.Need) (*machine.Instance, error) {
	return nil, errors.New(need.Error())
}

// Files takes each id for the name of an empty file, which anyone may use.
func (*run) Files(_ *directory.User, ids []string) (machine.Files, error) {
	files := machine.Files{}
	for _, name := range ids {
		files[name] = value.FileInfo{ID: name, Name: name, ContentType: cmp.Or(mime.TypeByExtension(path.Ext(name)), "application/octet-stream")}
	}
	return files, nil
}

// Call leaves it to a step to answer one whose result is used.
func (r *run) Call(call machine.Call) (*machine.Finish, error) {
	if r.calls = append(r.calls, call); call.WantsResult {
		r.unanswered = append(r.unanswered, call)
		return nil, nil
	}
	return &machine.Finish{Wait: call.Wait}, nil
}

func (r *run) Put(result *machine.Result) {
	in := result.Instance
	if i := r.index(in.ID); i >= 0 {
		r.instances[i] = in
	} else {
		r.instances = append(r.instances, in)
	}
	for _, event := range result.Events {
		r.record(event)
		var about struct{ Activity string }
		if event.Kind == machine.ActivityStarted && value.Unmarshal(event.Data, &about) == nil {
			r.paths[in.ID] = append(r.paths[in.ID], about.Activity)
		}
	}
	for _, effect := range result.Effects {
		if effect.Mail != nil || effect.Notice != nil {
			r.unsent = append(r.unsent, letter{effect, in.ID})
		} else if !effect.Alarm.IsZero() {
			r.alarms = append(r.alarms, alarm{effect.Alarm, in.ID})
		}
	}
}

// instance returns the newest of the process that a step names, or else the one that was
// started last: by a step, if any has.
func (r *run) instance(a args) (*machine.Instance, error) {
	process := a.text("process")
	for _, in := range slices.Backward(r.instances) {
		if in.Process == process || process == "" && (in.ID == r.started || r.started == 0 && !in.Transient()) {
			return in, nil
		}
	}
	return nil, errors.New(strings.Join(strings.Fields("no "+process+" instance has been started"), " "))
}

// args are the keys of a step.
type args map[string]any

func (a args) text(key string) string {
	literal, _ := a[key].(value.Literal)
	return literal.Text
}

func (a args) object(key string) (map[string]any, error) {
	object, isObject := a[key].(map[string]any)
	if !isObject && a[key] != nil {
		return nil, fmt.Errorf("%s must be keys with values", key)
	}
	return maps.Clone(object), nil
}
