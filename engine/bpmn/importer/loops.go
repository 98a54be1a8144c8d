package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/routeslip/routeslip/engine/bpmn"
	"github.com/routeslip/routeslip/engine/bpmn/outline"
	"github.com/routeslip/routeslip/engine/bpmn/translate"
	"github.com/routeslip/routeslip/engine/value"
)

var whole = value.Type{Kind: value.Int}

// instances is what a multi-instance activity says of itself.
type instances struct {
	serial bool
	// There are as many as count, or one for each item of the collection.
	count, collection, item string
	until                   string
}

func hasLoop(el *element) bool {
	return el.Child("multiInstanceLoopCharacteristics", "standardLoopCharacteristics") != nil
}

// instancesOf returns nil for an activity that runs once.
func (p *process) instancesOf(el *element) *instances {
	loop := el.Child("multiInstanceLoopCharacteristics")
	if loop == nil {
		return nil
	}
	zeebe := extension(loop, "zeebe:loopCharacteristics")
	m := &instances{
		serial: loop.Flag("isSequential", false), count: loop.Child("loopCardinality").Content(), until: loop.Child("completionCondition").Content(),
		collection: cmp.Or(loop.Get("engine:collection"), zeebe.Get("inputCollection"), loop.Child("loopDataInputRef").Content()),
		item:       cmp.Or(loop.Get("engine:elementVariable"), zeebe.Get("inputElement"), loop.Child("inputDataItem").Get("name", "id")),
	}
	if named := p.find(m.collection); named.Is("dataInput") {
		m.collection = cmp.Or(p.input(el, named.Get("name")), nameOf(named))
	} else if named.Is("dataObject", "dataObjectReference", "property") {
		m.collection = cmp.Or(nameOf(named), m.collection)
	}
	if results := cmp.Or(zeebe.Get("outputCollection"), loop.Child("loopDataOutputRef").Content()); results != "" && !el.Is("serviceTask", "scriptTask", "businessRuleTask", "sendTask", "callActivity") {
		p.refuse(el, "collects the results of its instances in %.200s, which has no equivalent", results)
	}
	return m
}

// expression translates what a loop depends on.
func (p *process) expression(s *step, why purpose, text string, want value.Type) (string, value.Type) {
	expr, err := translate.Parse(text)
	if err != nil {
		p.refuse(s.from, "has the expression %.200q, which cannot be translated: %v", text, err)
		return "null", want
	}
	return expr.CEL(want, p.resolver(s, why))
}

// defineCounts gives the names under which Camunda and Flowable count instances.
func (p *process) defineCounts(el *element, total, completed, active string) {
	for _, prefix := range []string{"nrOf", "numberOf"} {
		p.define(el, prefix+"Instances", total, whole)
		p.define(el, prefix+"CompletedInstances", completed, whole)
		p.define(el, prefix+"ActiveInstances", active, whole)
	}
}

// inSlots reports whether the instances of a task are one for each person, as the slots of an activity are.
func (m *instances) inSlots(named []party) bool {
	if m.count == "" && m.collection == "" {
		return true
	}
	if _, err := strconv.Atoi(m.count); m.collection == "" {
		return err == nil && !m.serial && !slices.ContainsFunc(named, func(one party) bool { return translate.Marked(one.text) })
	}
	if len(named) != 1 {
		return false
	}
	expr, _ := translate.Parse(named[0].text)
	return m.item != "" && translate.Marked(named[0].text) && expr.Variable() == m.item
}

// shareOut gives a multi-instance task its slots, and reports whether it also gave it destinations.
func (p *process) shareOut(s *step, named []party) bool {
	el, m := s.from, p.instancesOf(s.from)
	if m == nil || s.mark == "" && !m.inSlots(named) {
		s.worker.Take("slots")
		return false
	}
	s.keys.Set("slots", cmp.Or(literal(m.count, whole), s.worker.Take("slots"), outline.Text("all")))
	if m.serial {
		s.keys.Put("order", "serial")
	}
	if m.until != "" {
		p.defineCounts(el, "votes.total", "votes."+done, map[bool]string{true: "0", false: "pending"}[m.serial])
		until, _ := p.expression(s, toFinish, m.until, translate.Boolean)
		s.keys.Set("outcomes", outline.Map().Put(done, "pending == 0 || ("+until+")"))
	}
	switch {
	case s.mark != "":
	case m.collection != "":
		p.forEachPerson(s, named[0].prefix, m.collection)
		return true
	case m.count == "":
		p.note(el, "does not say how many instances it has, so each of its people gets one")
	case len(named) == 1 && named[0].prefix == "" || len(named) == 0 && p.lanes[el] == nil:
		p.refuse(el, "gives one person %s tasks at once, and nobody can fill two slots", m.count)
	default:
		p.note(el, "now needs %s different people", m.count)
	}
	return false
}

