package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheManualsEventResumesAnInstanceAndSetsAPolicyOff(t *testing.T) {
	dir, data := t.TempDir(), t.TempDir()
	write(t, dir, "bills.yaml", blocks(t, "docs/events.md", "yaml")[0])
	node := launch(t, "dev", dir, "--data", data)
	finn, bank := node.as("finn", "--data", data), node.as("bank", "--data", data)
	paid := finn.Subscribe(`subscription { billEvents(kinds: [INSTANCE_COMPLETED]) { instance { received } } }`)
	audits := finn.Subscribe(`subscription { auditEvents(kinds: [TASK_CREATED]) { instance { invoice _originator { id } } } }`)
	finn.Get(`mutation { billStart(input: { number: "A-17" }) { id } }`)
	bank.Get(blocks(t, "docs/events.md", "graphql")[0])
	require.JSONEq(t, `{"received": "12000"}`, paid.Next().Get("instance").Raw)
	require.JSONEq(t, `{"invoice": "A-17", "_originator": {"id": "bank"}}`, audits.Next().Get("instance").Raw)
}
