package graph_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/routeslip/routeslip/engine/outbound/smtptest"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store"
)

type answer struct {
	status int
	header http.Header
	body   string
}

// fetch sends a request that is not GraphQL. headers are pairs of name and value.
func fetch(t *testing.T, c *client, method, path string, body io.Reader, headers ...string) answer {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, c.Base+path, body)
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+c.Token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return answer{response.StatusCode, response.Header, string(text)}
}

func upload(t *testing.T, c *client, name, content string) string {
	t.Helper()
	got := fetch(t, c, "POST", "/files?name="+url.QueryEscape(name), strings.NewReader(content))
	require.Equal(t, http.StatusCreated, got.status, got.body)
	return gjson.Get(got.body, "id").String()
}

// download returns "" for a file that is not found.
func download(t *testing.T, c *client, id string) string {
	t.Helper()
	got := fetch(t, c, "GET", "/files/"+id, nil)
	if got.status == http.StatusNotFound {
		return ""
	}
	require.Equal(t, http.StatusOK, got.status, got.body)
	return got.body
}

func formWith(t *testing.T, names ...string) (body *bytes.Buffer, contentType string) {
	t.Helper()
	body = &bytes.Buffer{}
	form := multipart.NewWriter(body)
	require.NoError(t, form.WriteField("note", "not a file"))
	for _, name := range names {
		part, err := form.CreateFormFile("file", name)
		require.NoError(t, err)
		_, _ = io.WriteString(part, "<script>alert(1)</script>")
	}
	require.NoError(t, form.Close())
	return body, form.FormDataContentType()
}

func noise(size int) string {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	return string(content)
}

// rowsIn counts the rows of a from clause.
func rowsIn(t *testing.T, node *graphtest.Node, from string) (count int) {
	t.Helper()
	conn := graphtest.Connect(t, node.Database+"&search_path=routeslip")
	defer func() { _ = conn.Close(t.Context()) }()
	require.NoError(t, conn.QueryRow(t.Context(), "select count(*) from "+from).Scan(&count))
	return count
}

func sweep(t *testing.T, node *graphtest.Node, ahead time.Duration) {
	t.Helper()
	require.NoError(t, node.Gateway().Files.Sweep(t.Context(), time.Now().Add(ahead)))
}

const receipts = `
process: Receipt
folio: Receipt ${data.receipt.name}
access: { view: [erin] }
data:
  receipt: { type: File, required: true }
  payslip: { type: File, visibleTo: [group:board] }
  lines: { type: Object, list: true, fields: { what: String, proofs: { type: File, list: true } } }
activities:
  Review:
    destinations: [bob]
    data: { memo: { type: File, visibleTo: [bob] } }
    events: [{ client: Check, actions: [ok], edit: [receipt] }]`

func TestAFileFollowsTheRightsOfItsField(t *testing.T) {
	node := graphtest.Start(t, office, receipts)
	alice, bob, erin, frank := node.As("alice"), node.As("bob"), node.As("erin"), node.As("frank")
	first, payslip, proof := upload(t, alice, "taxi.pdf", "first"), upload(t, alice, "pay.txt", "pay"), upload(t, alice, "a.png", "proof")
	require.Equal(t, "first", download(t, alice, first))
	require.Empty(t, download(t, node.As("root"), first))
	start := `mutation($in: ReceiptStartInput!) { receiptStart(input: $in) { id _folio receipt { id name contentType size url } lines { proofs { name } } } }`
	refusal := frank.Refused("BAD_USER_INPUT", start, vars{"in": vars{"receipt": first}})
	require.Equal(t, "receipt: there is no such file", refusal.Get("message").String())

	started := alice.Get(start, vars{"in": vars{"receipt": first, "payslip": payslip, "lines": []vars{{"proofs": []string{proof}}}}})
	id := started.Get("id").String()
	want := `{"id": "` + id + `", "_folio": "Receipt taxi.pdf", "lines": [{"proofs": [{"name": "a.png"}]}],
		"receipt": {"id": "` + first + `", "name": "taxi.pdf", "contentType": "application/pdf", "size": 5, "url": "/files/` + first + `"}}`
	equalJSON(t, want, started)
	equalJSON(t, want, look(erin, id, "Receipt", "id _folio receipt { id name contentType size url } lines { proofs { name } }"))

	second, memo := upload(t, bob, "better.pdf", "second"), upload(t, bob, "memo.txt", "memo")
	bob.Get(on("receiptCheckOk", onlyTask(t, bob), `input: {receipt: "`+second+`", memo: "`+memo+`"}`))
	for c, want := range map[*client]string{alice: "first,second,proof,,", erin: "first,second,proof,,", bob: "first,second,proof,pay,memo", frank: ",,,,"} {
		var got []string
		for _, file := range []string{first, second, proof, payslip, memo} {
			got = append(got, download(t, c, file))
		}
		require.Equal(t, want, strings.Join(got, ","))
	}
	replaced := look(erin, id, "Instance", "_history { nodes { kind actor { id } data } }").Get(`_history.nodes.#(kind=="DATA_CHANGED")`)
	require.Equal(t, `["bob","taxi.pdf","better.pdf"]`, replaced.Get("[actor.id,data.changes.receipt.before.name,data.changes.receipt.after.name]").Raw)

	// A hidden file cannot be brought to light, and a visible one cannot be described falsely.
	alice.Refused("BAD_USER_INPUT", start, vars{"in": vars{"receipt": payslip}})
	again := begin(erin, "Receipt", vars{"receipt": vars{"id": first, "name": "forged.exe"}})
	require.Equal(t, "taxi.pdf", look(erin, again, "Receipt", "receipt { name }").Get("receipt.name").String())

	require.NoError(t, node.TryDeploy(office, edited(t, receipts, "[group:board]", "[erin]")))
	require.Equal(t, "pay", download(t, erin, payslip))
	require.Empty(t, download(t, bob, payslip))
}

