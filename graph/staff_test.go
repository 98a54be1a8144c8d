package graph_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	lists "github.com/routeslip/routeslip/engine/directory/staff"
	"github.com/routeslip/routeslip/graph/admin"
	"github.com/routeslip/routeslip/graph/graphtest"
)

// staffRoom is a node whose administrator root loads lists.
type staffRoom struct {
	*graphtest.Node
	t    *testing.T
	root *graphtest.Client
}

func openStaffRoom(t *testing.T, users string) staffRoom {
	n := graphtest.Start(t, "directory: { users: { root: { admin: true }, "+users+" } }")
	return staffRoom{n, t, n.As("root").Admin()}
}

func (r staffRoom) try(text string, load lists.Load) (*lists.Plan, error) {
	list, err := lists.Read(strings.NewReader(text), lists.Options{})
	require.NoError(r.t, err)
	load.List, load.People = "staff", list.People
	return admin.LoadStaff(r.t.Context(), r.URL, r.root.Token, load)
}

func (r staffRoom) load(text string, load lists.Load, changes ...string) *lists.Plan {
	r.t.Helper()
	plan, err := r.try(text, load)
	require.NoError(r.t, err)
	require.Equal(r.t, strings.Join(changes, "\n"), strings.Join(plan.Changes, "\n"))
	return plan
}

func (r staffRoom) user(id, fields string) string {
	return r.root.Get(`{ user(id: "` + id + `") { ` + fields + ` } }`).Raw
}

func TestAStaffListMergesWithFilesAndEdits(t *testing.T) {
	r := openStaffRoom(t, "ada: { groups: [board] }, eve:")
	r.root.Get(`mutation { userSet(id: "eve", input: { disabled: true }) { id } }`)
	const first = "id,name,manager,groups\nada,Ada,ada,staff\n010,Bob,Ada,\"staff,sales\"\neve,,,"
	added := []string{`+ 010: name "Bob", manager "ada", +group:sales, +group:staff`, `~ ada: name "Ada", +group:staff`}
	r.load(first, lists.Load{DryRun: true}, added...)
	require.Equal(t, "null", r.user("010", "id"))
	r.load(first, lists.Load{}, added...)
	require.JSONEq(t, `{"disabled":true}`, r.user("eve", "disabled"))

	r.root.Get(`mutation { userSet(id: "010", input: { name: "Robert" }) { id } }`)
	r.load(first, lists.Load{})
	r.load("id,title\nada,Chair\n010,\neve,", lists.Load{}, `~ ada: title "Chair"`)
	r.load("id,name,groups\nada,Ada,\n010,Bobby,staff\neve,,", lists.Load{}, `~ 010: name "Robert" → "Bobby", -group:sales`, "~ ada: -group:staff")

	require.NoError(t, r.TryDeploy("directory: { users: { root: { admin: true } } }"))
	require.JSONEq(t, `{"disabled":false,"groups":[],"title":"Chair"}`, r.user("ada", "disabled groups title"))
	require.Equal(t, "0 added, 2 changed, 0 disabled", r.root.Get(`{ deployments { changes } }`).Get("1.changes.0").String())
}

func TestWhoLeavesAStaffList(t *testing.T) {
	r := openStaffRoom(t, "ada:")
	r.load("id,groups\nada,a\nbob,a\ncy,a\ndee,a", lists.Load{}, "~ ada: +group:a", "+ bob: +group:a", "+ cy: +group:a", "+ dee: +group:a")
	bob := r.As("bob")
	require.Equal(t, []string{"ada", "bob"}, r.load("id\ncy\ndee", lists.Load{}).Missing)
	bob.Get(`{ __typename }`)

	require.Equal(t, []string{"ada"}, r.load("id\ncy\ndee", lists.Load{Prune: true}, "~ ada: -group:a", "- bob: disabled").Kept)
	bob.Refused("UNAUTHENTICATED", `{ __typename }`)
	r.load("id,active\nbob,yes\ncy,no\ndee,yes\ngone,no", lists.Load{}, "~ bob: enabled", "- cy: disabled")
}

func TestAWrongStaffListChangesNobody(t *testing.T) {
	r := openStaffRoom(t, "")
	all := "id,name,manager,groups,admin\nboss,Sam,,staff,yes\n"
	for i := range 20 {
		all += fmt.Sprintf("%03d,Sam,boss,staff,\n", i+1)
	}
	_, err := r.try(all, lists.Load{})
	require.NoError(t, err)
	r.root = r.As("boss").Admin()
	const everyone = `{ users { id name manager groups admin disabled } }`
	before := r.root.Get(everyone).Raw
	cut, _, _ := strings.Cut(all, "004")
	for text, want := range map[string]string{
		all + "new,,boss,,\nodd,,bos,,":      `row 24: the manager "bos" is neither in this list nor a user`,
		all + "new,,sam,,":                   `row 23: the manager "sam" could be the one in row 2 or in row 3`,
		strings.Replace(all, "010", "10", 1): `row 12: the id "10" was "010" before`,
		cut:                                  "17 of the list's 21 people would be disabled or lose all their groups, so nobody was changed",
		strings.ReplaceAll(all, "staff", ""): "21 of the list's 21 people",
		strings.Replace(all, "yes", "no", 1): "your own rights as administrator",
		"id,name":                            "the list has nobody in it",
	} {
		_, err := r.try(text, lists.Load{Prune: true})
		require.ErrorContains(t, err, want)
		require.Equal(t, before, r.root.Get(everyone).Raw)
	}
	r.As("001").Admin().Refused("FORBIDDEN", `mutation { staffLoad(people: [{ id: "001", admin: true }]) { added } }`)
	refusal := r.root.Refused("BAD_USER_INPUT", `mutation { staffLoad(people: [{ id: "a" }, { id: "b", email: "x" }]) { added } }`)
	require.EqualValues(t, 2, refusal.Get("extensions.row").Int())

	plan, err := r.try(cut, lists.Load{Prune: true, DryRun: true})
	require.NoError(t, err)
	require.NotEmpty(t, plan.Risk)
	plan, err = r.try(cut, lists.Load{Prune: true, Force: true})
	require.NoError(t, err)
	require.Equal(t, 17, plan.Disabled)
}

func TestOnlyAdministratorsMaySendLargeRequests(t *testing.T) {
	r := openStaffRoom(t, "ada:")
	padded := graphtest.Vars{"unused": strings.Repeat("x", 9<<20)}
	r.root.Get(`{ __typename }`, padded)
	_, err := admin.LoadStaff(t.Context(), r.URL, r.As("ada").Token, lists.Load{List: strings.Repeat("x", 9<<20)})
	require.EqualError(t, err, "the request is larger than 8 MB")
}
