package graph_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store"
)

const day = 24 * time.Hour

const memos = `
process: Memo
retain: 30d
data:
  n: { type: Int, indexed: true }
  laps: { type: Int, default: 0 }
  text: { type: String, onDemand: true }
  scan: File
activities:
  Read:
    destinations: [bob]
    events: [{ client: Read, actions: [file, spin] }]
    lines: [{ outcome: file, to: end }, { outcome: spin, to: Spin }]
  Spin:
    events: [{ set: { laps: "${data.laps + 1}" } }]
    lines: [{ when: data.laps % 850 != 0, to: Spin }, { to: Read }]`

// rowsOf counts the rows of all tables that name an instance, but for the one with the id.
func rowsOf(t *testing.T, node *graphtest.Node, except string) (total int) {
	t.Helper()
	var tables []string
	require.NoError(t, graphtest.Connect(t, node.Database).QueryRow(t.Context(), `select array_agg(table_name::text)
		from information_schema.columns where table_schema = 'routeslip' and column_name = 'instance_id'`).Scan(&tables))
	require.Greater(t, len(tables), 8)
	for _, table := range tables {
		total += rowsIn(t, node, fmt.Sprintf("%q where instance_id not in (0, %d)", table, ident.ParseRef(except).Instance))
	}
	return total
}

func exists(c *client, id string) bool { return look(c, id, "Instance", "id").IsObject() }

func TestExpiredInstancesAreArchivedAndGo(t *testing.T) {
	dir := t.TempDir()
	node := graphtest.JoinWith(t, graphtest.Database(t), store.Outside{BlobURL: "file://" + dir})
	require.NoError(t, node.TryDeploy(office, memos))
	alice, bob, root := node.As("alice"), node.As("bob"), node.As("root")
	scan, shared := upload(t, alice, "scan.pdf", "scanned"), upload(t, alice, "shared.pdf", "shared")
	long := begin(alice, "Memo", vars{"scan": scan, "text": "Dear all"})
	for range 4 {
		bob.Get(on("memoReadSpin", onlyTask(t, bob), ""))
	}
	startMany(alice, "Memo", 119, func(i int) vars { return vars{"n": i, "scan": shared} })
	bob.Get(`mutation($ids: [ID!]!) { tasksAct(ids: $ids, action: "file", comment: "Seen.") { id } }`, vars{"ids": worklist(bob)})
	events := look(root, long, "Instance", "_history { totalCount }").Get("_history.totalCount").Int()
	require.Greater(t, events, int64(10_000))
	running := begin(alice, "Memo", vars{"scan": shared, "text": "kept"})
	const whole = "_state text scan { name } _tasks { id } _history { totalCount }"
	before := look(root, running, "Memo", whole)

	sweep(t, node, 29*day)
	require.EqualValues(t, 121, root.Get(`{ memoList { totalCount } }`).Get("totalCount").Int())
	sweep(t, node, 31*day)
	require.Equal(t, []string{running}, list(root.Get(`{ memoList { nodes { id } } }`).Get("nodes.#.id")))
	require.Zero(t, rowsOf(t, node, running))
	equalJSON(t, before.Raw, look(root, running, "Memo", whole))
	require.Equal(t, []string{shared}, filesBelow(t, filepath.Join(dir, "files")))
	require.Equal(t, "shared", download(t, alice, shared))

	require.Len(t, filesBelow(t, filepath.Join(dir, "archive")), 2*120)
	folder := filepath.Join(dir, "archive", "Memo", long)
	text, err := os.ReadFile(filepath.Join(folder, "instance.json"))
	require.NoError(t, err)
	require.True(t, gjson.ValidBytes(text))
	require.Equal(t, fmt.Sprintf(`[%q,"COMPLETED","Dear all","scan.pdf",5,"Seen.",%d,"alice"]`, long, events),
		gjson.GetBytes(text, "[id,state,data.text,files.0.name,tasks.#,tasks.4.comment,history.#,history.0.actor]").Raw)
	text, err = os.ReadFile(filepath.Join(folder, "files", scan))
	require.NoError(t, err)
	require.Equal(t, "scanned", string(text))
}

