package graph

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"os"

	"github.com/routeslip/routeslip/graph/telemetry"
	"github.com/routeslip/routeslip/graph/transport"
	"github.com/routeslip/routeslip/store"
)

// Serve answers requests until ctx ends, and then lets those that have begun finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	paceCollector()
	server := &http.Server{Handler: s.Handler(), ErrorLog: telemetry.Reports("a connection failed")}
	if s.certificate != nil {
		listener = tls.NewListener(listener, s.certificate.Config())
	}
	s.StartNotifying(listener.Addr())
	failed := make(chan error, 1)
	go func() { failed <- transport.Serve(server, listener) }()
	select {
	case err := <-failed:
		return err
	case <-s.gateway.Store.Superseded(): // at once, since it no longer learns of revoked rights
		return errors.Join(store.ErrSuperseded, server.Close())
	case <-ctx.Done():
		return s.handOver(server)
	}
}

// Scheme returns that of the node's own URL.
func (s *Server) Scheme() string {
	if s.certificate != nil {
		return "https"
	}
	return "http"
}

// StartNotifying lets the node send notifications until it stops. Their links
// lead to the address, unless the node has a PublicURL. Serve calls it, once.
func (s *Server) StartNotifying(address net.Addr) {
	host, port, _ := net.SplitHostPort(address.String())
	if net.ParseIP(host).IsUnspecified() { // which no browser can open
		host, _ = os.Hostname()
	}
	s.gateway.Store.Post().Open(s.Scheme()+"://"+net.JoinHostPort(host, port), s.gateway.WriteDigest)
	s.following.Go(func() { s.gateway.Store.FollowSubscriptions(s.streams, s.gateway.Collect) })
}
