package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/outbound"
	"github.com/routeslip/routeslip/engine/value"
)

func (r *run) step(step definition.ScenarioStep) (err error) {
	a := args(step.Args)
	switch step.Verb {
	case "expect":
		return r.expect(a)
	case "clock", "advance":
		to, err := r.moment(a, step.Verb)
		if err != nil {
			return err
		}
		return r.advance(to)
	case "settings":
		err = r.setSettings(a)
	case "directory":
		err = r.setUsers(step.Users)
	case "respond":
		err = r.respond(a)
	case "raise":
		err = r.raise(a)
	case "answer":
		err = r.answer(a)
	default:
		err = r.asUser(step.Verb, a)
	}
	if err != nil {
		return err
	}
	return r.advance(r.env.Now) // a deadline may be in the past
}

func (r *run) asUser(verb string, a args) error {
	u := r.env.Directory.User(directory.Fold(a.text("as")))
	if u == nil {
		return fmt.Errorf("no directory document lists the user %q", a.text("as"))
	}
	data, err := a.object("data")
	switch process := r.env.Catalog[a.text("process")]; {
	case err != nil:
		return err
	case process == nil && a["process"] != nil:
		return fmt.Errorf("there is no process %q", a.text("process"))
	case verb == "outOfOffice":
		return r.setAbsence(u, a)
	case verb == "start":
		in := machine.New(process, r.env.NewID())
		if err = r.do(u, in, machine.Start{Data: data}); err == nil {
			r.started = in.ID
		}
		return err
	}
	comment := a.text("comment")
	command := map[string]machine.Command{
		"update": machine.Update{Data: data}, "cancel": machine.Cancel{Comment: comment}, "recall": machine.Cancel{Comment: comment, Recall: true},
		"suspend": machine.Suspend{}, "resume": machine.Suspend{Resume: true}, "retry": machine.Retry{},
		"goTo": machine.GoTo{Activity: a.text("activity"), Comment: comment},
	}[verb]
	if command == nil && verb != "finish" {
		return r.onTask(verb, u, a, data)
	}
	in, err := r.instance(a)
	if err != nil {
		return err
	}
	if verb == "finish" {
		finish := machine.FinishAsync{Data: data}
		for _, b := range slices.Backward(in.Flow.Branches) {
			if b.Wait != nil && cmp.Or(a.text("event"), b.Wait.Name) == b.Wait.Name {
				finish.Wait = b.Wait.ID
			}
		}
		command = finish
	}
	return r.do(u, in, command)
}

func (r *run) onTask(verb string, u *directory.User, a args, data map[string]any) error {
	in, t := r.task(u, a)
	if t == nil {
		return fmt.Errorf("there has been no task %s", a.text("task"))
	}
	at, err := r.moment(a, cmp.Or(map[string]string{"open": "lease", "sleep": "until"}[verb], "at"))
	if err != nil {
		return err
	}
	id, comment := t.ID, a.text("comment")
	return r.do(u, in, map[string]machine.Command{
		"act":  machine.Act{Task: id, Action: a.text("action"), Data: data, Comment: comment},
		"save": machine.Save{Task: id, Data: data, Comment: comment},
		"open": machine.OpenTask{Task: id, Lease: max(at.Sub(r.env.Now), 0)}, "release": machine.ReleaseTask{Task: id},
		"redirect": machine.Redirect{Task: id, To: a.text("to"), Comment: comment},
		"delegate": machine.Redirect{Task: id, To: a.text("to"), Comment: comment, Delegate: true},
		"sleep":    machine.Sleep{Task: id, Until: at}, "wake": machine.Wake{Task: id}, "setDue": machine.SetDue{Task: id, At: at},
		"sendBack":    machine.SendBack{Task: id, Activity: a.text("activity"), Comment: comment},
		"addApprover": machine.AddApprover{Task: id, User: a.text("user")},
	}[verb])
}

func onWorklist(t *machine.Task, u *directory.User) bool {
	return u.HoldsAny(t.Holders()) && !u.HoldsAny(t.Excluded)
}

