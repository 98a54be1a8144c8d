package definition

import (
	"regexp"
	"slices"

	"github.com/routeslip/routeslip/engine/directory"
)

// QuotingEvents matches, in Go and in SQL, the titles of events whose failure may quote the
// data: a script, and a call that sets off a table's triggers. Rules and requests leave values out.
var QuotingEvents = regexp.MustCompile(`^script$|\.(create|update|delete)$`)

// ShowsAll reports whether u may see every datafield of the process and its activities.
func (l *Lineage) ShowsAll(u *directory.User) bool {
	hidden := func(p *Property) bool { return !p.Shows(u) }
	return !slices.ContainsFunc(l.Data, hidden) && !slices.ContainsFunc(l.Steps, func(step *Step) bool { return slices.ContainsFunc(step.Data, hidden) })
}