func TestWhatCannotBeArchivedStays(t *testing.T) {
	dir := t.TempDir()
	node := graphtest.JoinWith(t, graphtest.Database(t), store.Outside{BlobURL: "file://" + dir})
	require.NoError(t, node.TryDeploy(office, memos))
	root := node.As("root")
	blocked, other := begin(root, "Memo", nil), begin(root, "Memo", nil)
	root.Get(on("instanceCancel", blocked, ""))
	root.Get(on("instanceCancel", other, ""))
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "archive", "Memo", blocked, "instance.json", "in the way"), 0o700))
	require.ErrorContains(t, node.Gateway().Files.Sweep(t.Context(), time.Now().Add(31*day)), "archiving instance "+blocked)
	require.True(t, exists(root, blocked))
	require.False(t, exists(root, other))
}

func TestAnInstanceThatIsReopenedDuringItsSweepStays(t *testing.T) {
	dir := t.TempDir()
	node := graphtest.JoinWith(t, graphtest.Database(t), store.Outside{BlobURL: "file://" + dir})
	require.NoError(t, node.TryDeploy(office, memos))
	root := node.As("root")
	id := begin(root, "Memo", nil)
	root.Get(on("instanceCancel", id, ""))

	// The sweep has chosen the instance by the time that it waits for this lock.
	tx, err := graphtest.Connect(t, node.Database).Begin(t.Context())
	require.NoError(t, err)
	_, err = tx.Exec(t.Context(), "lock routeslip.file")
	require.NoError(t, err)
	swept := make(chan error)
	go func() { swept <- node.Gateway().Files.Sweep(t.Context(), time.Now().Add(31*day)) }()
	require.Eventually(t, func() bool { return rowsIn(t, node, "pg_locks where relation = 'file'::regclass and not granted") > 0 }, time.Minute, 10*time.Millisecond)
	root.Get(on("instanceGoTo", id, `activity: "Read"`))
	require.NoError(t, tx.Rollback(t.Context()))
	require.NoError(t, receive(t, swept))
	require.Equal(t, "ACTIVE", look(root, id, "Instance", "_state").Get("_state").String())
	require.Empty(t, filesBelow(t, dir))
}

func TestNodesSweepByThemselves(t *testing.T) {
	database := graphtest.Database(t)
	var id string
	t.Run("the first node", func(t *testing.T) {
		node := graphtest.Join(t, database)
		require.NoError(t, node.TryDeploy(office, edited(t, memos, "30d", "0s")))
		id = begin(node.As("root"), "Memo", nil)
		node.As("root").Get(on("instanceCancel", id, ""))
		require.ErrorContains(t, node.TryDeploy(edited(t, memos, "30d", "30")), "retain has no unit")
	})
	root := graphtest.Join(t, database).As("root")
	require.Eventually(t, func() bool { return !exists(root, id) }, 90*time.Second, 20*time.Millisecond)
}

const dossiers = `
process: Dossier
data: { secret: { type: String, onDemand: true, required: true }, scan: File }
activities:
  Open:
    destinations: [group:board]
    events:
      - email: { to: alice, subject: "${data.secret}" }
      - { client: Judge, actions: [ok] }
    escalations: [{ after: 2d, outcome: ok }]`

