package bpmn_test

import (
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/bpmn/exporter"
	"github.com/routeslip/routeslip/engine/bpmn/xmltree"
	"github.com/routeslip/routeslip/engine/definition"
)

// samples returns models of other tools, and exports without their layout.
func samples(f *testing.F) (all []string) {
	trials := runnable()
	for _, name := range slices.Sorted(maps.Keys(trials)) {
		all = append(all, trials[name].model)
	}
	for seed := range uint64(8) {
		project, err := read(randomDefinition(rand.New(rand.NewPCG(seed, 2))))
		require.NoError(f, err)
		drawn, err := exporter.BPMN(project.Processes[0])
		require.NoError(f, err)
		head, _, _ := strings.Cut(string(drawn), "<bpmndi:BPMNDiagram")
		all = append(all, head+"</definitions>")
	}
	return all
}

// survive holds that a file is refused with a position, or gives a process that can be drawn.
func survive(t *testing.T, source string) {
	result, err := tryImport(source)
	if err != nil {
		require.IsType(t, definition.Faults{}, err, source)
		require.NotContains(t, err.Error(), "invalid YAML", source)
		return
	}
	p, err := definition.Load("p", strings.Split(result.YAML, "\n---\n")[0])
	if err == nil || !strings.Contains(result.YAML, "require") {
		require.NoError(t, err, result.YAML)
		exported(t, p)
	}
}

func FuzzImport(f *testing.F) {
	for _, sample := range samples(f) {
		f.Add(sample)
	}
	f.Fuzz(survive)
}

func FuzzText(f *testing.F) {
	f.Add(`${a.b > 1 && !empty c ? x : y eq 'z'}`, "Approve\nit", "Pay ${a} & go")
	f.Add(`=some x in l satisfies x in [1..2] or not(starts with(Long Name, "a"))`, "1: ü", "<p>a</p>\n  b")
	f.Fuzz(func(t *testing.T, condition, name, documentation string) {
		root := xmltree.New("process", "id", "P")
		root.Add("task", "id", "a", "name", name).Add("documentation").Text = documentation
		root.Add("task", "id", "b", "name", name, "camunda:candidateGroups", condition)
		root.Add("sequenceFlow", "name", name, "sourceRef", "a", "targetRef", "b").Add("conditionExpression").Text = condition
		_, text, _ := strings.Cut(string(root.Bytes()), "\n")
		survive(t, file(text))
	})
}

var prefixes = regexp.MustCompile(`camunda.org/schema/1|zeebe|flowable|drools|routeslip`)

// FuzzRearranged keeps the XML well-formed, and mixes up the elements and references of the samples.
func FuzzRearranged(f *testing.F) {
	parse := func(source string) *xmltree.Element {
		root, _ := xmltree.Read(strings.NewReader(source), func(space string) string {
			name, _, _ := strings.Cut(prefixes.FindString(space), ".")
			return strings.TrimPrefix(name+":", ":")
		})
		return root
	}
	sources := samples(f)
	var stock []*xmltree.Element
	for _, source := range sources {
		stock = slices.AppendSeq(stock, parse(source).Walk())
	}
	for seed := range uint64(150) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		r := rand.New(rand.NewPCG(seed, 3))
		root := parse(sources[r.IntN(len(sources))])
		own := slices.Collect(root.Walk())[1:]
		for range 1 + r.IntN(4) {
			el, other, foreign := own[r.IntN(len(own))], own[r.IntN(len(own))], stock[r.IntN(len(stock))]
			switch r.IntN(5) {
			case 0:
				el.Name = foreign.Name
			case 1:
				el.Parent.Children = slices.DeleteFunc(el.Parent.Children, func(child *xmltree.Element) bool { return child == el })
			case 2:
				el.Children = append(el.Children, foreign.Children...)
			case 3:
				el.Text = foreign.Text
			default:
				if len(el.Attrs) > 0 {
					el.Attrs[r.IntN(len(el.Attrs))].Value = other.Get("id")
				}
			}
		}
		_, text, _ := strings.Cut(string(root.Bytes()), "<definitions")
		survive(t, strings.TrimSuffix(file(""), "></definitions>")+` xmlns:routeslip="urn:routeslip:bpmn:1"`+text)
	})
}
