package definition

import (
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition/format"
	"github.com/routeslip/routeslip/engine/value"
)

// comparableKinds reports whether values of one kind can be looked up among those of a column.
func comparableKinds(given, column value.Kind) bool {
	whole := given == value.Int || given == value.Long
	return given == column || given.Textual() && column.Textual() || whole && column.Numeric()
}

func (r *reader) declaredAssociations(o *SmartObject, objects SmartObjects, n *node) {
	for key, spec := range r.entries(n) {
		r.object(spec, keysOf[format.Association]("association"))
		a := &Association{Name: r.name(key, "an association"), Target: r.objectNamed(r.needs(spec, "an association", "object"), objects)}
		if a.Target == nil {
			continue
		}
		for own, other := range r.entries(r.needs(spec, "an association", "on")) {
			from, to := r.column(o, own), r.column(a.Target, other)
			if from == nil || to == nil {
				continue
			}
			if a.From, a.To = append(a.From, from), append(a.To, to); !from.Scalar() || !to.Scalar() || !comparableKinds(from.Kind, to.Kind) {
				r.Add(other.pos, "%s is %s, so it cannot be matched with %s, which is %s", to.Name, to.Type, from.Name, from.Type)
			}
		}
		if on := spec.get("on"); o.Column(a.Name) != nil {
			r.Add(key.pos, "%s is already a column of %s", a.Name, o.Name)
		} else if on != nil && len(on.keys) == 0 {
			r.Add(on.pos, "on pairs columns of %s with those of %s", o.Name, a.Target.Name)
		}
		a.Many = a.Target.Key == nil || slices.ContainsFunc(a.Target.Key, func(c *Column) bool { return !slices.Contains(a.To, c) })
		a.Many = a.Many && !o.hasForeignKey(a)
		o.Associations = append(o.Associations, a)
	}
}

// hasForeignKey reports whether one backs the association, which then leads to one row even if not by its key.
func (o *SmartObject) hasForeignKey(a *Association) bool {
	return o.Table != nil && a.Target.Table != nil && slices.ContainsFunc(o.Table.ForeignKeys, func(fk ForeignKey) bool {
		return o.refersTo(a.Target, fk) && slices.Equal(o.storedAll(fk.Columns), a.From) && slices.Equal(a.Target.storedAll(fk.To), a.To)
	})
}

func (o *SmartObject) refersTo(target *SmartObject, fk ForeignKey) bool {
	return target.Connection == o.Connection && target.Table.Schema == fk.Schema && target.Table.Name == fk.Table
}

// linkByForeignKeys gives each foreign key between two objects an association in both directions.
func linkByForeignKeys(objects []*SmartObject) {
	objects = slices.DeleteFunc(slices.Clone(objects), func(o *SmartObject) bool { return o.Table == nil })
	var reverse []func() // those that lead to one row choose their names first
	for _, o := range objects {
		for _, fk := range o.Table.ForeignKeys {
			for _, target := range objects {
				if o.refersTo(target, fk) {
					reverse = append(reverse, link(o, target, fk))
				}
			}
		}
	}
	for _, add := range reverse {
		add()
	}
}

// link adds the association from o to target, and returns what adds the one back.
func link(o, target *SmartObject, fk ForeignKey) func() {
	from, to := o.storedAll(fk.Columns), target.storedAll(fk.To)
	if from == nil || to == nil {
		return func() {}
	}
	var by string
	for _, c := range from {
		by += UpperFirst(c.Name)
	}
	// The names without the columns are for a table's only way to another.
	one, many := []string{LowerFirst(by) + target.Name}, []string{plural(LowerFirst(o.Name)) + "By" + by}
	if o.Table.Name != fk.Table && !slices.ContainsFunc(o.Table.ForeignKeys, func(other ForeignKey) bool {
		return other.Table == fk.Table && !slices.Equal(other.Columns, fk.Columns)
	}) {
		one, many = slices.Insert(one, 0, LowerFirst(target.Name)), slices.Insert(many, 0, plural(LowerFirst(o.Name)))
	}
	if short, cut := strings.CutSuffix(from[0].Name, "Id"); cut && len(from) == 1 && short != "" {
		one = slices.Insert(one, 0, short)
	}
	o.associate(&Association{Target: target, From: from, To: to}, one)
	return func() { target.associate(&Association{Target: o, From: to, To: from, Many: true}, many) }
}

// associate takes the first name that is free, unless the document has named the association.
func (o *SmartObject) associate(a *Association, names []string) {
	if slices.ContainsFunc(o.Associations, func(b *Association) bool {
		return b.Target == a.Target && slices.Equal(b.From, a.From) && slices.Equal(b.To, a.To)
	}) {
		return
	}
	for _, a.Name = range names {
		if o.Column(a.Name) == nil && o.Association(a.Name) == nil {
			o.Associations = append(o.Associations, a)
			return
		}
	}
}
