// Package budget bounds the memory that a node's requests hold together.
//
// Whatever is about to hold memory for a request says so with Take, and does
// without if that fails. The sizes are estimates. Nothing waits: work that does
// not fit is refused, which is what lets the rest finish.
package budget

import (
	"context"
	"math"
	"sync/atomic"

	"github.com/routeslip/routeslip/engine/fault"
)

// DefaultBytes is the size of a budget that nobody has chosen.
const DefaultBytes = 512 << 20

// What counts against a budget.
const (
	// RequestBytes is what a request holds before it has done anything, and
	// SubscriptionBytes what a subscription holds while it waits.
	RequestBytes      = 32 << 10
	SubscriptionBytes = 4 << 10
	// SmallBytes is what a request that was admitted may always take. So an
	// ordinary write is either refused before it begins, or answered.
	SmallBytes = 256 << 10

	// closed stands in Share.held once a share takes no more.
	closed = math.MinInt64 / 2
)

var errOverloaded = fault.New(fault.Unavailable, "the node is overloaded; try again in a moment, and send a mutation with the same idempotency key")

// Budget is the memory of one node's requests. Subscriptions have as much again,
// so that they never crowd requests out.
type Budget struct {
	// Large requests may fill only large of the size, which leaves room for small ones.
	size, large             int64
	requests, subscriptions atomic.Int64
}

// New returns a budget of so many bytes.
func New(size int64) *Budget { return &Budget{size: size, large: size / 4 * 3} }

// Stats are a budget's bytes.
type Stats struct{ Size, Requests, Subscriptions int64 }

// Stats returns what is held now.
func (b *Budget) Stats() Stats { return Stats{b.size, b.requests.Load(), b.subscriptions.Load()} }

// Share is what one request holds, and the context that leads Take to it.
type Share struct {
	context.Context
	budget *Budget
	held   atomic.Int64
	// settled is what it holds as a subscription.
	settled int64
}

type shareKey struct{}

// Value implements context.Context.
func (s *Share) Value(key any) any {
	if key == (shareKey{}) {
		return s
	}
	return s.Context.Value(key)
}

// Open returns an empty share, which must be released.
func (b *Budget) Open(ctx context.Context) *Share { return &Share{Context: ctx, budget: b} }

// Part returns a share for a part of long work, such as one batch of a subscription. ctx must have a share.
func Part(ctx context.Context) *Share { return of(ctx).budget.Open(ctx) }

func of(ctx context.Context) *Share {
	s, _ := ctx.Value(shareKey{}).(*Share)
	return s
}

// Admit lets a request begin, unless the budget is spent.
func (s *Share) Admit() error {
	if s.budget.requests.Load()+RequestBytes > s.budget.size {
		return errOverloaded
	}
	return s.take(RequestBytes)
}

// Take counts bytes against the share of ctx, until that is released. It fails with
// Unavailable if others hold the room, and with LimitExceeded if there never is enough.
// Work that has no share is not counted.
func Take(ctx context.Context, bytes int) error {
	if s := of(ctx); s != nil {
		return s.take(int64(bytes))
	}
	return nil
}

func (s *Share) take(bytes int64) error {
	b, held := s.budget, s.held.Add(bytes)
	if held < 0 || b.requests.Add(bytes) <= b.large || held <= SmallBytes {
		return nil
	}
	if s.held.Add(-bytes) >= 0 { // or else Release has just given them back
		b.requests.Add(-bytes)
	}
	if held > b.large {
		return fault.New(fault.LimitExceeded, "the request needs more than %d MB of the node's memory; send or ask for less at once", b.large>>20)
	}
	return errOverloaded
}

// Settle turns the admitted request of ctx into a subscription, unless those have spent their budget.
func Settle(ctx context.Context) error {
	s := of(ctx)
	s.settled = s.close() - RequestBytes + SubscriptionBytes
	if s.budget.subscriptions.Add(s.settled) > s.budget.size {
		return errOverloaded
	}
	return nil
}

func (s *Share) close() int64 {
	held := max(s.held.Swap(closed), 0)
	s.budget.requests.Add(-held)
	return held
}

// Release gives back all that the share holds.
func (s *Share) Release() {
	if s.close(); s.settled != 0 {
		s.budget.subscriptions.Add(-s.settled)
		s.settled = 0
	}
}
