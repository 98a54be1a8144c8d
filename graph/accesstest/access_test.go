// Package accesstest crosses every kind of caller with every route to data.
// A new root field needs a row in routes_test.go.
package accesstest

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

func TestMain(m *testing.M) { os.Exit(graphtest.Run(m)) }

// table is the routes of one endpoint and operation, with what it takes to use any.
type table struct {
	path, operation string
	needs           rights
	routes          []route
}

var (
	reads          = []table{{"/graphql", "query", scopeRead, queries}, {"/export", "query", scopeRead, exports}}
	streams        = table{"/graphql", "subscription", scopeRead, subscriptions}
	administration = table{"/admin/graphql", "query", administers, adminQueries}
	writes         = []table{{"/graphql", "mutation", scopeWrite, mutations}, {"/admin/graphql", "mutation", administers, adminMutations}}
)

func TestEveryCallerOnEveryRoute(t *testing.T) {
	o := openOffice(t)
	callers := o.callers()
	o.checkEveryRootFieldHasARoute(callers)

	// Whoever has no right to data must be told just what they were told before there was any.
	listeners, before := o.listen(callers), map[string]string{}
	for _, table := range reads {
		for _, r := range table.routes {
			for _, c := range callers {
				if c.has(table.needs) && !c.has(r.who) {
					before[table.label(r, c)] = table.ask(r, c, ghosts)
				}
			}
		}
	}
	ids := o.fill()
	for _, table := range reads {
		for _, r := range table.routes {
			for _, c := range callers {
				if answer := table.ask(r, c, ids); table.judge(t, r, c, answer) {
					assert.Equal(t, before[table.label(r, c)], answer, table.label(r, c))
				}
			}
		}
	}
	o.checkViews()
	o.checkStreamsAndMail(listeners, ids)
	for _, r := range administration.routes {
		for _, c := range callers {
			administration.judge(t, r, c, administration.ask(r, c, ids))
		}
	}
	for _, table := range writes {
		for _, r := range table.routes {
			o.checkMutation(table, r, callers)
		}
	}
}

// checkViews reads all that a role which is granted the SQL views can.
func (o *office) checkViews() {
	var text string
	for _, view := range []string{"claim", "worklist", "tasks", "events"} {
		var rows string
		require.NoError(o.t, o.db.QueryRow(o.t.Context(), "select json_agg(v)::text from reporting."+view+" v").Scan(&rows))
		text += rows
	}
	assert.Contains(o.t, text, "by zero")
	checkMarks(o.t, views, text, "the schema reporting")
}

func (o *office) checkMutation(table table, r route, callers []caller) {
	ids := o.subjectOf(r)
	before := o.state()
	for _, c := range callers {
		if c.has(table.needs | r.who) {
			continue
		}
		answer := table.ask(r, c, ids)
		if !table.judge(o.t, r, c, answer) {
			continue
		}
		// One who may not see the subject cannot tell that it exists. One who may is told why not.
		if r.sees(c) {
			assert.Regexp(o.t, `"FORBIDDEN"|"tasksTake":\[\]`, answer, table.label(r, c))
		} else {
			assert.Equal(o.t, table.ask(r, c, ghosts), answer, table.label(r, c))
		}
	}
	require.Equal(o.t, before, o.state(), "a refused %s has changed something", r.query)
	for _, c := range callers {
		if c.has(table.needs | r.who) {
			if ids == nil {
				ids = o.subjectOf(r)
			}
			table.judge(o.t, r, c, table.ask(r, c, ids))
			ids = nil
		}
	}
}

// sees reports whether the caller may know of what a mutation names.
func (r route) sees(c caller) bool {
	for name := range given(r.query, nil) {
		needs := map[string]rights{"instance": views, "task": views, "wait": views, "row": southRows, "subscription": originates}[name]
		if !c.has(needs) || c.rights&r.unseenBy != 0 {
			return false
		}
	}
	return true
}

func (table table) label(r route, c caller) string {
	return fmt.Sprintf("%s at %s: %s %s", c.name, table.path, table.operation, r.query)
}

// judge checks what holds for every answer. It reports whether the caller was let in, but lacks the route's rights.
func (table table) judge(t *testing.T, r route, c caller, answer string) (lacks bool) {
	t.Helper()
	label := table.label(r, c)
	checkMarks(t, c.rights, answer, label)
	switch {
	case !c.has(signedIn):
		assert.Regexp(t, refusal("UNAUTHENTICATED"), answer, label)
	case !c.has(table.needs | r.who&everyScope):
		assert.Regexp(t, refusal("FORBIDDEN"), answer, label)
	case !c.has(r.who):
		return true
	default:
		assert.Empty(t, r.missing(c, answer), "%s gave %.2000s", label, answer)
	}
	return false
}

