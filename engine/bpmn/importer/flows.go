package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/routeslip/routeslip/engine/bpmn"
	"github.com/routeslip/routeslip/engine/bpmn/translate"
)

// exit is a sequence flow, with its condition.
type exit struct {
	flow *element
	line
	expr *translate.Expr
	// drawn is set if the flow is drawn as conditional, even if it has no condition.
	drawn bool
}

func (e *exit) decided() bool { return e.when != "" || e.outcome != "" }

// connect gives a node's last step a line for each of its flows.
func (p *process) connect(el *element) {
	s, flows := p.parts[el].out, p.outgoing[el]
	if len(flows) == 0 {
		if l := s.leadTo("", p.exits[el.Parent]); el.Is("endEvent") {
			l.to[0].via = nil
		}
		return
	}
	if len(s.events) > 0 { // so that its conditions are worked out after those
		after := p.step(el)
		s.leadTo("", after)
		s = after
	}
	slices.SortStableFunc(flows, func(a, b *element) int { return priority(a) - priority(b) })
	exits, conditional := make([]*exit, len(flows)), !el.Is("parallelGateway") && !p.sameConditions(el)
	for i, flow := range flows {
		if exits[i] = p.exit(s, flow); conditional && !exits[i].otherwise {
			p.condition(s, exits[i], flow.Child("conditionExpression"))
		}
	}
	if strings.HasSuffix(el.Name, "Gateway") && s.mark == "" {
		s.question = nameOf(el)
	}
	p.dropPlaceholders(exits)
	if el.Is("exclusiveGateway") || excludeEachOther(exits) && !el.Is("parallelGateway") && !p.native {
		p.takeFirst(s, exits)
	} else {
		p.takeAll(s, exits)
	}
}

func priority(flow *element) int {
	n, _ := strconv.Atoi(flow.Get("drools:priority"))
	return n
}

func (p *process) exit(s *step, flow *element) *exit {
	from, to := s.from, p.target[flow]
	flow.Seen = true
	// The flow has a step of its own, so that two flows to one node stay two branches.
	along := p.step(flow)
	along.leadTo("", p.part(to).in)
	e := &exit{flow: flow, line: line{to: []target{{along, flow}}, label: nameOf(flow), otherwise: p.find(from.Get("default")) == flow}}
	s.comments = append(s.comments, p.annotations(flow)...)
	return e
}

// sameConditions reports whether an exclusive gateway's conditions are all one text, which a tool has put there.
func (p *process) sameConditions(el *element) bool {
	if !el.Is("exclusiveGateway") || p.native {
		return false
	}
	var texts []string
	for _, flow := range p.outgoing[el] {
		if p.find(el.Get("default")) != flow {
			texts = append(texts, flow.Child("conditionExpression").Content())
		}
	}
	if len(texts) < 2 || texts[0] == "" || len(slices.Compact(texts)) > 1 {
		return false
	}
	p.note(el, "has the condition %.200q on every flow, so a person decides", texts[0])
	return true
}

var prose = regexp.MustCompile(`^[^=<>()]*$`)

func (p *process) condition(s *step, e *exit, condition *element) {
	text := condition.Content()
	if e.drawn = condition != nil; text == "" || text == "${}" || text == "=" {
		return
	}
	if p.native && !translate.Marked(text) {
		e.outcome, e.when = splitOutcome(text)
		return
	}
	expr, err := translate.Parse(text)
	_, constant := expr.Literal()
	descriptive := !p.executable || strings.EqualFold(text, e.label)
	declared := p.byName[expr.Variable()] != nil && p.byName[expr.Variable()].declared
	switch {
	case !translate.Marked(text) && descriptive && !declared && !constant && (err != nil || prose.MatchString(text) && !strings.Contains(text, "!")):
		p.note(e.flow, "has the condition %.200q, which is taken as words for a person", text)
		e.label = cmp.Or(e.label, text)
	case err != nil:
		p.refuse(e.flow, "has the condition %.200q, which cannot be translated: %v", text, err)
	default:
		e.expr = expr
		e.when, _ = expr.CEL(translate.Boolean, p.resolver(s, toDecide))
	}
}

