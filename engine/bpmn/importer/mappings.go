package importer

import (
	"slices"

	"github.com/routeslip/routeslip/engine/bpmn/outline"
	"github.com/routeslip/routeslip/engine/bpmn/translate"
	"github.com/routeslip/routeslip/engine/value"
)

// input returns what Kogito gives a task under a name, as text or as ${variable}.
func (p *process) input(el *element, name string) string {
	for _, association := range el.Children {
		if !p.kogito || !association.Is("dataInputAssociation") {
			continue
		}
		if input := p.find(association.Child("targetRef").Content()); input.Get("name") == name {
			skip(input)
			skip(association)
			if source := p.find(association.Child("sourceRef").Content()); source != nil {
				return "${" + source.Get("name", "id") + "}"
			}
			return association.Child("assignment").Child("from").Content()
		}
	}
	return ""
}

// outputs lets a step write the variables that the model says come out of it.
func (p *process) outputs(s *step) {
	el := s.from
	for _, association := range el.Children {
		source, to := p.find(association.Child("sourceRef").Content()), p.find(association.Child("targetRef").Content())
		switch {
		case association.Is("dataInputAssociation") && source != nil && source.Parent != el && p.dataField(source) != nil:
			skip(association) // a step can read all the data
			skip(to)
		case !association.Is("dataOutputAssociation") || to == nil || p.dataField(to) == nil:
		case !s.takesData():
			association.Seen, p.dataField(to).input = el.Is("startEvent"), el.Is("startEvent")
		case p.kogito && source.Get("name") == "ActorId":
			s.set(p.dataField(to), outline.Text("${actor.id}"))
			fallthrough
		default:
			if association.Seen = true; !slices.Contains(s.writes, p.dataField(to)) {
				s.edit(p.dataField(to))
			}
			if source != nil && source.Parent.Is("ioSpecification") {
				skip(source)
			}
		}
	}
	for _, output := range extension(el, "engine:inputOutput").All("engine:outputParameter") {
		text := output.Content()
		if !translate.Marked(text) && len(output.Children) == 0 && output.Get("name") != "" {
			f := p.field(output.Get("name"), value.Type{})
			s.set(f, outline.Text(text))
			continue
		}
		p.output(s, output.Get("name"), text)
	}
	for _, output := range extension(el, "zeebe:ioMapping").All("zeebe:output") {
		p.output(s, output.Get("target"), output.Get("source"))
	}
}

// output writes a variable with an expression over what the step's worker gave.
func (p *process) output(s *step, variable, source string) {
	expr, err := translate.Parse(source)
	switch known := p.byName[expr.Variable()]; {
	case variable == "":
	case err != nil && (s.human() || !s.takesData()):
		p.refuse(s.from, "works out %s from %.200q, which cannot be translated: %v", variable, source, err)
	case err != nil:
		p.note(s.from, "must itself give %s, which the model works out from %.200q", variable, source)
		s.edit(p.field(variable, value.Type{}))
	case expr.Variable() == variable && !s.takesData():
	case s.takesData() && (expr.Variable() == variable || expr.Variable() != "" && (known == nil || !known.declared)):
		s.edit(p.field(variable, value.Type{}))
	default:
		p.assignResult(s, variable, expr)
	}
}
