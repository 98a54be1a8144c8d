package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

func TestStoppingANodeHandsItsClientsOver(t *testing.T) {
	if _, err := os.Stat(graphtest.Root("node_modules/graphql-ws")); err != nil && os.Getenv("CI") == "" {
		t.Skip("run npm ci to test with the reference clients")
	}
	leaving := launchCapped(t, "--stop-delay", "2s")
	staying := launch(t, "serve", "--database-url", leaving.database)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	script := exec.CommandContext(ctx, "node", "--experimental-eventsource", "--test-force-exit", "testdata/handover.test.js")
	script.Env = append(os.Environ(), "LEAVING="+leaving.url, fmt.Sprint("LEAVING_PID=", leaving.cmd.Process.Pid), "STAYING="+staying.url, "TOKEN="+leaving.root.Token)
	out, err := script.CombinedOutput()
	require.NoError(t, err, string(out))
	t.Log(string(out))
}
