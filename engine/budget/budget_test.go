package budget_test

import (
	"context"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/budget"
	"github.com/routeslip/routeslip/engine/fault"
)

const mb = 1 << 20

func TestLargeRequestsLeaveRoomForSmallOnes(t *testing.T) {
	b := budget.New(16 * mb)
	first, second := b.Open(t.Context()), b.Open(t.Context())
	require.Equal(t, fault.LimitExceeded, fault.CodeOf(budget.Take(first, 12*mb+1)))
	require.NoError(t, budget.Take(first, 12*mb))
	require.Equal(t, fault.Unavailable, fault.CodeOf(budget.Take(second, mb)))

	for range 4 * mb / budget.RequestBytes {
		require.NoError(t, b.Open(t.Context()).Admit())
	}
	require.Equal(t, fault.Unavailable, fault.CodeOf(b.Open(t.Context()).Admit()))
	require.NoError(t, budget.Take(second, budget.SmallBytes))

	first.Release()
	require.NoError(t, budget.Take(second, mb))
}

func TestSubscriptionsHaveABudgetOfTheirOwn(t *testing.T) {
	b := budget.New(mb)
	subscribe := func() error {
		share := b.Open(t.Context())
		require.NoError(t, share.Admit())
		return budget.Settle(share)
	}
	for range mb / budget.SubscriptionBytes {
		require.NoError(t, subscribe())
	}
	require.Equal(t, fault.Unavailable, fault.CodeOf(subscribe()))
	require.Zero(t, b.Stats().Requests)
}

// A loader may still be reading when its request ends.
func TestNothingIsHeldAfterReleaseInAnyOrder(t *testing.T) {
	b := budget.New(16 * mb)
	var running sync.WaitGroup
	for seed := range uint64(2000) {
		share, random := b.Open(t.Context()), rand.New(rand.NewPCG(seed, 1))
		ctx, sizes, subscribes := context.WithoutCancel(share), random.Perm(8), random.IntN(2) == 0
		running.Go(func() {
			for _, size := range sizes {
				_ = budget.Take(ctx, size*mb)
			}
		})
		running.Go(func() {
			if share.Admit() == nil && subscribes {
				_ = budget.Settle(ctx)
			}
			share.Release()
		})
	}
	running.Wait()
	require.Equal(t, budget.Stats{Size: 16 * mb}, b.Stats())
}
