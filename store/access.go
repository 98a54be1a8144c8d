package store

import (
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/store/sqlb"
)

// This file is the one place where a caller's rights become SQL.

// held is a parameter with the caller's principals, and the one of their sleeping tasks.
func (s *statement) held() sqlb.SQL {
	if s.principals == "" {
		s.principals = s.args.Bind(sqlb.Array(append(slices.Clip(s.User.Principals), machine.AsleepPrefix+s.User.ID)), "text[]")
	}
	return s.principals
}

// leftOut holds if the offer in a viewer or open row is not for the caller.
func (s *statement) leftOut(row sqlb.SQL) sqlb.SQL {
	return "(" + row + ".unless is not null and " + row + ".unless && " + s.held() + ")"
}

// takesPart holds if the caller may view the row's instance by taking part in it.
func (s *statement) takesPart(row, process sqlb.SQL) sqlb.SQL {
	// A right that follows the data counts only while its rule is in force.
	var inForce, fence sqlb.SQL
	if s.tags != "{}" {
		inForce = " or r.task_id = any(" + s.args.Bind(s.tags, "bigint[]") + ")"
	}
	if s.pinned {
		fence = " offset 0" // so that the plan never starts from all that the caller may view
	}
	return "exists (select from viewer r where r.instance_id = " + row + ".instance_id and r.process = " + process +
		" and r.principal = any(" + s.held() + ") and not " + s.leftOut("r") + " and (r.task_id >= 0" + inForce + ")" + fence + ")"
}

// visibleIn holds if the caller may view the instance of a row in a table of one process.
func (s *statement) visibleIn(l *layout, row sqlb.SQL) sqlb.SQL {
	if l.Access().ViewsAll(s.User) {
		return "true"
	}
	return s.takesPart(row, sqlb.Literal(l.Name))
}

// visibleBranches returns conditions of which exactly one holds for a row, with
// a process column, whose instance the caller may view. A list reads each by
// itself, since no index serves their "or". Rows with one of whole in that column are visible too.
func (s *statement) visibleBranches(row sqlb.SQL, whole ...string) []sqlb.SQL {
	if s.User.Admin {
		return []sqlb.SQL{"true"}
	}
	for name, process := range s.Catalog {
		if process.Access().ViewsAll(s.User) {
			whole = append(whole, name)
		}
	}
	takesPart := s.takesPart(row, row+".process")
	if len(whole) == 0 {
		return []sqlb.SQL{takesPart}
	}
	slices.Sort(whole)
	granted := row + ".process = any(" + s.args.Bind(sqlb.Array(whole), "text[]") + ")"
	return []sqlb.SQL{granted, "not " + granted + " and " + takesPart}
}

// visible is visibleBranches as one condition, for rows that are found by key.
func (s *statement) visible(row sqlb.SQL) sqlb.SQL {
	return "(" + sqlb.Join(s.visibleBranches(row), " or ") + ")"
}

// audienceOf returns what the events of SmartObjects and custom events that the caller may see have for a process.
func (s *statement) audienceOf() (subjects []string) {
	for name := range s.Shared.Objects {
		subjects = append(subjects, definition.ObjectPrefix+name)
	}
	for _, e := range s.Shared.Events {
		subjects = append(subjects, e.Name)
	}
	return slices.DeleteFunc(subjects, func(subject string) bool { return !s.User.HoldsAny(s.Audience(subject)) })
}
