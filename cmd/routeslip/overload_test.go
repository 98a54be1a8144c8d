package main

import (
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

func TestAnOverloadedNodeShedsWorkAndRecovers(t *testing.T) {
	node := launchCapped(t)
	id := node.root.Get(`mutation($text: String) { sampleStart(input: {text: $text}) { id } }`, vars{"text": strings.Repeat("x", 1<<20)}).Get("id").String()
	large := []byte(request(`{ sample(id: "`+id+`") { `+numbered(30, "a%d: text ")+`} }`, ""))

	// Together these ask for four times the cap, and none reads its answer.
	responses := make([]*http.Response, 4*memoryCap/(30<<20))
	node.measured(t, "the flood", func() {
		var asking sync.WaitGroup
		for i := range responses {
			asking.Go(func() {
				var err error
				responses[i], err = node.root.Post(large, "application/json") //nolint:bodyclose // below
				assert.NoError(t, err)
			})
		}
		asking.Wait()
	})
	require.False(t, t.Failed())
	node.measured(t, "probes and small requests", func() {
		probe, err := http.Get(node.url + "/readyz")
		require.NoError(t, err)
		require.NoError(t, probe.Body.Close())
		require.Equal(t, http.StatusOK, probe.StatusCode)
		node.root.Get(`mutation { sampleStart(input: {}) { id } }`)
	})
	shed := 0
	for _, response := range responses {
		if response.Header.Get("Retry-After") != "" {
			text, err := io.ReadAll(io.LimitReader(response.Body, 1000))
			require.NoError(t, err)
			require.Contains(t, string(text), `"code":"UNAVAILABLE"`)
			shed++
		}
		require.NoError(t, response.Body.Close())
	}
	t.Logf("%d of %d were shed", shed, len(responses))
	require.True(t, 0 < shed && shed < len(responses))
	require.Eventually(t, func() bool { return !graphtest.Carriers[0].Send(node.root, large).Exists() }, time.Minute, 10*time.Millisecond)
}

func TestABurstOfOrdinaryRequestsIsServed(t *testing.T) {
	node := launchCapped(t)
	defer node.end(os.Kill) // a stop would wait for the connections that the client opened and never used
	node.measured(t, "the burst", func() {
		var asking sync.WaitGroup
		for i := range 3000 {
			asking.Go(func() {
				body, err := node.root.Try([]string{`mutation { sampleStart(input: {}) { id } }`, `{ sampleWorklist { nodes { id _folio _createdAt } } }`}[i%2])
				if assert.NoError(t, err) {
					assert.Empty(t, graphtest.Code(body))
				}
			})
		}
		asking.Wait()
	})
}
