package machine_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/value"
)

type data = map[string]any

// run is an instance that a test moves.
type run struct {
	t   *testing.T
	env machine.Env
	*machine.Instance
}

func start(t *testing.T, process string, given data) *run {
	t.Helper()
	env, ids := envOf(t, process+`
---
directory: { users: { ann: { manager: ben, groups: [desk] }, ben: { title: Team Lead, groups: [desk] }, root: { admin: true } } }`), ident.NewSource(1)
	env.NewID = func() ident.ID { return ids.Next(env.Now) }
	env.Directory = env.Directory.With([]directory.Account{{ID: "gone", Profile: directory.Profile{Groups: []string{"former"}}, Disabled: true}})
	r := &run{t: t, Instance: machine.New(env.Catalog["P"], env.NewID()), env: env}
	require.NoError(t, r.do("ann", machine.Start{Data: given}))
	return r
}

// do also checks that the step leaves the state that it was given alone.
func (r *run) do(user string, command machine.Command) error {
	r.t.Helper()
	before, _ := json.Marshal(r.Instance)
	r.env.Caller = r.env.Directory.User(user)
	result, err := machine.Step(r.env, r.Instance, command)
	after, _ := json.Marshal(r.Instance)
	require.Equal(r.t, before, after)
	if err == nil {
		r.Instance = result.Instance
	}
	return err
}

func (r *run) task() *machine.Task { return r.Tasks[len(r.Tasks)-1] }

func (r *run) act(user, action string, given data) error {
	r.t.Helper()
	return r.do(user, machine.Act{Task: r.task().ID, Action: action, Data: given})
}

func TestAFailingRuleStopsTheInstanceWithItsCause(t *testing.T) {
	const work = `events: [{ client: Do, actions: [done] }]`
	for activity, want := range map[string]string{
		`lines: [{ when: data.n > 1, to: end }, { to: end }]`:      "data.n > 1: data.n is empty",
		`lines: [{ when: data.n == 1, to: end }]`:                  "no line matches",
		`lines: [{ to: A }]`:                                       "1000 activities ran with no wait between them",
		`events: [{ set: { who: ben, n: "${0 - 1}" } }]`:           "n: must be at least 0",
		`destinations: ["${data.who}", ben], ` + work:              "the destination ${data.who} is empty",
		`destinations: ["group:${data.who}"], ` + work:             "data.who is empty",
		`destinations: [{ to: ben, when: data.n == 1 }], ` + work:  "the destinations come to nobody",
		`destinations: [group:former, nobody], ` + work:            "the destinations come to nobody",
		`destinations: [group:desk], exclude: [ann, ben], ` + work: "the destinations come to nobody",
	} {
		r := start(t, `{ process: P, data: { n: { type: Int, min: 0 }, who: String }, activities: { A: { `+activity+` } } }`, nil)
		require.Equal(t, machine.Failed, r.State, activity)
		require.Contains(t, r.Errors[0].Message, want)
		require.Empty(t, r.Tasks)
		require.Empty(t, r.Data, "a set that fails writes nothing")
		require.NoError(t, r.do("root", machine.Cancel{}))
	}
}

func TestFourEyes(t *testing.T) {
	r := start(t, `
process: P
folio: ${data.first} then ${data.second}
data: { first: String, second: String, by: { type: User, default: "${originator.manager}" }, at: DateTime }
activities:
  One:
    destinations: [group:Desk]
    events: [{ client: First, actions: [sign] }, { set: { first: "${actor.id}" } }]
    lines: [{ to: Two }]
  Two:
    destinations: [group:desk, "title:TEAM LEAD"]
    exclude: ["${activities.One.actors}", "${actor.manager}"]
    events:
      - { client: Second, actions: [sign], priority: "${data.first.size()}" }
      - set: { second: "${data.first}", first: "${actor.id}", at: "${now()}" }`, nil)
	require.Equal(t, "ben", r.Data["by"])
	require.NoError(t, r.act("ben", "sign", nil))
	require.Equal(t, []string{"group:desk", "title:team lead"}, r.task().Assignees)
	require.EqualValues(t, 3, r.task().Priority)
	require.Equal(t, fault.Forbidden, fault.CodeOf(r.act("ben", "sign", nil)))
	require.NoError(t, r.act("ann", "sign", nil))
	require.Equal(t, machine.Completed, r.State)
	require.Equal(t, "ann then ben", r.Folio, "a set reads the data as it was before")
	require.Equal(t, "2027-01-04T09:00:00Z", value.Text(r.Data["at"]))
	require.EqualValues(t, 2, r.Revision)
}

