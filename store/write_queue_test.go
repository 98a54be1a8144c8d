package store

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/routeslip/routeslip/engine/ident"
)

func on(instance ident.ID) *request {
	return &request{Write: Write{Ref: ident.Ref{Instance: instance}}}
}

func TestEachCommandCommitsOnceAndNoInstanceIsInTwoGroups(t *testing.T) {
	const clients, turns, instances = 40, 200, 12
	q := &writeQueue{held: map[subject]*batch{}}
	var holders [instances]atomic.Pointer[batch]
	var committed atomic.Int64
	commit := func(b *batch) {
		for _, r := range b.requests {
			if other := holders[r.Ref.Instance].Swap(b); r.Ref.Instance != 0 && other != nil && other != b {
				t.Errorf("instance %d is in two groups", r.Ref.Instance)
			}
		}
		runtime.Gosched()
		for _, r := range b.requests {
			holders[r.Ref.Instance].Store(nil)
			committed.Add(1)
			r.answer(nil)
		}
	}
	var running sync.WaitGroup
	for seed := range uint64(clients) {
		running.Go(func() {
			dice := rand.New(rand.NewPCG(seed, 1))
			for range turns {
				q.await(on(ident.ID(dice.IntN(instances))), commit)
			}
		})
	}
	running.Wait()
	if committed.Load() != clients*turns || len(q.held) > 0 {
		t.Errorf("%d commands were committed, and %d subjects are still held", committed.Load(), len(q.held))
	}
}

func TestWhoWaitsForASlowGroup(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := &writeQueue{held: map[subject]*batch{}}
		var groups []*batch
		gates := map[*batch]chan struct{}{}
		send := func(instance ident.ID) *request {
			r := on(instance)
			go q.await(r, func(b *batch) {
				gate := make(chan struct{})
				groups, gates[b] = append(groups, b), gate
				<-gate
				for _, r := range b.requests {
					r.answer(nil)
				}
			})
			synctest.Wait()
			return r
		}
		finish := func(i int) { close(gates[groups[i]]); synctest.Wait() }
		expect := func(why string, want ...int) {
			t.Helper()
			var got []int
			for _, b := range groups {
				got = append(got, len(b.requests))
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%s: the groups have %v commands, want %v", why, got, want)
			}
		}
		send(1)
		send(1)
		expect("a command waits for its own instance", 1)
		send(2)
		expect("and for no other lone one", 1, 1)
		send(3)
		send(4)
		finish(0)
		expect("all that wait go together", 1, 1, 3)
		finish(1)
		send(5)
		expect("a small group waits beside a large one", 1, 1, 3)
		q.shrink(groups[2], 1)
		synctest.Wait()
		expect("until that is split", 1, 1, 3, 1)

		late := send(6)
		go q.close()
		synctest.Wait()
		if !errors.Is(late.err, errStopping) {
			t.Errorf("a waiting command got %v when the queue closed", late.err)
		}
		finish(2)
		finish(3)
	})
}
