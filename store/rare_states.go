package store

import (
	"maps"
	"slices"

	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/store/sqlb"
)

// narrowToRare finds the failed or suspended instances of all processes through
// their index tables. An index of states on instance itself would slow every last step.
func (p *pager) narrowToRare() {
	states := rareStates(p.Filter)
	if states == nil || len(p.layouts) == 0 {
		return
	}
	var each []sqlb.SQL
	for _, name := range slices.Sorted(maps.Keys(p.layouts)) {
		each = append(each, "select instance_id from "+p.layouts[name].index+" where state in ("+sqlb.Join(states, ", ")+")")
	}
	p.where += " and " + inInstance + ".instance_id = any(array(" + union("*", each, "))")
}

// rareStates returns the states that a filter allows, if few instances are in any of them.
func rareStates(f query.Filter) (states []sqlb.SQL) {
	common := func(v any) bool { return v != string(machine.Failed) && v != string(machine.Suspended) }
	for _, part := range conjuncts(f) {
		c, ok := part.(query.Condition)
		if ok && c.Property == query.State && (c.Operator == query.Eq || c.Operator == query.In) && !slices.ContainsFunc(c.Values, common) {
			for _, v := range c.Values {
				states = append(states, sqlb.Literal(v.(string)))
			}
			break
		}
	}
	return states
}
