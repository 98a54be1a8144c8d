package bpmn_test

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/bpmn/exporter"
	"github.com/routeslip/routeslip/engine/bpmn/xmltree"
	"github.com/routeslip/routeslip/engine/definition"
)

var processName = regexp.MustCompile(`(?m)^(?:\{ )?process: (\w+)`)

func TestEveryRoutingScenarioPassesAfterARoundTrip(t *testing.T) {
	files, err := definition.Collect("test", os.DirFS("../scenario/testdata"), ".")
	require.NoError(t, err)
	project, err := definition.Read(files, nil)
	require.NoError(t, err)
	back := map[string]string{}
	for _, p := range project.Processes {
		drawn := exported(t, p)
		checkLayout(t, drawn)
		back[p.Name] = imported(t, drawn).YAML
	}
	for i, f := range files {
		documents := strings.Split(string(f.Content), "\n---\n")
		for j, document := range documents {
			if m := processName.FindStringSubmatch(document); m != nil && strings.Contains(document, "activities:") {
				documents[j] = back[m[1]]
				delete(back, m[1])
			}
		}
		files[i].Content = []byte(strings.Join(documents, "\n---\n"))
	}
	require.Empty(t, back)
	project, err = definition.Read(files, nil)
	require.NoError(t, err)
	passes(t, project, "")
}

const claim = `process: P
data: { n: Int }
activities:
  Check:
    destinations: [group:finance]
    events: [{ client: Look, actions: [approve, reject] }]
    escalations: [{ after: 2d, goTo: Pay }]
    lines:
      - { outcome: approve, when: data.n > 5, to: Pay }
      - { outcome: approve, to: end }
      - { outcome: reject, to: stop }
  Pay:
    destinations: [cy]
    events: [{ client: Transfer, actions: [paid] }]
`

func TestAnEditInAModellerTakesEffect(t *testing.T) {
	project, err := read(claim)
	require.NoError(t, err)
	drawn := exported(t, project.Processes[0])
	flow := func(from, to, name string) string {
		return `<sequenceFlow id="new-` + to + `" name="` + name + `" sourceRef="` + from + `" targetRef="` + to + `" />`
	}
	for name, c := range map[string]struct {
		edits  []string
		script string
	}{
		"a condition":       {[]string{"data.n &gt; 5)", "data.n &gt; 1)"}, "{ n: 2 }\nact: { as: cy, action: approve }\nexpect: { tasks: [Transfer] }"},
		"a timer":           {[]string{"P2D", "PT3H"}, "advance: 3h\nexpect: { tasks: [Transfer] }"},
		"a lane's name":     {[]string{`name="finance"`, `name="Staff"`}, "expect: { worklists: { ann: [Look], cy: [] } }"},
		"a task's lane":     {[]string{">userTask-1</flowNodeRef", ">userTask-2</flowNodeRef", ">userTask-2</flowNodeRef", ">userTask-1</flowNodeRef"}, "expect: { worklists: { ben: [], cy: [Look] } }"},
		"where a flow goes": {[]string{`sourceRef="startEvent-1" targetRef="userTask-1"`, `sourceRef="startEvent-1" targetRef="userTask-2"`}, "expect: { tasks: [Transfer] }"},
		"a new flow and task": {
			[]string{"</process>", `<userTask id="ask" name="Ask back" />` + flow("exclusiveGateway-1", "ask", "Unclear") + flow("ask", "userTask-1", "") + "</process>"},
			"act: { as: cy, action: unclear }\nact: { as: ann, task: AskBack, action: done }\nexpect: { tasks: [Look] }",
		},
	} {
		t.Run(name, func(t *testing.T) {
			require.Contains(t, drawn, c.edits[0])
			play(t, imported(t, strings.NewReplacer(c.edits...).Replace(drawn)).YAML, c.script)
		})
	}
	renamed := imported(t, strings.NewReplacer(`name="Look"`, `name="Look closely"`, `name="reject"`, `name="Turn down"`).Replace(drawn)).YAML
	require.Contains(t, renamed, "label: Look closely\n")
	require.Contains(t, renamed, "{ name: reject, label: Turn down }")
}

func TestMermaidKeepsTextAsText(t *testing.T) {
	project, err := read(strings.Replace(claim, "  Pay:\n", "  Pay:\n    label: '\"]) <b>#1 | %%'\n", 1))
	require.NoError(t, err)
	chart, err := exporter.Mermaid(project.Processes[0])
	require.NoError(t, err)
	require.Equal(t, `flowchart TD
  start(["P"])
  a1("Check<br>finance")
  a2("#34;]) #60;b#62;#35;1 #124; #37;#37;<br>cy")
  start --> a1
  a1 -->|"approve, n #62; 5"| a2
  a1 -->|"approve"| e1(("end"))
  a1 -->|"reject"| e2(("stop"))
  a1 -.->|"After 2d"| a2
  a2 --> e3(("end"))
`, string(chart))
}

// checkLayout holds that every node and flow is drawn, that no nodes overlap, and that no flow runs through one.
func checkLayout(t *testing.T, drawn string) {
	t.Helper()
	root, err := xmltree.Read(strings.NewReader(drawn), func(string) string { return "" })
	require.NoError(t, err)
	type box struct{ left, top, right, bottom int }
	overlap := func(a, b box) bool {
		return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
	}
	at := func(el *xmltree.Element, name string) int {
		n, err := strconv.Atoi(el.Get(name))
		require.NoError(t, err)
		return n
	}
	undrawn := map[string]bool{}
	for el := range root.Walk() {
		if el.Parent.Is("process", "subProcess") && el.Get("id") != "" && !el.Is("property", "laneSet") {
			undrawn[el.Get("id")] = true
		}
	}
	for _, diagram := range root.All("BPMNDiagram") {
		var nodes []box
		for _, shape := range diagram.Child("BPMNPlane").All("BPMNShape") {
			id, b := shape.Get("bpmnElement"), shape.Child("Bounds")
			if undrawn[id] && !strings.HasPrefix(id, "boundary") {
				node := box{at(b, "x"), at(b, "y"), at(b, "x") + at(b, "width"), at(b, "y") + at(b, "height")}
				for _, other := range nodes {
					require.False(t, overlap(node, other), id)
				}
				nodes = append(nodes, node)
			}
			delete(undrawn, id)
		}
		for _, edge := range diagram.Child("BPMNPlane").All("BPMNEdge") {
			points := edge.All("waypoint")
			for i, to := range points[1:] {
				x, y, x2, y2 := at(points[i], "x"), at(points[i], "y"), at(to, "x"), at(to, "y")
				require.True(t, x == x2 || y == y2, edge.Get("id"))
				for _, node := range nodes {
					require.False(t, overlap(box{min(x, x2), min(y, y2), max(x, x2), max(y, y2)}, node), edge.Get("id"))
				}
			}
			delete(undrawn, edge.Get("bpmnElement"))
		}
	}
	require.Empty(t, undrawn)
}
