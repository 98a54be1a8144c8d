package machine

import (
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/ident"
)

// liveTasks returns the open tasks of a branch or, for nil, of the instance.
func (s *step) liveTasks(b *Branch) (tasks []*Task) {
	if b != nil && (b.Round == nil || b.Round.Live == 0) {
		return nil
	}
	for _, t := range s.in.Tasks {
		if t.Live() && (b == nil || t.Branch == b.ID) {
			tasks = append(tasks, t)
		}
	}
	if s.in.Partial && (b == nil || len(tasks) < b.Round.Live) {
		panic(&Need{Tasks: true})
	}
	return tasks
}

// modelTask works out what all tasks of a client event that are made now have in common.
func (s *step) modelTask(b *Branch, event *definition.ClientEvent) (t Task, err error) {
	t = Task{Branch: b.ID, Activity: b.Activity, ClientEvent: event.Name, Status: Available}
	if s.ahead != nil {
		return t, nil
	}
	t.Platforms = platformsOf(event)
	if event.Priority != nil {
		priority, err := s.evaluate(b, event.Priority, definition.PriorityField)
		if err != nil {
			return t, err
		}
		t.Priority = priority.(int64)
	}
	if event.Due != nil {
		if t.DueAt, err = s.deadline(b, *event.Due, s.Now); err != nil {
			return t, err
		}
	}
	return t, s.renderTask(&t, event)
}

func platformsOf(event *definition.ClientEvent) (labels []string) {
	for _, p := range event.Platforms {
		labels = append(labels, directory.Fold(p.Label))
	}
	return labels
}

// offer makes the task of a seat.
func (s *step) offer(b *Branch, model Task, seat Seat) {
	t := &model
	t.ID, t.Assignees, t.Excluded, t.Data, t.ExtraWeight = s.NewID(), seat.To, b.Round.Excluded, seat.Data, seat.Weight-1
	if b.Round.Slots > 1 {
		t.Person = seat.person()
	}
	s.cover(b, t)
	t.Excluded = append(slices.Clip(t.Excluded), s.votersAmong(b, t)...)
	s.notify(t)
	b.Round.Live++
	s.in.Tasks = append(s.in.Tasks, t)
	s.emitTask(nil, t, TaskCreated, aboutTask(t))
}

// standIns returns who covers now for the users among some principals.
func (s *step) standIns(principals, excluded []string) (standIns []string) {
	for _, id := range principals {
		for _, standIn := range s.Directory.StandIns(id, s.Now) {
			if !s.Directory.User(id).HoldsAny(excluded) && !slices.Contains(principals, standIn) && !slices.Contains(standIns, standIn) {
				standIns = append(standIns, standIn)
			}
		}
	}
	return standIns
}

func (s *step) cover(b *Branch, t *Task) {
	if t.Cover = s.standIns(t.ownHolders(), t.Excluded); t.Cover != nil && b.Round.Slots > 1 {
		b.Round.Overlaps = true
	}
}

// votersAmong returns those who have acted in the round, and could yet get the task.
func (s *step) votersAmong(b *Branch, t *Task) (voters []string) {
	principals := slices.Concat(t.Assignees, t.Cover, []string{t.Owner})
	for _, id := range b.Round.Voters {
		if u := s.Directory.Describe(id); u.HoldsAny(principals) && !u.HoldsAny(t.Excluded) {
			voters = append(voters, id)
		}
	}
	return voters
}

// barVoters takes a task from those who have filled another slot.
func (s *step) barVoters(b *Branch, t *Task) {
	voters := s.votersAmong(b, t)
	if voters == nil {
		return
	}
	if slices.Contains(voters, t.Owner) {
		t = new(*t)
		t.letGo()
		s.update(t, TaskReleased, aboutTask(t))
		return
	}
	barred := *t
	barred.Excluded = append(slices.Clip(t.Excluded), voters...)
	s.in.Tasks[slices.Index(s.in.Tasks, t)] = &barred
	e := s.emit(TaskRefreshed, about())
	e.Task, e.Had = t.ID, slices.DeleteFunc(voters, func(id string) bool { return !s.Directory.Describe(id).HoldsAny(t.Holders()) })
	if t.Cover != nil { // nobody stands in for someone who may not act
		s.update(new(barred), TaskRefreshed, about())
	}
}

