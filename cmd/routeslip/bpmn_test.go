package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

func models(t *testing.T, pattern string) []string {
	t.Helper()
	found, err := filepath.Glob(filepath.Join(graphtest.Shared(t, "data/bpmn"), pattern))
	require.NoError(t, err)
	require.NotEmpty(t, found)
	return found
}

// playImport imports a model, and runs a scenario for each list of steps. $P stands for the process.
func playImport(t *testing.T, model, users string, scenarios ...string) {
	t.Helper()
	dir, process := t.TempDir(), run(t, "import", model)
	text := "directory: { users: " + users + " }\n"
	for i, steps := range scenarios {
		text += fmt.Sprintf("---\nscenario: route %d of %s\nsteps:\n%s\n", i, model, regexp.MustCompile(`(?m)^\t*(\w)`).ReplaceAllString(steps, "- $1"))
	}
	write(t, dir, "process.yaml", process)
	write(t, dir, "routes.yaml", strings.ReplaceAll(text, "$P", regexp.MustCompile(`(?m)^process: (\w+)`).FindStringSubmatch(process)[1]))
	require.Equal(t, fmt.Sprintf("No failures. Scenarios: %d.\n", len(scenarios)), run(t, "test", dir))
}

func TestEachModelIsImportedOrRefusedByElement(t *testing.T) {
	refused := map[string]string{
		"genmymodel/A.2.0-export.bpmn": `parallelGateway \S+ "Gateway \(Merge Flow\)" can never fire`,
		"genmymodel/C.1.0-export.bpmn": "not UTF-8", "genmymodel/C.1.1-export.bpmn": "not UTF-8",
		"camunda8/solos-transport-process.bpmn": `subProcess Activity_05mc79l "Disturbance"`,
		"flowable/reviewSalesLead.bpmn20.xml":   "boundaryEvent catchNotEnoughInformationError",
	}
	for name := range strings.FieldsSeq("A.3.0 B.2.0 C.3.0 C.6.0 C.8.0 C.8.1 C.9.0 C.9.2") {
		refused["reference/"+name+".bpmn"] = `\.bpmn:\d+:1: (\w+(Event|Task)|subProcess) \S+ `
	}
	for _, model := range models(t, "*/*/*.bpmn*") {
		stdout, stderr, err := try("import", model)
		if want := refused[filepath.Base(filepath.Dir(model))+"/"+filepath.Base(model)]; want != "" {
			require.EqualError(t, err, "exit status 1", model)
			require.Regexp(t, want, stderr)
			require.Empty(t, stdout)
			continue
		}
		require.NoError(t, err, stderr)
		dir := t.TempDir()
		write(t, dir, "process.yaml", stdout)
		run(t, "check", dir)
	}
}

func TestEveryToolGivesTheSameRoutes(t *testing.T) {
	const users, start = "{ ann: { groups: [A, Employee lane] } }", "start: { process: $P, as: ann }\n"
	for _, model := range models(t, "miwg/*/A.1.0*") {
		playImport(t, model, users, start+strings.Repeat("act: { as: ann, action: done }\n", 3)+"expect: { state: COMPLETED, path: [Task1, Task2, Task3] }")
	}
	var routes []string
	for _, n := range "234" {
		routes = append(routes, start+fmt.Sprintf(`act: { as: ann, action: task%c }
			act: { as: ann, action: done }
			expect: { state: COMPLETED, path: [Task1, Task%[1]c] }`, n))
	}
	for _, model := range models(t, "miwg/*/A.2.0*") {
		if !strings.Contains(model, "genmymodel") {
			playImport(t, model, users, routes...)
		}
	}
}

func TestTheCamundaInvoiceRunsToEachEnd(t *testing.T) {
	const declined = `start: { process: $P, as: root }
		finish: { as: root, data: { approverGroups: [sales, management] } }
		act: { as: mary, task: ApproveInvoice, action: done, data: { approved: false } }
		`
	playImport(t, models(t, "engines/camunda7/invoice.v2.bpmn")[0], "{ root: { admin: true }, mary: { groups: [management] }, al: { groups: [accounting] } }",
		declined+`finish: { as: root, data: { clarified: false } }
		expect: { state: COMPLETED, path: [AssignApproverGroup, ApproveInvoice, ReviewInvoice, InvoiceNotProcessed] }`,
		declined+`finish: { as: root, data: { clarified: true } }
		act: { as: mary, action: done, data: { approved: true } }
		act: { as: al, action: done }
		finish: { as: root }
		expect: { state: COMPLETED, path: [AssignApproverGroup, ApproveInvoice, ReviewInvoice, ApproveInvoice, PrepareBankTransfer, ArchiveInvoice, InvoiceProcessed] }`)
}

