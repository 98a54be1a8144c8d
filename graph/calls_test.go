package graph_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store"
)

const enrolment = `
process: Hire
data: { person: Int, name: String, team: Int, colleagues: Int, lead: String, pay: Decimal }
activities:
  Enter:
    events:
      - call: { object: Person, method: create, with: { id: "${data.person}", name: "${data.name}", teamId: "${data.team}", salary: 0.1 }, into: { pay: "${result.salary + 0.2}" } }
      - call: { object: Person, method: list, with: { teamId: "${data.team}" }, into: { colleagues: "${result.size()}" } }
      - call: { object: Team, method: read, with: { id: "${data.team}" }, into: { lead: lead } }
      - call: { object: Person, method: update, with: { id: 1, name: "Pia, who hired ${data.person}" } }
---
{ smartobject: Person, table: person, methods: [read, list, create, update] }
---
{ smartobject: Team, table: team }
---
directory: { users: { ann: {}, root: { admin: true } } }`

const hire = `mutation($person: Int, $team: Int) { hireStart(input: {person: $person, name: "Sam", team: $team}) { id _state _errors { message event } colleagues lead pay } }`

func TestACallCommitsWithItsStep(t *testing.T) {
	node := withTables(t, staffTables, enrolment)
	ann, root := node.As("ann"), node.As("root")
	equalJSON(t, `["COMPLETED", 3, "ann", "0.3"]`, ann.Get(hire, vars{"person": 4, "team": 1}).Get("[_state,colleagues,lead,pay]"))
	require.JSONEq(t, `[{"name": "Pia, who hired 4"}]`, node.json("table changes"))
	equalJSON(t, `[["ann", "create"], ["ann", "update"]]`, root.Get(`{ events(kinds: [OBJECT_CHANGED]) { nodes { actor { id } data } } }`).Get("nodes.#.[actor.id,data.method]"))

	failed := ann.Get(hire, vars{"person": 5, "team": 9})
	equalJSON(t, `[{"event": "Person.create", "message": "teamId: refers to a row that does not exist (person_team_id_fkey)"}]`, failed.Get("_errors"))
	node.exec("insert into team values (9, 'cy')")
	equalJSON(t, `{"_state": "COMPLETED", "lead": "cy"}`, root.Get(`mutation($id: ID!) { instanceRetry(id: $id) { _state ... on Hire { lead } } }`, vars{"id": failed.Get("id").Str}))

	// A step that cannot be stored takes its rows with it.
	node.exec("alter table routeslip.instance add check (data->>'person' <> '6')")
	ann.Refused("INTERNAL", hire, vars{"person": 6, "team": 1})
	require.JSONEq(t, `[{"count": 5}]`, node.json("select count(*) from person"))
}

func TestCallsOnOneRowFromManyCommandsAreEachMadeOnce(t *testing.T) {
	node := withTables(t, staffTables, enrolment)
	clients := []*client{node.As("ann"), node.As("root"), node.As("ann").At(graphtest.Join(t, node.Database).URL)}
	var working sync.WaitGroup
	for i := range 60 {
		working.Go(func() {
			body, err := clients[i%3].Try(hire, vars{"person": 10 + i, "team": 2})
			assert.NoError(t, err)
			assert.Equal(t, "COMPLETED", body.Get("data.hireStart._state").Str, body.Raw)
		})
	}
	working.Wait()
	require.JSONEq(t, `[{"count": 60, "names": 60}]`, node.json("select count(*), count(distinct name) names from changes"))
}

func TestACallToAnotherDatabase(t *testing.T) {
	url := graphtest.Database(t)
	erp := tables{t: t, db: graphtest.Connect(t, url)}
	erp.exec(staffTables)
	node := graphtest.Open(t, graphtest.Database(t), graph.Options{Options: store.Options{Connections: map[string]string{"erp": url}}})
	require.NoError(t, node.TryDeploy(edited(t, enrolment, "table: person", "table: person, connection: erp", "table: team", "table: team, connection: erp")))
	ann := node.As("ann")
	ends := ann.Subscribe(`subscription { hireEvents(kinds: [INSTANCE_COMPLETED, INSTANCE_FAILED]) { instance { lead pay _errors { message } } } }`)
	ann.Get(hire, vars{"person": 4, "team": 2})
	equalJSON(t, `{"lead": "ben", "pay": "0.3", "_errors": []}`, ends.Next().Get("instance"))
	ann.Get(hire, vars{"person": 4, "team": 2})
	require.Equal(t, "id: is taken by another row (person_pkey)", ends.Next().Get("instance._errors.0.message").Str)
	require.JSONEq(t, `[{"name": "Pia, who hired 4"}]`, erp.json("table changes"))
}

func TestFaultsInACallAreNamed(t *testing.T) {
	node := withTables(t, staffTables, enrolment)
	for call, want := range map[string]string{
		`object: Team, method: delete, with: { id: 1 }`:          "Team does not have the method delete",
		`object: Person, method: update, with: { name: x }`:      "Person.update needs id",
		`object: Person, method: create, with: { id: 1 }`:        "Person.create needs name",
		`object: Person, method: read, with: { id: "${'one'}" }`: "but Int is needed",
		`object: Person, method: list, with: { team: 1 }`:        `unknown field "team"; did you mean "teamId"?`,
	} {
		require.ErrorContains(t, node.TryDeploy(fmt.Sprintf("{ process: P, activities: { A: { events: [{ call: { %s } }] } } }", call)), want)
	}
}

func TestATriggersErrorDoesNotShowAHiddenField(t *testing.T) {
	node := withTables(t, `create table pay (id int primary key, amount int);
		create function cap() returns trigger language plpgsql as $$ begin raise exception '% is too much', new.amount; end $$;
		create trigger cap before insert on pay for each row execute function cap()`, `
process: Raise
data: { amount: { type: Int, default: 987654, visibleTo: [group:hr] } }
activities:
  Enter: { events: [{ call: { object: Pay, method: create, with: { id: 1, amount: "${data.amount}" } } }] }
---
{ smartobject: Pay, table: pay, methods: [create] }
---
directory: { users: { ann: {}, hal: { groups: [hr] } } }`)
	const start = `mutation { raiseStart(input: {}) { _state _errors { message } _history { nodes { data } } } }`
	seen := node.As("ann").Get(start)
	require.Equal(t, "ERROR", seen.Get("_state").Str)
	require.NotContains(t, seen.Raw, "987654")
	require.Contains(t, node.As("hal").Get(start).Get("_errors.0.message").Str, "987654 is too much")
	require.NotContains(t, node.json("select data from reporting.events"), "987654")
}
