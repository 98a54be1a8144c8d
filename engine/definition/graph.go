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
	roots := append(jumps(r.Escalations, r.OnError, nil), r.Start...)
	forward, visited := edges{}, map[*Activity]int{}
	for _, a := range append(r.Start[:len(r.Start):len(r.Start)], roots...) {
		all.withoutLoops(a, visited, forward)
	}
	for _, a := range r.Activities {
		// A misspelt line is one fault, and a stored process has been accepted.
		if visited[a] == 0 && r.shared != nil && !r.lostTarget {
			r.Add(a.Pos, "nothing leads to the activity %s", a.Name)
		}
	}
	for _, join := range r.Joins {
		// A branch that would pass a later join on its way round a loop cannot
		// come, since that join waits for this one.
		later := forward.reachable(join, func(*Activity) bool { return true })
		open := func(a *Activity) bool { return a.Join == "" || !later[a] }
		join.feeders, join.lineFeeders = all.reversed().reachable(join, open), lines.reversed().reachable(join, open)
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

// withoutLoops copies the edges from a into forward, but for those that close a loop.
func (e edges) withoutLoops(a *Activity, visited map[*Activity]int, forward edges) {
	const onPath, done = 1, 2
	if visited[a] != 0 {
		return
	}
	visited[a] = onPath
	for _, to := range e[a] {
		if visited[to] != onPath {
			forward[a] = append(forward[a], to)
			e.withoutLoops(to, visited, forward)
		}
	}
	visited[a] = done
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
