package definition

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/routeslip/routeslip/engine/definition/format"
	"github.com/routeslip/routeslip/engine/value"
)

// objectNamed returns the SmartObject that n names, or nil.
func (r *reader) objectNamed(n *node, objects SmartObjects) *SmartObject {
	if r.isText(n) && objects[n.Text] == nil {
		r.unknown(n, "smartobject", slices.Sorted(maps.Keys(objects)))
	}
	return objects[r.text(n)]
}

// reference reads { object, as }, or the object's name alone.
func (r *reader) reference(n *node) *value.Reference {
	if n == nil {
		return nil
	}
	object := n
	if n.kind == mapNode {
		object = r.needs(r.object(n, keysOf[format.Reference]("reference")), "a reference", "object")
	}
	name := r.name(object, "a SmartObject")
	if name == "" || r.shared != nil && r.objectNamed(object, r.shared.Objects) == nil {
		return nil
	}
	return &value.Reference{Object: name, As: cmp.Or(r.name(n.get("as"), "an association"), LowerFirst(name))}
}

// CheckReferences holds every process to the SmartObjects as they will be. Its error is Faults.
func (c Catalog) CheckReferences(objects SmartObjects) error {
	var faults Faults
	for _, l := range c {
		objects.checkProperties(&faults, l.Data, nil)
		for _, step := range l.Steps {
			objects.checkProperties(&faults, step.Data, l.Data)
		}
	}
	return faults.Err()
}

func (os SmartObjects) checkProperties(faults *Faults, own, others Properties) {
	siblings := []*value.Field{{Name: "id"}}
	for _, p := range slices.Concat(own, others) {
		siblings = append(siblings, &p.Field.Field)
	}
	for _, p := range own {
		if err := os.checkReference(&p.Field.Field, siblings); err != nil {
			faults.Add(p.Pos, "%v", err)
		}
	}
}

func (os SmartObjects) checkReference(f *value.Field, siblings []*value.Field) error {
	for _, sub := range f.Fields {
		if err := os.checkReference(sub, f.Fields); err != nil {
			return fmt.Errorf("%s.%w", f.Name, err)
		}
	}
	r := f.References
	if r == nil {
		return nil
	}
	o := os[r.Object]
	switch {
	case o == nil:
		return fmt.Errorf("%s references %s, which would not be deployed", f.Name, r.Object)
	case o.Key == nil:
		return fmt.Errorf("%s references %s, which has no key", f.Name, o.Name)
	case slices.ContainsFunc(siblings, func(s *value.Field) bool {
		return s.Name == r.As || s != f && s.References != nil && s.References.As == r.As
	}):
		return fmt.Errorf("%s cannot name its association %s, since that is taken: give references another `as`", f.Name, r.As)
	}
	for _, key := range o.Key {
		holder := f.Item()
		if part := f.Field(key.Name); part != nil {
			holder = part.Type
		} else if len(o.Key) > 1 || f.Fields != nil {
			return fmt.Errorf("%s must be an Object with the field %s, which is part of the key of %s", f.Name, key.Name, o.Name)
		}
		if holder.List || !comparableKinds(holder.Kind, key.Kind) {
			return fmt.Errorf("%s is %s, but the key %s of %s is %s", f.Name, holder, key.Name, o.Name, key.Type)
		}
	}
	return nil
}
