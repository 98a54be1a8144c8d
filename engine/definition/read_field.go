package definition

import (
	"regexp"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition/format"
	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/value"
)

// Limits that keep a process within what PostgreSQL can select and index.
const (
	maxFields        = 1000
	maxIndexedFields = 64
	maxCombination   = 8
)

var (
	processFieldKeys  = keysOf[format.ProcessField]("datafield")
	activityFieldKeys = keysOf[format.ActivityField]("activity datafield", "indexed", "onDemand", "computed")
	nestedFieldKeys   = keysOf[format.NestedField]("nested field", "computed", "requiredWhen", "hiddenWhen")

	enumValue = regexp.MustCompile(`^_?[A-Za-z0-9]\w{0,99}$`)
)

// fields reads datafields but for their defaults, which may use each other.
// It returns the node of each.
func (r *reader) fields(n *node, allowed keys) (fields Fields, nodes []*node) {
	for key, spec := range r.entries(n) {
		if len(fields) == maxFields {
			r.Add(key.pos, "there may be at most %d fields", maxFields)
			break
		}
		if spec.kind == scalarNode {
			spec = &node{kind: mapNode, pos: spec.pos, keys: []*node{{Literal: value.Literal{Text: "type"}}}, items: []*node{spec}}
		}
		fields, nodes = append(fields, r.field(key, r.object(spec, allowed))), append(nodes, spec)
	}
	return fields, nodes
}

func (r *reader) field(key, n *node) *Field {
	f := &Field{
		Field: value.Field{
			Name: r.name(key, "a datafield"), Type: r.fieldType(key, n), Required: r.flag(n.get("required"), false),
			Label: r.text(n.get("label")), Description: r.text(n.get("description")),
		},
		Pos: key.pos, Indexed: r.flag(n.get("indexed"), false), OnDemand: r.flag(n.get("onDemand"), false),
		Audit: r.flag(n.get("audit"), true), Input: r.flag(n.get("input"), true), VisibleTo: r.right(n, "visibleTo"),
	}
	f.Min, f.Max = r.bound(f, n.get("min")), r.bound(f, n.get("max"))
	if f.Min != nil && f.Max != nil && value.Compare(f.Min, f.Max) > 0 {
		r.Add(n.get("min").pos, "min is above max")
	}
	f.Pattern, f.References = r.pattern(f, n.get("pattern")), r.reference(n.get("references"))
	if f.Indexed {
		r.checkIndexable(f, n.get("indexed"))
	}
	return f
}

func (r *reader) checkIndexable(f *Field, at *node) {
	if f.OnDemand {
		r.Add(at.pos, "%s cannot be both indexed and onDemand", f.Name)
	} else if !f.Scalar() || f.Kind == value.XML {
		r.Add(at.pos, "%s cannot be indexed, since it is %s", f.Name, f.Type)
	}
}

// fieldType returns JSON for a faulty type: rules take it for anything, so
// that one fault causes no others.
func (r *reader) fieldType(key, n *node) value.Type {
	name := n.get("type")
	t := value.Type{Kind: value.Kind(r.text(name)), List: r.flag(n.get("list"), false)}
	if !slices.Contains(value.Kinds, t.Kind) {
		switch {
		case name == nil:
			r.Add(key.pos, "%s needs a type", key.Text)
		case name.kind == scalarNode:
			var kinds []string
			for _, kind := range value.Kinds {
				kinds = append(kinds, string(kind))
			}
			r.unknown(name, "type", kinds)
		}
		return value.Type{Kind: value.JSON}
	}
	for kind, part := range map[value.Kind]string{value.Enum: "values", value.Object: "fields"} {
		if given := n.get(part); t.Kind == kind && (given == nil || given.kind != scalarNode && len(given.items) == 0) {
			r.Add(name.pos, "an %s needs %s", kind, part)
		} else if t.Kind != kind && given != nil {
			r.Add(given.pos, "only an %s has %s", kind, part)
		}
	}
	switch t.Kind {
	case value.Enum:
		t.Values = r.enumValues(n.get("values"))
	case value.File:
		t.Fields = value.FileFields
	case value.Object:
		t.Fields = r.nestedFields(n.get("fields"))
	}
	return t
}

func (r *reader) enumValues(n *node) (values []string) {
	seen := map[string]bool{}
	for _, item := range r.list(n) {
		word := r.text(item)
		switch {
		case item.kind != scalarNode:
		case !isEnumValue(word):
			r.Add(item.pos, "%q cannot be an Enum value: use letters, digits and _, not beginning with a digit, and not true, false or null", word)
		case seen[word]:
			r.Add(item.pos, "%s is listed twice", word)
		}
		seen[word], values = true, append(values, word)
	}
	return values
}

func (r *reader) nestedFields(n *node) []*value.Field {
	fields, nodes := r.fields(n, nestedFieldKeys)
	r.defaults(rule.NewEnv(), fields, nodes)
	for i, f := range fields {
		if f.Initial != nil && f.Default == nil {
			r.Add(nodes[i].pos, "the default of a nested field must be a constant")
		}
	}
	return fields.Type().Fields
}

func (r *reader) defaults(env *rule.Env, fields Fields, nodes []*node) {
	for i, f := range fields {
		f.Initial = r.formula(env, nodes[i].get("default"), &f.Field)
		if c, ok := f.Initial.(constant); ok {
			f.Default = c.raw
		}
		for j := i; j < len(fields) && f.Initial != nil; j++ {
			if nodes[j].get("default") != nil && slices.Contains(f.Initial.Reads(), fields[j].Name) {
				r.Add(f.Pos, "the default of %s uses %s, whose own default must then stand before it", f.Name, fields[j].Name)
			}
		}
	}
}

func (r *reader) bound(f *Field, n *node) any {
	if !r.isText(n) {
		return nil
	}
	kind := value.Int
	if f.BoundsValues() {
		kind = f.Kind
	} else if !f.List && f.Kind != value.String {
		r.Add(n.pos, "min and max are for numbers, dates, strings and lists, not %s", f.Kind)
		return nil
	}
	bound, err := kind.Read(n.Literal)
	if err != nil {
		r.Add(n.pos, "%q %v", n.Text, err)
		return nil
	}
	return bound
}

// pattern must match the whole text, unless it brings an anchor of its own.
func (r *reader) pattern(f *Field, n *node) *regexp.Regexp {
	if !r.isText(n) {
		return nil
	}
	if f.Kind != value.String {
		r.Add(n.pos, "only a String has a pattern")
		return nil
	}
	pattern, err := regexp.Compile(n.Text)
	anchored := strings.HasPrefix(n.Text, "^") || strings.HasSuffix(n.Text, "$") && !strings.HasSuffix(n.Text, `\$`)
	if err == nil && !anchored {
		pattern, err = regexp.Compile("^(?:" + n.Text + ")$")
	}
	if err != nil {
		r.Add(n.pos, "%v", err)
	}
	return pattern
}

func isEnumValue(word string) bool {
	return enumValue.MatchString(word) && word[0] > '9' && word != "true" && word != "false" && word != "null"
}
