package store

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/world"
)

const (
	// maxAttempts bounds the retries of a command that keeps losing to other nodes.
	maxAttempts = 100
	// codeFileGone is the violation of a foreign key: a file was removed while it was being attached.
	codeFileGone = "23503"
)

// Write is a caller's command.
type Write struct {
	// Ref is the instance or task. It is zero for machine.Start.
	Ref ident.Ref
	// Process is what to start. Otherwise, if set, the instance must be of it.
	Process string
	Command machine.Command
	// Key, if set, makes a repeat of this write return what the first one made.
	Key string
}

// request is a Write on its way through a writer.
type request struct {
	Write
	session     world.Session
	fingerprint string
	// turn brings a group to commit, or is closed with the answer.
	turn chan *batch

	record *Record
	raised *bus.Entry
	err    error
}

// answer ends the request. An error is that of its whole transaction.
func (r *request) answer(err error) {
	if err != nil {
		r.record, r.raised, r.err = nil, nil, err
	}
	close(r.turn)
}

var (
	// system is the session of commands that no user sends.
	system world.Session
	// lostRace lists the SQLSTATEs after which another attempt may succeed.
	lostRace    = []string{codeLostUpdate, codeDeadlock, codeDuplicate, codeFileGone}
	errStopping = fault.New(fault.Unavailable, "the node is stopping; send a mutation again with the same idempotency key")
)

// Do carries out a write. If it returns no error the write is durable, and the
// record shows its instance or task as the write left it.
func (s *Store) Do(session world.Session, w Write) (*Record, error) {
	r, err := s.submit(session, w)
	return r.record, err
}

// submit returns the request with its result.
func (s *Store) submit(session world.Session, w Write) (*request, error) {
	r := &request{Write: w, session: session}
	if w.Key != "" {
		text, err := json.Marshal(w)
		if err != nil {
			return r, err
		}
		r.fingerprint = fmt.Sprintf("%x", sha256.Sum256(text))
	}
	s.writes.await(r, func(b *batch) {
		defer s.countGroup(len(b.requests), time.Now())
		s.settle(b, b.requests)
	})
	return r, r.err
}

// settle commits the requests together and answers them. One conflict or bad
// row rolls back its whole group, so the group is halved until that request
// stands alone: nobody gets another's failure.
func (s *Store) settle(b *batch, requests []*request) {
	ctx := context.Background()
	var err error
	for range maxAttempts {
		err = s.commit(ctx, requests)
		code := rolledBack(err)
		if code == codeOutOfDate {
			if syncErr := s.Sync(ctx); syncErr != nil {
				err = syncErr
				break
			}
			continue
		}
		if len(requests) > 1 && (code != "" || errors.Is(err, errSplit)) {
			for half := range slices.Chunk(requests, (len(requests)+1)/2) {
				s.writes.shrink(b, len(half))
				s.settle(b, half)
			}
			return
		}
		if !slices.Contains(lostRace, code) {
			break
		}
	}
	for _, r := range requests {
		r.answer(err)
	}
}

// Written signals that a node has changed the log or the World.
func (s *Store) Written() <-chan struct{} { return s.written }

// Wake tells the store that another node has written.
func (s *Store) Wake() { wake(s.written) }

func (s *Store) signal() {
	if wake(s.written); s.options.OnWrite != nil {
		s.options.OnWrite()
	}
}

func wake(sleeper chan struct{}) {
	select {
	case sleeper <- struct{}{}:
	default:
	}
}