// task finds the one that a step means: of those that fit its keys, the oldest
// that is the user's own, or else any, so that a refusal can be expected.
func (r *run) task(u *directory.User, a args) (in *machine.Instance, best *machine.Task) {
	name, bestRank := a.text("task"), 0
	whose, _ := directory.Principal(a.text("for"))
	for _, candidate := range r.instances {
		for _, t := range candidate.Tasks {
			if name != "" && name != t.ClientEvent || whose != "" && !slices.Contains(t.Assignees, whose) || cmp.Or(a.text("process"), candidate.Process) != candidate.Process {
				continue
			}
			rank := 1
			for i, holds := range []bool{t.Live(), u.HoldsAny(t.Assignees) || u.HoldsAny(t.Former), onWorklist(t, u)} {
				if holds {
					rank += 1 << i
				}
			}
			if rank > bestRank {
				in, best, bestRank = candidate, t, rank
			}
		}
	}
	return in, best
}

// respond answers the oldest request that waits, for good: there are no retries here.
func (r *run) respond(a args) error {
	for _, c := range r.requests() {
		if cmp.Or(a.text("process"), c.in.Process) != c.in.Process {
			continue
		}
		finish := machine.Finish{Wait: c.wait, Error: a.text("error")}
		status, err := strconv.Atoi(cmp.Or(a.text("status"), "200"))
		if err != nil {
			return errors.New("status must be a number")
		}
		body, err := value.JSON.Read(a["body"])
		if err != nil {
			return fmt.Errorf("body %w", err)
		}
		if failure := cmp.Or(c.err, outbound.CheckStatus(status)); failure != nil {
			finish.Error, finish.Refused = failure.Error(), outbound.IsPermanent(failure)
		}
		finish.Response = &outbound.Response{Status: status, ContentType: "application/json", Body: []byte(value.Text(body))}
		return r.do(nil, c.in, finish)
	}
	return errors.New("no http event waits for a response")
}

// answer gives the oldest call that waits its rows, or fails it.
func (r *run) answer(a args) error {
	if len(r.unanswered) == 0 {
		return errors.New("no call waits for an answer")
	}
	call := r.unanswered[0]
	r.unanswered = r.unanswered[1:]
	rows := r.env.Shared.Objects[call.Object].Type()
	rows.List = call.Method == definition.ListRows
	result, err := rows.Read(a["result"])
	if err != nil {
		return fmt.Errorf("result: %s", err.Error())
	}
	in, _ := r.Get(call.Instance)
	return r.do(nil, in, machine.Finish{Wait: call.Wait, Error: a.text("error"), Result: result})
}

func (r *run) setSettings(a args) error {
	given, err := a.object("settings")
	shared := *r.env.Shared
	shared.Settings, r.env.Shared = maps.Clone(shared.Settings), &shared
	for name, raw := range given {
		setting, known := shared.Settings[name]
		if !known {
			return fmt.Errorf("there is no setting %q", name)
		}
		if setting.Value, err = setting.Accept(raw); err != nil {
			return fmt.Errorf("%s %w", name, err)
		}
		shared.Settings[name] = setting
	}
	return err
}

func (r *run) setUsers(users directory.Listing) error {
	var accounts []directory.Account
	for id, profile := range users {
		account := r.env.Directory.Account(id)
		account.Profile = profile
		accounts = append(accounts, account)
	}
	r.env.Directory = r.env.Directory.With(accounts)
	return r.refresh()
}

func (r *run) setAbsence(u *directory.User, a args) error {
	account := u.Account
	from, fromErr := r.moment(a, "from")
	until, untilErr := r.moment(a, "until")
	if account.Absence = nil; a["to"] != nil || a["from"] != nil || a["until"] != nil {
		account.Absence = &directory.Absence{From: from, Until: until, StandIn: a.text("to")}
		if err := cmp.Or(fromErr, untilErr, r.env.Directory.CheckAbsence(u.ID, account.Absence, r.env.Now)); err != nil {
			return err
		}
		r.alarms = append(r.alarms, alarm{at: from}, alarm{at: until})
	}
	r.env.Directory = r.env.Directory.With([]directory.Account{account})
	return r.refresh()
}