func TestErasingLeavesNothingButWordToWorklists(t *testing.T) {
	node := graphtest.Start(t, office, dossiers)
	alice, bob, root := node.As("alice"), node.As("bob"), node.As("root")
	scan := upload(t, alice, "scan", "content")
	start := `mutation { dossierStart(input: {secret: "hush", scan: "` + scan + `"}, idempotencyKey: "k") { id } }`
	id := alice.Get(start).Get("id").String()
	task, cursor := onlyTask(t, bob), bob.Get(`{ worklist { eventCursor } }`).Get("eventCursor").String()
	const changes = `subscription($after: String) { worklistChanges(after: $after) { change taskId task { id } } }`
	live := bob.At(graphtest.Join(t, node.Database).URL).Subscribe(changes)

	alice.Refused("FORBIDDEN", on("instanceErase", id, ""))
	node.As("frank").Refused("NOT_FOUND", on("instanceErase", id, ""))
	root.Refused("NOT_FOUND", on("instanceErase", "", ""))
	equalJSON(t, `{"_state": "CANCELLED", "secret": "hush", "_history": {"totalCount": 0}}`,
		root.Get(`mutation { instanceErase(id: "`+id+`") { _state ... on Dossier { secret } _history { totalCount } } }`))
	root.Refused("NOT_FOUND", on("instanceErase", id, ""))

	removed := `{"change": "REMOVED", "taskId": "` + task + `", "task": null}`
	equalJSON(t, removed, live.Next())
	equalJSON(t, removed, bob.Subscribe(changes, vars{"after": cursor}).Next())
	require.Zero(t, root.Get(`{ events { totalCount } }`).Get("totalCount").Int())
	require.Empty(t, download(t, alice, scan))
	require.Equal(t, 1, rowsOf(t, node, ""))
	for _, from := range []string{"event where data like '%hush%'", "river_job where kind <> 'sweep'", "file", "file_chunk"} {
		require.Zero(t, rowsIn(t, node, from), from)
	}

	// The newest events have gone, but a cursor that saw them still leads on.
	end := bob.Get(`{ worklist { eventCursor } }`).Get("eventCursor").String()
	sweep(t, node, 25*time.Hour)
	require.Zero(t, rowsOf(t, node, "")+rowsIn(t, node, "litter"))
	require.Equal(t, end, bob.Get(`{ worklist { eventCursor } }`).Get("eventCursor").String())
	resumed := bob.At(graphtest.Join(t, node.Database).URL).Subscribe(changes, vars{"after": end})
	next := alice.Get(strings.Replace(start, `, scan: "`+scan+`"`, "", 1)).Get("id").String()
	require.Equal(t, "ADDED", resumed.Next().Get("change").String())

	// The version counts as used exactly while it has an instance.
	retyped := edited(t, dossiers, "scan: File", "scan: Int")
	require.ErrorContains(t, node.TryDeploy(retyped), "cannot change its type")
	root.Get(on("instanceErase", next, ""))
	require.NoError(t, node.TryDeploy(retyped))
}

func TestErasingTellsParentAndChild(t *testing.T) {
	node := graphtest.Start(t, office, memos, `{ process: Outer, activities: { A: { events: [{ subprocess: { process: Memo } }] } } }`)
	root := node.As("root")
	newest := func() gjson.Result { return root.Get(`{ memoList { nodes { id _state } } }`).Get("nodes.0") }
	root.Get(on("instanceErase", begin(root, "Outer", nil), ""))
	require.Equal(t, "CANCELLED", newest().Get("_state").String())
	parent := begin(root, "Outer", nil)
	root.Get(on("instanceErase", newest().Get("id").String(), ""))
	require.Equal(t, "the subprocess Memo was cancelled", look(root, parent, "Instance", "_errors { message }").Get("_errors.0.message").String())
}

func TestUnsentMailHoldsRetentionBackForADay(t *testing.T) {
	node := graphtest.Start(t, office, dossiers+"\nretain: 1h")
	root := node.As("root")
	id := begin(root, "Dossier", vars{"secret": "s"})
	root.Get(on("instanceCancel", id, ""))
	sweep(t, node, 2*time.Hour)
	require.True(t, exists(root, id))
	sweep(t, node, 25*time.Hour)
	require.False(t, exists(root, id))
}
