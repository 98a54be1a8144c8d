package definition

import (
	"slices"

	"github.com/routeslip/routeslip/engine/directory"
)

// ScriptTitle names a script in errors. It is the one event whose failure may
// quote the data: those of rules and requests leave values out.
const ScriptTitle = "script"

// ShowsAll reports whether u may see every datafield of the process and its activities.
func (l *Lineage) ShowsAll(u *directory.User) bool {
	hidden := func(p *Property) bool { return !p.Shows(u) }
	return !slices.ContainsFunc(l.Data, hidden) && !slices.ContainsFunc(l.Steps, func(step *Step) bool { return slices.ContainsFunc(step.Data, hidden) })
}
