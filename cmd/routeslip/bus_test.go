package main

import (
	"io"
	"net/http"
	"net/smtp"
	"net/url"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/outbound/smtptest"
)

func TestTheManualsEventResumesAnInstanceAndSetsAPolicyOff(t *testing.T) {
	dir, data := t.TempDir(), t.TempDir()
	write(t, dir, "bills.yaml", blocks(t, "docs/format/events.md", "yaml")[0])
	node := launch(t, "dev", dir, "--data", data)
	finn, bank := node.as("finn", "--data", data), node.as("bank", "--data", data)
	paid := finn.Subscribe(`subscription { billEvents(kinds: [INSTANCE_COMPLETED]) { instance { received } } }`)
	audits := finn.Subscribe(`subscription { auditEvents(kinds: [TASK_CREATED]) { instance { invoice _originator { id } } } }`)
	finn.Get(`mutation { billStart(input: { number: "A-17" }) { id } }`)
	bank.Get(blocks(t, "docs/format/events.md", "graphql")[0])
	require.JSONEq(t, `{"received": "12000"}`, paid.Next().Get("instance").Raw)
	require.JSONEq(t, `{"invoice": "A-17", "_originator": {"id": "bank"}}`, audits.Next().Get("instance").Raw)
}

const mailedBills = `
{ event: BillMailed, mail: { to: bills@example.com } }
---
policy: OpenBill
event: BillMailed
do: [{ start: { process: Bill, as: ada, with: { title: "${event.data.subject}", scans: "${event.data.attachments}" } } }]
---
process: Bill
folio: ${data.title}
data: { title: String, scans: { type: File, list: true } }
activities:
  Approval:
    destinations: [finn]
    events:
      - { client: Review, actions: [approve, reject], notify: true }
      - email: { to: "${originator.id}", subject: "${data.title}: ${outcome}", summary: true, attach: [scans] }
---
directory: { users: { ada: { email: ada@example.com }, finn: { name: Finn, email: finn@example.com } } }`

func TestAMailedBillIsApprovedFromItsLinkAndSummedUp(t *testing.T) {
	dir, data, post := t.TempDir(), t.TempDir(), smtptest.Start(t)
	write(t, dir, "bills.yaml", mailedBills)
	node := launch(t, "dev", dir, "--data", data, "--smtp-listen", "127.0.0.1:0", "--smtp-url", post.URL, "--mail-from", "work@example.com")
	next := func(to string) (mail smtptest.Message) {
		select {
		case mail = <-post.Received:
		case <-time.After(time.Minute):
		}
		require.Equal(t, []string{to}, mail.To)
		return mail
	}
	page := func(response *http.Response, err error) string {
		require.NoError(t, err)
		defer func() { _ = response.Body.Close() }()
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		require.Equal(t, http.StatusOK, response.StatusCode, string(body))
		return string(body)
	}

	require.NoError(t, smtp.SendMail(node.smtp, nil, "shop@example.org", []string{"bills@example.com"}, []byte(
		"From: shop@example.org\nSubject: Bill 7\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nPlease pay.\n"+
			"--b\nContent-Type: application/pdf; name=bill.pdf\nContent-Transfer-Encoding: base64\n\nJVBERi0=\n--b--\n")))
	link := regexp.MustCompile(`http://\S+/links/\S+`).FindString(next("finn@example.com").Body)
	revision := regexp.MustCompile(`name="revision" value="(\w+)"`).FindStringSubmatch(page(http.Get(link))) //nolint:bodyclose // page does
	require.Equal(t, "ACTIVE", node.as("ada", "--data", data).Get(`{ billList { nodes { _state } } }`).Get("nodes.0._state").Str)
	page(http.PostForm(link, url.Values{"revision": revision[1:], "comment": {"As ordered."}})) //nolint:bodyclose // page does

	summary := next("ada@example.com")
	require.Equal(t, "Bill 7: approve", summary.Subject)
	require.Regexp(t, `(?s)Finn.*As ordered\.`, summary.Body)
	require.Equal(t, map[string]string{"bill.pdf": "%PDF-"}, summary.Files)
}