func TestFlowablesModelsRun(t *testing.T) {
	const users = "{ ann: {}, ben: { groups: [management] }, kermit_0: {}, kermit_1: {} }"
	playImport(t, models(t, "engines/flowable/Vacation*")[0], users, `start: { process: $P, as: ann, data: { startDate: "2027-02-01T08:00:00Z" } }
		act: { as: ben, action: done, data: { vacationApproved: false } }
		act: { as: ann, action: done, data: { numberOfDays: 2, startDate: "2027-03-01T08:00:00Z", resendRequest: true } }
		act: { as: ben, action: done, data: { vacationApproved: true } }
		expect: { tasks: [SendConfirmationEMail] }`)
	playImport(t, models(t, "engines/flowable/*-parallel*")[0], users, `start: { process: $P, as: ann, data: { assigneeList: [ann, ben, kermit_0] } }
		act: { as: ben, action: done }
		act: { as: ann, action: done }
		expect: { state: COMPLETED }`)
	playImport(t, models(t, "engines/flowable/*-sequential*")[0], users, `start: { process: $P, as: ann, data: { nrOfLoops: 3 } }
		advance: 1h
		act: { as: kermit_0, action: done }
		expect: { worklists: { kermit_1: [MyTask] } }
		advance: 1h
		expect: { tasks: [TaskAfterTimer] }`)
}

// roundTrip copies a project, with each process exported and imported again.
func roundTrip(t *testing.T, project string) string {
	t.Helper()
	dir, drawn := t.TempDir(), t.TempDir()
	files, err := filepath.Glob(filepath.Join(project, "*.yaml"))
	require.NoError(t, err)
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		documents := strings.Split(string(text), "\n---\n")
		for i, document := range documents {
			if m := regexp.MustCompile(`(?m)^process: (\w+)`).FindStringSubmatch(document); m != nil {
				write(t, drawn, "p.bpmn", run(t, "export", project, "--process", m[1]))
				documents[i] = run(t, "import", filepath.Join(drawn, "p.bpmn"))
			}
		}
		write(t, dir, filepath.Base(file), strings.Join(documents, "\n---\n"))
	}
	require.Equal(t, run(t, "schema", project), run(t, "schema", dir))
	return dir
}

func TestTheExamplesPassTheirScenariosAfterARoundTrip(t *testing.T) {
	dir := roundTrip(t, graphtest.Root("examples/orders"))
	require.Equal(t, "No failures. Scenarios: 4.\n", run(t, "test", dir, roundTrip(t, graphtest.Root("examples/leave")), "testdata/example-routes.yaml"))

	roundTrip(t, graphtest.Root("examples/equipment"))

	write(t, dir, "recipes/recipes.yaml", strings.Join(blocks(t, "docs/format/recipes.md", "yaml"), "\n---\n"))
	recipes := filepath.Join(dir, "recipes")
	require.Equal(t, run(t, "test", recipes), run(t, "test", roundTrip(t, recipes)))
}

func TestTheSharedExamplesPassTheirScenariosAfterARoundTrip(t *testing.T) {
	require.Equal(t, "No failures. Scenarios: 8.\n", run(t, "test", roundTrip(t, graphtest.Shared(t, "examples/travel")), "testdata/travel-endings.yaml"))
	require.Equal(t, "No failures. Scenarios: 2.\n", run(t, "test", roundTrip(t, graphtest.Shared(t, "examples/declarations")), "testdata/declaration-routes.yaml"))
}

func TestExportAsksWhichProcess(t *testing.T) {
	_, stderr, err := try("export", graphtest.Root("examples"))
	require.Error(t, err)
	require.Contains(t, stderr, "pick a process with --process: ")
	require.Contains(t, stderr, "LeaveRequest, OrderApproval")
	require.Contains(t, run(t, "export", graphtest.Root("examples"), "--process", "OrderApproval", "--format", "mermaid"), `a1 -->|"approve"| a2`)
}

func TestImportKeepsClearOfTheNamesOfTheAPI(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "m.bpmn", `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="_1" name="Task">
		<task id="a" name="Order"/><task id="b" name="Start"/></process></definitions>`)
	write(t, dir, "m.yaml", run(t, "import", filepath.Join(dir, "m.bpmn")))
	require.Contains(t, run(t, "schema", dir), "taskProcessOrder2Done")
}
