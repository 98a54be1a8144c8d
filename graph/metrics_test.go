package graph_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

// Each name in it has the word canary, which no metric may show.
const canaries = `
process: Canary
data: { canaryShare: Int, canaryPart: Int }
activities:
  CanaryStep:
    events:
      - set: { canaryPart: "${100 / data.canaryShare}" }
      - email: { to: canary@example.com, subject: Canary, body: Canary }
      - wait: 1s
---
policy: CanaryPolicy
event: INSTANCE_FAILED
do: [{ script: "throw new Error('canary')" }]
retry: 0
---
directory: { users: { canary: {} } }`

// scrape returns the node's own series, by name and labels.
func scrape(t *testing.T, node *graphtest.Node) map[string]float64 {
	t.Helper()
	got := fetch(t, graphtest.NewClient(t, node.URL, ""), "GET", "/metrics", nil)
	require.Equal(t, http.StatusOK, got.status, got.body)
	require.NotContains(t, strings.ToLower(got.body), "canary")
	problems, err := promlint.New(strings.NewReader(got.body)).Lint()
	require.NoError(t, err)
	require.Empty(t, problems)
	series := map[string]float64{}
	for line := range strings.Lines(got.body) {
		if rest, own := strings.CutPrefix(strings.TrimSpace(line), "routeslip_"); own {
			name, number, _ := strings.Cut(rest, " ")
			series[name], _ = strconv.ParseFloat(number, 64)
		}
	}
	return series
}

func awaitMetrics(t *testing.T, node *graphtest.Node, want map[string]float64) map[string]float64 {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		all, got := scrape(t, node), map[string]float64{}
		for name := range want {
			if value, there := all[name]; there {
				got[name] = value
			}
		}
		if assert.ObjectsAreEqual(want, got) || time.Now().After(deadline) {
			require.Equal(t, want, got)
			return all
		}
	}
}

func TestMetricsTellWhatHappenedAndNameNothing(t *testing.T) {
	node := graphtest.Start(t, canaries)
	canary := node.As("canary")
	canary.Subscribe(`subscription CanaryFeed { events { cursor } }`)
	for _, share := range []int{1, 2, 0} {
		canary.Get(`mutation CanaryStart($n: Int) { canaryStart(input: {canaryShare: $n}) { id } }`, vars{"n": share})
	}
	canary.Get(`query CanaryList { canaryList { totalCount } }`)
	canary.Refused("NOT_FOUND", `mutation { instanceCancel(id: "canary") { id } }`)
	canary.Refused("GRAPHQL_VALIDATION_FAILED", `{ canaryNothing }`)
	canary.Admin().Refused("FORBIDDEN", `{ users { id } }`)
	graphtest.NewClient(t, node.URL, "canary").Refused("UNAUTHENTICATED", `{ me { id } }`)
	fetch(t, canary, "GET", "/files/canary", nil)
	fetch(t, canary, "CANARY", "/canary", nil)

	all := awaitMetrics(t, node, map[string]float64{
		`operations_total{api="work",code="OK",kind="mutation"}`:                       3,
		`operations_total{api="work",code="OK",kind="query"}`:                          1,
		`operations_total{api="work",code="OK",kind="subscription"}`:                   1,
		`operations_total{api="work",code="NOT_FOUND",kind="mutation"}`:                1,
		`operations_total{api="work",code="INTERNAL",kind="mutation"}`:                 0,
		`operations_total{api="work",code="GRAPHQL_VALIDATION_FAILED",kind="unknown"}`: 1,
		`operations_total{api="admin",code="FORBIDDEN",kind="unknown"}`:                1,
		`operation_seconds_count{api="work",kind="mutation"}`:                          4,
		`http_requests_total{route="/graphql",status="401"}`:                           1,
		`http_requests_total{route="/files/{id}",status="404"}`:                        1,
		`write_group_size_sum`:          5,
		`subscriptions`:                 1,
		`sockets`:                       1,
		`database_up`:                   1,
		`jobs{kind="mail",state="due"}`: 2, // no node can send them
		`job_attempts_total{kind="alarm",outcome="done"}`: 2,
		`instances_in_error`:                              1,
		`dead_letters`:                                    1,
		`pending_events`:                                  0,
		`log_lag_seconds`:                                 0,
	})
	require.Positive(t, all[`job_delay_seconds{kind="mail"}`])

	// A node whose database does not answer still tells of itself.
	session(t, node.Database).ask("alter table routeslip.policy_run rename to gone")
	require.NotContains(t, awaitMetrics(t, node, map[string]float64{`database_up`: 0, `sockets`: 1}), "dead_letters")
}

func TestTheLogsLagIsTheAgeOfTheFirstEventNotHandedOut(t *testing.T) {
	node := graphtest.Start(t, canaries)
	node.As("canary").Get(`mutation { canaryStart(input: {canaryShare: 1}) { id } }`)
	session(t, node.Database).ask("update routeslip.event set at = at - interval '1 hour'")
	backlog, err := node.Gateway().Store.Waiting(t.Context(), 0)
	require.NoError(t, err)
	require.InDelta(t, 3900, backlog.LogLag, 300)
}