func (p *process) forEachPerson(s *step, prefix, collection string) {
	want := value.Type{Kind: value.User, List: true}
	if prefix != "" {
		want.Kind = value.String
		s.keys.Put("slots", "each")
	}
	list, t := p.expression(s, toBegin, collection, want)
	t.List = true
	s.keys.Set("destinations", outline.Texts(principalsOf(prefix, list, t)))
	p.note(s.from, "gives only one task to someone who is listed twice, and fails if nobody is listed")
}

// repeat makes the steps of a node, in a loop if it has one.
func (p *process) repeat(el *element) part {
	m, loop := p.instancesOf(el), el.Child("standardLoopCharacteristics")
	human := el.Is("task", "userTask", "manualTask")
	switch {
	case loop != nil:
		return p.loopWhile(el, loop)
	case m == nil || human && (extension(el, bpmn.Activity) != nil || m.inSlots(p.performers(el))):
	case !human && !el.Is("subProcess"):
		once := p.node(el)
		if once.in.worker == nil {
			p.refuse(el, "runs once for each item, which only a task for people or an async step can")
		} else if results := extension(el.Child("multiInstanceLoopCharacteristics"), "zeebe:loopCharacteristics").Get("outputCollection"); results != "" {
			once.in.edit(p.field(results, value.Type{Kind: value.JSON, List: true}))
		}
		p.note(el, "has several instances: its one async step must do them all")
		return once
	case !m.serial:
		p.refuse(el, "runs several times at once, other than once for each person")
	case m.count == "" && m.collection == "":
		p.refuse(el, "does not say how many instances it has")
	default:
		return p.loopOver(el, m)
	}
	return p.node(el)
}

// loopOver runs a node's instances one after another, with a field that counts them.
func (p *process) loopOver(el *element, m *instances) part {
	first, test, next, out := p.step(el), p.step(el), p.step(el), p.step(el)
	counter := p.newField("loopCounter", whole)
	index := "data." + counter.name
	var total string
	if m.collection == "" {
		total, _ = p.expression(first, toBegin, m.count, whole)
	} else {
		list, t := p.expression(first, toBegin, m.collection, value.Type{Kind: value.JSON, List: true})
		total = "size(" + list + ")"
		p.define(el, m.item, list+"["+index+"]", t.Item())
	}
	p.defineCounts(el, total, index, "1")
	if p.define(el, "loopCounter", index, whole); extension(el.Child("multiInstanceLoopCharacteristics"), "zeebe:loopCharacteristics") != nil {
		p.define(el, "loopCounter", "("+index+" + 1)", whole)
	}
	once, more := p.node(el), index+" < "+total
	first.label, next.label = "Begin "+cmp.Or(once.in.label, "the loop"), "Count "+cmp.Or(once.in.label, "the loop")
	first.set(counter, outline.Bare("0"))
	first.leadTo("", test)
	test.leadTo(more, once.in)
	test.leadTo("", out)
	once.out.leadTo("", next)
	next.set(counter, outline.Text(fmt.Sprintf("${%s + 1}", index)))
	if m.until != "" {
		until, _ := p.expression(next, toFinish, m.until, translate.Boolean)
		next.leadTo(until, out)
	}
	next.leadTo(more, once.in)
	next.leadTo("", out)
	return part{first, out}
}

// loopWhile repeats a node while a condition holds or, with none, while a person says so.
func (p *process) loopWhile(el, loop *element) part {
	once, test, out := p.node(el), p.step(el), p.step(el)
	if once.out == nil || loop.Get("loopMaximum") != "" && loop.Get("loopMaximum") != "0" {
		p.refuse(el, "has a loop with a maximum, which has no equivalent")
		return once
	}
	once.out.leadTo("", test)
	again := &exit{flow: el}
	p.condition(test, again, loop.Child("loopCondition"))
	repeat, leave := test.leadTo(again.when, once.in), test.leadTo("", out)
	if again.when == "" {
		test.label, test.lines = "Repeat "+nameOf(el)+"?", []*line{leave, repeat}
		repeat.chosen, repeat.label, leave.chosen, leave.label = true, cmp.Or(again.label, "Repeat"), true, "Done"
	}
	if loop.Flag("testBefore", false) {
		return part{test, out}
	}
	return part{once.in, out}
}
