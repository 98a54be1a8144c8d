package graph_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

const scheduleUsers = "directory: { users: { root: { admin: true }, fay: { groups: [finance] }, sam: {} } }"

// scheduled deploys on two nodes. Its function lets both act as if it were a given time, and returns all runs so far.
func scheduled(t *testing.T, document string) (*graphtest.Node, func(now string) []string) {
	node := graphtest.Start(t, document, scheduleUsers)
	root, nodes := node.As("root"), []*graphtest.Node{node, graphtest.Join(t, node.Database)}
	return node, func(text string) []string {
		now, err := time.Parse(time.RFC3339, text)
		require.NoError(t, err)
		var both sync.WaitGroup
		for _, n := range nodes {
			both.Go(func() { assert.NoError(t, n.Gateway().Store.RaiseDue(t.Context(), now)) })
		}
		both.Wait()
		return list(root.Get(`{ events { nodes { data } } }`).Get("nodes.#.data.scheduledAt"))
	}
}

func TestAScheduleRunsOnceADayAcrossBothClockChanges(t *testing.T) {
	// 2100 has the calendar of 2027, and the real clock stays out of it.
	for from, want := range map[string][]string{
		"2100-03-27": {"2100-03-27T01:30:00Z", "2100-03-28T01:00:00Z", "2100-03-29T00:30:00Z"},
		"2100-10-30": {"2100-10-30T00:30:00Z", "2100-10-31T00:30:00Z", "2100-11-01T01:30:00Z"},
	} {
		_, at := scheduled(t, `{ schedule: Nightly, cron: "30 2 * * *", timezone: Europe/Berlin, count: 3, from: `+from+` }`)
		for i, run := range want {
			due, _ := time.Parse(time.RFC3339, run)
			require.Len(t, at(due.Add(-time.Second).Format(time.RFC3339)), i)
			require.Equal(t, want[:i+1], at(run))
			require.Len(t, at(due.Add(3*time.Hour).Format(time.RFC3339)), i+1)
		}
		require.Equal(t, want, at("2101-01-01T00:00:00Z"))
	}
}

func TestAScheduleCatchesUpOnceAndKeepsItsRhythm(t *testing.T) {
	_, at := scheduled(t, `{ schedule: Often, rrule: FREQ=MINUTELY;INTERVAL=5, from: "2100-01-01T09:01" }`)
	require.Len(t, at("2100-01-01T09:01:00Z"), 1)
	require.Len(t, at("2100-01-01T09:33:00Z"), 2)
	require.Len(t, at("2100-01-01T09:35:59Z"), 2)
	require.Equal(t, []string{"2100-01-01T09:01:00Z", "2100-01-01T09:06:00Z", "2100-01-01T09:36:00Z"}, at("2100-01-01T09:36:00Z"))
}

func TestAScheduleKeepsItsPlaceThroughDeploymentsAndPauses(t *testing.T) {
	const monthEnd = `{ schedule: MonthEnd, rrule: "FREQ=MONTHLY;BYDAY=-1FR;BYHOUR=15;BYMINUTE=39", timezone: Europe/Amsterdam, from: 2100-01-01, count: 3 }`
	node, at := scheduled(t, monthEnd)
	admin := node.As("root").Admin()
	const state = `{ schedules { name paused nextRuns lastRun runs } }`
	at("2100-01-29T14:39:00Z")
	const once = `[{"name": "MonthEnd", "paused": false, "nextRuns": ["2100-02-26T14:39:00Z", "2100-03-26T14:39:00Z"], "lastRun": "2100-01-29T14:39:00Z", "runs": 1}]`
	equalJSON(t, once, admin.Get(state))
	require.NoError(t, graphtest.Join(t, node.Database).TryDeploy(monthEnd, scheduleUsers))
	equalJSON(t, once, admin.Get(state))

	node.As("sam").Admin().Refused("FORBIDDEN", `mutation { schedulePause(name: "MonthEnd") { name } }`)
	admin.Refused("NOT_FOUND", `mutation { schedulePause(name: "Other") { name } }`)
	equalJSON(t, `{"paused": true, "nextRuns": []}`, admin.Get(`mutation { schedulePause(name: "MonthEnd") { paused nextRuns } }`))
	require.NoError(t, node.TryDeploy(edited(t, monthEnd, "count: 3", "until: 2100-03-26"), scheduleUsers))
	require.Len(t, at("2100-03-01T00:00:00Z"), 1)
	admin.Get(`mutation { scheduleResume(name: "MonthEnd") { name } }`)
	equalJSON(t, once, admin.Get(state))

	require.NoError(t, node.TryDeploy(`{ schedule: MonthEnd, at: "2100-06-01T12:00:00Z" }`, scheduleUsers))
	equalJSON(t, `[["2100-06-01T12:00:00Z"], 0]`, admin.Get(state).Get("0.[nextRuns,runs]"))
	admin.Get(`mutation($c: String!) { deploy(project: "test", files: [{name: "test.yaml", content: $c}], prune: true) { changes } }`, vars{"c": scheduleUsers})
	equalJSON(t, `[]`, admin.Get(state))
	require.Zero(t, rowsIn(t, node, "schedule"))
}

