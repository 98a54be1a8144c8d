package machine

import (
	"encoding/json"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
)

// Path is the way that an instance has come, as its history tells it.
type Path struct {
	// Visits counts how often each activity has started.
	Visits map[string]int64
	Moves  map[definition.Move]int64
}

// PathKinds are the kinds of event that make up a Path.
var PathKinds = []Kind{ActivityStarted, ActivityCompleted, Escalated, ErrorHandled}

var routeKinds = map[Kind]definition.RouteKind{ActivityCompleted: definition.ByLine, Escalated: definition.ByEscalation, ErrorHandled: definition.ByError}

// NewPath returns the path of an instance with no history.
func NewPath() *Path { return &Path{map[string]int64{}, map[definition.Move]int64{}} }

// Add counts events that have the same kind and data.
func (p *Path) Add(kind Kind, data RawJSON, count int64) error {
	var about struct {
		Activity, To string
		Next         []string
	}
	if err := json.Unmarshal(data, &about); err != nil {
		return err
	}
	if kind == ActivityStarted {
		p.Visits[about.Activity] += count
	}
	if about.To != "" {
		about.Next = []string{about.To}
	}
	for _, to := range about.Next {
		p.Moves[definition.Move{Kind: routeKinds[kind], From: about.Activity, To: to}] += count
	}
	return nil
}

// Taken counts how often each of a version's routes was taken.
func (p *Path) Taken(routes []*definition.Route) map[definition.Move]int64 {
	taken := make(map[definition.Move]int64, len(routes))
	for _, r := range routes {
		if taken[r.Move] = 0; r.Kind == definition.ByStart {
			taken[r.Move] = 1
		}
	}
	for move, count := range p.Moves {
		// The process's handler takes the errors of any activity.
		if _, own := taken[move]; !own && move.Kind == definition.ByError {
			move.From = ""
		}
		taken[move] += count
	}
	return taken
}

// targetOf names where an escalation or a handler sends a branch, if anywhere.
func targetOf(a *definition.Activity) string {
	if a == nil {
		return ""
	}
	return a.Name
}

// Standing is what the branches at an activity are doing.
type Standing string

// The standings. Where branches differ, the later one here counts.
const (
	Waiting Standing = "WAITING" // at a join or a precede
	Running Standing = "ACTIVE"
	Stopped Standing = "FAILED"
)

var standings = []Standing{Waiting, Running, Stopped}

// Standings tells of each activity that has a branch.
func (f *Flow) Standings() map[string]Standing {
	at := map[string]Standing{}
	for _, b := range f.Branches {
		standing := Running
		switch {
		case b.Failure != nil:
			standing = Stopped
		case b.Side != nil:
			continue
		case b.Gate != "":
			standing = Waiting
		}
		if slices.Index(standings, standing) > slices.Index(standings, at[b.Activity]) {
			at[b.Activity] = standing
		}
	}
	return at
}

// AllowsRecall reports whether a branch is at an activity that lets the originator cancel.
func (f *Flow) AllowsRecall(p *definition.Process) bool {
	return slices.ContainsFunc(f.Branches, func(b *Branch) bool { return b.Side == nil && p.Activity(b.Activity).Allow.Recall })
}

// GrantsManage reports whether u may manage the instance by a right that follows its data.
func (f *Flow) GrantsManage(access definition.Access, u *directory.User) bool {
	return slices.ContainsFunc(f.Grants, func(held Grant) bool {
		return u.Holds(held.Principal) && slices.ContainsFunc(access.Grants, func(g definition.Grant) bool { return g.Manage && g.Tag == held.Tag })
	})
}
