package telemetry

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/routeslip/routeslip/engine/budget"
	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/graph/transport"
	"github.com/routeslip/routeslip/store"
)

const (
	// backlogAge is how long figures from the database are used again. So
	// however often anyone scrapes, that costs the database little.
	backlogAge     = time.Second
	backlogTimeout = 3 * time.Second
)

// Node is the parts of a node that are read at each scrape.
type Node struct {
	Store *store.Store
	Bus   *bus.Bus
	Load  func() (_ budget.Stats, sockets int)
	// Certificate is nil with no TLS.
	Certificate *transport.Certificate
}

type nodeCollector struct {
	Node
	mu      sync.Mutex
	asked   time.Time
	backlog *store.Waiting // nil if the database did not answer
}

// Describe sends nothing, which leaves the series free to come and go.
func (*nodeCollector) Describe(chan<- *prometheus.Desc) {}

type samples chan<- prometheus.Metric

func (s samples) add(kind prometheus.ValueType, name, help string, value float64, labels prometheus.Labels) {
	s <- prometheus.MustNewConstMetric(prometheus.NewDesc(prefix+name, help, nil, labels), kind, value)
}

func gauge[N int | int32 | int64 | float64](s samples, name, help string, value N, labels prometheus.Labels) {
	s.add(prometheus.GaugeValue, name, help, float64(value), labels)
}

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (c *nodeCollector) Collect(out chan<- prometheus.Metric) {
	position, subscriptions := c.Bus.Status()
	memory, sockets := c.Load()
	gauge(out, "subscriptions", "Subscriptions that follow the log live.", subscriptions, nil)
	gauge(out, "sockets", "Open WebSockets and event streams.", sockets, nil)
	for holder, bytes := range map[string]int64{"requests": memory.Requests, "subscriptions": memory.Subscriptions} {
		gauge(out, "memory_budget_used_ratio", "The share of its memory budget that work holds.", float64(bytes)/float64(memory.Size), prometheus.Labels{"holder": holder})
	}
	if c.Certificate != nil {
		gauge(out, "certificate_expiry_timestamp_seconds", "When the TLS certificate in use expires.", c.Certificate.Expiry().Unix(), nil)
	}
	collectLoad(out, c.Store.Load())
	backlog := c.recentBacklog(position)
	if gauge(out, "database_up", "Whether the database answered.", one(backlog != nil), nil); backlog != nil {
		collectBacklog(out, backlog)
	}
}

func collectLoad(out samples, load store.Load) {
	for _, name := range slices.Sorted(maps.Keys(load.Pools)) {
		pool, labels := load.Pools[name], prometheus.Labels{"pool": name}
		gauge(out, "pool_connections_used", "Connections to the database that are in use.", pool.InUse, labels)
		gauge(out, "pool_connections_max", "Connections that the pool may open.", pool.Most, labels)
		out.add(prometheus.CounterValue, "pool_wait_seconds_total", "Time spent waiting for a connection.", pool.Waited.Seconds(), labels)
	}
	for queue, length := range map[string]int{"writes": load.WaitingWrites, "reads": load.WaitingReads} {
		gauge(out, "queue_length", "Commands and short reads that wait for their turn.", length, prometheus.Labels{"queue": queue})
	}
	gauge(out, "database_pooler", "Whether the node has found a pooler before the database.", one(load.Pooler), nil)
	if load.Replica != nil {
		gauge(out, "replica_serving", "Whether the replica keeps up, and so serves reads.", one(*load.Replica), nil)
	}
}

func collectBacklog(out samples, b *store.Waiting) {
	for _, j := range b.Jobs {
		for state, count := range map[string]int64{"due": j.Due, "running": j.Running, "retrying": j.Retrying, "failed": j.Failed} {
			gauge(out, "jobs", "Jobs of all nodes.", count, prometheus.Labels{"kind": j.Kind, "state": state})
		}
		gauge(out, "job_delay_seconds", "How long the first due job has waited.", j.Delay, prometheus.Labels{"kind": j.Kind})
	}
	gauge(out, "pending_events", "Events that a policy or a waiting instance has yet to be given.", b.PendingEvents, nil)
	gauge(out, "dead_letters", "Runs that a policy has given up.", b.DeadLetters, nil)
	gauge(out, "instances_in_error", "Instances that wait for a repair.", b.FailedInstances, nil)
	gauge(out, "log_lag_seconds", "The age of the first event that this node has not handed to its subscribers.", b.LogLag, nil)
}

func (c *nodeCollector) recentBacklog(position bus.Cursor) *store.Waiting {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.asked) < backlogAge {
		return c.backlog
	}
	ctx, cancel := context.WithTimeout(context.Background(), backlogTimeout)
	defer cancel()
	backlog, err := c.Store.Waiting(ctx, position)
	if c.asked, c.backlog = time.Now(), &backlog; err != nil {
		slog.Warn("the metrics lack the database's figures", "error", err)
		c.backlog = nil
	}
	return c.backlog
}
