package graph_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

const audited = `
settings: { limit: 10, password: first-secret }
---
{ schedule: Nightly, cron: "0 3 * * *" }
---
{ process: Note, activities: { Read: { destinations: [root], events: [{ client: Read, actions: [done] }] } } }`

func TestEveryChangeOfAnAdministratorIsAuditedOrDoesNotHappen(t *testing.T) {
	node := graphtest.Start(t, noting, notingPolicy("!"), audited)
	root, key := keyFrom(t, node.As("root").Admin(), vars{"user": "root"})
	admin, db := root.Admin(), graphtest.Connect(t, node.Database)
	root.Get(`mutation { goRaise { cursor } }`)
	letter, note := deadLetter(t, root).Get("id").Str, root.Get(`mutation { noteStart { id _tasks { id } } }`)
	root.Get(`mutation($id: ID!) { noteReadDone(id: $id) { id } }`, vars{"id": note.Get("_tasks.0.id").Str})
	state := func() string {
		return admin.Do(`{ users { id admin groups } keys { id revokedAt } settings { json } schedules { paused } deployments { id }
			identities(user: "kim") { subject } deadLetters { id } }`).Raw + root.Do(`{ instances { totalCount } me { outOfOffice { until } } }`).Raw
	}
	untried := list(admin.Get(`{ __type(name: "Mutation") { fields { name } } }`).Get("fields.#.name"))
	for _, step := range []struct {
		*client
		mutation string
		want     []string
	}{
		{admin, `userSet(id: "Kim", input: {groups: ["a"], admin: true}) { id }`, []string{"user kim: added, +group:a, +admin"}},
		{admin, `keyCreate(user: "kim", label: "bi", scopes: [READ], expiresAt: "2999-01-01T00:00:00Z") { token }`,
			[]string{`user kim: key 3 "bi" created: scopes read; expires 2999-01-01T00:00:00Z`}},
		{admin, `keyRevoke(id: 3) { id }`, []string{`user kim: key 3 "bi" revoked`}},
		{admin, `identityLink(issuer: "i", subject: "s", user: "kim")`, []string{`user kim: linked to subject "s" of "i"`}},
		{admin, `identityUnlink(issuer: "i", subject: "s")`, []string{`user kim: unlinked from subject "s" of "i"`}},
		{admin, `settingSet(name: "limit", value: 20) { name }`, []string{"setting limit: 10 → 20"}},
		{admin, `settingSet(name: "password", value: "second-secret") { name }`, []string{"setting password: changed"}},
		{admin, `schedulePause(name: "Nightly") { name }`, []string{"schedule Nightly: paused"}},
		{admin, `scheduleResume(name: "Nightly") { name }`, []string{"schedule Nightly: resumed"}},
		{admin, `staffLoad(people: [{id: "lee", title: "Clerk"}]) { added }`, []string{`user lee: added, title "Clerk"`, "staff list staff: 1 added, 0 changed, 0 disabled"}},
		{admin, `deploy(project: "p", files: [{name: "p.yaml", content: "settings: { pin: third-secret }\n---\ndirectory: { users: { lee: { admin: true } } }"}]) { changes }`,
			[]string{"user lee: +admin", "setting pin: changed", "project p: deployed"}},
		{admin, `deadLetterRetry(id: "` + letter + `")`, []string{"policy Note: dead letter " + letter + " retried"}},
		{admin, `deadLetterDrop(id: "` + letter + `")`, []string{"policy Note: dead letter " + letter + " dropped"}},
		{root, `outOfOfficeSet(to: "kim", from: "2998-01-01T00:00:00Z", until: "2999-01-01T00:00:00Z") { id }`,
			[]string{"user root: covered by kim from 2998-01-01T00:00:00Z until 2999-01-01T00:00:00Z"}},
		{root, `instanceErase(id: "` + note.Get("id").Str + `") { id }`, []string{"process Note: instance " + note.Get("id").Str + " erased"}},
	} {
		action, _, _ := strings.Cut(step.mutation, "(")
		untried = slices.DeleteFunc(untried, func(name string) bool { return name == action })
		if action == "deadLetterDrop" {
			deadLetter(t, root) // once its retry has failed
		}
		before, newest := state(), admin.Get(`{ audit(first: 1) { id } }`).Get("0.id").Int()
		_, err := db.Exec(t.Context(), "alter table routeslip.audit add constraint shut check (false) not valid")
		require.NoError(t, err)
		step.Refused("INTERNAL", "mutation { "+step.mutation+" }")
		require.Equal(t, before, state(), action)
		// The sequence goes back, so that a key has the id that is expected of it.
		_, err = db.Exec(t.Context(), "alter table routeslip.audit drop constraint shut; select setval('routeslip.api_key_id_seq', max(id)) from routeslip.api_key")
		require.NoError(t, err)

		step.Get("mutation { " + step.mutation + " }")
		var got []string
		for _, e := range admin.Get(`{ audit { id actor key action subject change } }`).Array() {
			if e.Get("id").Int() == newest {
				break
			}
			require.Equal(t, []string{"root", key, action}, list(e.Get("[actor,key,action]")))
			got = append(got, e.Get("subject").Str+": "+e.Get("change").Str)
		}
		require.Equal(t, step.want, got)
	}
	require.Empty(t, untried, "each mutation of the admin API needs a step")
	require.NotRegexp(t, "-secret|rsk_", admin.Get(`{ audit(first: 1000) { subject change } }`).Raw)
}

func TestTheAuditIsFilteredAndPaged(t *testing.T) {
	node := graphtest.Start(t, noting, audited)
	admin := node.As("root").Admin()
	key, id := keyFrom(t, admin, vars{"user": "root"})
	signedInWith(t, key).Submit("/admin/graphql", vars{"query": `mutation { userSet(id: "root", input: {title: "Chief"}) { id } }`})
	admin.Get(`mutation { userSet(id: "root", input: {title: "Chief"}) { id } settingSet(name: "limit", value: 10) { name }
		scheduleResume(name: "Nightly") { name } staffLoad(people: [{id: "lee"}], dryRun: true) { added } }`)

	const fields = `{ actor key action }`
	equalJSON(t, `[{"actor": "root", "key": "`+id+`", "action": "userSet"}]`, admin.Get(`{ audit(first: 1) `+fields+` }`))
	equalJSON(t, `[{"actor": null, "key": null, "action": "token"}]`, admin.Get(`{ audit(action: "token") `+fields+` }`))
	require.Equal(t, []string{"userSet", "keyCreate"}, list(admin.Get(`{ audit(actor: "ROOT") { action } }`).Get("#.action")))
	after := admin.Get(`{ audit(subject: "user root", first: 2) { id } }`).Get("1.id").Str
	require.Equal(t, []string{"token", "deploy"}, list(admin.Get(`{ audit(subject: "user root", after: "`+after+`") { action } }`).Get("#.action")))
	require.Empty(t, admin.Get(`{ audit(subject: "\u0000") { id } }`).Array())
}
