package definition

import (
	"math"
	"reflect"

	"github.com/routeslip/routeslip/engine/definition/format"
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

var stepKeys = keysOf[format.Step]("step")

func (r *reader) scenario(doc *node) *Scenario {
	r.object(doc, keysOf[format.Scenario]("scenario"))
	s := &Scenario{Name: r.text(r.needs(doc, "a scenario", "scenario")), Pos: doc.pos}
	steps := r.list(doc.get("steps"))
	if len(steps) == 0 {
		r.Add(doc.pos, "a scenario needs steps")
	}
	for _, n := range steps {
		switch {
		case len(n.keys) != 1:
			r.Add(n.pos, `a step is one verb with its keys, such as "act: { as: bob, task: Review, action: approve }"`)
		case stepKeys.get(n.keys[0].Text) == nil:
			r.unknown(n.keys[0], "step", stepKeys.names())
		default:
			s.Steps = append(s.Steps, r.scenarioStep(n))
		}
	}
	return s
}

func (r *reader) scenarioStep(n *node) ScenarioStep {
	step, given := ScenarioStep{Verb: n.keys[0].Text, Pos: n.pos}, n.items[0]
	allowed := keys{of: step.Verb, known: format.Keys(stepKeys.get(step.Verb).Type)}
	switch {
	case step.Verb == "directory":
		step.Users = directory.Listing{}
		r.directory(n, step.Users, directory.Listing{})
		return step
	case allowed.known == nil:
		r.valued(n, step.Verb)
		r.checkShape(n.get(step.Verb), *stepKeys.get(step.Verb))
		given = n
	case step.Verb == "expect" && len(given.keys) == 0:
		r.Add(n.pos, "expect needs something to check, such as state")
	default:
		r.object(given, allowed)
	}
	for _, key := range allowed.known {
		if key.Required {
			r.needs(given, step.Verb, key.Name)
		}
		r.checkShape(given.get(key.Name), key)
	}
	step.Args, _ = given.plain().(map[string]any)
	return step
}

// checkShape refuses a value that a step would take for an absent one, such as a list for task.
func (r *reader) checkShape(n *node, key format.Key) {
	switch {
	case key.Type == reflect.TypeFor[format.Name]():
		r.name(n, "the "+key.Name)
	case key.Type == reflect.TypeFor[format.Count]():
		r.count(n, 0, math.MaxInt32, 0)
	case key.Type.Kind() == reflect.String:
		r.text(n)
	case key.Type.Kind() == reflect.Map && n != nil && n.kind != mapNode:
		r.Add(n.pos, "expected keys with values here")
	}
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
