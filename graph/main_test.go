package graph_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/routeslip/routeslip/graph/graphtest"
)

func TestMain(m *testing.M) { os.Exit(graphtest.Run(m)) }

type (
	vars   = graphtest.Vars
	client = graphtest.Client
)

var list = graphtest.Strings

func example(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(graphtest.Root("examples/" + path))
	require.NoError(t, err)
	return string(text)
}

// orders runs the example in which alice and dave are staff, bob and carol
// managers, erin an auditor and root an administrator.
func orders(t *testing.T) *graphtest.Node {
	t.Helper()
	return graphtest.Start(t, example(t, "orders/order-approval.yaml"), example(t, "orders/directory.yaml"))
}

// order is an instance of that example with its task.
type order struct{ id, task string }

func startOrder(c *client, input vars) order {
	input["orderId"] = 1
	started := c.Get(`mutation($input: OrderApprovalStartInput!) { orderApprovalStart(input: $input) { id _tasks { id } } }`, vars{"input": input})
	return order{started.Get("id").String(), started.Get("_tasks.0.id").String()}
}

const approve = `mutation($id: ID!) { orderApprovalReviewApprove(id: $id) { id } }`

// startMany starts instances with one request for each 500.
func startMany(c *client, process string, count int, data func(i int) vars) {
	for first := 0; first < count; first += 500 {
		var declared, fields []string
		given := vars{}
		for i := first; i < min(first+500, count); i++ {
			declared = append(declared, fmt.Sprintf("$d%d: JSON", i))
			fields = append(fields, fmt.Sprintf("s%d: instanceStart(process: %q, data: $d%[1]d) { id }", i, process))
			given[fmt.Sprint("d", i)] = data(i)
		}
		c.Get("mutation("+strings.Join(declared, " ")+") {"+strings.Join(fields, " ")+"}", given)
	}
}

func equalJSON(t *testing.T, want string, got gjson.Result) {
	t.Helper()
	require.JSONEq(t, want, got.Raw)
}

// edited replaces text that must be there.
func edited(t *testing.T, text string, pairs ...string) string {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		require.Contains(t, text, pairs[i])
		text = strings.Replace(text, pairs[i], pairs[i+1], 1)
	}
	return text
}
