package main

import (
	"context"
	"encoding/hex"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	collect "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/routeslip/routeslip/engine/outbound/smtptest"
	"github.com/routeslip/routeslip/graph/graphtest"
)

// collector takes spans as an OpenTelemetry collector does.
type collector struct {
	collect.UnimplementedTraceServiceServer
	mu   sync.Mutex
	sent []*collect.ExportTraceServiceRequest
}

func (c *collector) Export(_ context.Context, spans *collect.ExportTraceServiceRequest) (*collect.ExportTraceServiceResponse, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sent = append(c.sent, spans)
	return &collect.ExportTraceServiceResponse{}, nil
}

// startCollector sets the variables that lead a node to it.
func startCollector(t *testing.T, protocol string) *collector {
	c := &collector{}
	t.Setenv("OTEL_EXPORTER_OTLP_PROTOCOL", protocol)
	if protocol == "grpc" {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		server := grpc.NewServer()
		collect.RegisterTraceServiceServer(server, c)
		go func() { _ = server.Serve(listener) }()
		t.Cleanup(server.Stop)
		t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "http://"+listener.Addr().String())
		return c
	}
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		spans := &collect.ExportTraceServiceRequest{}
		assert.Equal(t, "/v1/traces", r.URL.Path)
		assert.NoError(t, proto.Unmarshal(body, spans))
		_, _ = c.Export(r.Context(), spans)
	}))
	t.Cleanup(server.Close)
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", server.URL)
	return c
}

// paths returns each span's name after those of its ancestors, by the id of its trace, and all that was sent as text.
func (c *collector) paths() (byTrace map[string][]string, all string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	type span struct{ trace, parent, name string }
	spans := map[string]span{}
	for _, request := range c.sent {
		all += request.String()
		for _, s := range request.ResourceSpans[0].ScopeSpans[0].Spans {
			spans[string(s.SpanId)] = span{hex.EncodeToString(s.TraceId), string(s.ParentSpanId), s.Name}
		}
	}
	byTrace = map[string][]string{}
	for _, s := range spans {
		path := s.name
		for up, there := spans[s.parent]; there; up, there = spans[up.parent] {
			path = up.name + " > " + path
		}
		if !slices.Contains(byTrace[s.trace], path) {
			byTrace[s.trace] = append(byTrace[s.trace], path)
		}
	}
	return byTrace, all
}

// Each value in it, and in the requests, has the word canary, which no span and no line of the log may show.
const tracedProcess = `
process: Claim
data: { purpose: { type: String, indexed: true } }
activities:
  Tell:
    events:
      - email: { to: canary@example.com, subject: "${data.purpose}", body: canary }
      - http: { url: "RECEIVER/canary?for=${data.purpose}" }
    lines: [{ to: Review }]
  Review: { destinations: [group:canaries], events: [{ client: Check, actions: [ok] }] }
---
directory: { users: { canary: { groups: [canaries] } } }`

func TestTracesReachACollectorAndHoldNoBusinessData(t *testing.T) {
	const callersTrace = "4bf92f3577b34da6a3ce929d0e0e4736"
	told := make(chan string, 2)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { told <- r.Header.Get("Traceparent") }))
	defer receiver.Close()
	setUp := graphtest.Start(t, strings.Replace(tracedProcess, "RECEIVER", receiver.URL, 1))
	key := setUp.As("canary").Token
	setUp.Stop()
	spans, post := startCollector(t, "http/protobuf"), smtptest.Start(t)
	t.Setenv("OTEL_SERVICE_NAME", "approvals")
	node := launch(t, "serve", "--database-url", setUp.Database, "--smtp-url", post.URL, "--log-format", "json", "--log-level", "debug")
	canary := graphtest.NewClient(t, node.url, key)
	tasks := canary.Subscribe(`subscription { events(kinds: [TASK_CREATED]) { cursor } }`)

	request, err := http.NewRequest(http.MethodPost, node.url+"/graphql", strings.NewReader(`{"query": "mutation File { claimStart(input: {purpose: \"canary\"}) { _history { nodes { kind } } } }"}`))
	require.NoError(t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + key}, "Content-Type": {"application/json"}, "Traceparent": {"00-" + callersTrace + "-00f067aa0ba902b7-01"}}
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	line := node.await(`^\{.*` + callersTrace + `.*`)
	require.JSONEq(t, `["DEBUG", "answered", "/graphql", 200]`, gjson.Get(line, "[level,msg,route,status]").Raw)
	tasks.Next()
	<-post.Received
	require.EqualValues(t, 1, canary.Get(`query Mine { claimWorklist(where: {purpose: {contains: "canary"}}) { totalCount } }`).Get("totalCount").Int())
	tasks.Subscribe(`query Short { claimWorklist { nodes { id } } }`)
	tasks.Next()
	canary.Refused("NOT_FOUND", `mutation Wrong { instanceCancel(id: "canary") { id } }`)
	require.NoError(t, node.cmd.Process.Signal(os.Interrupt))
	node.ended.Do(func() {
		for line := range node.lines {
			require.True(t, gjson.Valid(line) && !strings.Contains(line, "canary") && !strings.Contains(line, key), line)
		}
		require.NoError(t, node.cmd.Wait())
	})

	traces, all := spans.paths()
	require.Subset(t, traces[callersTrace], []string{"POST /graphql > mutation File > write", "POST /graphql > mutation File > sql"})
	require.Subset(t, traces[strings.Split(<-told, "-")[1]], []string{"job request > GET", "job request > sql"})
	var paths []string
	for _, trace := range traces {
		paths = append(paths, trace...)
	}
	require.Subset(t, paths, []string{"job mail > send mail", "POST /graphql > query Mine > sql", "query Short > sql"})
	for _, text := range []string{"approvals", "NOT_FOUND", "db.query.text"} {
		require.Contains(t, all, text)
	}
	for _, text := range []string{"canar", key, receiver.Listener.Addr().String()} {
		require.NotContains(t, all, text)
	}
}

func TestTracesGoByGRPCOrAreRefusedWithTheCause(t *testing.T) {
	spans, database := startCollector(t, "grpc"), graphtest.Database(t)
	node := launch(t, "serve", "--database-url", database)
	graphtest.NewClient(t, node.url, "").Refused("UNAUTHENTICATED", `{ me { id } }`)
	node.end(os.Interrupt)
	_, all := spans.paths()
	require.Contains(t, all, "POST /graphql")

	t.Setenv("OTEL_EXPORTER_OTLP_PROTOCOL", "http/json")
	_, said, err := try("serve", "--database-url", database)
	require.Error(t, err)
	require.Contains(t, said, "must be http/protobuf or grpc")
}
