// Package redislink carries wake-ups, persisted queries and counts of requests
// between nodes. All of it may be lost: a node works without it, only slower.
package redislink

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"
)

const (
	timeout        = time.Second
	probeInterval  = time.Second
	silence        = 3 * probeInterval
	resubscribeGap = 100 * time.Millisecond
	// wakeGap is the least time between two wake-ups that a node sends.
	wakeGap = 2 * time.Millisecond
)

// The library would log each attempt to reconnect.
func init() { logging.Disable() }

// Link is a node's connection to Redis.
type Link struct {
	client       *redis.Client
	node, prefix string
	written      chan struct{}
	// down spares requests the wait for a Redis that is away. Only the probe clears it.
	down atomic.Bool
}

// New does not connect, so it fails only for a bad URL.
func New(address string) (*Link, error) {
	options, err := redis.ParseURL(address)
	if malformed, ok := errors.AsType[*url.Error](err); ok {
		err = malformed.Err // which does not show the password
	}
	if err != nil {
		return nil, err
	}
	options.MaxRetries, options.DialerRetries, options.ContextTimeoutEnabled = -1, 1, true
	options.DialTimeout, options.ReadTimeout, options.WriteTimeout = timeout, timeout, timeout
	// By default, each new connection asks for notices of maintenance, which may stretch the timeouts to 10 seconds.
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	return &Link{client: redis.NewClient(options), node: rand.Text(), written: make(chan struct{}, 1)}, nil
}

// Start joins the nodes of an installation. It calls wake whenever another may have written.
func (l *Link) Start(installation string, wake func()) (stop func()) {
	l.prefix = "routeslip:" + installation + ":"
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { l.listen(ctx, wake) })
	running.Go(func() { l.publish(ctx) })
	return func() {
		cancel()
		running.Wait()
		_ = l.client.Close()
	}
}

// Announce wakes the other nodes soon. It never waits.
func (l *Link) Announce() {
	select {
	case l.written <- struct{}{}:
	default:
	}
}

// listen subscribes anew when it hears nothing, not even the node's own probes.
// The library's check only sends a ping, and so misses a Redis that has stopped answering.
func (l *Link) listen(ctx context.Context, wake func()) {
	for ctx.Err() == nil {
		subscription := l.client.Subscribe(ctx, l.prefix+"written", l.prefix+"probe")
		release := context.AfterFunc(ctx, func() { _ = subscription.Close() })
		for {
			received, err := subscription.ReceiveTimeout(ctx, silence)
			if err != nil {
				break
			}
			// Each renewal of the subscription wakes too, for what was missed before it.
			if message, ok := received.(*redis.Message); !ok || message.Payload != l.node && message.Payload != "" {
				wake()
			}
		}
		release()
		_ = subscription.Close()
		select {
		case <-ctx.Done():
		case <-time.After(resubscribeGap):
		}
	}
}

func (l *Link) publish(ctx context.Context) {
	probes := time.NewTicker(probeInterval)
	defer probes.Stop()
	for l.probe(ctx); ; {
		select {
		case <-ctx.Done():
			return
		case <-probes.C:
			l.probe(ctx)
		case <-l.written:
			if !l.down.Load() {
				l.works(ctx, l.client.Publish(ctx, l.prefix+"written", l.node).Err())
				time.Sleep(wakeGap)
			}
		}
	}
}

// probe writes, since a Redis that is full or read-only still answers a ping.
func (l *Link) probe(ctx context.Context) {
	_, err := l.client.Pipelined(ctx, func(p redis.Pipeliner) error {
		p.Set(ctx, l.prefix+"probe", "", time.Minute)
		p.Publish(ctx, l.prefix+"probe", "")
		return nil
	})
	if l.works(ctx, err) && l.down.Swap(false) {
		slog.Info("Redis is back")
		l.Announce()
	}
}

// works logs the first failure of an outage.
func (l *Link) works(ctx context.Context, err error) bool {
	if err != nil && !errors.Is(err, redis.Nil) && ctx.Err() == nil && !l.down.Swap(true) {
		slog.Warn("Redis is away; until it is back this node polls for events, and keeps persisted queries and rate limits to itself", "error", err)
	}
	return err == nil
}