func TestADownloadIsNeverAPage(t *testing.T) {
	alice := graphtest.Start(t, office).As("alice")
	form, contentType := formWith(t, `C:\x\naïve "page";.html`)
	uploaded := fetch(t, alice, "POST", "/files", form, "Content-Type", contentType)
	require.Equal(t, `naïve "page";.html`, gjson.Get(uploaded.body, "name").String(), uploaded.body)
	got := fetch(t, alice, "GET", uploaded.header.Get("Location"), nil)
	require.Equal(t, "<script>alert(1)</script>", got.body)
	require.Equal(t, "attachment; filename*=utf-8''na%C3%AFve%20%22page%22%3B.html", got.header.Get("Content-Disposition"))
	require.Equal(t, "nosniff", got.header.Get("X-Content-Type-Options"))
	require.Contains(t, got.header.Get("Content-Security-Policy"), "sandbox")
	stranger := graphtest.NewClient(t, alice.Base, "wrong")
	require.Equal(t, http.StatusUnauthorized, fetch(t, stranger, "GET", uploaded.header.Get("Location"), nil).status)
	require.Empty(t, download(t, alice, "%00"))
}

func TestABadUploadLeavesNothing(t *testing.T) {
	node := graphtest.Start(t, office)
	alice := node.As("alice")
	refused := func(want, path string, body io.Reader, contentType string) {
		t.Helper()
		got := fetch(t, alice, "POST", path, body, "Content-Type", contentType)
		require.Equal(t, http.StatusBadRequest, got.status, got.body)
		require.Contains(t, gjson.Get(got.body, "errors.0.message").String(), want)
	}
	refused("needs a name", "/files", strings.NewReader("x"), "")
	refused("control characters", "/files?name=a%0D%0Ab", strings.NewReader("x"), "")
	refused("media type", "/files?name=a", strings.NewReader("x"), "nonsense")
	form, contentType := formWith(t)
	refused("no file", "/files", form, contentType)
	form, contentType = formWith(t, "a", "b")
	refused("more than one file", "/files", form, contentType)
	form, contentType = formWith(t, "a")
	refused("cannot be read", "/files", io.LimitReader(form, int64(form.Len()-75)), contentType)
	for _, table := range []string{"file", "file_chunk", "litter"} {
		require.Zero(t, rowsIn(t, node, table), table)
	}
}

func TestADraftKeepsItsFileToItself(t *testing.T) {
	node := graphtest.Start(t, office, receipts)
	alice, bob := node.As("alice"), node.As("bob")
	begin(alice, "Receipt", vars{"receipt": upload(t, alice, "a", "a")})
	task, drafted := onlyTask(t, bob), upload(t, bob, "b", "drafted")
	bob.Get(on("taskSave", task, `data: {receipt: "`+drafted+`"}`))
	sweep(t, node, 25*time.Hour)
	require.Empty(t, download(t, alice, drafted))
	bob.Get(on("receiptCheckOk", task, ""))
	require.Equal(t, "drafted", download(t, alice, drafted))
}

func TestADefinitionCopiesAndMailsOnlyWhatItsInstanceHolds(t *testing.T) {
	server := smtptest.Start(t)
	node := graphtest.JoinWith(t, graphtest.Database(t), store.Outside{Mailer: mailerFor(t, server)})
	require.NoError(t, node.TryDeploy(office, `
process: Filing
data: { scan: { type: File, onDemand: true }, more: { type: File, list: true }, copy: File, stamped: File, none: File, loose: JSON }
activities:
  Begin:
    events:
      - set: { copy: "${data.loose == null ? data.scan : data.loose}" }
      - subprocess: { process: Stamp, with: { page: "${data.copy}" }, into: { stamped: stamp } }
      - email: { to: alice, subject: "${data.stamped.name}", body: See these., attach: [scan, none, "${data.more}", stamped, copy] }`, `
process: Stamp
data: { page: File, stamp: File }
activities:
  Stamp:
    destinations: [carol]
    events: [{ client: Press, actions: [done], edit: [stamp] }]`))
	alice, carol := node.As("alice"), node.As("carol")
	scan := upload(t, alice, "scän.pdf", noise(3000))
	begin(alice, "Filing", vars{"scan": scan, "more": []string{upload(t, alice, "m.txt", "more")}})
	require.Equal(t, noise(3000), download(t, carol, scan))
	carol.Get(on("stampPressDone", onlyTask(t, carol), `input: {stamp: "`+upload(t, carol, "s.png", "stamp")+`"}`))
	mail := receive(t, server.Received)
	require.Equal(t, smtptest.Message{
		To: []string{"alice@example.com"}, Subject: "s.png", Body: "See these.",
		Files: map[string]string{"scän.pdf": noise(3000), "m.txt": "more", "s.png": "stamp"},
	}, mail)

	frank := node.As("frank")
	id := begin(frank, "Filing", vars{"loose": vars{"id": scan}})
	require.Equal(t, "copy: there is no such file", look(frank, id, "Instance", "_errors { message }").Get("_errors.0.message").String())
	require.Empty(t, download(t, frank, scan))

	err := node.TryDeploy(`
process: Wrong
data: { a: { type: File, default: x }, b: String, c: { type: File, indexed: true } }
activities: { A: { events: [{ set: { a: "${data.b}" } }, { email: { to: alice, subject: s, attach: b } }] } }`)
	for _, want := range []string{"a File can only be copied", "c cannot be indexed", "gives string, but File is needed", "b is no File"} {
		require.ErrorContains(t, err, want)
	}
}
