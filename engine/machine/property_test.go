package machine_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
)

type dice struct{ *rand.Rand }

func pick[T any](d dice, items ...T) T { return items[d.IntN(len(items))] }

var people = []string{"u0", "u1", "u2", "u3", "u4", "root"}

// randomProcess has lines that lead only forward, unless it loops.
func randomProcess(d dice, loops bool) string {
	count := 2 + d.IntN(5)
	text := "process: P\ndata: { n: { type: Int, default: 0 } }\n" + pick(d, "", "", "onError: { then: continue }\n") + "activities:\n"
	for i := range count {
		next := fmt.Sprint("A", i+1)
		if i == count-1 {
			next = "end"
		}
		target := func() string {
			if j := d.IntN(count); j > i+1 || loops && j <= i {
				return fmt.Sprint("A", j)
			}
			return pick(d, "end", "end", "end", "stop")
		}
		keys := []string{
			pick(d, "", "", "join: all", "join: remaining"), pick(d, "", "", "", "", "precede: data.n < 2"), pick(d, "split: all", "split: all", ""),
			fmt.Sprintf("lines: [{ when: '%s', to: %s }, { to: %s }]", pick(d, "true", "data.n > 0", "2 / data.n > 0"), target(), next),
		}
		escalations := []string{"{ after: 3d, outcome: late }", "{ after: 1d, repeat: 1, do: [{ wait: 1h }] }"}
		if loops {
			escalations = append(escalations, fmt.Sprintf("{ after: 2d, goTo: A%d }", d.IntN(count)))
		}
		events := pick(d, "", "{ wait: 1d }, ", "{ set: { n: '${(data.n + 1) % 3}' } }, ")
		if d.IntN(5) > 0 {
			slots := pick(d, "1", "1", "2", "all", "each")
			if slots != "1" && d.IntN(2) == 0 {
				keys, escalations = append(keys, "order: serial"), append(escalations, "{ after: 1d, skip: true }")
			}
			escalations = append(escalations, "{ after: 1d, redirect: "+pick(d, "u4", "'group:b'")+" }")
			events += pick(d, "", "", fmt.Sprintf("{ client: Read%d, actions: [yes] }, ", i)) + fmt.Sprintf("{ client: Do%d, edit: [n], actions: [yes, no] }", i)
			keys = append(keys, "slots: "+slots, "allow: [sendBack, addApprover, recall]", pick(d, "", "exclude: [u0]"),
				"destinations: "+pick(d, "[u1, u2]", "['group:a']", "['group:a', 'group:b']", "[u1, 'group:b', u3]"),
				"outcomes: "+pick(d, "{ done: pending == 0 }", "{ lost: votes.no > 0, won: votes.yes * 2 > votes.total }"))
		}
		keys = append(keys, "events: ["+events+"]", pick(d, "", "escalations: ["+pick(d, escalations...)+"]"))
		text += fmt.Sprintf("  A%d: { %s }\n", i, strings.Join(slices.DeleteFunc(keys, func(key string) bool { return key == "" }), ", "))
	}
	return text + "---\ndirectory: { users: { u0: { groups: [a] }, u1: { groups: [a] }, u2: { groups: [a, b] }, u3: { groups: [b] }, u4: {}, root: { admin: true } } }"
}

// walk is an instance under random commands, with what its events have told.
type walk struct {
	dice
	t      *testing.T
	env    machine.Env
	in     *machine.Instance
	lastID ident.ID
	alarms []time.Time
	// starts counts each activity's starts, and restarts the commands that can go back.
	starts   map[string]int
	restarts int
	listed   map[string][]ident.ID
}

