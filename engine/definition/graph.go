package definition

// edges gives the activities to which a branch can go from each.
type edges map[*Activity][]*Activity

// connect refuses activities that nothing leads to, and works out what each join waits for.
func (r *processReader) connect() {
	lines, all := edges{}, edges{}
	for _, a := range r.Activities {
		for _, line := range a.Lines {
			lines[a] = append(lines[a], line.To...)
		}
		all[a] = append(append(all[a], lines[a]...), jumps(a.Escalations, a.OnError, a.Events)...)
		if a.Join != "" {
			r.Joins = append(r.Joins, a)
		}
	}
	// A jump of the whole process ends every branch, so no join waits for it.
	start, restart := &Activity{}, &Activity{}
	all[start], all[restart] = r.Start, append(jumps(r.Escalations, r.OnError, nil), start)
	reached := all.reachable(restart, func(*Activity) bool { return true })
	for _, a := range r.Activities {
		// A misspelt line is one fault, and a stored process has been accepted.
		if !reached[a] && r.shared != nil && !r.lostTarget {
			r.Add(a.Pos, "nothing leads to the activity %s", a.Name)
		}
	}
	if len(r.Joins) == 0 {
		return
	}
	delete(all, restart)
	forward := all.withoutLoops(append([]*Activity{start}, r.Activities...))
	delete(all, start)
	back, linesBack := all.reversed(), lines.reversed()
	for _, join := range r.Joins {
		// A branch that would pass a later join on its way round a loop cannot
		// come, since that join waits for this one.
		later := forward.reachable(join, func(*Activity) bool { return true })
		open := func(a *Activity) bool { return a.Join == "" || !later[a] }
		join.feeders, join.lineFeeders = back.reachable(join, open), linesBack.reachable(join, open)
	}
}

// jumps returns where escalations and error handlers can send a branch.
func jumps(escalations []*Escalation, handler *Handler, events []Event) (targets []*Activity) {
	follow := func(to *Activity, do *Sequence) {
		if to != nil {
			targets = append(targets, to)
		}
		if do != nil {
			targets = append(targets, jumps(nil, nil, do.Events)...)
		}
	}
	for _, e := range escalations {
		follow(e.GoTo, e.Do)
	}
	if handler != nil {
		follow(handler.GoTo, handler.Do)
	}
	for _, e := range events {
		targets = append(targets, jumps(nil, e.Base().OnError, nil)...)
		if async, ok := e.(*AsyncEvent); ok {
			follow(nil, async.Do)
		}
	}
	return targets
}

func (e edges) reversed() edges {
	back := edges{}
	for from, targets := range e {
		for _, to := range targets {
			back[to] = append(back[to], from)
		}
	}
	return back
}

// reachable returns the other activities to which edges lead from start, through open ones only.
func (e edges) reachable(start *Activity, open func(*Activity) bool) map[*Activity]bool {
	found := map[*Activity]bool{}
	for queue := []*Activity{start}; len(queue) > 0; queue = queue[1:] {
		for _, to := range e[queue[0]] {
			if !found[to] && to != start && open(to) {
				found[to], queue = true, append(queue, to)
			}
		}
	}
	return found
}
