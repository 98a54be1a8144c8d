package importer

import (
	"cmp"
	"slices"

	"github.com/routeslip/routeslip/engine/bpmn"
	"github.com/routeslip/routeslip/engine/bpmn/outline"
)

// process is one process of a file.
type process struct {
	*file
	el          *element
	name, label string
	// aside is the timer at which it starts, if it is only the part of el that follows that.
	aside *element
	// executable is set if an engine is meant to run it, so that its conditions are no prose.
	executable bool

	// top has the process's own keys. It leads to the start, and jumps as the process does.
	top   *step
	steps []*step
	parts map[*element]part
	// unconnected holds the nodes whose flows are yet to be followed, and later what must wait for all of them.
	unconnected []*element
	later       []func()
	// exits holds the step that follows each subprocess.
	exits   map[*element]*step
	lanes   map[*element]*element
	forking map[*element]bool
	// unnamed holds the named elements that became no activity.
	unnamed []*element
	// goTos lists the activities that the keys of an export name.
	goTos []string

	variables
}

func newProcess(f *file, el *element) *process {
	return &process{
		file: f, el: el, label: cmp.Or(nameOf(el), nameOf(f.pools[el])), executable: el.Flag("isExecutable", f.engine),
		parts: map[*element]part{}, exits: map[*element]*step{}, lanes: map[*element]*element{}, forking: map[*element]bool{},
		variables: newVariables(),
	}
}

func (p *process) build() {
	p.readLanes()
	p.top = p.step(p.el)
	p.top.keep, p.top.keys = true, cmp.Or(p.keysOf(p.el, bpmn.Keys), outline.Map())
	p.exits[p.el] = end
	if p.aside == nil {
		p.top.leadTo("", p.begin(p.el))
		p.followProcessJumps()
	} else {
		start := p.step(p.aside)
		p.exits[p.aside.Parent] = end
		p.adopt(p.aside, part{start, start})
		p.top.leadTo("", start)
	}
	for len(p.unconnected) > 0 {
		el := p.unconnected[0]
		p.unconnected = p.unconnected[1:]
		p.connect(el)
		if len(p.unconnected) == 0 {
			p.followGoTos()
		}
	}
	for _, finish := range p.later {
		finish()
	}
	size := 0
	for _, s := range p.steps {
		if size += len(s.jumps); len(s.lines) > 1 {
			size += len(s.lines)
		}
	}
	if size > maxLines {
		p.refuse(p.el, "would have more than %d lines and escalations", maxLines)
	}
	for el := range p.el.Walk() {
		if isFlowNode(el) && !el.Seen && p.aside == nil {
			p.leaveOut(el)
		}
	}
}

func (p *process) leaveOut(el *element) {
	if len(p.refusals) == 0 {
		p.note(el, "is left out, since nothing leads to it")
	}
	skip(el)
	for _, flow := range p.outgoing[el] {
		skip(flow)
	}
}

// begin returns the step at which a process or a subprocess starts.
func (p *process) begin(scope *element) *step {
	entry := p.step(scope)
	var starts, loose []*element
	for _, el := range scope.Children {
		switch {
		case !isFlowNode(el) || el.Is("boundaryEvent") || el.Flag("isForCompensation", false) || p.trigger(el).Is("linkEventDefinition"):
		case el.Flag("triggeredByEvent", false):
			p.eventSubprocess(el)
		case el.Is("startEvent"):
			starts = append(starts, el)
		case len(p.incoming[el]) == 0:
			loose = append(loose, el)
		}
	}
	if slices.ContainsFunc(starts, func(el *element) bool { return len(p.outgoing[el]) > 0 }) {
		starts = slices.DeleteFunc(starts, func(el *element) bool { return len(p.outgoing[el]) == 0 })
	}
	switch {
	case len(starts) == 1:
		entry.leadTo("", p.part(starts[0]).in)
	case len(starts) > 1 && scope == p.el:
		p.note(scope, "has several start events: the originator's first task is to pick one")
		entry.label, entry.question = "Start", "How does it start?"
		for _, el := range starts {
			l := entry.leadTo("", p.part(el).in)
			l.chosen, l.label = true, p.signpost(el)
		}
	case len(starts) > 1:
		p.refuse(scope, "has several start events")
	case len(loose) == 0:
		p.refuse(scope, "has no start event, and nothing else to start at")
	default:
		l := &line{}
		for _, el := range loose {
			l.to = append(l.to, target{p.part(el).in, el})
		}
		entry.lines = []*line{l}
	}
	return entry
}

// part returns the steps of a flow node, and makes them the first time.
func (p *process) part(el *element) part {
	if made, ok := p.parts[el]; ok {
		return made
	}
	// It has its first step at once, since making the others can lead back to it.
	in := p.step(el)
	p.parts[el], el.Seen = part{in: in}, true
	made := p.repeat(el)
	in.leadTo("", made.in)
	if made.in.join != "" || el.Is("endEvent") { // a join, also that of a subprocess, must see the flows themselves
		in.lines[0].to[0].via = nil
	}
	p.adopt(el, part{in, made.out})
	p.attachBoundaries(el, made.in)
	if text := p.documentation(el); text != "" && !made.in.human() && !el.Is("userTask", "manualTask", "task") {
		made.in.comments = append(made.in.comments, text)
	}
	made.in.comments = append(made.in.comments, p.annotations(el)...)
	return p.parts[el]
}

// adopt makes steps stand for a flow node, whose flows will be followed.
func (p *process) adopt(el *element, made part) {
	p.parts[el], el.Seen = made, true
	if made.out != nil {
		p.unconnected = append(p.unconnected, el)
	}
}

// node makes the steps of one pass through a flow node. With no out, none of its flows is followed.
func (p *process) node(el *element) part {
	if cmp.Or(el.Get("startQuantity"), "1") > "1" || cmp.Or(el.Get("completionQuantity"), "1") > "1" {
		p.refuse(el, "takes or gives several tokens at once")
	}
	s := p.named(el)
	if p.restore(s) {
		return p.errorExits(s)
	}
	switch el.Name {
	case "task", "userTask", "manualTask":
		p.humanTask(s)
	case "serviceTask", "scriptTask", "businessRuleTask", "sendTask":
		p.automaticTask(s)
	case "receiveTask":
		p.receive(s, el)
	case "callActivity":
		p.callActivity(s)
	case "subProcess":
		return p.subprocess(s)
	case "startEvent":
		p.startEvent(s)
		p.outputs(s)
	case "intermediateCatchEvent":
		p.catchEvent(s)
	case "intermediateThrowEvent", "endEvent":
		p.outputs(s)
		if p.throwEvent(s); len(s.lines) > 0 {
			return part{in: s}
		}
	case "boundaryEvent":
		p.outputs(s)
	case "exclusiveGateway":
	case "parallelGateway", "inclusiveGateway":
		p.joinAt(s)
	case "eventBasedGateway":
		p.race(s)
		return part{in: s}
	default:
		p.refuse(el, "has no equivalent")
	}
	return p.errorExits(s)
}

func (p *process) joinAt(s *step) {
	if own := p.keysOf(s.from, bpmn.Keys).Get("join"); own != nil && s.from.Is("inclusiveGateway") {
		s.join = own.String()
	} else if len(p.incoming[s.from]) > 1 {
		s.join, s.gateway = map[string]string{"parallelGateway": "all", "inclusiveGateway": "remaining"}[s.from.Name], s.from
	}
}
