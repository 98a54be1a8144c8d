package transport

import (
	"context"
	"sync"

	"github.com/routeslip/routeslip/engine/fault"
)

const (
	// DefaultMaxSockets bounds a node's sockets and event streams together.
	DefaultMaxSockets = 50_000
	// SpareFiles is what sockets must leave of the limit on open files, for requests, probes and the database.
	SpareFiles = 100
)

var errStopping = fault.New(fault.Unavailable, "the node is stopping; connect again")

// Streams counts a node's sockets that have signed in and its event streams,
// and is the context that ends when they are to leave.
type Streams struct {
	context.Context
	stop context.CancelFunc
	most int

	mu   sync.Mutex
	open int
	left sync.WaitGroup
}

// NewStreams allows so many, or what the limit on open files does.
func NewStreams(most int) *Streams {
	s := &Streams{most: min(most, max(openFiles()-SpareFiles, 1))}
	s.Context, s.stop = context.WithCancel(context.Background())
	return s
}

// Open returns how many there are.
func (s *Streams) Open() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.open
}

func (s *Streams) enter() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.Err() != nil:
		return errStopping
	case s.open == s.most:
		return fault.New(fault.LimitExceeded, "the node has its %d sockets and event streams", s.most)
	}
	s.open++
	s.left.Add(1)
	return nil
}

func (s *Streams) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open--
	s.left.Done()
}

// Stop tells them all to leave, and lets no more in. The channel is closed once they have left.
func (s *Streams) Stop() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stop()
	gone := make(chan struct{})
	go func() {
		s.left.Wait()
		close(gone)
	}()
	return gone
}
