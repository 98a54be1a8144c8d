package graph

import (
	"cmp"
	"time"

	"github.com/routeslip/routeslip/engine/budget"
	"github.com/routeslip/routeslip/graph/transport"
)

// Limits say whom a node serves, and how much at once. Zero is the default of each.
type Limits struct {
	// Origins are those of other sites whose pages may call the API, as ParseOrigin gives them.
	Origins []string
	// RequestBytes is the memory that requests may hold together.
	RequestBytes int64
	// MaxSockets bounds sockets and event streams together.
	MaxSockets int
	// StopDelay is how long a stopping node serves on, if a load balancer watches it.
	StopDelay time.Duration
}

func (s *Server) setLimits(l Limits) {
	s.origins, s.readiness.delay = l.Origins, l.StopDelay
	s.budget = budget.New(cmp.Or(l.RequestBytes, budget.DefaultBytes))
	s.streams = transport.NewStreams(cmp.Or(l.MaxSockets, transport.DefaultMaxSockets))
}

// Load returns the memory that requests and subscriptions hold, and the number of sockets and event streams.
func (s *Server) Load() (_ budget.Stats, sockets int) { return s.budget.Stats(), s.streams.Open() }
