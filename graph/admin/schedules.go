package admin

import (
	"cmp"
	"context"
	"time"

	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/graph/admin/model"
	"github.com/routeslip/routeslip/graph/transport"
	"github.com/routeslip/routeslip/store"
)

func optionalTime(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return new(t.UTC())
}

func (r resolver) showSchedule(s store.ScheduleState) (*model.Schedule, error) {
	plan, err := s.Plan(s.Since)
	shown := &model.Schedule{
		Name: s.Name, Timezone: cmp.Or(s.Zone, "UTC"), Cron: optional(s.Cron), Rrule: optional(s.RRule), Paused: s.Paused, Runs: s.Runs, Plan: plan,
		At: optionalTime(s.At), From: optionalTime(s.From), Until: optionalTime(plan.Until), NextRun: optionalTime(s.Next), LastRun: optionalTime(s.Last),
	}
	if plan.Count > 0 {
		shown.Count = &plan.Count
	}
	if e := r.db.World().Shared.Events[s.Name]; e != nil {
		shown.Description = optional(e.Newest.Description)
	}
	return shown, err
}

func (r resolver) Schedules(ctx context.Context) (list []model.Schedule, _ error) {
	states, err := r.db.Schedules(ctx)
	for _, state := range states {
		shown, err := r.showSchedule(state)
		if err != nil {
			return nil, err
		}
		list = append(list, *shown)
	}
	return list, err
}

func (r resolver) SchedulePause(ctx context.Context, name string) (*model.Schedule, error) {
	return r.pauseSchedule(ctx, name, true)
}

func (r resolver) ScheduleResume(ctx context.Context, name string) (*model.Schedule, error) {
	return r.pauseSchedule(ctx, name, false)
}

func (r resolver) pauseSchedule(ctx context.Context, name string, paused bool) (*model.Schedule, error) {
	if value.CheckText(name) != nil {
		return nil, store.ErrNoSchedule
	}
	state, err := r.db.PauseSchedule(ctx, transport.Session(ctx), name, paused)
	if err != nil {
		return nil, err
	}
	return r.showSchedule(state)
}
