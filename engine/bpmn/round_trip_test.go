package bpmn_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"
)

// randomDefinition uses every key that is drawn. Each value has the one spelling that an import gives it.
func randomDefinition(r *rand.Rand) string {
	pick := func(items ...string) string { return items[r.IntN(len(items))] }
	some := func(items ...string) string {
		return strings.Join(slices.DeleteFunc(items, func(item string) bool { return item == "" }), ", ")
	}
	count := 2 + r.IntN(5)
	anywhere := func() string { return fmt.Sprint("A", r.IntN(count)) }
	handler := func() string {
		return pick("", "", "", "onError: { then: continue }", "onError: { do: [{ set: { n: 0 } }], then: { goTo: "+anywhere()+" } }")
	}
	text := "{ " + some("process: P", pick("", "label: Ein <Prozeß> & mehr"), pick("", "start: [A1, A0]"), handler(),
		pick("", "escalations: [{ after: 9d, goTo: "+anywhere()+" }]"), `data: { n: { type: Int, description: "a\nb" }, who: { type: User, list: true } }`) + ", activities: {\n"
	for i := range count {
		next := fmt.Sprint("A", i+1)
		if i == count-1 {
			next = "stop"
		}
		server := func() string {
			if event := pick("", "", "wait: 1d12h", "set: { n: 1 }", "async: Call back", `script: "data.n = 1;\n  // <&>\n", edit: [n]`); event != "" {
				return "{ " + some(event, handler()) + " }"
			}
			return ""
		}
		keys := []string{pick("", "", "join: all", "join: remaining"), pick("", "", "", "precede: data.n < 2"), pick("", "label: 'Step: #1'"), handler()}
		events, when := []string{server()}, "when: data.n > 0"
		escalation := pick("", "", "{ after: 3d, outcome: late }", "{ after: 1h, repeat: 2, do: [{ wait: 1h }, { async: Nag }] }",
			"{ at: 2030-01-01T00:00:00Z, goTo: "+anywhere()+" }", "{ after: '${data.n}d', repeat: true, redirect: [ben] }")
		if r.IntN(3) > 0 {
			events = append(events, pick("", "", fmt.Sprintf("{ client: Read%d, label: Read it, actions: [ok] }", i)), fmt.Sprintf("{ client: Do%d, actions: [ok] }", i), server())
			keys = append(keys, "destinations: "+pick("[ann]", "['${data.who}']", "[{ to: ben, weight: 2 }, 'group:staff']"), pick("", "slots: all", "slots: 2", "slots: each, order: serial"))
			when = pick(when, "outcome: ok", "outcome: ok, "+when)
		}
		if list := some(events...); list != "" {
			keys = append(keys, "events: ["+list+"]")
		}
		if escalation != "" {
			keys = append(keys, "escalations: ["+escalation+"]")
		}
		other := pick("end", "stop", anywhere(), anywhere(), "[A0, A1]")
		keys = append(keys, fmt.Sprintf(pick("lines: [{ to: %[3]s }]", "lines: [{ %s, to: %s }, { to: %s }]", "split: all, lines: [{ %s, to: %s }, { to: %s }]"), when, other, next))
		text += fmt.Sprintf("  A%d: { %s },\n", i, some(keys...))
	}
	return text + "} }"
}

func TestARandomDefinitionComesBackAsItWas(t *testing.T) {
	for seed := range uint64(150) {
		source := randomDefinition(rand.New(rand.NewPCG(seed, 2)))
		project, err := read(source)
		require.NoError(t, err, source)
		drawn := exported(t, project.Processes[0])
		checkLayout(t, drawn)
		result, err := tryImport(drawn)
		require.NoError(t, err, source)
		back, err := read(result.YAML)
		require.NoError(t, err, result.YAML)
		var want, got any
		require.NoError(t, yaml.Unmarshal([]byte(project.Processes[0].Source), &want))
		require.NoError(t, yaml.Unmarshal([]byte(back.Processes[0].Source), &got))
		require.Equal(t, want, got, source)
		require.NotRegexp(t, "carried over|left out", result.Notes.Error(), source)
	}
}