func TestAScheduleSetsOffPoliciesAndListenersByTheRealClock(t *testing.T) {
	node := graphtest.Start(t, scheduleUsers)
	graphtest.Join(t, node.Database)
	require.NoError(t, node.TryDeploy(scheduleUsers, `{ schedule: Tick, cron: "* * * * * *", access: { view: [group:finance] } }`,
		`{ policy: Begin, event: Tick, do: [{ start: { process: Beat, with: { due: "${event.data.scheduledAt}" } } }] }`,
		`{ process: Beat, data: { due: DateTime }, activities: { A: { events: [{ wait: { event: Tick } }] } } }`))
	ticks := node.As("fay").Subscribe(`subscription { tickEvents(after: "e0") { kind at actor { id } context { scheduledAt } } }`)
	ended := node.As("root").Subscribe(`subscription { beatEvents(after: "e0", kinds: [INSTANCE_COMPLETED]) { instance { due } } }`)
	var last time.Time
	for range 2 {
		tick := ticks.Next()
		due := tick.Get("context.scheduledAt").Time()
		equalJSON(t, `["SCHEDULED", null]`, tick.Get("[kind,actor]"))
		require.True(t, due.After(last) && !tick.Get("at").Time().Before(due), tick.Raw)
		last = due
	}
	require.NotZero(t, ended.Next().Get("instance.due").Time())
	require.Zero(t, node.As("sam").Get(`{ events { totalCount } }`).Get("totalCount").Int())
}

func TestFaultsInSchedulesAndInboundEventsAreNamed(t *testing.T) {
	node := graphtest.Start(t, `{ event: Taken, mail: { to: in@example.com } }`)
	for document, want := range map[string]string{
		`{ schedule: S }`:                                                      "1:1: a schedule needs one of at, cron and rrule",
		`{ schedule: S, cron: "61 * * * *" }`:                                  "1:22: \"61 * * * *\" cannot be read",
		`{ schedule: S, cron: "@every 500ms" }`:                                "at most once a second",
		`{ schedule: S, cron: "0 0 30 2 *" }`:                                  "1:22: the schedule S never runs",
		`{ schedule: S, cron: "@daily", from: 2100-02-01, until: 2100-01-01 }`: "never runs",
		`{ schedule: S, at: 2020-01-01 }`:                                      "its times are in the past",
		`{ schedule: S, at: soon }`:                                            "1:20: at must be a date or a time",
		`{ schedule: S, rrule: FREQ=SECONDLY;INTERVAL=0 }`:                     "INTERVAL must be at least 1",
		`{ schedule: S, rrule: FREQ=DAILY, timezone: Mars }`:                   "1:45: timezone must be a time zone",
		`{ schedule: Taken, cron: "@daily" }`:                                  "but the event Taken is defined at",
		`{ event: E, webhook: {} }`:                                            `a webhook needs "secret"`,
		`{ event: E, webhook: { secret: whsec_abcd } }`:                        "not the secret itself",
		`{ event: E, mail: { to: nobody } }`:                                   "must be a bare address",
		`{ event: E, mail: { to: IN@example.com } }`:                           "mail to in@example.com already raises",
		`{ event: E, mail: { to: e@example.com }, data: { text: Int } }`:       "with mail, text must be String",
	} {
		require.ErrorContains(t, node.TryDeploy(document), want, document)
	}
}