func TestASlotKeepsItsDataThroughAnActivityButNotIntoTheNextRound(t *testing.T) {
	r := start(t, `
process: P
data: { seen: String, choice: { type: String, input: true } }
activities:
  A:
    destinations: [ann]
    data: { note: { type: String, required: true }, grade: { type: Int, default: 3 } }
    events:
      - { client: Write, actions: [next] }
      - { client: Decide, edit: [choice], actions: [{ name: again, require: [choice] }] }
      - set: { seen: "${slots[0].data.note} ${slots[0].data.grade} ${outcome}" }
    lines: [{ to: A }]`, data{"choice": "the originator's"})
	require.EqualError(t, r.act("ann", "next", nil), "note: is required")
	require.NoError(t, r.act("ann", "next", data{"note": "fine"}))
	require.EqualError(t, r.act("ann", "again", nil), "choice: is required for again")
	require.NoError(t, r.act("ann", "again", data{"choice": "mine"}))
	require.Equal(t, "fine 3 again", r.Data["seen"])
	require.Empty(t, r.task().Data)
}

func TestOpenTasksFollowTheData(t *testing.T) {
	r := start(t, `
process: P
data: { n: Int }
activities:
  A:
    destinations: [ann]
    events: [{ client: Do, actions: [done], instructions: "Pay ${data.n + 1}", platforms: { Web: "/f/${data.n}" } }]`, data{"n": int64(1)})
	require.NoError(t, r.do("root", machine.Update{Data: data{"n": int64(5)}}))
	require.Equal(t, "Pay 6", r.task().Instructions)
	require.Equal(t, map[string]string{"web": "/f/5"}, r.task().URLs)
	require.ErrorContains(t, r.do("root", machine.Update{Data: data{"n": nil}}), "data.n is empty")
	require.NoError(t, r.do("root", machine.Update{Data: data{"n": int64(5)}, Revision: new(int64(1))}))
	require.EqualValues(t, 1, r.Revision, "a write that changes nothing does not count")
}

func TestAStepAsksForWhatItLacks(t *testing.T) {
	r := start(t, `
process: P
data: { used: String, unused: String }
activities:
  A: { destinations: [ann], events: [{ client: Do, actions: [done] }], lines: [{ when: data.used == "x", to: end }] }`, nil)
	maps.Copy(r.Data, data{"used": machine.Unloaded{}, "unused": machine.Unloaded{}})
	require.Equal(t, &machine.Need{Fields: []string{"used"}}, r.act("ann", "done", nil))
	r.Data["used"] = "x"
	require.NoError(t, r.act("ann", "done", nil))
	require.Equal(t, machine.Completed, r.State)
}

func TestAComputedFieldIsWorkedOutOnlyIfItCanDiffer(t *testing.T) {
	r := start(t, `
process: P
data:
  lines: { type: Int, list: true }
  note: Int
  total: { type: Int, computed: "sum(data.lines.map(n, n * 2))" }
  next: { type: Int, computed: data.total + 1 }
  seen: { type: DateTime, computed: now() }
  boss: { type: String, computed: originator.manager }
activities:
  A: { destinations: [ann], events: [{ client: Do, actions: [done] }] }`, data{"lines": []any{int64(1)}})
	lines := r.Data["lines"]
	r.Data["lines"], r.env.Now = machine.Unloaded{}, r.env.Now.Add(time.Hour)
	r.env.Directory = r.env.Directory.With([]directory.Account{{ID: "ann", Profile: directory.Profile{Manager: "root"}}})
	require.NoError(t, r.do("root", machine.Update{Data: data{"note": int64(1)}}))
	require.EqualValues(t, 3, r.Data["next"])
	require.Equal(t, "root", r.Data["boss"])
	require.WithinDuration(t, r.env.Now, r.Data["seen"].(time.Time), time.Millisecond)

	r.Data["lines"] = lines
	require.NoError(t, r.do("root", machine.Update{Data: data{"lines": []any{int64(2), int64(3)}}}))
	require.EqualValues(t, 11, r.Data["next"])
}

func TestAnActionInOneOfManyBranchesNeedsNoOtherTask(t *testing.T) {
	process := "process: P\nstart: [A0, A1, A2, A3, A4, A5, A6, A7]\nactivities:\n  End: { join: all }\n"
	for i := range 8 {
		process += fmt.Sprintf("  A%d: { destinations: [ann], events: [{ client: Do%[1]d, actions: [done] }], lines: [{ to: End }] }\n", i)
	}
	r := start(t, process, nil)
	require.True(t, r.Wide())
	for _, task := range r.Tasks {
		require.Equal(t, machine.Active, r.State)
		r.Tasks, r.Partial = []*machine.Task{task}, true
		require.NoError(t, r.act("ann", "done", nil))
	}
	require.Equal(t, machine.Completed, r.State)
}
