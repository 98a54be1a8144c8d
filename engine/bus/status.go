package bus

// Status returns how far the node has handed out the log, and how many subscriptions follow it live.
func (b *Bus) Status() (position Cursor, subscriptions int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.position, len(b.live)
}
