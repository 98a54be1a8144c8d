// Package telemetry tells operators what a node does: metrics, traces and the log.
//
// None holds business data. Each label's values are a short list that is fixed
// in the code, so no name from a request or a definition becomes a series.
package telemetry

import (
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/otel/trace"

	"github.com/routeslip/routeslip/store"
)

const prefix = "routeslip_"

var secondsBuckets = []float64{.0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30}

// Observer counts and traces the work of one node.
type Observer struct {
	registry *prometheus.Registry
	tracer   trace.Tracer // or nil

	requests, operations, jobs *prometheus.CounterVec
	operationSeconds           *prometheus.HistogramVec
	groupSize, groupSeconds    prometheus.Histogram
	// requestSeries has the counter of each answerKey, which a request thus finds with no lock.
	requestSeries sync.Map
}

// New returns an Observer. The tracer may be nil.
func New(tracer trace.Tracer) *Observer {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: prefix + name, Help: help}, labels)
	}
	histogram := func(name, help string, buckets []float64) prometheus.HistogramOpts {
		return prometheus.HistogramOpts{Name: prefix + name, Help: help, Buckets: buckets}
	}
	o := &Observer{
		registry: registry, tracer: tracer,
		requests:         counter("http_requests_total", "HTTP requests that have been answered.", "route", "status"),
		operations:       counter("operations_total", "GraphQL operations, by the code of their first error.", "api", "kind", "code"),
		jobs:             counter("job_attempts_total", "Attempts at jobs on this node.", "kind", "outcome"),
		operationSeconds: with.NewHistogramVec(histogram("operation_seconds", "The time from reading an operation to its result.", secondsBuckets), []string{"api", "kind"}),
		groupSize:        with.NewHistogram(histogram("write_group_size", "The commands that were written together.", prometheus.ExponentialBuckets(1, 4, 5))),
		groupSeconds:     with.NewHistogram(histogram("write_group_seconds", "The time to read, run and commit a group.", secondsBuckets)),
	}
	for _, kind := range store.JobKinds { // a rate misses the first step of a series that did not begin at zero
		o.jobs.WithLabelValues(kind, "failed")
	}
	return o
}

// Watch sets the options by which a store reports its work.
func (o *Observer) Watch(options *store.Options) {
	options.OnGroup = func(size int, took time.Duration) {
		o.groupSize.Observe(float64(size))
		o.groupSeconds.Observe(took.Seconds())
	}
	options.OnJob = func(kind string, done bool) {
		outcome := "failed"
		if done {
			outcome = "done"
		}
		o.jobs.WithLabelValues(kind, outcome).Inc()
	}
}

// Metrics returns the handler that Prometheus scrapes.
func (o *Observer) Metrics(node Node) http.Handler {
	gauges := prometheus.NewRegistry()
	gauges.MustRegister(&nodeCollector{Node: node})
	return promhttp.HandlerFor(prometheus.Gatherers{o.registry, gauges}, promhttp.HandlerOpts{MaxRequestsInFlight: 8})
}
