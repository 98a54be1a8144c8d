package bus

import (
	"slices"

	"github.com/routeslip/routeslip/engine/directory"
)

// dispatch reports false if the log must be read again.
func (b *Bus) dispatch(batch Batch) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.adoptWorld()
	if b.position < batch.Expired { // the batch may have gaps, which each subscriber learns from its replay
		for s := range b.live {
			b.drop(s)
		}
		b.position = batch.Expired
		return false
	}
	if batch.Viewers == nil && len(b.watchers) > 0 { // the first joined while it was read
		return false
	}
	for _, e := range batch.Entries {
		for _, holders := range [][]string{e.Had, e.Has} {
			b.offer(e, b.workers, holders, func(u *directory.User) bool { return e.ChangeFor(u) != "" })
		}
		if len(b.watchers) > 0 && e.Kind.Public() {
			b.show(e, batch.Viewers[e.Instance])
		}
		b.position = e.Cursor
	}
	return true
}

// show offers an entry to those who may view it.
func (b *Bus) show(e *Entry, takingPart []directory.Offer) {
	if process := b.world.Catalog[e.Process]; process != nil {
		access := process.Access()
		for _, viewers := range [][]string{access.View, access.Manage, {administrators}} {
			b.offer(e, b.watchers, viewers, access.ViewsAll)
		}
		for _, viewer := range takingPart {
			b.offer(e, b.watchers, []string{viewer.Principal}, viewer.Reaches)
		}
	}
	if e.Instance == 0 {
		b.offer(e, b.watchers, append(slices.Clip(b.world.Audience(e.Process)), administrators), func(*directory.User) bool { return true })
	}
}

func (b *Bus) offer(e *Entry, among index, principals []string, admits func(*directory.User) bool) {
	for _, principal := range principals {
		for s := range among[principal] {
			switch {
			case e.Cursor <= s.offered || !s.interest.wants(e) || !admits(s.user):
			case len(s.queue) >= queueSize:
				b.drop(s)
			default:
				s.queue, s.offered = append(s.queue, e), e.Cursor
				wake(s.ready)
			}
		}
	}
}

// adoptWorld drops those whose rights may have changed, with what waits for
// them. They read it again from the log, under the rights that they now have.
func (b *Bus) adoptWorld() {
	now := b.log.World()
	if now == b.world {
		return
	}
	redeployed := now.Generation != b.world.Generation
	b.world = now
	for s := range b.live {
		if user, _ := now.Caller(s.session); user != s.user || redeployed && len(s.queue) > 0 {
			b.drop(s)
		}
	}
}

func (b *Bus) join(s *Subscription, user *directory.User) {
	if len(b.live) == 0 {
		wake(b.joined)
	}
	s.user, s.offered, b.live[s] = user, s.cursor, true
	among, principals := b.listing(s)
	for _, principal := range principals {
		if among[principal] == nil {
			among[principal] = map[*Subscription]bool{}
		}
		among[principal][s] = true
	}
}

// drop takes s off the live feed, and sets its cursor before the first entry
// that it has not been given.
func (b *Bus) drop(s *Subscription) {
	s.cursor = max(s.cursor, b.position)
	if len(s.queue) > 0 {
		s.cursor = s.queue[0].Cursor - 1
	}
	s.queue = nil
	delete(b.live, s)
	among, principals := b.listing(s)
	for _, principal := range principals {
		if delete(among[principal], s); len(among[principal]) == 0 {
			delete(among, principal)
		}
	}
	wake(s.ready)
}

func (b *Bus) listing(s *Subscription) (among index, principals []string) {
	switch {
	case s.interest.Worklist:
		return b.workers, s.user.Principals
	case s.user.Admin:
		return b.watchers, []string{administrators}
	}
	return b.watchers, s.user.Principals
}
