package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/bpmn"
	"github.com/routeslip/routeslip/engine/bpmn/outline"
	"github.com/routeslip/routeslip/engine/bpmn/translate"
	"github.com/routeslip/routeslip/engine/value"
)

// placeholder is the name of a property that bpmn.io adds to satisfy the schema.
const placeholder = "__targetRef_placeholder"

// field is a datafield in the making. Its type may have no Kind yet.
type field struct {
	// variable is its name in the model, if it has one.
	name, variable string
	from           *element
	t              value.Type
	keys           *outline.Node
	// declared: the model lists it, and does not only use it. opaque: its type is a class, or a result.
	declared, opaque bool
	// optional: a form lets it stay empty.
	optional bool
	// settled: it is known who writes it. input: it may be given at the start.
	settled, input, written bool
	readings                []reading
}

// variables are those of one process.
type variables struct {
	fields     []*field
	byName     map[string]*field
	fieldNames namer
	// locals holds those that are no datafields, and can be used in and below an element.
	locals map[*element]map[string]translate.Variable
	forms  map[*element]*form
	// results are the fields that a calling process takes.
	results []*field
}

func newVariables() variables {
	return variables{
		byName: map[string]*field{}, fieldNames: namerWithout(reservedFields),
		locals: map[*element]map[string]translate.Variable{}, forms: map[*element]*form{},
	}
}

// newField adds a field that stands for no variable of the model.
func (p *process) newField(name string, t value.Type) *field {
	if len(p.fields) == maxFields {
		if len(p.refusals) == 0 {
			p.refuse(p.el, "has more than %d variables", maxFields)
		}
		return p.fields[0]
	}
	f := &field{name: p.fieldNames.take(name), from: p.el, t: t, keys: outline.Map(), settled: true}
	p.fields = append(p.fields, f)
	return f
}

// field returns the field of a variable. If that has no type yet, it gets this one.
func (p *process) field(variable string, t value.Type) *field {
	f := p.byName[variable]
	if f == nil {
		name := variable
		if !identifier.MatchString(name) {
			name = cmp.Or(camel(name), "field")
		}
		if f = p.newField(name, value.Type{}); f.name != variable {
			f.keys.Put("label", variable)
		}
		p.byName[variable], f.variable, f.settled = f, variable, false
	}
	if f.t.Kind == "" {
		t.List = t.List || f.t.List
		f.t = t
	}
	return f
}

func (p *process) define(scope *element, name, cel string, t value.Type) {
	if len(cel) > maxNameBytes {
		p.refuse(scope, "has a loop over an expression of more than %d bytes", maxNameBytes)
		return
	}
	if p.locals[scope] == nil {
		p.locals[scope] = map[string]translate.Variable{}
	}
	p.locals[scope][name] = translate.Variable{CEL: cel, Type: t}
}

// declareFields reads all that the model says of its variables, ahead of the expressions that use them.
func (p *process) declareFields() {
	for el := range p.el.Walk() {
		switch {
		case el.Is("dataObject", "dataObjectReference", "property") || el.Is("dataInput", "dataOutput") && el.Parent.Parent == p.el:
			p.dataField(el)
		case isFlowNode(el):
			p.readForm(el)
			if variable := el.Get("engine:initiator"); variable != "" {
				p.define(p.el, variable, "originator.id", value.Type{Kind: value.User})
			}
		}
	}
}

// dataField returns the field of a data object or a property, or nil if it has no name.
func (p *process) dataField(el *element) *field {
	if !el.Is("dataObject", "dataObjectReference", "property", "dataInput", "dataOutput") {
		return nil
	}
	object := cmp.Or(p.find(el.Get("dataObjectRef")), el)
	name, _, _ := strings.Cut(cmp.Or(nameOf(object), nameOf(el)), " [") // which begins its state
	if el.Is("property") {
		name = cmp.Or(name, el.Get("id"))
	}
	if el.Seen = true; name == "" || name == placeholder {
		return nil
	}
	item := p.find(object.Get("itemSubjectRef"))
	structure := cmp.Or(item.Get("structureRef"), object.Get("drools:dtype"))
	if item == nil {
		structure = cmp.Or(structure, object.Get("itemSubjectRef"))
	}
	t := typeNamed(structure)
	t.List = t.List || object.Flag("isCollection", false) || item.Flag("isCollection", false)
	f := p.field(name, t)
	if f.declared {
		return f
	}
	f.declared, f.from, f.opaque = true, el, structure != "" || p.kogito
	f.keys.Put("description", p.documentation(object))
	f.setDefault(extension(object, "engine:value").Content())
	if p.native && el.Is("property") {
		f.name, f.settled = name, true
		f.keys.Set("label", nil).Merge(p.keysOf(el, bpmn.Keys))
		if own := f.keys.Take("type"); own != nil {
			f.t.Kind = value.Kind(own.String())
		}
	}
	return f
}

