package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

func TestEachEndingOfTheTravelExample(t *testing.T) {
	require.Equal(t, "No failures. Scenarios: 8.\n", run(t, "test", graphtest.Shared(t, "examples/travel"), "testdata/travel-endings.yaml"))
}

func TestTheManualsScenarioPassesAndAWrongOneFails(t *testing.T) {
	dir, scenario := t.TempDir(), blocks(t, "docs/format/scenarios.md", "yaml")[0]
	write(t, dir, "expense.yaml", blocks(t, "README.md", "yaml")[0])
	_, stderr, err := try("test", dir)
	require.Error(t, err)
	require.Contains(t, stderr, "has no scenario to run")

	write(t, dir, "right.yaml", scenario)
	write(t, dir, "wrong.yaml", strings.NewReplacer("paid: true", "paid: false", "is paid", "is not").Replace(scenario))
	require.Equal(t, "No failures. Scenarios: 1.\n", run(t, "test", dir, "--only", "is paid"))
	_, stderr, err = try("test", dir)
	require.Error(t, err)
	require.Equal(t, dir+`/wrong.yaml:7:5: an expense that finance approves is not: step 5 (expect) failed
    data.paid: expected "false", but found "true"
    at 2027-01-04T09:00:00Z, Expense is COMPLETED
routeslip: 1 of 2 scenarios failed
`, stderr)
}

func TestTheRecipes(t *testing.T) {
	dir, data := t.TempDir(), t.TempDir()
	write(t, dir, "recipes.yaml", strings.Join(blocks(t, "docs/format/recipes.md", "yaml"), "\n---\n"))
	require.Equal(t, "No failures. Scenarios: 5.\n", run(t, "test", dir))

	robot, requests := launch(t, "dev", dir, "--data", data).as("robot", "--data", data), blocks(t, "docs/format/recipes.md", "graphql")
	robot.Get(`mutation { bookingStart { id } }`)
	task := robot.Get(requests[0]).Get("0.id").String()
	require.Empty(t, robot.Get(requests[0]).Array())
	require.Equal(t, "COMPLETED", robot.Get(requests[1], vars{"id": task}).Get("_instance._state").String())
}