// dropPlaceholders removes the conditions "true" that some tools give to the flows of a mere drawing.
func (p *process) dropPlaceholders(exits []*exit) {
	others := slices.ContainsFunc(exits, func(e *exit) bool { return e.decided() && e.when != "true" })
	if p.native || others || p.executable && len(exits) > 1 {
		return
	}
	for _, e := range exits {
		e.when, e.expr = "", nil
	}
}

// excludeEachOther reports whether just one of the flows is ever taken.
func excludeEachOther(exits []*exit) bool {
	if len(exits) == 2 && (exits[0].otherwise && exits[1].drawn || exits[1].otherwise && exits[0].drawn) {
		return true
	}
	for i, e := range exits {
		if !e.otherwise && (e.expr == nil || slices.ContainsFunc(exits[:i], func(o *exit) bool { return !o.otherwise && !e.expr.Excludes(o.expr) })) {
			return false
		}
	}
	return true
}

// takeFirst makes lines of which one is taken.
func (p *process) takeFirst(s *step, exits []*exit) {
	byOutcome := slices.ContainsFunc(exits, func(e *exit) bool { return e.outcome != "" })
	byPerson := len(exits) > 1 && !slices.ContainsFunc(exits, (*exit).decided)
	var rest []*exit
	for _, e := range exits {
		if e.chosen = byPerson || byOutcome && !e.decided() && !e.otherwise; e.chosen {
			e.label = cmp.Or(e.label, p.signpost(p.target[e.flow]))
		}
		if e.always() {
			rest = append(rest, e)
		} else {
			s.lines = append(s.lines, &e.line)
		}
	}
	switch {
	case len(rest) > 1:
		p.refuse(s.from, "has conditions on some flows, and %d flows with none", len(rest))
	case len(rest) == 1:
		if s.lines = append(s.lines, &rest[0].line); len(exits) > 1 && !rest[0].otherwise {
			p.note(rest[0].flow, "has no condition, and is taken if no other flow is")
		}
	}
}

// takeAll makes lines of which each that holds is taken.
func (p *process) takeAll(s *step, exits []*exit) {
	free := func(e *exit) bool {
		return !e.decided() && !e.otherwise && (e.drawn || s.from.Is("inclusiveGateway"))
	}
	if len(exits) > 1 && !p.executable && !p.native && slices.ContainsFunc(exits, free) {
		p.chooseSome(s, exits, free)
	}
	var conditions []string
	for _, e := range exits {
		if !e.otherwise {
			conditions = append(conditions, "!("+bpmn.Condition(e.outcome, e.when)+")")
		}
	}
	if !slices.ContainsFunc(exits, (*exit).decided) {
		fork := &line{}
		for _, e := range exits {
			if !e.otherwise || len(exits) == 1 || s.from.Is("parallelGateway") {
				fork.to = append(fork.to, e.to...)
			}
			if e.label != "" {
				s.comments = append(s.comments, "Flow: "+e.label)
			}
		}
		s.lines = []*line{fork}
		return
	}
	for _, e := range exits {
		if e.otherwise {
			e.when = strings.Join(conditions, " && ")
		} else if e.when == "true" {
			e.when = ""
		}
		s.lines, s.splitAll = append(s.lines, &e.line), true
	}
}

// signpost returns the first name on the way from a node.
func (p *process) signpost(el *element) string {
	for range 10 {
		if nameOf(el) != "" && !strings.HasSuffix(el.Name, "Gateway") || len(p.outgoing[el]) != 1 {
			break
		}
		el = p.target[p.outgoing[el][0]]
	}
	if el.Is("endEvent") {
		return cmp.Or(nameOf(el), "End")
	}
	return nameOf(el)
}

var outcomeTest = regexp.MustCompile(`(?s)^outcome == ("(?:[^"\\]|\\.)*")(?: && \((.*)\))?$`)

// splitOutcome undoes bpmn.Condition.
func splitOutcome(condition string) (outcome, when string) {
	m := outcomeTest.FindStringSubmatch(condition)
	if m == nil {
		return "", condition
	}
	depth := 0
	for _, c := range m[2] {
		if depth += map[rune]int{'(': 1, ')': -1}[c]; depth < 0 {
			return "", condition
		}
	}
	outcome, err := strconv.Unquote(m[1])
	if err != nil {
		return "", condition
	}
	return outcome, m[2]
}
