package graph_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/routeslip/routeslip/graph/graphtest"
)

const (
	hookSecret = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
	hookEvents = `
event: Shipped
webhook: { secret: shop }
data: { order: { type: Long, required: true }, type: String, lines: { type: Object, list: true, fields: { price: Decimal } } }
---
{ event: Returned, webhook: { secret: shop } }
---
{ event: Unset, webhook: { secret: absent } }
---
{ event: Closed }
---
directory: { users: { root: { admin: true } } }`
)

type hook struct {
	event, id, body, secret string
	age                     time.Duration
}

func (h hook) send(t *testing.T, node *graphtest.Node) (int, gjson.Result) {
	t.Helper()
	request, err := http.NewRequest(http.MethodPost, node.URL+"/hooks/"+h.event, strings.NewReader(h.body))
	require.NoError(t, err)
	if signer, err := webhooks.NewWebhook(h.secret); err == nil {
		at := time.Now().Add(-h.age)
		signature, _ := signer.Sign(h.id, at, []byte(h.body))
		request.Header = http.Header{"Webhook-Id": {h.id}, "Webhook-Timestamp": {fmt.Sprint(at.Unix())}, "Webhook-Signature": {signature}}
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, gjson.ParseBytes(body)
}

func TestAnInboundWebhookRaisesItsEventOnce(t *testing.T) {
	t.Setenv("ROUTESLIP_SECRET_SHOP", "whsec_b2xkZXI= "+hookSecret)
	node := graphtest.Start(t, hookEvents)
	other := graphtest.Join(t, node.Database)
	for i, h := range []hook{
		{event: "Shipped", id: "1", body: `{"order": 9007199254740993, "new": 1, "lines": [{"price": 0.10, "new": 2}]}`},
		{event: "Shipped", id: "2", body: `{"type": "order.shipped", "timestamp": "2027-01-01T00:00:00Z", "data": {"order": 2}}`},
		{event: "Returned", id: "1", body: `{}`},
	} {
		for _, n := range []*graphtest.Node{node, other} {
			h.secret = hookSecret
			status, body := h.send(t, n)
			require.Equal(t, http.StatusOK, status, body.Raw)
			require.Equal(t, fmt.Sprint("e", i+1), body.Get("cursor").Str)
		}
	}
	status, _ := hook{"Shipped", "1", `{"order": 3}`, hookSecret, 0}.send(t, node)
	require.Equal(t, http.StatusConflict, status)
	equalJSON(t, `[{"actor": null, "data": {"order": "9007199254740993", "lines": [{"price": "0.10"}]}},
		{"actor": null, "data": {"order": "2", "type": "order.shipped"}}, {"actor": null, "data": {}}]`, node.As("root").Get(`{ events { nodes { actor { id } data } } }`).Get("nodes"))
}

func TestABadInboundWebhookIsRefusedWithItsCause(t *testing.T) {
	t.Setenv("ROUTESLIP_SECRET_SHOP", hookSecret)
	node := graphtest.Start(t, hookEvents)
	const good = `{"order": 1}`
	for h, want := range map[hook]string{
		{"Shipped", "1", good, "", 0}:                                      "401 the headers",
		{"Shipped", "1", good, "whsec_b3RoZXI=", 0}:                        "401 the signature does not match",
		{"Shipped", "1", good, hookSecret, time.Hour}:                      "401 the webhook-timestamp",
		{"Shipped", "1", good, hookSecret, -time.Hour}:                     "401 the webhook-timestamp",
		{"Shipped", "1", `{"order": `, hookSecret, 0}:                      "400 the body is not JSON",
		{"Shipped", "1", `[]`, hookSecret, 0}:                              "400 the body must be a JSON object",
		{"Shipped", "1", `{}`, hookSecret, 0}:                              "400 order: is required",
		{"Shipped", "1", good + strings.Repeat(" ", 1<<20), hookSecret, 0}: "413 the request is larger than 1 MB",
		{"Unset", "1", good, "", 0}:                                        "503 this node has no usable secret",
		{"Closed", "1", good, hookSecret, 0}:                               "404 there is no event",
		{"Nothing", "1", good, hookSecret, 0}:                              "404 there is no event",
	} {
		status, body := h.send(t, node)
		require.Contains(t, fmt.Sprint(status, " ", body.Get("errors.0.message")), want)
	}
	require.Zero(t, rowsIn(t, node, "event")+rowsIn(t, node, "idempotency"))
}
