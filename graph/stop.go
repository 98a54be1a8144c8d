package graph

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"
)

// StopWait is how long requests may take to finish when the node stops.
const StopWait = 20 * time.Second

// readiness is what a load balancer knows of a node.
type readiness struct {
	// delay is how long the balancer may need to notice that the node is not ready.
	delay time.Duration
	// confirmed counts the answers that the node was ready. A script that waits for
	// the start gets one, and a balancer keeps asking.
	confirmed atomic.Int64
	stopping  atomic.Bool
}

func (s *Server) ready(w http.ResponseWriter, r *http.Request) {
	if s.readiness.stopping.Load() || s.gateway.Store.Ping(r.Context()) != nil {
		say(w, http.StatusServiceUnavailable, "not ready")
		return
	}
	s.readiness.confirmed.Add(1)
	say(w, http.StatusOK, "ok")
}

// parting has each client of a stopping node close its connection after an answer,
// which is the one moment at which no request of its own can be under way.
func (s *Server) parting(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if s.readiness.stopping.Load() {
			w.Header().Set("Connection", "close")
		}
		next.ServeHTTP(w, r)
	}
}

// handOver stops serving, in the order that loses nothing. The node fails its probe
// and serves on until the balancer sends no more. Then subscribers are told to
// connect again, which leads them elsewhere, and what has begun finishes.
func (s *Server) handOver(server *http.Server) error {
	if s.readiness.stopping.Store(true); s.readiness.confirmed.Load() > 1 && s.readiness.delay > 0 {
		slog.Info("stopping once the load balancer has had time to notice", "delay", s.readiness.delay)
		time.Sleep(s.readiness.delay)
	}
	ctx, cancel := context.WithTimeout(context.Background(), StopWait)
	defer cancel()
	gone := s.streams.Stop()
	err := server.Shutdown(ctx) // which knows nothing of sockets
	select {
	case <-gone:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		_ = server.Close() // so that they let go of the database
		return fmt.Errorf("requests that had not finished after %s were cut off: %w", StopWait, err)
	}
	return nil
}