func (w *walk) command() (user string, _ machine.Command) {
	user = pick(w.dice, people...)
	var id ident.ID
	if live := slices.DeleteFunc(slices.Clone(w.in.Tasks), func(t *machine.Task) bool { return !t.Live() }); len(live) > 0 {
		t := pick(w.dice, live...)
		if id = t.ID; len(t.Holders()) > 0 && w.IntN(5) > 0 {
			user = pick(w.dice, w.env.Directory.Members(pick(w.dice, t.Holders()...))...).ID
		}
	}
	switch n, other := (data{"n": int64(w.IntN(3))}), pick(w.dice, people...); w.IntN(10) {
	case 0:
		return "root", pick[machine.Command](w.dice, machine.Retry{}, machine.Retry{}, machine.Update{Data: n}, machine.Update{Data: n}, machine.GoTo{Activity: "A1"},
			machine.Suspend{Resume: w.in.Flow.Suspended}, machine.SetDue{Task: id, At: w.env.Now}, machine.Redirect{Task: id, To: other})
	case 1:
		w.env.Now = w.env.Now.Add(time.Duration(w.IntN(40)) * time.Hour)
		w.alarms = slices.DeleteFunc(w.alarms, func(at time.Time) bool { return !at.After(w.env.Now) })
		return "", machine.Tick{}
	case 2:
		account := w.env.Directory.Account(user)
		account.Absence = pick(w.dice, nil, &directory.Absence{Until: w.env.Now.AddDate(1, 0, 0), StandIn: other})
		w.env.Directory = w.env.Directory.With([]directory.Account{account})
		return "", machine.Refresh{}
	case 3, 4, 5:
		return user, pick[machine.Command](w.dice, machine.OpenTask{Task: id, Lease: pick(w.dice, 0, time.Hour)}, machine.ReleaseTask{Task: id},
			machine.Save{Task: id, Data: n}, machine.Sleep{Task: id, Until: w.env.Now.Add(time.Hour)}, machine.Wake{Task: id}, machine.SendBack{Task: id},
			machine.Redirect{Task: id, To: pick(w.dice, other, "group:a"), Delegate: w.IntN(2) == 0}, machine.AddApprover{Task: id, User: other})
	default:
		return user, machine.Act{Task: id, Action: pick(w.dice, "yes", "yes", "no"), Data: pick(w.dice, nil, nil, n)}
	}
}

func (w *walk) step(in *machine.Instance, command machine.Command) (*machine.Result, error) {
	env, id := w.env, w.lastID
	env.NewID = func() ident.ID { id++; return id }
	return machine.Step(env, in, command)
}

// stepStored runs a command as the store does in a wide vote: on a state that
// has been through JSON, with only the task that it names until it asks for more.
func (w *walk) stepStored(command machine.Command) (*machine.Result, error) {
	stored, named := *w.in, struct{ Task ident.ID }{}
	stored.Flow = machine.Flow{}
	require.NoError(w.t, json.Unmarshal(encode(w.in.Flow), &stored.Flow))
	require.NoError(w.t, json.Unmarshal(encode(command), &named))
	stored.Tasks, stored.Partial = slices.DeleteFunc(slices.Clone(w.in.Tasks), func(t *machine.Task) bool { return t.ID != named.Task }), true
	result, err := w.step(&stored, command)
	if err != nil && fault.CodeOf(err) == fault.Internal {
		stored.Tasks, stored.Partial = w.in.Tasks, false
		return w.step(&stored, command)
	}
	return result, err
}

func encode(v any) []byte {
	text, _ := json.Marshal(v)
	return text
}

func (w *walk) do(user string, command machine.Command) {
	w.env.Caller = w.env.Directory.User(user)
	before := encode(w.in)
	result, err := w.step(w.in, command)
	again, againErr := w.stepStored(command)
	require.Equal(w.t, before, encode(w.in), "a step changed the state that it was given")
	if require.Equal(w.t, err, againErr); err != nil {
		require.NotEqual(w.t, fault.Internal, fault.CodeOf(err), err)
		return
	}
	require.Equal(w.t, string(encode([]any{result.Events, result.Instance.Flow})), string(encode([]any{again.Events, again.Instance.Flow})))
	require.True(w.t, result.Changed || slices.Equal(before, encode(result.Instance)), "a change would not be stored")
	switch command.(type) {
	case machine.GoTo, machine.SendBack:
		w.restarts++
	}
	w.in, w.lastID = result.Instance, w.lastID+100_000
	for _, effect := range result.Effects {
		w.alarms = append(w.alarms, effect.Alarm)
	}
	for _, event := range result.Events {
		w.hear(&bus.Entry{Event: event})
	}
}

func (w *walk) hear(e *bus.Entry) {
	var about struct{ Activity string }
	if e.Kind == machine.ActivityStarted && json.Unmarshal(e.Data, &about) == nil {
		w.starts[about.Activity]++
	}
	for _, u := range w.env.Directory.Users() {
		switch e.ChangeFor(u) {
		case bus.Added:
			w.listed[u.ID] = append(w.listed[u.ID], e.Task)
		case bus.Removed:
			w.listed[u.ID] = slices.DeleteFunc(w.listed[u.ID], func(id ident.ID) bool { return id == e.Task })
		}
	}
}

