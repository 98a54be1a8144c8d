package importer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/bpmn/outline"
	"github.com/routeslip/routeslip/engine/value"
)

// form is the fields that a start event or a task asks for.
type form struct{ edit, required []*field }

// entry is one field of a form, whichever engine's that is.
type entry struct {
	Key, Label, Description, Type, Subtype string
	DefaultValue                           any
	Readonly, Disabled                     any
	Values                                 []option
	Validate                               map[string]any
	// Path and Components are those of a group.
	Path       any
	Components []entry
}

type option struct {
	Label string
	Value any
}

func (p *process) readForm(el *element) {
	entries := p.embeddedForm(el)
	for _, property := range append(extensions(el, "engine:formProperty"), extension(el, "engine:formData").All("engine:formField")...) {
		entries = append(entries, formProperty(property))
	}
	if len(entries) > 0 {
		p.forms[el] = &form{}
		p.addEntries(el, entries)
	}
}

// embeddedForm reads a form of Camunda 8 that is in the file.
func (p *process) embeddedForm(el *element) []entry {
	for _, holder := range extensions(p.el, "zeebe:userTaskForm") {
		if !slices.ContainsFunc(cmp.Or(el.Child("extensionElements"), &element{}).Children, func(x *element) bool {
			return x.Is("zeebe:formDefinition") && strings.HasSuffix(x.Get("formKey"), ":"+holder.Get("id"))
		}) || !p.mayEmbed(holder) {
			continue
		}
		extension(el, "zeebe:formDefinition")
		var whole entry
		if err := json.Unmarshal([]byte(holder.Text), &whole); err != nil {
			p.refuse(el, "has a form that cannot be read: %v", err)
		}
		return whole.Components
	}
	return nil
}

// formProperty reads a formProperty of Flowable, or a formField of Camunda 7.
func formProperty(el *element) entry {
	e := entry{
		Key: el.Get("variable", "id"), Label: el.Get("label", "name"), Type: el.Get("type"), DefaultValue: el.Get("defaultValue", "default", "value"),
		Readonly: !el.Flag("writable", true), Validate: map[string]any{"required": el.Flag("required", false)},
	}
	if e.Type == "date" && strings.ContainsAny(el.Get("datePattern"), "Hh") {
		e.Type = "dateTime"
	}
	for _, v := range el.All("engine:value") {
		e.Values = append(e.Values, option{v.Get("name"), v.Get("id")})
	}
	for _, c := range el.Child("engine:validation").All("engine:constraint") {
		switch name := c.Get("name"); name {
		case "readonly":
			e.Readonly = true
		case "required":
			e.Validate[name] = true
		default:
			e.Validate[name] = c.Get("config")
		}
	}
	return e
}

func (p *process) addEntries(el *element, entries []entry) {
	form := p.forms[el]
	for _, e := range entries {
		path, _ := e.Path.(string)
		if e.Key = cmp.Or(path, e.Key); path != "" || strings.Contains(e.Key, ".") {
			e = entry{Key: strings.Split(e.Key, ".")[0], Type: "json"}
		}
		if p.addEntries(el, e.Components); e.Key == "" || e.Type == "button" {
			continue
		}
		f := p.field(e.Key, e.valueType())
		if !f.declared {
			f.declared, f.from = true, el
			p.describeField(el, f, e)
		}
		if e.Readonly != true && e.Disabled != true {
			form.edit = append(form.edit, f)
			if e.Validate["required"] == true {
				form.required = append(form.required, f)
			} else {
				f.optional = true
			}
		}
	}
}

func (e entry) words() (words []string) {
	for _, v := range e.Values {
		words = append(words, fmt.Sprint(v.Value))
	}
	return words
}

func (e entry) valueType() value.Type {
	t, words := typeNamed(e.Type), e.words()
	switch {
	case e.Type == "datetime" && e.Subtype != "datetime":
		t.Kind = map[bool]value.Kind{true: value.String, false: value.Date}[e.Subtype == "time"]
	case len(words) == 0:
	case len(words) == 2 && slices.Contains(words, "true") && slices.Contains(words, "false"):
		t.Kind = value.Boolean
	case slices.ContainsFunc(words, func(word string) bool {
		return !identifier.MatchString(word) || word == "true" || word == "false" || word == "null"
	}):
		t.Kind = value.String
	default:
		t.Kind, t.Values = value.Enum, words
	}
	t.List = e.Type == "checklist" || e.Type == "taglist"
	return t
}

func (p *process) describeField(el *element, f *field, e entry) {
	var meanings, choices []string
	for _, v := range e.Values {
		word := fmt.Sprint(v.Value)
		if choices = append(choices, regexp.QuoteMeta(word)); v.Label != "" && !strings.EqualFold(v.Label, word) {
			meanings = append(meanings, word+": "+v.Label)
		}
	}
	if e.Label != "" && e.Label != f.name {
		f.keys.Put("label", oneLine(e.Label))
	}
	f.keys.Put("description", strings.TrimSpace(e.Description+" "+strings.Join(meanings, "; ")))
	if f.t.Kind == value.String {
		f.keys.Put("pattern", strings.Join(choices, "|"))
	}
	if e.Type == "checkbox" || e.Type == "boolean" && e.Validate["required"] != true {
		defer f.setDefault("false") // as an unticked box gives
	}
	if given := fmt.Sprint(cmp.Or(e.DefaultValue, any(""))); given != "" && given != "${"+e.Key+"}" && !f.setDefault(given) {
		p.note(el, "gives %s the default %.200q, which is not carried over", f.name, given)
	}
	for check, bound := range e.Validate {
		switch text, key := fmt.Sprint(bound), strings.TrimSuffix(strings.ToLower(check), "length"); {
		case check == "required":
		case (key == "min" || key == "max") && number.MatchString(text):
			f.keys.Set(key, outline.Bare(text))
		case key == "pattern" && f.t.Kind == value.String:
			f.keys.Put(key, text)
		default:
			p.note(el, "checks %s with %.200q, which is not carried over", f.name, check)
		}
	}
	f.keys.Lead("label", "description", "default", "min", "max")
}
