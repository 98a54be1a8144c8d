// Package model holds the types of /admin/graphql that gqlgen cannot generate.
package model

import (
	"time"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/schedule"
)

const maxNextRuns = 100

// Schedule works out its next runs only if they are asked for.
type Schedule struct {
	Name, Timezone                    string
	Description, Cron, Rrule          *string
	At, From, Until, NextRun, LastRun *time.Time
	Count                             *int
	Paused                            bool
	Runs                              int

	Plan *schedule.Plan
}

// NextRuns begins with NextRun.
func (s *Schedule) NextRuns(first int) ([]time.Time, error) {
	if first < 0 || first > maxNextRuns {
		return nil, fault.Input("first", "must be from 0 to %d", maxNextRuns)
	}
	if s.NextRun == nil {
		return nil, nil
	}
	return s.Plan.Upcoming(*s.NextRun, s.Runs, first), nil
}
