package graph_test

import (
	"encoding/base64"
	"net"
	"net/smtp"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store"
)

const mailboxes = `
{ event: BillMailed, mail: { to: bills@example.com }, access: { view: [group:finance] } }
---
{ event: CopyMailed, mail: { to: copies@example.com, automatic: true }, data: { subject: { type: String, max: 20 } }, access: { view: [ann] } }
---
policy: OpenBill
event: BillMailed
do: [{ start: { process: Bill, with: { title: "${event.data.subject}", scans: "${event.data.attachments}" } } }]
---
process: Bill
data: { title: String, scans: { type: File, list: true } }
activities: { Check: { destinations: [bob], events: [{ client: Look, actions: [pay] }] } }
---
directory: { users: { root: { admin: true, email: root@example.com }, fay: { groups: [finance] }, ann: {}, bob: {}, sam: {} } }`

// takingMail returns a node, and a function that sends it mail from an administrator's address.
func takingMail(t *testing.T, database string) (*graphtest.Node, func(mail string, to ...string) error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	node := graphtest.Open(t, database, graph.Options{MailListener: listener, Outside: store.Outside{MaxFileBytes: 1 << 20}})
	require.NoError(t, node.TryDeploy(mailboxes))
	return node, func(mail string, to ...string) error {
		return smtp.SendMail(listener.Addr().String(), nil, "root@example.com", to, []byte(mail))
	}
}

func mailWith(subject, attached string) string {
	return "From: Root <root@example.com>\nMessage-ID: <1@example.com>\nSubject: " + subject + "\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nPlease pay.\n--b\n" +
		"Content-Type: application/pdf; name=bill.pdf\nContent-Transfer-Encoding: base64\n\n" +
		regexp.MustCompile(".{76}").ReplaceAllString(base64.StdEncoding.EncodeToString([]byte(attached)), "$0\n") + "\n--b--\n"
}

func TestAMailStartsAProcessThatHoldsItsAttachment(t *testing.T) {
	node, send := takingMail(t, graphtest.Database(t))
	_, sendToOther := takingMail(t, node.Database)
	root, content := node.As("root"), noise(5000)
	started := root.Subscribe(`subscription { billEvents(after: "e0", kinds: [INSTANCE_STARTED]) { instance { title scans { id name size } _originator { id } } } }`)
	require.NoError(t, send(mailWith("Bill 7", content), "Bills@Example.com", "copies@example.com", "bills@example.com"))
	require.NoError(t, sendToOther("Received: by another route\n"+mailWith("Bill 7", content), "bills@example.com"))
	bill := started.Next().Get("instance")
	equalJSON(t, `["Bill 7", "bill.pdf", 5000, "policy:OpenBill"]`, bill.Get("[title,scans.0.name,scans.0.size,_originator.id]"))
	equalJSON(t, `[{"actor": null, "context": {"from": "root@example.com", "to": "bills@example.com", "text": "Please pay."}}]`,
		node.As("fay").Get(`{ events { nodes { actor { id } ... on BillMailedEvent { context { from to text } } } } }`).Get("nodes"))
	require.Equal(t, 1, rowsIn(t, node, "file"))

	readers := func() (users []string) {
		for _, user := range []string{"root", "fay", "ann", "bob", "sam"} {
			if download(t, node.As(user), bill.Get("scans.0.id").Str) == content {
				users = append(users, user)
			}
		}
		return users
	}
	require.NoError(t, node.Gateway().Store.ReleaseEventFiles(t.Context(), 0))
	require.Equal(t, []string{"root", "fay", "ann", "bob"}, readers())
	require.NoError(t, node.Gateway().Store.ReleaseEventFiles(t.Context(), 1))
	require.Equal(t, []string{"root", "ann", "bob"}, readers())

	require.NoError(t, send(mailWith("Bill 7", "other content, same id"), "copies@example.com"))
	require.Equal(t, 2, rowsIn(t, node, "file"))
	require.NoError(t, node.Gateway().Store.ReleaseEventFiles(t.Context(), 1000))
	sweep(t, node, 0)
	require.Equal(t, []string{"root", "bob"}, readers())
	require.Equal(t, 1, rowsIn(t, node, "file"))
}

func TestADeadLetterKeepsTheFilesOfItsEvent(t *testing.T) {
	node, send := takingMail(t, graphtest.Database(t))
	require.NoError(t, node.TryDeploy(mailboxes, `{ policy: Fails, event: CopyMailed, retry: 0, do: [{ script: "throw 1" }] }`))
	require.NoError(t, send(mailWith("Copy", "content"), "copies@example.com"))
	id := deadLetter(t, node.As("root")).Get("event.data.attachments.0.id").Str
	require.NoError(t, node.Gateway().Store.ReleaseEventFiles(t.Context(), 1000))
	require.Equal(t, "content", download(t, node.As("root"), id))
}

func TestARefusedOrAutomaticMailRecordsNothing(t *testing.T) {
	node, send := takingMail(t, graphtest.Database(t))
	small := mailWith("Bill", "content")
	require.Regexp(t, "^550.*no such recipient", send(small, "someone@example.org"))
	require.Regexp(t, "^552.*size exceeded", send(mailWith("Bill", noise(1<<20)), "bills@example.com"))
	require.Regexp(t, "^552.*size exceeded", send(small+strings.Repeat("after the last part\n", 1<<16), "bills@example.com"))
	require.Regexp(t, "^554.*cannot be read", send(strings.TrimSuffix(small, "--b--\n"), "bills@example.com"))
	require.Regexp(t, "^554.*subject: must have at most 20", send(mailWith(strings.Repeat("long", 6), "content"), "bills@example.com", "copies@example.com"))
	require.NoError(t, send("Auto-Submitted: auto-replied\n"+small, "bills@example.com", "copies@example.com"))
	require.NoError(t, send("Auto-Submitted: auto-generated\n"+small, "bills@example.com"))
	require.Zero(t, rowsIn(t, node, "event")+rowsIn(t, node, "file")+rowsIn(t, node, "file_chunk"))

	require.NoError(t, send("Auto-Submitted: auto-generated\n"+small, "bills@example.com", "copies@example.com"))
	require.Equal(t, []string{"CopyMailed"}, list(node.As("root").Get(`{ events { nodes { name } } }`).Get("nodes.#.name")))
}

func TestMailIsPutOffWhileTheDatabaseIsAway(t *testing.T) {
	server := graphtest.Postgres(t, "")
	_, send := takingMail(t, server.URL)
	server.Stop()
	require.Regexp(t, "^451", send(mailWith("Bill", "content"), "bills@example.com"))
	require.Regexp(t, "^451", send("Subject: Bill\n\nNo attachment.", "bills@example.com"))
	require.Regexp(t, "^451", send("Subject: Bill\n\nIt may have been deployed.", "new@example.com"))
}
