package store

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/world"
)

const (
	// writerCount is two so that one group is prepared while the other waits for the disk.
	writerCount = 2
	maxGroup    = 256
	maxQueued   = 8192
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
	done        chan struct{}

	record *Record
	raised *bus.Entry
	err    error
}

var (
	// system is the session of commands that no user sends.
	system      world.Session
	routingSeed = maphash.MakeSeed()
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

// submit returns the request with its result, or an empty one.
func (s *Store) submit(session world.Session, w Write) (*request, error) {
	r := &request{Write: w, session: session, done: make(chan struct{})}
	if w.Key != "" {
		text, err := json.Marshal(w)
		if err != nil {
			return &request{}, err
		}
		r.fingerprint = fmt.Sprintf("%x", sha256.Sum256(text))
	}
	// One instance always goes to one writer, so a node never conflicts with itself.
	route := maphash.Comparable(routingSeed, w.Ref.Instance)
	if w.Ref.Instance == 0 {
		route = maphash.String(routingSeed, session.User+w.Key)
	}
	select {
	case s.writers[route%writerCount] <- r:
	default:
		return &request{}, fault.New(fault.Unavailable, "too many writes are waiting; nothing was changed, so try again")
	}
	select {
	case <-r.done:
		return r, r.err
	case <-s.closed:
		return &request{}, errStopping
	}
}

func (s *Store) startWriters() {
	for range writerCount {
		inbox := make(chan *request, maxQueued)
		s.writers = append(s.writers, inbox)
		s.running.Go(func() {
			for requests := gather(s, inbox, maxGroup); requests != nil; requests = gather(s, inbox, maxGroup) {
				s.settle(requests)
			}
		})
	}
}

// settle commits the requests together and answers them. One conflict or bad
// row rolls back its whole group, so the group is halved until that request
// stands alone: nobody gets another's failure.
func (s *Store) settle(requests []*request) {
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
			s.settle(requests[:len(requests)/2])
			s.settle(requests[len(requests)/2:])
			return
		}
		if !slices.Contains(lostRace, code) {
			break
		}
	}
	for _, r := range requests {
		if err != nil {
			r.record, r.err = nil, err
		}
		close(r.done)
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
