package graph_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

const backedUp = `
process: Expense
data:
  amount: { type: Decimal, indexed: true }
  receipt: File
activities:
  Review:
    destinations: [ben]
    events: [{ client: Check, actions: [approve] }]
    lines: [{ to: Rest }]
  Rest:
    events: [{ wait: 2s }]
---
directory: { users: { ann: {}, ben: {} } }`

// followManual runs one of the shell blocks of the manual's page on backups.
func followManual(t *testing.T, block int, dir, database string) {
	t.Helper()
	page, err := os.ReadFile(graphtest.Root("docs/operations/backup.md"))
	require.NoError(t, err)
	script, _, _ := strings.Cut(strings.Split(string(page), "```sh\n")[block+1], "```")
	shell := exec.Command("sh", "-ec", script)
	path := strings.Trim(os.Getenv("ROUTESLIP_POSTGRES_BIN")+string(filepath.ListSeparator)+os.Getenv("PATH"), string(filepath.ListSeparator))
	shell.Dir, shell.Env = dir, append(os.Environ(), "ROUTESLIP_DATABASE_URL="+database, "PATH="+path)
	out, err := shell.CombinedOutput()
	require.NoError(t, err, string(out))
}

func TestABackupGoesOnInAnotherDatabaseUnderAnotherRole(t *testing.T) {
	if _, err := exec.LookPath("pg_dump"); err != nil && os.Getenv("CI") == "" {
		t.Skip("pg_dump is not installed")
	}
	const start = `mutation($amount: Decimal, $receipt: ID) { expenseStart(input: {amount: $amount, receipt: $receipt}, idempotencyKey: KEY) { id _tasks { id } } }`
	const approve, ends = `mutation($id: ID!) { expenseCheckApprove(id: $id) { id } }`, `subscription($after: String) { events(after: $after, kinds: [INSTANCE_STARTED, INSTANCE_COMPLETED]) { kind instance { id } } }`
	node, dir := graphtest.Start(t, backedUp), t.TempDir()
	ann, ben := node.As("ann"), node.As("ben")
	claim := func(c *client, amount, receipt any) order {
		got := c.Get(edited(t, start, "KEY", `"`+amount.(string)+`"`), vars{"amount": amount, "receipt": receipt})
		return order{got.Get("id").Str, got.Get("_tasks.0.id").Str}
	}
	cursor := func() string { return ben.Get(`{ expenseWorklist { eventCursor } }`).Get("eventCursor").Str }
	content := noise(300_000)
	receipt := upload(t, ann, "receipt.pdf", content)
	open := claim(ann, "10.50", receipt)
	before := cursor()
	timed := claim(ann, "20", nil)
	claim(ann, "30", nil)
	page := ben.Get(`{ expenseWorklist(orderBy: [{amount: DESC}], first: 1) { pageInfo { endCursor } } }`).Get("pageInfo.endCursor").Str

	// This lock keeps the timer from running out before the dump has it, and holds up no dump.
	db := session(t, node.Database)
	ben.Get(approve, vars{"id": timed.task})
	db.ask("begin; lock table routeslip.instance in exclusive mode")
	followManual(t, 0, dir, node.Database)
	db.ask("commit")
	for _, lost := range []string{"41", "42", "43"} {
		claim(ann, lost, nil)
	}
	after := cursor()
	node.Stop()

	database := graphtest.Database(t)
	followManual(t, 1, dir, database)
	restored, reports := graphtest.Join(t, database), session(t, database)
	ann, ben = ann.At(restored.URL), ben.At(restored.URL)

	feed := ann.Subscribe(ends, vars{"after": before})
	require.Equal(t, []string{"INSTANCE_STARTED", "INSTANCE_STARTED"}, feed.Take(2, "kind"))
	equalJSON(t, `["INSTANCE_COMPLETED", "`+timed.id+`"]`, feed.Next().Get("[kind,instance.id]"))
	require.Equal(t, content, download(t, ben, receipt))
	require.Equal(t, open, claim(ann, "10.50", receipt), "its idempotency key is known")
	equalJSON(t, `["10.50"]`, ben.Get(`query($after: String) { expenseWorklist(orderBy: [{amount: DESC}], after: $after) { nodes { amount } } }`, vars{"after": page}).Get("nodes.#.amount"))
	ben.Get(approve, vars{"id": open.task})
	require.Equal(t, "3|60.50", reports.ask("select count(*), sum(amount) from reporting.expense"))

	// A client that had seen events which the backup lacks misses none of the new ones.
	require.Equal(t, timed.id, ann.Subscribe(ends, vars{"after": after}).Next().Get("instance.id").Str)

	require.NoError(t, restored.TryDeploy(edited(t, backedUp, "receipt: File", "receipt: File\n  note: { type: String, indexed: true }")))
	require.Equal(t, "0", reports.ask("select count(note) from reporting.expense"))
}
