package importer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/routeslip/routeslip/engine/bpmn/outline"
	"github.com/routeslip/routeslip/engine/bpmn/tokens"
	"github.com/routeslip/routeslip/engine/definition"
)

var faultLine = regexp.MustCompile(`(?m):(\d+):\d+: (.*)`)

// blame refuses the element behind each fault of the printed definitions.
func (f *file) blame(printed *outline.Printed, err error) {
	if err == nil {
		return
	}
	faults := faultLine.FindAllStringSubmatch(err.Error(), -1)
	if faults == nil {
		f.refuse(f.root, "gives no valid definition: %v", err)
	}
	for _, m := range faults {
		line, _ := strconv.Atoi(m[1])
		el, _ := printed.Origins[min(max(line, 1), len(printed.Origins))-1].(*element)
		f.refuse(el, "gives no valid definition: %s", m[2])
	}
}

// verify reads the document back, and refuses the gateways that its joins do not do justice to.
func (p *process) verify(document *outline.Node) {
	printed := printWithoutModules(document)
	loaded, err := definition.Load("import", printed.String())
	if p.blame(printed, err); err != nil {
		return
	}
	if p.native {
		p.noteNeeds(document)
	} else {
		p.notePeople()
	}
	if !slices.ContainsFunc(p.steps, func(s *step) bool { return s.gateway != nil }) {
		return
	}
	steps := map[*definition.Activity]*step{nil: p.top}
	for i, a := range loaded.Activities {
		steps[a] = p.steps[i]
	}
	verdicts, complete := tokens.Compare(tokens.Model{
		Process:   loaded,
		Flow:      func(w tokens.Way) any { return steps[w.From].flowTo(steps[w.To], w.Line) },
		Otherwise: func(from *definition.Activity, line int) bool { return steps[from].lines[line].otherwise },
	})
	if !complete {
		p.refuse(p.el, "has too many ways through its parallel branches to be sure of its joins")
		return
	}
	for _, join := range loaded.Joins {
		if gateway := steps[join].gateway; gateway != nil {
			p.judge(gateway, verdicts[join])
		}
	}
}

// printWithoutModules leaves out the scripts that need the modules of their project.
func printWithoutModules(document *outline.Node) *outline.Printed {
	scripts := map[*outline.Node]*outline.Node{}
	document.Get("activities").Walk(func(n *outline.Node) {
		if strings.Contains(n.Get("script").String(), "require") {
			scripts[n] = n.Get("script")
			n.Put("script", ";")
		}
	})
	printed := outline.Print(document)
	for event, script := range scripts {
		event.Set("script", script)
	}
	return printed
}

func (s *step) flowTo(to *step, line int) *element {
	var targets []target
	if line == tokens.Jump {
		for _, j := range s.jumps {
			targets = append(targets, j.to)
		}
	} else {
		targets = s.lines[line].to
	}
	if i := slices.IndexFunc(targets, func(t target) bool { return t.step == to }); i >= 0 {
		return targets[i].via
	}
	return nil
}

func (p *process) judge(gateway *element, v *tokens.Verdict) {
	switch {
	case v.Doubles:
		p.refuse(gateway, "can get two tokens on one flow, and a join would take them for one: join the parallel branches before they merge")
	case !gateway.Is("parallelGateway"):
	case v.Flows < len(p.incoming[gateway]) || !v.Fires && (v.Passes || v.Halts && !v.Lags):
		p.refuse(gateway, "can never fire, since tokens never come on all its flows: to merge alternatives, use an exclusive gateway")
	case v.Passes:
		p.refuse(gateway, "can wait for ever for a branch that was never started, where a join would go on: use an inclusive gateway")
	case v.Lags:
		p.refuse(gateway, "can fire while another branch is on its way to it, which a join would wait for")
	case v.Halts:
		p.note(gateway, "waits for ever if a branch ends elsewhere: the instance then shows an error")
	}
}
