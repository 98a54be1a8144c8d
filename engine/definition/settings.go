package definition

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/routeslip/routeslip/engine/definition/format"
	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/value"
)

// Setting is a value that administrators can change at run time.
type Setting struct {
	// First is what its file says, which also fixes its type.
	First, Value value.Document
}

// SettingValues returns the settings as rules see them.
func (s *Shared) SettingValues() map[string]any {
	values := make(map[string]any, len(s.Settings))
	for name, setting := range s.Settings {
		values[name] = setting.Value
	}
	return values
}

// Type is how rules see the setting. Any number counts as a Long, so that it fits every numeric field.
func (s Setting) Type() value.Type { return typeOfJSON(s.First.Decode()) }

func typeOfJSON(v any) value.Type {
	switch v := v.(type) {
	case json.Number:
		return value.Type{Kind: value.Long}
	case string:
		return value.Type{Kind: value.String}
	case bool:
		return value.Type{Kind: value.Boolean}
	case []any:
		t := value.Type{Kind: value.JSON, List: true}
		if len(v) > 0 && typeOfJSON(v[0]).Scalar() && !slices.ContainsFunc(v, func(item any) bool { return typeOfJSON(item).String() != typeOfJSON(v[0]).String() }) {
			t.Kind = typeOfJSON(v[0]).Kind
		}
		return t
	}
	return value.Type{Kind: value.JSON}
}

// Accept reads a new value, which must be of the setting's type.
func (s Setting) Accept(raw any) (value.Document, error) {
	if raw == nil {
		return "", errors.New("must not be null")
	}
	doc, err := value.JSON.Read(raw)
	if err != nil {
		return "", err
	}
	want, got := s.Type(), typeOfJSON(doc.(value.Document).Decode())
	if (want.List || want.Kind != value.JSON) && want.List != got.List || want.Kind != value.JSON && want.Kind != got.Kind && doc != value.Document("[]") {
		return "", fmt.Errorf("must be of the same type as %s", s.First)
	}
	return doc.(value.Document), nil
}

func (r *reader) settings(doc *node) {
	r.object(doc, keysOf[format.Settings]("settings document"))
	for key, n := range r.entries(doc.get("settings")) {
		name := r.name(key, "a setting")
		r.define(Document{"setting", name}, key.pos)
		given, isConstant := r.formula(rule.NewEnv(), n, &value.Field{Name: name, Type: value.Type{Kind: value.JSON}, Required: true}).(constant)
		first, _ := given.raw.(value.Document)
		old, known := r.shared.Settings[name]
		switch {
		case !isConstant:
			r.Add(n.pos, "a setting must be a constant")
		case first == "" || first == old.First: // an administrator's value stands
		case known && !old.keepsType(first):
			r.Add(n.pos, "%s cannot change its type, since deployed rules may use it: it was %s", name, old.First)
		default:
			r.shared.Settings[name] = Setting{first, first}
		}
	}
}

func (s Setting) keepsType(next value.Document) bool {
	_, err := s.Accept(next)
	return err == nil
}
