package schema

import (
	"slices"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/smartobjects"
)

// processTypes is a process while its types are being defined.
type processTypes struct {
	*definition.Lineage
	// root begins the names of its queries, mutations and subscriptions.
	root string
	// instanceType and taskType are its own, or the generic ones if it has those switched off.
	instanceType, taskType string
	datafields             map[string]valueType
	outputs                []field
}

func (b *builder) process(l *definition.Lineage) {
	from := &origin{"the process " + l.Name, l.Newest.Pos}
	if b.from = from; !b.mayName(l.Name) {
		return
	}
	p := &processTypes{Lineage: l, root: lowerFirst(l.Name), datafields: map[string]valueType{}}
	for _, f := range l.Data {
		b.from = &origin{"the datafield " + l.Name + "." + f.Name, f.Pos}
		p.datafields[f.Name] = b.valueType(l.Name, &f.Field.Field)
		p.outputs = append(append(p.outputs, datafield(nil, f, p.datafields[f.Name])), b.datafieldReference(nil, f)...)
	}
	b.from = from
	objects := l.Newest.Objects
	p.instanceType, p.taskType = "Instance", "Task"
	b.types[typeKey{process: l.Name}], b.types[typeKey{l.Name, eventSort}] = untypedInstance, untypedEvent
	for _, step := range l.Steps {
		b.types[typeKey{l.Name, step.Name}] = untypedTask
	}
	if objects.ClientEvents {
		p.taskType = l.Name + "Task"
	}
	if objects != (definition.Objects{}) {
		b.filterTypes(smartobjects.Object{Process: l, Tables: b.objects}, l.Name, "")
	}
	if objects.Process {
		p.instanceType = l.Name
		b.instances(p)
	}
	if objects.Reporting {
		b.report(l.Name, smartobjects.Object{Process: l, Tables: b.objects}, smartobjects.Reporting{Process: l.Name})
	}
	if objects.ClientEvents {
		b.tasks(p)
	}
}

func (b *builder) instances(p *processTypes) {
	b.define("type", p.Name, "Instance & Node", p.Newest.Description, slices.Concat(b.instanceFields(p.Lineage), p.outputs))
	b.define("type", p.Name+"Event", "Event", "", b.eventFields(p.Name, p.taskType))
	b.types[typeKey{process: p.Name}], b.types[typeKey{p.Name, eventSort}] = p.Name, p.Name+"Event"
	b.connection(p.Name, false)
	b.root("Query", field{name: p.root, args: "id: ID!", typ: p.Name, resolver: b.instance(p.Lineage)})
	b.root("Query", b.listField(p.root+"List", p.Name, "", p.Lineage, smartobjects.Instances))
	b.instanceMutations(p)
	b.root("Subscription", field{
		name: p.root + "Events", args: "after: String, kinds: [EventKind!], where: " + p.Name + "Filter", typ: p.Name + "Event!",
		doc: "where is tried on the instance as it is when the event is sent.", resolver: subscription(bus.Interest{Process: p.Name}),
	})
}

func (b *builder) tasks(p *processTypes) {
	b.define("interface", p.taskType, "Task & Node", "", slices.Concat(taskFields(p.instanceType), p.outputs))
	b.filterTypes(smartobjects.Object{Process: p.Lineage, Tasks: true, Tables: b.objects}, p.taskType, p.Name)
	b.connection(p.taskType, true)
	b.root("Query", b.listField(p.root+"Worklist", p.taskType, "", p.Lineage, smartobjects.Worklist))
	b.root("Query", b.listField(p.root+"Tasks", p.taskType, "", p.Lineage, smartobjects.Tasks))
	for _, step := range p.Steps {
		b.step(p, step)
	}
}

// input defines an input type and returns its argument, or "" if it has no fields.
func (b *builder) input(name, suffix string, fields []field) string {
	if len(fields) == 0 {
		return ""
	}
	b.define("input", name, "", "", fields)
	return "input: " + name + suffix + ", "
}

func (b *builder) instanceMutations(p *processTypes) {
	var atStart, atUpdate []field
	for _, f := range p.Data {
		if f.Computed == nil {
			atUpdate = append(atUpdate, inputField(f, p.datafields[f.Name], false))
		}
		if f.Input && !f.Removed {
			atStart = append(atStart, inputField(f, p.datafields[f.Name], f.Required && f.Initial == nil))
		}
	}
	b.root("Mutation", field{
		name: p.root + "Start", args: b.input(p.Name+"StartInput", "!", atStart) + "idempotencyKey: String",
		typ: p.Name + "!", resolver: start(p.Name, "input"),
	})
	b.root("Mutation", field{
		name: p.root + "Update", args: "id: ID!, " + b.input(p.Name+"UpdateInput", "!", atUpdate) + "revision: Int",
		typ: p.Name + "!", resolver: update(p.Name, "input"),
	})
}

func (b *builder) step(p *processTypes, step *definition.Step) {
	name := p.Name + upperFirst(step.Name)
	outputs := slices.Concat(taskFields(p.instanceType), p.outputs)
	var inputs []field
	for _, edited := range step.AllEdit {
		inputs = append(inputs, inputField(p.Property(edited), p.datafields[edited], false))
	}
	for _, f := range step.Data {
		b.from = &origin{"the datafield " + step.Activity.Name + "." + f.Name, f.Pos}
		t := b.valueType(name, &f.Field.Field)
		outputs, inputs = append(append(outputs, datafield(step, f, t)), b.datafieldReference(step, f)...), append(inputs, inputField(f, t, false))
	}
	b.from = &origin{"the client event " + step.Name + " of " + p.Name, step.Pos}
	b.define("type", name, p.Name+"Task & Task & Node", step.Description, outputs)
	b.types[typeKey{p.Name, step.Name}] = name
	args := "id: ID!, " + b.input(name+"Input", "", inputs) + actionArgs
	for _, action := range step.AllActions {
		b.from = &origin{"the action " + step.Name + "." + action.Name + " of " + p.Name, action.Pos}
		b.root("Mutation", field{
			name: p.root + upperFirst(step.Name) + upperFirst(action.Name), args: args, typ: name + "!", doc: action.Label,
			deprecated: step.Removed || step.Action(action.Name) == nil,
			resolver:   act(p.Name, machine.Act{ClientEvent: step.Name, Action: action.Name}, "input"),
		})
	}
}