// update replaces a task by its changed copy, and reports whose worklists that changes.
func (s *step) update(t *Task, kind Kind, d details) {
	i := slices.IndexFunc(s.in.Tasks, func(o *Task) bool { return o.ID == t.ID })
	before := s.in.Tasks[i]
	if before.Status != t.Status {
		s.in.Flow.Timers = slices.DeleteFunc(s.in.Flow.Timers, func(timer Timer) bool { return timer.Task == t.ID })
	}
	if s.in.Tasks[i] = t; !t.Live() {
		s.emitTask(before, t, kind, d)
		return
	}
	b := s.branch(t.Branch)
	s.cover(b, t)
	s.notify(t)
	voters := s.votersAmong(b, t)
	s.emitTask(before, t, kind, d)
	if voters != nil {
		s.barVoters(b, t)
	}
}

func (s *step) emitTask(before, t *Task, kind Kind, d details) {
	e := s.emit(kind, d)
	e.Task, e.Had, e.Has, e.Excluded = t.ID, before.Holders(), t.Holders(), t.Excluded
}

func (s *step) withdraw(t *Task, skipped bool) {
	t = new(*t)
	t.Status, t.FinishedAt, t.Skipped, t.Draft = Withdrawn, s.Now, skipped, nil
	s.update(t, TaskWithdrawn, aboutTask(t))
}

// reassign gives a task to other principals.
func (s *step) reassign(b *Branch, t *Task, to []string, d details) {
	t = new(*t)
	t.letGo()
	for _, former := range t.Assignees {
		if !slices.Contains(t.Former, former) && !slices.Contains(to, former) {
			t.Former = append(slices.Clip(t.Former), former)
		}
	}
	if !slices.Contains(to, t.Person) && b.Round.Slots > 1 {
		t.Person = Seat{To: to}.person()
	}
	t.Assignees, b.Round.Overlaps = to, b.Round.Slots > 1
	s.update(t, TaskReassigned, d)
}

// renderTask fills in the task's instructions and form URLs from today's data.
func (s *step) renderTask(t *Task, event *definition.ClientEvent) (err error) {
	for _, template := range event.Shown() {
		s.require(template.Reads)
	}
	if event.Instructions != nil {
		if t.Instructions, err = event.Instructions.Text(s.scope(nil)); err != nil {
			return err
		}
	}
	t.URLs = map[string]string{}
	for i, p := range event.Platforms {
		if p.URL != nil {
			if t.URLs[t.Platforms[i]], err = p.URL.URL(s.scope(nil)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Refresh brings an instance up to date with the directory and the newest
// rights: who stands in, who may keep a task, and whom the data gives a right.
type Refresh struct{}

func (Refresh) apply(s *step) error {
	for _, t := range s.liveTasks(nil) {
		fresh := *t
		owner := s.Directory.Describe(t.Owner)
		if t.Owner != "" && (owner.Disabled || !s.eligible(t, owner)) {
			fresh.letGo()
			s.update(&fresh, TaskReleased, aboutTask(t))
		} else if !slices.Equal(t.Cover, s.standIns(t.ownHolders(), t.Excluded)) {
			s.update(&fresh, TaskRefreshed, about())
		}
	}
	return nil
}

// eligible reports whether u is among those who may do a task, or stands in for one.
func (s *step) eligible(t *Task, u *directory.User) bool {
	return !u.HoldsAny(t.Excluded) && (u.HoldsAny(t.Assignees) || u.HoldsAny(s.standIns(t.Assignees, t.Excluded)) || u.HoldsAny(s.standIns([]string{t.Owner}, t.Excluded)))
}

func (s *step) serial(id ident.ID) string { return ident.Ref{Instance: s.in.ID, Task: id}.String() }

func aboutTask(t *Task, pairs ...string) details {
	return about(append([]string{"activity", t.Activity, "clientEvent", t.ClientEvent}, pairs...)...)
}
