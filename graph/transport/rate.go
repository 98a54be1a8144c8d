package transport

import (
	"context"
	"sync"
	"time"

	"github.com/routeslip/routeslip/engine/fault"
)

const (
	shareInterval = 100 * time.Millisecond
	// busyRounds is how long a user's count is shared after they were last busy on this node.
	busyRounds = 20
)

// Limiter gives each user a bucket that holds a second's requests. A request
// touches only this node's; what other nodes have served is taken out afterwards.
type Limiter struct {
	rate    float64
	refusal error
	buckets sync.Map // by user
}

type bucket struct {
	mu     sync.Mutex
	tokens float64
	filled time.Time
	served int64 // since the last round of sharing

	// These belong to share.
	busy  int
	total int64 // of all nodes at the last round, or 0 if that is not known
}

// Counter adds to users' running counts on all nodes, and returns those. It leaves out what it cannot tell.
type Counter func(ctx context.Context, requests map[string]int64) map[string]int64

// NewLimiter returns nil, which allows everything, for a rate of zero.
func NewLimiter(perSecond int) *Limiter {
	if perSecond == 0 {
		return nil
	}
	return &Limiter{rate: float64(perSecond), refusal: fault.New(fault.LimitExceeded, "too many requests: a user may send %d a second", perSecond)}
}

func (l *Limiter) admit(user string, now time.Time) error {
	if l == nil {
		return nil
	}
	known, ok := l.buckets.Load(user)
	if !ok {
		known, _ = l.buckets.LoadOrStore(user, &bucket{tokens: l.rate, filled: now})
	}
	b := known.(*bucket)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.fill(l.rate, now); b.tokens < 1 {
		return l.refusal
	}
	b.tokens--
	b.served++
	return nil
}

func (b *bucket) fill(rate float64, now time.Time) {
	if passed := now.Sub(b.filled); passed > 0 {
		b.tokens, b.filled = min(rate, b.tokens+rate*passed.Seconds()), now
	}
}

// Share makes the limit hold for all nodes together, until ctx ends.
func (l *Limiter) Share(ctx context.Context, count Counter) {
	for l != nil {
		select {
		case <-ctx.Done():
			return
		case now := <-time.After(shareInterval):
			l.share(ctx, count, now)
		}
	}
}

// share passes over users below a hundredth of the rate, so that ordinary use costs no traffic.
func (l *Limiter) share(ctx context.Context, count Counter, now time.Time) {
	served, busy := map[string]int64{}, map[string]*bucket{}
	l.buckets.Range(func(user, known any) bool {
		b := known.(*bucket)
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.busy = max(b.busy-1, 0); float64(b.served) >= l.rate*shareInterval.Seconds()/100 {
			b.busy = busyRounds
		}
		if b.busy > 0 {
			served[user.(string)], busy[user.(string)] = b.served, b
		} else {
			b.total = 0
		}
		b.served = 0
		return true
	})
	totals := count(ctx, served)
	for user, b := range busy {
		if elsewhere := totals[user] - b.total - served[user]; b.total > 0 && elsewhere > 0 {
			b.mu.Lock()
			b.fill(l.rate, now)
			b.tokens = max(b.tokens-float64(elsewhere), -l.rate)
			b.mu.Unlock()
		}
		b.total = totals[user]
	}
}