func (w *walk) checkTasks() {
	voted, live := map[string]bool{}, map[int]int{}
	for _, t := range w.in.Tasks {
		if vote := fmt.Sprint(t.Branch, t.ClientEvent, t.Owner); t.Status == machine.Done {
			require.False(w.t, voted[vote], "%s voted twice", t.Owner)
			require.NotContains(w.t, t.Excluded, t.Owner)
			voted[vote] = true
		} else if t.Live() {
			live[t.Branch]++
		}
	}
	for _, b := range w.in.Flow.Branches {
		if b.Side == nil && b.Round != nil {
			require.Equal(w.t, live[b.ID], b.Round.Live)
			delete(live, b.ID)
		}
	}
	require.Empty(w.t, live, "tasks outlived their branch")
	for _, u := range w.env.Directory.Users() {
		var worklist []ident.ID
		for _, t := range w.in.Tasks {
			if slices.ContainsFunc(t.Offers(), func(o directory.Offer) bool { return o.Reaches(u) }) {
				worklist = append(worklist, t.ID)
			}
		}
		require.ElementsMatch(w.t, worklist, w.listed[u.ID], "the events tell %s of another worklist", u.ID)
	}
}

// checkWaits sees that each branch of an active instance has something that can move it.
func (w *walk) checkWaits() {
	if w.in.State != machine.Active {
		return
	}
	require.True(w.t, slices.ContainsFunc(w.in.Flow.Branches, func(b *machine.Branch) bool { return b.Gate != machine.AtJoin }), "it waits for nothing")
	alarmed := func(due time.Time) bool {
		return slices.ContainsFunc(w.alarms, func(at time.Time) bool { return !at.After(due) })
	}
	for _, b := range w.in.Flow.Branches {
		require.True(w.t, b.Gate != "" || b.Wait != nil && alarmed(b.Wait.Until) || b.Wait == nil && b.Round != nil && b.Round.Live > 0, "%s is stuck", b.Activity)
	}
	for _, timer := range w.in.Flow.Timers {
		require.True(w.t, alarmed(timer.At), "a timer has no alarm")
	}
	for _, t := range w.in.Tasks {
		require.True(w.t, !t.Live() || t.Status == machine.Sleeping || slices.ContainsFunc(t.Offers(), w.env.Directory.Anyone), "nobody can do %s", t.ClientEvent)
	}
}

func TestRandomProcessesUnderRandomCommands(t *testing.T) {
	states, joined := map[machine.State]int{}, 0
	for seed := range uint64(400) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			d, loops := dice{rand.New(rand.NewPCG(seed, 1))}, seed%3 == 0
			source := randomProcess(d, loops)
			t.Log(source)
			w := &walk{dice: d, t: t, env: envOf(t, source), starts: map[string]int{}, listed: map[string][]ident.ID{}}
			w.in = machine.New(w.env.Catalog["P"], 1)
			w.do("u0", machine.Start{})
			for i := 0; i < 60 && len(w.in.Tasks) < 100 && len(w.in.Flow.Branches) < 100; i++ {
				user, command := w.command()
				t.Logf("%s %T%+[2]v", user, command)
				w.do(user, command)
				w.checkTasks()
				w.checkWaits()
				_, err := machine.Slip(w.env, w.in)
				require.NoError(t, err)
			}
			for _, join := range w.env.Catalog["P"].Newest.Joins {
				require.True(t, loops || w.starts[join.Name] <= 1+w.restarts, "the join %s started %d times", join.Name, w.starts[join.Name])
				joined += w.starts[join.Name]
			}
			states[w.in.State]++
		})
	}
	require.Greater(t, min(states[machine.Completed], states[machine.Active], states[machine.Failed], joined), 10, "the walks are too tame: %v", states)
}

func envOf(t *testing.T, source string) machine.Env {
	t.Helper()
	project, err := definition.Read([]definition.File{{Name: "p.yaml", Content: []byte(source)}}, nil)
	require.NoError(t, err)
	catalog, _, err := definition.Catalog{}.With(project.Processes, nil)
	require.NoError(t, err)
	accounts, _ := project.Relist(&directory.Directory{}, nil)
	return machine.Env{Catalog: catalog, Shared: project.Shared, Directory: (&directory.Directory{}).With(accounts), Now: time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)}
}
