package smartobjects

import (
	"context"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/store"
)

// Path loads the way that a record's instance has come.
func (c *Caller) Path(ctx context.Context, r *store.Record) Later[*machine.Path] {
	return load(ctx, c, batchKey{what: "path"}, r.Instance, c.view.Paths)
}

// SeesAll reports whether the caller may see each of a process's datafields that are named.
func (c *Caller) SeesAll(process *definition.Lineage, fields []string) bool {
	return !slices.ContainsFunc(fields, func(name string) bool { return c.hides(process.Property(name)) })
}

func (c *Caller) hides(p *definition.Property) bool { return p == nil || !p.Shows(c.User()) }

// MayReadRule reports whether the caller may see every field that the rule of
// an activity's line can use. Beside the path taken, its text would tell of their values.
func (c *Caller) MayReadRule(process *definition.Lineage, at *definition.Activity, x *rule.Expr) bool {
	secretSlots := slices.Contains(x.Names, "slots") && slices.ContainsFunc(at.ClientEvents(), func(e *definition.ClientEvent) bool {
		return slices.ContainsFunc(process.Step(e.Name).Data, c.hides)
	})
	return c.SeesAll(process, x.Reads) && !secretSlots
}
