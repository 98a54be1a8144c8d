package definition

import (
	"maps"
	"slices"
)

// withoutLoops returns the edges but for those that close a loop: the ones that lead,
// from inside it, to where it is entered. A loop may be entered at several activities at once,
// as when a line goes back to the branches of a fork. It is then cut before each that is no join.
func (e edges) withoutLoops(activities []*Activity) edges {
	forward, back := maps.Clone(e), e.reversed()
	for pending := forward.loops(activities); len(pending) > 0; pending = pending[1:] {
		loop, inside := pending[0], map[*Activity]bool{}
		for _, a := range loop {
			inside[a] = true
		}
		entries := slices.DeleteFunc(slices.Clone(loop), func(a *Activity) bool {
			return !slices.ContainsFunc(back[a], func(from *Activity) bool { return !inside[from] })
		})
		if plain := slices.DeleteFunc(slices.Clone(entries), func(a *Activity) bool { return a.Join != "" }); len(plain) > 0 {
			entries = plain
		} else {
			entries = append(entries, loop[0])[:1]
		}
		for _, a := range loop {
			forward[a] = slices.DeleteFunc(slices.Clone(forward[a]), func(to *Activity) bool { return slices.Contains(entries, to) })
		}
		pending = append(pending, forward.loops(loop)...)
	}
	return forward
}

// loops returns, by Tarjan's algorithm, the largest sets among the activities in which each leads to every other.
func (e edges) loops(activities []*Activity) (found [][]*Activity) {
	const unseen, done = -1, 1 << 30
	low := make(map[*Activity]int, len(activities))
	for _, a := range activities {
		low[a] = unseen
	}
	var stack []*Activity
	var visit func(a *Activity)
	visit = func(a *Activity) {
		place := len(stack)
		low[a], stack = place, append(stack, a)
		for _, to := range e[a] {
			if low[to] == unseen {
				visit(to)
			}
			if other, among := low[to]; among {
				low[a] = min(low[a], other)
			}
		}
		if low[a] < place {
			return
		}
		for _, member := range stack[place:] {
			low[member] = done
		}
		if len(stack) > place+1 {
			found = append(found, slices.Clone(stack[place:]))
		}
		stack = stack[:place]
	}
	for _, a := range activities {
		if low[a] == unseen {
			visit(a)
		}
	}
	return found
}
