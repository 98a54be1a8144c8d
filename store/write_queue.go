package store

import (
	"slices"
	"sync"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
)

const (
	// writerCount is two so that one group is prepared while the other waits for the disk.
	writerCount = 2
	maxGroup    = 256
	maxQueued   = 8192
)

// subject is what two commands must not work on in different groups at once:
// an instance, or the idempotency key of a start. The zero value is none.
type subject struct {
	instance ident.ID
	key      idempotencyKey
}

// stored reports whether the command is on an instance that exists already.
func (r *request) stored() bool { return r.Ref.Instance != 0 }

func (r *request) subject() subject {
	if !r.stored() && r.Key != "" {
		return subject{key: idempotencyKey{r.session.User, r.Key}}
	}
	return subject{instance: r.Ref.Instance}
}

// batch is a group of commands that has left the queue.
type batch struct {
	requests []*request
	// size is how many of them are in its current transaction.
	size int
}

// writeQueue makes groups of the commands that wait, and has the goroutine of
// one command in each commit it: a command that comes alone is not handed over.
// A subject is in one group at a time, so a node never conflicts with itself.
//
// Much of a transaction's cost is the same for any number of commands. So a
// group begins beside a running one only once it is as large. No timer holds it
// back, and it waits no longer than the other takes.
type writeQueue struct {
	mu      sync.Mutex
	waiting []*request
	running []*batch
	held    map[subject]*batch
	closed  bool
	writing sync.WaitGroup
}

// change calls f under the lock, and starts the groups that it allows.
func (q *writeQueue) change(f func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	outweighs := func(b *batch) bool { return b.size > len(q.waiting) }
	for f(); len(q.running) < writerCount && !slices.ContainsFunc(q.running, outweighs); {
		b := &batch{}
		if q.fill(b); b.size == 0 {
			return
		}
		q.running = append(q.running, b)
		q.writing.Add(1)
		b.requests[b.size-1].turn <- b // the newest may not have gone to sleep yet
	}
}

// fill moves the commands to b whose subject no other group has. Starts go apart
// from the rest: they wait for no read, and each sort takes half the statements.
func (q *writeQueue) fill(b *batch) {
	q.waiting = slices.DeleteFunc(q.waiting, func(r *request) bool {
		holder := q.held[r.subject()]
		if b.size == maxGroup || holder != nil && holder != b || b.size > 0 && r.stored() != b.requests[0].stored() {
			return false
		}
		if b.requests, b.size = append(b.requests, r), b.size+1; r.subject() != (subject{}) {
			q.held[r.subject()] = b
		}
		return true
	})
}

// await returns once the request is answered. It may call commit with the request's group.
func (q *writeQueue) await(r *request, commit func(*batch)) {
	r.turn = make(chan *batch, 1)
	q.change(func() {
		switch {
		case q.closed:
			r.answer(errStopping)
		case len(q.waiting) >= maxQueued:
			r.answer(fault.New(fault.Unavailable, "too many writes are waiting; nothing was changed, so try again"))
		default:
			q.waiting = append(q.waiting, r)
		}
	})
	if b := <-r.turn; b != nil {
		defer q.end(b)
		q.change(func() { q.fill(b) }) // with what has come while this goroutine woke
		commit(b)
	}
}

func (q *writeQueue) end(b *batch) {
	defer q.writing.Done()
	q.change(func() {
		for _, r := range b.requests {
			delete(q.held, r.subject())
		}
		q.running = slices.DeleteFunc(q.running, func(other *batch) bool { return other == b })
	})
}

// shrink notes that a group was split, so that a command that is left waiting for a lock holds nobody back.
func (q *writeQueue) shrink(b *batch, size int) { q.change(func() { b.size = size }) }

// close refuses the commands that wait, and lets the running groups finish.
func (q *writeQueue) close() {
	q.change(func() {
		for _, r := range q.waiting {
			r.answer(errStopping)
		}
		q.waiting, q.closed = nil, true
	})
	q.writing.Wait()
}