var refusals = map[string]*regexp.Regexp{}

// refusal matches an answer that has one error and no data.
func refusal(code string) *regexp.Regexp {
	if refusals[code] == nil {
		refusals[code] = regexp.MustCompile(`^\{"errors":\[\{"message":"[^"]*","extensions":\{"code":"` + code + `"\}\}\](,"data":null)?\}$`)
	}
	return refusals[code]
}

func checkMarks(t *testing.T, r rights, text, label string) {
	t.Helper()
	for mark, needs := range marks {
		if at := strings.Index(text, mark); at >= 0 && !r.has(needs) {
			t.Errorf("%s leaks %s: …%.300s", label, mark, text[max(at-150, 0):])
		}
	}
}

// missing returns what an answer to one who has the route's rights should have, and lacks.
func (r route) missing(c caller, answer string) []string {
	due := slices.DeleteFunc(slices.Clone(r.shows), func(mark string) bool { return !c.has(marks[mark]) })
	return slices.DeleteFunc(append(due, r.proof), func(text string) bool { return strings.Contains(answer, text) })
}

// ask returns the answer, with each id in it replaced by its name.
func (table table) ask(r route, c caller, ids vars) (answer string) {
	switch {
	case r.query[0] != '/':
		answer = c.Submit(table.path, vars{"query": document(table.operation, r.query), "variables": given(r.query, ids)}).Text
	case table.operation == "mutation":
		answer = c.Submit(r.query, nil).Text
	default:
		answer = c.Visit(os.Expand(r.query, func(name string) string { return ids[name].(string) })).Text
	}
	for name, id := range given(r.query, ids) {
		if id, isText := id.(string); isText && len(id) > 8 {
			answer = strings.ReplaceAll(answer, id, "$"+name)
		}
	}
	return answer
}

var (
	variable      = regexp.MustCompile(`\$(\w+)`)
	variableTypes = map[string]string{"wait": "String!", "after": "String", "row": "Int!"}
)

// given returns the variables that a root field uses.
func given(field string, ids vars) vars {
	used := vars{}
	for _, match := range variable.FindAllStringSubmatch(field, -1) {
		used[match[1]] = ids[match[1]]
	}
	return used
}

// document returns the operation of one root field, with its variables and fragments.
func document(operation, field string) string {
	var declared []string
	for _, name := range slices.Sorted(maps.Keys(given(field, nil))) {
		declared = append(declared, "$"+name+": "+cmp.Or(variableTypes[name], "ID!"))
	}
	if declared != nil {
		operation += "(" + strings.Join(declared, ", ") + ")"
	}
	text := operation + " { " + field + " }"
	for _, name := range []string{"instance", "event", "task", "data", "supplier"} { // each before those that it uses
		if strings.Contains(text, "..."+name) {
			text += "\nfragment " + name + " " + fragments[name]
		}
	}
	return text
}

func (o *office) checkEveryRootFieldHasARoute(callers []caller) {
	word := regexp.MustCompile(`\w+`)
	fieldsOf := func(path, typ string) []string {
		c := graphtest.NewClient(o.t, o.URL, o.root.Token)
		c.Path = path
		return graphtest.Strings(c.Get(`{ __type(name: "` + typ + `") { fields(includeDeprecated: true) { name } } }`).Get("fields.#.name"))
	}
	for _, table := range slices.Concat(reads[:1], writes, []table{streams, administration, {path: "/admin/graphql", operation: "subscription"}}) {
		for _, field := range fieldsOf(table.path, strings.ToUpper(table.operation[:1])+table.operation[1:]) {
			assert.True(o.t, slices.ContainsFunc(table.routes, func(r route) bool { return word.FindString(r.query) == field && r.query[0] != '/' }),
				"the %s %s of %s has no route", table.operation, field, table.path)
		}
		for _, r := range table.routes {
			assert.True(o.t, r.proof != "" || r.shows != nil, "%s proves nothing", r.query)
			assert.True(o.t, slices.ContainsFunc(callers, func(c caller) bool { return c.has(table.needs | r.who) }), "no caller may use %s", r.query)
		}
	}
	for typ, fragment := range map[string]string{"Instance": "instance", "Task": "task", "Event": "event"} {
		assert.Subset(o.t, word.FindAllString(fragments[fragment], -1), fieldsOf("/graphql", typ), "the fragment %s lacks a field", fragment)
	}
}
