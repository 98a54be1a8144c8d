package definition

import (
	"maps"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/directory"
)

// Scenario is a test of processes, which package scenario runs.
type Scenario struct {
	Name  string
	Pos   Position
	Steps []ScenarioStep
}

// ScenarioStep is a command, a change to the world around the instances, or an expectation.
type ScenarioStep struct {
	Verb string
	Pos  Position
	// Args holds value.Literal, nil, and lists and maps of these. The one value
	// of a verb that takes no keys is under the verb itself.
	Args map[string]any
	// Users are those of the verb directory.
	Users directory.Listing
}

const (
	onInstance = "as* process refused "
	onTask     = onInstance + "task for "
)

// scenarioVerbs gives the keys of each verb. Those with * are required.
var scenarioVerbs = map[string]string{
	"clock": "", "advance": "", "settings": "", "directory": "",
	"start":  "as* process* data refused",
	"update": onInstance + "data*", "cancel": onInstance + "comment", "recall": onInstance + "comment",
	"suspend": onInstance, "resume": onInstance, "retry": onInstance, "goTo": onInstance + "activity* comment",
	"act": onTask + "action* data comment", "save": onTask + "data comment", "open": onTask + "lease", "release": onTask,
	"redirect": onTask + "to* comment", "delegate": onTask + "to* comment", "sleep": onTask + "until", "wake": onTask,
	"setDue": onTask + "at", "sendBack": onTask + "activity comment", "addApprover": onTask + "user*",
	"finish": onInstance + "event data", "respond": "process status body error", "answer": "result error", "raise": "event* as data refused", "outOfOffice": "as* to from until refused",
	"expect": "process state folio data activities path tasks worklists slip waits errors mail requests calls events deadLetters",
}

func (r *reader) scenario(doc *node) *Scenario {
	r.object(doc, keysOf("scenario", "scenario description steps", ""))
	s := &Scenario{Name: r.text(r.needs(doc, "a scenario", "scenario")), Pos: doc.pos}
	steps := r.list(doc.get("steps"))
	if len(steps) == 0 {
		r.Add(doc.pos, "a scenario needs steps")
	}
	for _, n := range steps {
		if len(n.keys) != 1 {
			r.Add(n.pos, `a step is one verb with its keys, such as "act: { as: bob, task: Review, action: approve }"`)
		} else if _, known := scenarioVerbs[n.keys[0].Text]; !known {
			r.unknown(n.keys[0], "step", slices.Sorted(maps.Keys(scenarioVerbs)))
		} else {
			s.Steps = append(s.Steps, r.scenarioStep(n))
		}
	}
	return s
}

func (r *reader) scenarioStep(n *node) ScenarioStep {
	step, given := ScenarioStep{Verb: n.keys[0].Text, Pos: n.pos}, n.items[0]
	allowed := scenarioVerbs[step.Verb]
	switch {
	case step.Verb == "directory":
		step.Users = directory.Listing{}
		r.directory(n, step.Users, directory.Listing{})
		return step
	case allowed == "":
		r.valued(n, step.Verb)
		given = n
	case step.Verb == "expect" && len(given.keys) == 0:
		r.Add(n.pos, "expect needs something to check, such as state")
	default:
		r.object(given, keysOf(step.Verb, strings.ReplaceAll(allowed, "*", ""), ""))
	}
	for key := range strings.FieldsSeq(allowed) {
		if key, required := strings.CutSuffix(key, "*"); required {
			r.needs(given, step.Verb, key)
		}
	}
	step.Args, _ = given.plain().(map[string]any)
	return step
}

// plain returns the node as input for a field, with nothing filled in.
func (n *node) plain() any {
	switch n.kind {
	case scalarNode:
		return n.Literal
	case listNode:
		list := make([]any, len(n.items))
		for i, item := range n.items {
			list[i] = item.plain()
		}
		return list
	case mapNode:
		object := make(map[string]any, len(n.keys))
		for i, key := range n.keys {
			object[key.Text] = n.items[i].plain()
		}
		return object
	}
	return nil
}
