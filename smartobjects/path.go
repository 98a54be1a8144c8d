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

// MayReadRule reports whether the caller may see every field that the rule of
// an activity's line can use. Beside the path taken, its text would tell of their values.
func (c *Caller) MayReadRule(process *definition.Lineage, at *definition.Activity, x *rule.Expr) bool {
	hidden := func(p *definition.Property) bool { return p == nil || !p.Shows(c.User()) }
	if slices.ContainsFunc(x.Reads, func(name string) bool { return hidden(process.Property(name)) }) {
		return false
	}
	return !slices.Contains(x.Names, "slots") || !slices.ContainsFunc(at.ClientEvents(), func(e *definition.ClientEvent) bool {
		return slices.ContainsFunc(process.Step(e.Name).Data, hidden)
	})
}
