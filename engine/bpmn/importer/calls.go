package importer

import (
	"cmp"
	"slices"

	"github.com/routeslip/routeslip/engine/bpmn/outline"
	"github.com/routeslip/routeslip/engine/bpmn/translate"
	"github.com/routeslip/routeslip/engine/value"
)

// callActivity starts a process of the same file, and otherwise leaves the call to another system.
func (p *process) callActivity(s *step) {
	el, zeebe := s.from, extension(s.from, "zeebe:calledElement")
	id := cmp.Or(el.Get("calledElement"), zeebe.Get("processId"))
	called := p.find(id)
	if called.Is("globalTask", "globalUserTask", "globalManualTask") {
		p.humanTask(s)
		return
	}
	i := slices.IndexFunc(p.processes, func(other *process) bool { return other.el == called })
	if i < 0 || len(p.errorCatchers(el)) > 0 || hasLoop(el) {
		p.async(s, map[bool]string{true: "the process " + id}[id != ""])
		extensions(el, "engine:in")
		for _, out := range extensions(el, "engine:out") {
			if variable := out.Get("target"); variable != "" {
				s.edit(p.field(variable, value.Type{}))
				s.open = false
			}
		}
		p.outputs(s)
		return
	}
	c := &call{step: s, parent: p, child: p.processes[i], with: outline.Map(), into: outline.Map()}
	spec := outline.Map().Put("process", c.child.name)
	s.events = append(s.events, outline.Map().Set("subprocess", spec))
	allIn := c.pass(extensions(el, "engine:in"), extension(el, "zeebe:ioMapping").All("zeebe:input"), c.in)
	allOut := c.pass(extensions(el, "engine:out"), extension(el, "zeebe:ioMapping").All("zeebe:output"), c.out)
	allIn = allIn || el.Flag("engine:inheritVariables", false) || zeebe != nil && zeebe.Flag("propagateAllParentVariables", true)
	allOut = allOut || zeebe != nil && zeebe.Flag("propagateAllChildVariables", true)
	p.calls = append(p.calls, func() {
		c.shareAll(allIn, allOut)
		spec.Set("with", c.with.OrNil()).Set("into", c.into.OrNil())
	})
}

// call is the data that passes between a process and its subprocess.
type call struct {
	*step
	parent, child *process
	with, into    *outline.Node
	// pairs are fields that must have one type.
	pairs [][2]*field
}

// pass reads mappings in one direction, and reports whether one is for all variables.
func (c *call) pass(engine, zeebe []*element, add func(variable string, source *translate.Expr)) (all bool) {
	for _, mapping := range append(engine, zeebe...) {
		source, variable := mapping.Get("sourceExpression", "source"), mapping.Get("target")
		if all = all || mapping.Get("variables") == "all"; variable == "" {
			mapping.Seen = mapping.Get("variables") != ""
		} else if expr, err := translate.Parse(source); err != nil {
			c.parent.refuse(c.from, "passes %.200q, which cannot be translated: %v", source, err)
		} else {
			add(variable, expr)
		}
	}
	return all
}

func (c *call) in(variable string, source *translate.Expr) {
	f := c.child.field(variable, value.Type{})
	cel, t := source.CEL(f.t, c.parent.resolver(c.step, toBegin))
	c.child.field(variable, t).input = true
	c.with.Put(f.name, "${"+cel+"}")
	if own := c.parent.byName[source.Variable()]; own != nil {
		c.pairs = append(c.pairs, [2]*field{own, f})
	}
}

func (c *call) out(variable string, source *translate.Expr) {
	f := c.parent.field(variable, value.Type{})
	cel, _ := source.CEL(f.t, func(name string, want value.Type) translate.Variable {
		own := c.child.field(name, want)
		c.child.results = append(c.child.results, own)
		if name == source.Variable() {
			c.pairs = append(c.pairs, [2]*field{own, f})
		}
		return translate.Variable{CEL: "result." + own.name, Type: own.t}
	})
	c.into.Put(f.name, "${"+cel+"}")
	c.wrote(f)
}

// shareAll passes the variables that both processes have, and those that the subprocess needs.
func (c *call) shareAll(in, out bool) {
	for _, f := range slices.Clone(c.child.fields) {
		own := c.parent.byName[f.variable]
		if f.variable == "" || own == nil && (!in || !f.input) {
			continue
		}
		if own = c.parent.field(f.variable, f.t); in && c.with.Get(f.name) == nil {
			c.with.Put(f.name, "${data."+own.name+"}")
			c.pairs = append(c.pairs, [2]*field{own, f})
		}
		if out && f.written && c.into.Get(own.name) == nil {
			c.into.Put(own.name, f.name)
			c.wrote(own)
			c.pairs = append(c.pairs, [2]*field{own, f})
		}
	}
	for _, pair := range c.pairs {
		for i, f := range pair {
			if f.t.Kind == "" {
				f.t, f.opaque = pair[1-i].t, f.opaque || pair[1-i].opaque
			}
		}
	}
}
