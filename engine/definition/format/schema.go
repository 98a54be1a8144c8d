package format

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/value"
)

// NamePattern is what a Name must match.
const NamePattern = `^[A-Za-z][A-Za-z0-9_]{0,99}$`

// schema is the part of JSON Schema that is used here. Draft 7 is the one that editors know best.
type schema struct {
	Schema        string             `json:"$schema,omitempty"`
	Comment       string             `json:"$comment,omitempty"`
	Description   string             `json:"description,omitempty"`
	Ref           string             `json:"$ref,omitempty"`
	Type          []string           `json:"type,omitempty"`
	Enum          []string           `json:"enum,omitempty"`
	Pattern       string             `json:"pattern,omitempty"`
	PatternError  string             `json:"patternErrorMessage,omitempty"`
	AllOf         []*schema          `json:"allOf,omitempty"`
	AnyOf         []*schema          `json:"anyOf,omitempty"`
	If            *schema            `json:"if,omitempty"`
	Then          *schema            `json:"then,omitempty"`
	Else          *schema            `json:"else,omitempty"`
	Items         *schema            `json:"items,omitempty"`
	Required      []string           `json:"required,omitempty"`
	MaxProperties int                `json:"maxProperties,omitempty"`
	Properties    map[string]*schema `json:"properties,omitempty"`
	Others        any                `json:"additionalProperties,omitempty"`
	Definitions   definitions        `json:"definitions,omitempty"`
}

// definitions holds the schema of each struct, by its name.
type definitions map[string]*schema

// Schema returns the JSON Schema of a document. It checks the form of a file;
// names, rules and types are left to the reader.
func Schema() []byte {
	d := definitions{}
	// Once a document has the key of its kind, only that kind is offered and held against it.
	root := anyOf(d.of(reflect.TypeFor[Document](), nil), &schema{Type: []string{"null"}})
	for _, kind := range slices.Backward(Forms(reflect.TypeFor[Document]())) {
		root = &schema{If: &schema{Type: []string{"object"}, Required: []string{Keys(kind)[0].Name}}, Then: d.object(kind), Else: root}
		d[kind.Name()].Properties["$schema"] = &schema{Type: []string{"string"}, Description: "The path of this schema, for editors."}
	}
	d["Step"].MaxProperties = 1
	root.Schema, root.Definitions = "http://json-schema.org/draft-07/schema#", d
	root.Comment = "Routeslip's definition files. Written by: routeslip json-schema"
	out, _ := json.MarshalIndent(root, "", "  ") // it holds only text and numbers
	return append(out, '\n')
}

// of describes a type. The words are for the scalars in it.
func (d definitions) of(t reflect.Type, words []string) *schema {
	switch forms := Forms(t); {
	case forms != nil:
		var all []*schema
		for _, form := range forms {
			all = append(all, d.of(form, words))
		}
		return anyOf(all...)
	case t.Kind() == reflect.Struct:
		return d.object(t)
	case t.Kind() == reflect.Map:
		item := d.of(t.Elem(), nil)
		if len(Keys(t.Elem())) > 0 { // a name may stand alone, as in "alice:"
			item = anyOf(item, &schema{Type: []string{"null"}})
		}
		return &schema{Type: []string{"object"}, Others: item}
	case t.Kind() == reflect.Slice:
		list := &schema{Type: []string{"array"}, Items: d.of(t.Elem(), words)}
		if strings.HasPrefix(t.Name(), "List[") && t.Elem().Kind() != reflect.Slice {
			return anyOf(list, list.Items)
		}
		return list
	}
	return scalar(t, words)
}

func (d definitions) object(t reflect.Type) *schema {
	if d[t.Name()] == nil {
		s := &schema{Type: []string{"object"}, Properties: map[string]*schema{}, Others: false}
		d[t.Name()] = s // before its keys, which may lead back to it
		for _, key := range Keys(t) {
			p := d.of(key.Type, key.Words)
			if p.Ref != "" { // beside which a description would not count
				p = &schema{AllOf: []*schema{p}}
			}
			if s.Properties[key.Name], p.Description = p, key.Help; key.Required {
				s.Required = append(s.Required, key.Name)
			}
		}
	}
	return &schema{Ref: "#/definitions/" + t.Name()}
}

// anyOf is flat, so that an editor reports the fault of the form that fits best.
func anyOf(forms ...*schema) *schema {
	var flat []*schema
	for _, form := range forms {
		if form.AnyOf != nil {
			flat = append(flat, form.AnyOf...)
		} else {
			flat = append(flat, form)
		}
	}
	return &schema{AnyOf: flat}
}

func scalar(t reflect.Type, words []string) *schema {
	if t == reflect.TypeFor[Type]() {
		for _, kind := range value.Kinds {
			words = append(words, string(kind))
		}
	}
	chosen := &schema{Enum: words}
	switch t {
	case reflect.TypeFor[Count]():
		count := &schema{Type: []string{"integer", "string"}, Pattern: "^[0-9]+$", PatternError: "Expected a whole number."}
		if len(words) > 0 {
			return anyOf(chosen, count)
		}
		return count
	case reflect.TypeFor[Flag]():
		return &schema{Type: []string{"boolean", "string"}, Pattern: "^(true|True|TRUE|false|False|FALSE)$", PatternError: "Expected true or false."}
	case reflect.TypeFor[Name]():
		return &schema{Type: []string{"string"}, Pattern: NamePattern, PatternError: "Use letters, digits and _, beginning with a letter."}
	case reflect.TypeFor[Rule]():
		return &schema{Type: []string{"string", "number", "boolean"}}
	case reflect.TypeFor[any]():
		return &schema{}
	}
	if len(words) > 0 {
		return chosen
	}
	return &schema{Type: []string{"string", "number"}}
}
