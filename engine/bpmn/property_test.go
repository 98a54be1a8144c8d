package bpmn_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
)

// net is a random model, and a plain game of tokens on it by the rules of the standard.
type net struct {
	*rand.Rand
	kinds []string
	flows []*arc
	// open counts the tokens at each task.
	open map[int]int
	data map[string]any
}

// arc is a sequence flow. One that leaves a task is picked by its name, and one that leaves an inclusive gateway by its variable.
type arc struct {
	from, to, tokens int
	variable         string
}

func (n *net) node(kind string) int {
	n.kinds = append(n.kinds, kind)
	return len(n.kinds) - 1
}

func (n *net) link(from, to int) *arc {
	n.flows = append(n.flows, &arc{from: from, to: to})
	return n.flows[len(n.flows)-1]
}

// block adds a part with one way in and one way out.
func (n *net) block(depth int) (in, out int) {
	switch shape := n.IntN(6); {
	case depth == 0 || shape == 0:
		task := n.node("task")
		return task, task
	case shape == 1:
		in, middle := n.block(depth - 1)
		next, out := n.block(depth - 1)
		n.link(middle, next)
		return in, out
	case shape == 2: // a loop
		in, last := n.block(depth - 1)
		merge, ask, out := n.node("exclusiveGateway"), n.node("task"), n.node("exclusiveGateway")
		n.link(merge, in)
		n.link(last, ask)
		n.link(ask, merge)
		n.link(ask, out)
		return merge, out
	default:
		join := []string{"exclusiveGateway", "parallelGateway", "inclusiveGateway"}[shape-3]
		in, out = n.node(strings.Replace(join, "exclusiveGateway", "task", 1)), n.node(join)
		for i := range 2 + n.IntN(2) {
			first, last := n.block(depth - 1)
			if flow := n.link(in, first); join == "inclusiveGateway" {
				flow.variable = fmt.Sprint("v", len(n.data))
				n.data[flow.variable] = i == 0 || n.IntN(2) == 0
			}
			n.link(last, out)
		}
		return in, out
	}
}

// newNet makes a structured model, and gives that many tasks one more way out, to anywhere.
func newNet(seed uint64, strays int) *net {
	n := &net{Rand: rand.New(rand.NewPCG(seed, 8)), data: map[string]any{}}
	start, end := n.node("startEvent"), n.node("endEvent")
	in, out := n.block(3)
	n.link(start, in)
	n.link(out, end)
	for range strays {
		from, to := n.IntN(len(n.kinds)), 1+n.IntN(len(n.kinds)-1)
		for n.kinds[from] != "task" {
			from = (from + 1) % len(n.kinds)
		}
		if len(n.around(to, true)) == 1 && n.kinds[to] != "task" { // a fork would become a join
			to = end
		}
		n.link(from, to)
	}
	return n
}

func (n *net) around(node int, incoming bool) []*arc {
	return slices.DeleteFunc(slices.Clone(n.flows), func(f *arc) bool { return incoming && f.to != node || !incoming && f.from != node })
}

// bpmn draws each task with an exclusive gateway after it.
func (n *net) bpmn() string {
	text := ""
	for i, kind := range n.kinds {
		if text += fmt.Sprintf(`<%s id="n%d" name="N%[2]d"/>`+"\n", kind, i); kind == "task" {
			text += fmt.Sprintf("<exclusiveGateway id=\"after%d\"/>\nn%[1]d > after%[1]d\n", i)
		}
	}
	for i, f := range n.flows {
		source, condition := "n", ""
		if n.kinds[f.from] == "task" {
			source = "after"
		} else if f.variable != "" {
			condition = "<conditionExpression>${" + f.variable + "}</conditionExpression>"
		}
		text += fmt.Sprintf(`<sequenceFlow id="f%d" name="f%[1]d" sourceRef="%s%d" targetRef="n%d">%s</sequenceFlow>`+"\n", i, source, f.from, f.to, condition)
	}
	// The start form says where the variables come from.
	form := ""
	for name := range n.data {
		form += `<flowable:formProperty id="` + name + `" type="boolean"/>`
	}
	text = strings.Replace(text, "/>", "><extensionElements>"+form+"</extensionElements></startEvent>", 1)
	return file(`<process id="P" isExecutable="true">` + "\n" + text + `</process>`)
}

// upstream returns the flows from which a token can come to some flows of a gateway, without passing that.
func (n *net) upstream(gateway int, flows []*arc) []*arc {
	for i := 0; i < len(flows); i++ {
		for _, f := range n.around(flows[i].from, true) {
			if flows[i].from != gateway && !slices.Contains(flows, f) {
				flows = append(flows, f)
			}
		}
	}
	return flows
}

