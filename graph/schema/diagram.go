package schema

import (
	"maps"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/graph/exec"
)

// diagram is a version of a process with, for an instance, how far that has come.
type diagram struct {
	process   *definition.Lineage
	version   *definition.Version
	routes    []*definition.Route
	visits    map[string]int64
	taken     map[definition.Move]int64
	standings map[string]machine.Standing
}

type diagramStep struct {
	*diagram
	*definition.Activity
}

type diagramLine struct {
	*diagram
	*definition.Route
}

type lineCondition struct {
	line diagramLine
	definition.Condition
}

func processDiagram(c *exec.Call, parent any) (any, error) {
	version := parent.(*definition.Version)
	return &diagram{process: caller(c).World().Catalog[version.Name], version: version, routes: version.Routes()}, nil
}

func instanceDiagram(c *exec.Call, parent any) (any, error) {
	r := record(parent)
	flow, err := flowOf(r)
	if err != nil {
		return nil, err
	}
	return later(caller(c).Path(c.Context, r), func(path *machine.Path) (any, error) {
		routes := r.Version.Routes()
		return &diagram{r.Process, r.Version, routes, path.Visits, path.Taken(routes), flow.Standings()}, nil
	}), nil
}

func currentActivities(_ *exec.Call, parent any) (any, error) {
	flow, err := flowOf(record(parent))
	standings := flow.Standings()
	delete(standings, "") // a failure of the whole process
	return same(slices.Sorted(maps.Keys(standings))), err
}

func (b *builder) diagramTypes() {
	b.define("enum", "RouteslipStanding", "", "What an instance is doing at an activity.", []field{
		{name: string(machine.Waiting), doc: "For a join or a precede."}, {name: string(machine.Running)}, {name: string(machine.Stopped)},
	})
	b.define("enum", "RouteslipLineKind", "", "What sends a branch along a line.", []field{
		{name: string(definition.ByStart)}, {name: string(definition.ByLine)}, {name: string(definition.ByEscalation)}, {name: string(definition.ByError)},
	})
	b.define("type", "RouteslipStep", "", "An activity in a diagram.", []field{
		{name: "name", typ: "String!", resolver: text(func(s diagramStep) string { return s.Name })},
		{name: "label", typ: "String", resolver: text(func(s diagramStep) string { return s.Label })},
		{name: "description", typ: "String", resolver: text(func(s diagramStep) string { return s.Description })},
		{name: "destinations", typ: "[String!]!", doc: "As they are written, less those that use a field which the caller may not see.", resolver: exec.Write(destinationSources)},
		{name: "human", typ: "Boolean!", doc: "Whether it has a client event.", resolver: exec.Get(func(s diagramStep) bool { return s.ClientEvents() != nil })},
		{name: "events", typ: "[String!]!", doc: "The name of each event, or else its kind.", resolver: texts(eventTitles)},
		{name: "several", typ: "Boolean!", doc: "Whether it has several slots.", resolver: exec.Get(func(s diagramStep) bool { return s.Slots < 0 || s.Slots > 1 })},
		{name: "serial", typ: "Boolean!", resolver: exec.Get(func(s diagramStep) bool { return s.Serial })},
		{name: "join", typ: "String", resolver: text(func(s diagramStep) string { return string(s.Join) })},
		{name: "splitAll", typ: "Boolean!", resolver: exec.Get(func(s diagramStep) bool { return s.SplitAll })},
		{name: "visits", typ: "Int!", doc: "How often the instance has started it.", resolver: exec.Get(func(s diagramStep) int64 { return s.visits[s.Name] })},
		{name: "standing", typ: "RouteslipStanding", doc: "Null unless the instance is here now.", resolver: text(func(s diagramStep) string { return string(s.standings[s.Name]) })},
	})
	b.define("type", "RouteslipCondition", "", "What one line of the definition asks.", []field{
		{name: "outcome", typ: "String", resolver: text(func(c lineCondition) string { return c.Outcome })},
		{name: "label", typ: "String", doc: "That of the outcome, if it is an action with one.", resolver: text(outcomeLabel)},
		{name: "conditional", typ: "Boolean!", doc: "Whether it has a rule.", resolver: exec.Get(func(c lineCondition) bool { return c.When != nil })},
		{name: "when", typ: "String", doc: "That rule, unless it uses a field that the caller may not see.", resolver: exec.Resolve(lineRule)},
	})
	b.define("type", "RouteslipLine", "", "A way from one activity to another.", []field{
		{name: "kind", typ: "RouteslipLineKind!", resolver: text(func(l diagramLine) string { return string(l.Kind) })},
		{name: "from", typ: "String", doc: "Null for the start, and for a jump of the whole process.", resolver: text(func(l diagramLine) string { return l.From })},
		{name: "to", typ: "String!", doc: "An activity, end or stop.", resolver: text(func(l diagramLine) string { return l.To })},
		{name: "conditions", typ: "[RouteslipCondition!]!", resolver: exec.Get(func(l diagramLine) []any {
			return exec.List(l.Conditions, func(c definition.Condition) lineCondition { return lineCondition{l, c} })
		})},
		{name: "taken", typ: "Int!", doc: "How often the instance has gone this way.", resolver: exec.Get(func(l diagramLine) int64 { return l.taken[l.Move] })},
	})
	b.define("type", "RouteslipDiagram", "", "A version of a process as a graph. That of an instance also has its path.", []field{
		{name: "steps", typ: "[RouteslipStep!]!", resolver: exec.Get(func(d *diagram) []any {
			return exec.List(d.version.Activities, func(a *definition.Activity) diagramStep { return diagramStep{d, a} })
		})},
		{name: "lines", typ: "[RouteslipLine!]!", resolver: exec.Get(func(d *diagram) []any {
			return exec.List(d.routes, func(r *definition.Route) diagramLine { return diagramLine{d, r} })
		})},
	})
}

func destinationSources(dst []byte, c *exec.Call, parent any) []byte {
	s := parent.(diagramStep)
	var sources []string
	for _, d := range s.Destinations {
		if caller(c).SeesAll(s.process, d.To.Reads) {
			sources = append(sources, d.To.Source)
		}
	}
	return value.AppendStrings(dst, sources)
}

// outcomeLabel is that of the action, where actions are the outcomes.
func outcomeLabel(c lineCondition) string {
	at := c.line.version.Activity(c.line.From)
	if events := at.ClientEvents(); len(events) > 0 && len(at.Outcomes) == 0 {
		if action := events[len(events)-1].Action(c.Outcome); action != nil {
			return action.Label
		}
	}
	return ""
}

func eventTitles(s diagramStep) (titles []string) {
	for _, e := range s.Events {
		titles = append(titles, e.Base().Title)
	}
	return titles
}

func lineRule(call *exec.Call, parent any) (any, error) {
	c := parent.(lineCondition)
	if c.When == nil || !caller(call).MayReadRule(c.line.process, c.line.version.Activity(c.line.From), c.When) {
		return nil, nil
	}
	return c.When.Source, nil
}
