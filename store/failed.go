package store

import (
	"maps"
	"slices"

	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/store/sqlb"
)

// narrowToFailed finds the failed instances of all processes through their index
// tables. An index of states on instance itself would slow every last step.
func (p *pager) narrowToFailed() {
	if !onlyFailed(p.Filter) || len(p.layouts) == 0 {
		return
	}
	var each []sqlb.SQL
	for _, name := range slices.Sorted(maps.Keys(p.layouts)) {
		each = append(each, "select instance_id from "+p.layouts[name].index+" where state = 'ERROR'")
	}
	p.where += " and " + inInstance + ".instance_id = any(array" + union(each) + ")"
}

func onlyFailed(f query.Filter) bool {
	switch f := f.(type) {
	case query.All:
		return slices.ContainsFunc(f, onlyFailed)
	case query.Condition:
		return f.Property == query.State && (f.Operator == query.Eq || f.Operator == query.In) && slices.Equal(f.Values, []any{string(machine.Failed)})
	}
	return false
}