func (n *net) enabled(node int, full, empty []*arc) bool {
	switch {
	case len(full) == 0 || len(empty) == 0:
		return len(full) > 0
	case n.kinds[node] == "inclusiveGateway":
		harmless := n.upstream(node, slices.Clone(full))
		return !slices.ContainsFunc(n.upstream(node, empty), func(f *arc) bool {
			return (f.tokens > 0 || n.open[f.from] > 0) && !slices.Contains(harmless, f)
		})
	}
	return n.kinds[node] != "parallelGateway"
}

// settle moves the tokens until each waits, and reports whether some wait at a gateway.
func (n *net) settle() (atGateway bool) {
	for node := 0; node < len(n.kinds); node++ {
		var full, empty []*arc
		for _, f := range n.around(node, true) {
			if f.tokens > 0 {
				full = append(full, f)
			} else {
				empty = append(empty, f)
			}
		}
		if atGateway = atGateway || len(full) > 0; !n.enabled(node, full, empty) {
			continue
		}
		if n.kinds[node] != "parallelGateway" && n.kinds[node] != "inclusiveGateway" {
			full = full[:1]
		}
		for _, f := range full {
			f.tokens--
		}
		for _, f := range n.around(node, false) {
			if n.kinds[node] != "task" && (f.variable == "" || n.data[f.variable] == true) {
				f.tokens++
			}
		}
		if n.kinds[node] == "task" {
			n.open[node]++
		}
		node, atGateway = -1, false
	}
	return atGateway
}

// follow plays the net and a process side by side, with random choices.
func (n *net) follow(t *testing.T, yaml string) {
	project, err := read(yaml + people)
	require.NoError(t, err, yaml)
	catalog, _, err := definition.Catalog{}.With(project.Processes, nil)
	require.NoError(t, err)
	accounts, _ := project.Relist(&directory.Directory{}, nil)
	env, ids := machine.Env{Catalog: catalog, Shared: project.Shared, Directory: (&directory.Directory{}).With(accounts), Now: time.Unix(1e9, 0)}, ident.NewSource(1)
	env.Caller, env.NewID = env.Directory.User("ann"), func() ident.ID { return ids.Next(env.Now) }
	for range 4 {
		n.open = map[int]int{}
		for _, f := range n.flows {
			f.tokens = map[bool]int{true: 1}[f.from == 0]
		}
		in, command := machine.New(catalog["P"], env.NewID()), machine.Command(machine.Start{Data: n.data})
		for step := 0; step < 40 && command != nil; step++ {
			result, err := machine.Step(env, in, command)
			require.NoError(t, err, yaml)
			in = result.Instance
			command = n.compare(t, in, yaml)
		}
	}
}

// compare holds an instance to the tokens, and makes the next move, if there is one.
func (n *net) compare(t *testing.T, in *machine.Instance, yaml string) machine.Command {
	waiting := n.settle()
	live := slices.DeleteFunc(slices.Clone(in.Tasks), func(task *machine.Task) bool { return !task.Live() })
	var want, got []string
	for node, count := range n.open {
		want = append(want, slices.Repeat([]string{fmt.Sprint("N", node)}, count)...)
	}
	for _, task := range live {
		got = append(got, task.ClientEvent)
	}
	require.ElementsMatch(t, want, got, yaml)
	if len(live) == 0 {
		require.Equal(t, map[bool]any{true: machine.Failed, false: machine.Completed}[waiting], in.State, yaml)
		return nil
	}
	task, node := live[n.IntN(len(live))], 0
	_, err := fmt.Sscanf(task.ClientEvent, "N%d", &node)
	require.NoError(t, err)
	ways, action := n.around(node, false), "done"
	way := ways[n.IntN(len(ways))]
	if len(ways) > 1 {
		action = fmt.Sprint("f", slices.Index(n.flows, way))
	}
	n.open[node]--
	way.tokens++
	return machine.Act{Task: task.ID, Action: action}
}

func TestAnImportAndItsRoundTripFollowTheTokens(t *testing.T) {
	refused := 0
	const seeds = 90
	for seed := uint64(100); seed < 100+seeds; seed++ {
		strays := int(seed % 3)
		n := newNet(seed, strays)
		result, err := tryImport(n.bpmn())
		if err != nil && strays > 0 {
			require.Regexp(t, `Gateway n\d+ "N\d+" can `, err.Error())
			refused++
			continue
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			require.NoError(t, err)
			n.follow(t, result.YAML)
			project, err := read(result.YAML)
			require.NoError(t, err)
			drawn := exported(t, project.Processes[0])
			checkLayout(t, drawn)
			n.follow(t, imported(t, drawn).YAML)
		})
	}
	require.Positive(t, refused)
	require.Less(t, refused, seeds/3)
}