var (
	typeNames = map[string]value.Kind{
		"text": value.String, "textfield": value.String, "textarea": value.String, "bool": value.Boolean, "checkbox": value.Boolean,
		"integer": value.Int, "short": value.Int, "number": value.Decimal, "bigdecimal": value.Decimal, "float": value.Float,
		"localdate": value.Date, "instant": value.DateTime, "user": value.User, "json": value.JSON, "map": value.JSON, "filepicker": value.File,
	}
	// qualifier is what stands before the name of a type: xsd:, java.lang. or the t of tString.
	qualifier = regexp.MustCompile(`^(?:[^<]*[.:#])?(?:t([A-Z]))?`)
	listType  = regexp.MustCompile(`^(?:list|arraylist|collection|set)(?:<(.*)>)?$`)
)

// typeNamed knows the types of XML Schema, Java and the engines' forms. Others have no Kind.
func typeNamed(name string) value.Type {
	name = strings.ToLower(qualifier.ReplaceAllString(name[:min(len(name), 200)], "$1"))
	if m := listType.FindStringSubmatch(name); m != nil {
		return value.Type{Kind: typeNamed(m[1]).Kind, List: true}
	}
	for kind, known := range bpmn.SchemaTypes {
		if strings.EqualFold(name, known) {
			return value.Type{Kind: kind}
		}
	}
	return value.Type{Kind: typeNames[name]}
}

var number = regexp.MustCompile(`^-?(?:0|[1-9]\d*)(?:\.\d+)?$`)

// literal returns a constant as YAML of its type.
func literal(text string, t value.Type) *outline.Node {
	if !t.Kind.Textual() && (number.MatchString(text) || text == "true" || text == "false") {
		return outline.Bare(text)
	}
	return outline.Text(text)
}

// setDefault reports whether the text is a value that the field can have.
func (f *field) setDefault(text string) bool {
	if _, err := cmp.Or(f.t.Kind, value.String).Read(value.Literal{Text: text}); text == "" || err != nil || f.t.List || translate.Marked(text) {
		return false
	}
	if f.keys.Get("default") == nil {
		f.keys.Set("default", literal(text, f.t))
	}
	return true
}

func (p *process) renderFields() *outline.Node {
	data := outline.Map()
	for _, f := range p.fields {
		if f.t.Kind == "" && f.opaque {
			f.t.Kind = value.JSON
		}
		spec := outline.Map().Put("type", string(cmp.Or(f.t.Kind, value.String))).Set("values", outline.Texts(f.t.Values...))
		if f.t.List {
			spec.Set("list", outline.Bare("true"))
		}
		if spec.Merge(f.keys); f.input && f.written && spec.Get("required") == nil {
			spec.Set("input", outline.Bare("true"))
		}
		if spec.Flat() == "{ type: "+spec.Get("type").String()+" }" {
			spec = spec.Get("type")
		}
		spec.Origin = f.from
		data.Set(f.name, spec)
	}
	data.Block = true
	return data.OrNil()
}

// edit lets the step's worker write a field.
func (s *step) edit(f *field) {
	if s.wrote(f); s.listen == nil {
		if !s.worker.Lists("edit", f.name) {
			s.worker.Append("edit", outline.Text(f.name))
		}
		return
	}
	s.listen.carry(f.name, f.t)
	kept := fmt.Sprintf("${event.data.%[1]s != null ? event.data.%[1]s : data.%[1]s}", f.name)
	s.listen.wait.Set("into", outline.Map().Merge(s.listen.wait.Get("into")).Put(f.name, kept))
}

func (s *step) wrote(f *field) {
	if f.written = true; !slices.Contains(s.writes, f) {
		s.writes = append(s.writes, f)
	}
}

// set adds an event that writes a field.
func (s *step) set(f *field, to *outline.Node) {
	s.events = append(s.events, outline.Map().Set("set", outline.Map().Set(f.name, cmp.Or(to, outline.Bare("null")))))
	s.wrote(f)
}
