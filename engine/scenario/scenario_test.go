package scenario_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/scenario"
)

func suite(t *testing.T, more string) (*scenario.Suite, []*definition.Scenario) {
	t.Helper()
	files, err := definition.Collect("test", os.DirFS("testdata"), ".")
	require.NoError(t, err)
	project, err := definition.Read(append(files, definition.File{Name: "more.yaml", Content: []byte(more)}), nil)
	require.NoError(t, err)
	s, err := scenario.NewSuite(project)
	require.NoError(t, err)
	return s, project.Scenarios
}

func TestRouting(t *testing.T) {
	s, scenarios := suite(t, "")
	require.NotEmpty(t, scenarios)
	for _, one := range scenarios {
		t.Run(one.Name, func(t *testing.T) { require.NoError(t, s.Run(one)) })
	}
}

func TestAFailureSaysWhatWasExpectedAndWhatWasThere(t *testing.T) {
	for step, want := range map[string]string{
		`expect: { state: COMPLETED }`:                  `state: expected "COMPLETED", but found "ACTIVE"`,
		`expect: { data: { note: null } }`:              `data.note: expected nothing, but found "a"`,
		`expect: { data: { nota: a } }`:                 `data has no nota, only note`,
		`expect: { tasks: [] }`:                         `tasks: expected [], but found ["Work"]`,
		`expect: { tasks: [{ due: 2027-01-04 }] }`:      `tasks[0].due: expected "2027-01-04", but found nothing`,
		`expect: { worklists: { ann: Work } }`:          `worklists.ann: expected "Work", but found []`,
		`expect: { mail: Hello }`:                       `mail: expected "Hello", but found []`,
		`expect: { process: Vote }`:                     `no Vote instance has been started`,
		`act: { as: ann, action: done }`:                `it was refused: FORBIDDEN: the task is not yours`,
		`act: { as: zed, action: done, refused: zed }`:  `no directory document lists the user "zed"`,
		`act: { as: ben, task: Play, action: done }`:    `there has been no task Play`,
		`open: { as: ben, refused: CONFLICT }`:          `expected the refusal "CONFLICT", but it was accepted`,
		`open: { as: ann, refused: CONFLICT }`:          `expected the refusal "CONFLICT", but found FORBIDDEN: the task is not yours`,
		`advance: 2`:                                    `advance is no date and no time with an offset, so it has no unit: add s, m, h, d or w`,
		`settings: { limit: many }`:                     `limit must be of the same type as 100`,
		`respond: { status: 200 }`:                      `no http event waits for a response`,
		`start: { process: Missing, as: ann }`:          `there is no process "Missing"`,
		`expect: { tasks: [{ assignees: "group:x" }] }`: `tasks[0].assignees[0]: expected "group:x", but found "group:desk"`,
	} {
		s, scenarios := suite(t, "scenario: mine\nsteps:\n  - start: { process: Queue, as: ann, data: { note: a } }\n  - "+step)
		err := s.Run(scenarios[len(scenarios)-1])
		require.ErrorContains(t, err, "more.yaml:4:5: mine: step 2 ")
		require.ErrorContains(t, err, "\n    "+want+"\n    at 2027-01-04T09:00:00Z, Queue is ACTIVE; Work waits for group:desk")
	}
}
