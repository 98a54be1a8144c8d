// Package graph serves a node's HTTP endpoints: /graphql, whose schema follows
// the deployed processes, /admin/graphql, /files, /export, the web app, the probes and /metrics.
package graph

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/routeslip/routeslip/engine/budget"
	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/outbound"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/graph/admin"
	"github.com/routeslip/routeslip/graph/schema"
	"github.com/routeslip/routeslip/graph/signin"
	"github.com/routeslip/routeslip/graph/telemetry"
	"github.com/routeslip/routeslip/graph/transport"
	"github.com/routeslip/routeslip/smartobjects"
	"github.com/routeslip/routeslip/store"
	"github.com/routeslip/routeslip/store/redislink"
	"github.com/routeslip/routeslip/web"
)

// Server is one node.
type Server struct {
	gateway     smartobjects.Gateway
	current     atomic.Pointer[generation]
	persisted   persisted
	gate        *signin.Gate
	limiter     *transport.Limiter // or nil
	budget      *budget.Budget
	streams     *transport.Streams
	origins     []string
	readiness   readiness
	observer    *telemetry.Observer
	certificate *transport.Certificate // or nil

	stopBus   context.CancelFunc
	stopMail  func()
	stopWork  func()
	stopRedis func()
	caught    *outbound.Catcher // or nil
	exports   atomic.Int32      // that are running
	following sync.WaitGroup
}

// Options are the optional parts of a node.
type Options struct {
	store.Outside
	store.Options
	Limits
	SignIn signin.Options
	// Certificate makes the node serve TLS, or is nil.
	Certificate *transport.Certificate
	// MailListener takes inbound mail, or is nil.
	MailListener net.Listener
	// RedisURL is the Redis that the nodes share, or "".
	RedisURL string
	// RateLimit is how many requests a user may send in a second. Zero allows any number.
	RateLimit int
	// PollInterval replaces that of the bus, unless it is zero.
	PollInterval time.Duration
}

// Open starts a node on a database.
func Open(ctx context.Context, databaseURL string, options Options) (_ *Server, err error) {
	var redis *redislink.Link
	if options.RedisURL != "" {
		if redis, err = redislink.New(options.RedisURL); err != nil {
			return nil, fmt.Errorf("the Redis URL: %w", err)
		}
		options.OnWrite = redis.Announce
	}
	s := &Server{persisted: newPersisted(redis), limiter: transport.NewLimiter(options.RateLimit), stopRedis: func() {}}
	s.caught, _ = options.Mailer.(*outbound.Catcher)
	if options.Mailer != nil {
		options.Mailer = outbound.Traced(options.Mailer)
	}
	s.observer, s.certificate = telemetry.New(options.Tracer), options.Certificate
	s.observer.Watch(&options.Options)
	options.Prepare = s.regenerate
	if s.gateway.Store, err = store.Open(ctx, databaseURL, options.Options); err != nil {
		return nil, err
	}
	if s.gateway.Files, err = s.gateway.Store.OpenFiles(ctx, options.Outside); err == nil {
		s.gateway.Bus, err = bus.New(ctx, s.gateway.Store)
	}
	if err == nil {
		s.stopWork, err = s.gateway.Store.Work(options.Outside, s.gateway.Files)
	}
	if err != nil {
		s.gateway.Files.Close()
		s.gateway.Store.Close()
		return nil, err
	}
	s.gate = signin.New(s.gateway.Store, options.PublicURL, options.SignIn)
	s.setLimits(options.Limits)
	var running context.Context
	running, s.stopBus = context.WithCancel(context.Background())
	if redis != nil {
		s.stopRedis = redis.Start(s.gateway.Store.Installation(), s.gateway.Store.Wake)
		s.following.Go(func() { s.limiter.Share(running, redis.Count) })
	}
	s.stopMail = s.takeMail(options.MailListener)
	s.following.Go(func() { s.gateway.Bus.Run(running, cmp.Or(options.PollInterval, bus.PollInterval)) })
	s.following.Go(func() { s.gateway.Store.ExpireLog(running) })
	return s, nil
}

// regenerate switches to the schema of a world. Operations that have begun keep the one they have.
func (s *Server) regenerate(w *world.World) error {
	var earlier *schema.Schema
	if now := s.current.Load(); now != nil {
		earlier = now.Schema
	}
	built, err := schema.Build(w.Catalog, w.Shared, earlier, func() *schema.Schema { return s.current.Load().Schema })
	if err == nil {
		s.current.Store(newGeneration(built))
	}
	return err
}

// Gateway returns the node's objects, for work that does not come through HTTP.
func (s *Server) Gateway() smartobjects.Gateway { return s.gateway }

// Handler returns the node's endpoints.
func (s *Server) Handler() http.Handler {
	db := s.gateway.Store
	mux := http.NewServeMux()
	api := &transport.Handler{Executor: s.observer.Operations("work", scopedWork(executor{s})), Gate: s.gate, Limiter: s.limiter, Budget: s.budget, Streams: s.streams}
	mux.Handle("/graphql", compressedForBrowsers(api))
	mux.Handle("/export", api.Plain(needing(world.Read, s.export)))
	mux.Handle("POST /hooks/{event}", api.Open(s.hook))
	s.addLinks(mux)
	mux.Handle("POST /files", api.Plain(needing(world.Write, s.upload)))
	mux.Handle("GET "+schema.FilePath+"{id}", api.Plain(needing(world.Read, s.download)))
	administration := s.observer.Operations("admin", scopedAdmin(admin.NewExecutor(db, s, s.caught, s.gate.Issuer())))
	mux.Handle("/admin/graphql", &transport.Handler{Executor: administration, Gate: s.gate, Limiter: s.limiter, MaxBody: admin.MaxBody(db), Budget: s.budget, Streams: s.streams})
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { say(w, http.StatusOK, "ok") })
	mux.HandleFunc("GET /readyz", s.ready)
	mux.Handle("GET /metrics", s.observer.Metrics(telemetry.Node{Store: db, Bus: s.gateway.Bus, Load: s.Load, Certificate: s.certificate}))
	s.gate.AddRoutes(mux)
	addApp(mux, web.Dist)
	return s.observer.Requests(s.parting(s.crossOrigin(mux)))
}

func say(w http.ResponseWriter, status int, text string) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write([]byte(text + "\n")) // the client may have gone
}

// Close stops the node. Requests should have finished.
func (s *Server) Close() {
	s.readiness.stopping.Store(true)
	s.streams.Stop()
	s.stopMail()
	s.stopWork()
	s.stopBus()
	s.following.Wait()
	s.stopRedis()
	s.gateway.Files.Close()
	s.gateway.Store.Close()
}
