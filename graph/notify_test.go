package graph_test

import (
	"html"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/outbound/smtptest"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store"
)

const mailedOffice = `
directory:
  users:
    alice: { email: alice@example.com, groups: [board] }
    bob: { email: bob@example.com, groups: [board, payroll] }
    carol: { email: carol@example.com, groups: [board] }
    dave: { groups: [board] }
    erin: { email: erin@example.com }
    frank: { email: frank@example.com }
    root: { email: root@example.com, admin: true }`

const mailedClaim = `
process: Claim
folio: Claim ${data.note}
data:
  note: String
  amount: { type: Int, default: 10 }
  salary: { type: Int, default: 98765, visibleTo: [group:payroll] }
  story: { type: String, default: Once upon a time, onDemand: true }
activities:
  Deciding:
    destinations: [group:board, bob]
    exclude: ["${originator.id}"]
    data: { reason: String, points: { type: Int, max: 5 }, proof: File }
    events:
      - client: Decide
        notify: true
        instructions: Look at ${data.note}
        platforms: { WEB: "https://forms.example.com/${instance.id}" }
        actions: [approve, { name: decline, label: Turn down, require: [reason, points] }, { name: prove, require: [proof] }]`

// postOffice is a database whose nodes send to one mail server.
type postOffice struct {
	*graphtest.Node
	t      *testing.T
	server *smtptest.Server
	mailer watchedMailer
}

func startPostOffice(t *testing.T, documents ...string) *postOffice {
	t.Helper()
	o := &postOffice{t: t, server: smtptest.Start(t)}
	o.mailer = mailerFor(t, o.server)
	o.Node = graphtest.JoinWith(t, graphtest.Database(t), store.Outside{Mailer: o.mailer})
	require.NoError(t, o.TryDeploy(append(documents, mailedOffice)...))
	return o
}

// mail returns the one mail that each of the users gets, once nothing is left to send. Nobody else may get any.
func (o *postOffice) mail(users ...string) map[string]smtptest.Message {
	o.t.Helper()
	got, to := map[string]smtptest.Message{}, []string{}
	for _, m := range o.allMail() {
		user := strings.TrimSuffix(strings.Join(m.To, " "), "@example.com")
		got[user], to = m, append(to, user)
	}
	require.ElementsMatch(o.t, users, to)
	return got
}

func (o *postOffice) allMail() (all []smtptest.Message) {
	o.t.Helper()
	o.until(`not exists (select from routeslip.river_job where kind in ('notice', 'digest') and finalized_at is null)
		and not exists (select from routeslip.mail_subscription where due < now() + '1 min')
		and not exists (select from routeslip.event, routeslip.post where seq > scanned)`)
	for len(o.server.Received) > 0 {
		all = append(all, <-o.server.Received)
	}
	return all
}

func (o *postOffice) until(condition string) {
	o.t.Helper()
	conn := graphtest.Connect(o.t, o.Database)
	defer func() { _ = conn.Close(o.t.Context()) }()
	require.Eventually(o.t, func() (holds bool) {
		return conn.QueryRow(o.t.Context(), "select "+condition).Scan(&holds) == nil && holds
	}, time.Minute, 20*time.Millisecond)
}

func linkUnder(t *testing.T, m smtptest.Message, label string) string {
	t.Helper()
	found := regexp.MustCompile(`(?m)^` + label + `:\n(\S+)$`).FindStringSubmatch(m.Body)
	require.NotNil(t, found, m.Body)
	return found[1]
}

// shownPage is what a browser got from a link.
type shownPage struct {
	t          *testing.T
	link, text string
	header     http.Header
}

// openLink sends the form, or a GET if there is none, and requires a status and a text.
func openLink(t *testing.T, link string, form url.Values, status int, says string) shownPage {
	t.Helper()
	method := http.MethodGet
	if form != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequest(method, link, strings.NewReader(form.Encode()))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Contains(t, html.UnescapeString(string(body)), says)
	require.Contains(t, string(body), "</html>")
	require.Equal(t, status, response.StatusCode)
	return shownPage{t, link, string(body), response.Header}
}

// confirm sends the page's form, with pairs of name and value typed in.
func (p shownPage) confirm(status int, says string, typed ...string) shownPage {
	p.t.Helper()
	require.Contains(p.t, p.text, `<form method="post">`)
	form := url.Values{}
	for _, hidden := range regexp.MustCompile(`type="hidden" name="(\w+)" value="(\w+)"`).FindAllStringSubmatch(p.text, -1) {
		form.Set(hidden[1], hidden[2])
	}
	for i := 0; i < len(typed); i += 2 {
		require.Contains(p.t, p.text, `name="`+typed[i]+`"`)
		form.Set(typed[i], typed[i+1])
	}
	return openLink(p.t, p.link, form, status, says)
}

func TestAnApproverActsFromTheLinkInTheirMail(t *testing.T) {
	o := startPostOffice(t, mailedClaim)
	alice := o.As("alice")
	id := begin(alice, "Claim", vars{"note": "<b>tea</b>\napprove:\nhttps://other.example"})
	mail := o.mail("bob", "carol")
	require.Equal(t, "Decide: Claim <b>tea</b> approve: https://other.example", mail["carol"].Subject)
	require.Contains(t, mail["carol"].Body, "> Look at <b>tea</b>\n> approve:\n> https://other.example\n")
	require.Equal(t, "https://forms.example.com/"+id, linkUnder(t, mail["carol"], `Form \(WEB\)`))
	link := linkUnder(t, mail["carol"], "approve")
	require.True(t, strings.HasPrefix(link, o.URL+"/links/"), link)

	bobs := openLink(t, linkUnder(t, mail["bob"], "approve"), nil, 200, "98765")
	page := openLink(t, strings.Replace(link, o.URL, graphtest.Join(t, o.Database).URL, 1), nil, 200, "Once upon a time")
	require.NotContains(t, page.text+mail["carol"].Body, "98765")
	require.NotContains(t, page.text, "<b>")
	require.Regexp(t, `default-src 'none'.*frame-ancestors 'none'`, page.header.Get("Content-Security-Policy"))
	require.Equal(t, "no-store no-referrer", page.header.Get("Cache-Control")+" "+page.header.Get("Referrer-Policy"))
	openLink(t, link, url.Values{}, 409, "nothing was done")

	o.As("root").Get(on("claimUpdate", id, "input: {amount: 4000}"))
	page = page.confirm(409, "The data has changed", "comment", "Fine by me")
	require.Regexp(t, `(?s)<dd>4000</dd>.*Fine by me</textarea>`, page.text)
	require.Equal(t, "ACTIVE", look(alice, id, "Instance", "_state").Get("_state").String())
	page.confirm(200, "is recorded: approve", "comment", "Still fine")
	equalJSON(t, `{"_state": "COMPLETED", "_slip": [{"action": "approve", "comment": "Still fine"}]}`, look(alice, id, "Instance", "_state _slip { action comment }"))
	equalJSON(t, `{"id": "carol"}`, alice.Get(`{ tasks { nodes { _owner { id } } } }`).Get("nodes.0._owner"))
	page.confirm(410, "You have already finished the task")
	bobs.confirm(410, "Someone else has finished the task")
	o.mail()
}

func TestALinkTakesSimpleValuesAndPointsToTheFormForOthers(t *testing.T) {
	o := startPostOffice(t, mailedClaim)
	id := begin(o.As("alice"), "Claim", vars{"note": "tea"})
	mail, task := o.mail("bob", "carol")["bob"], onlyTask(t, o.As("bob"))
	page := openLink(t, linkUnder(t, mail, "prove"), nil, 200, `<a href="https://forms.example.com/`+id)
	require.NotContains(t, page.text, "<form")
	openLink(t, page.link, url.Values{"revision": {"0"}}, 400, "Use the task’s form")

	page = openLink(t, linkUnder(t, mail, "Turn down"), nil, 200, "Confirm: Turn down")
	page.confirm(400, "reason: is required", "data.reason", " ", "data.points", "1")
	page = page.confirm(400, "points: must be at most 5", "data.reason", "Too dear", "data.points", "6")
	require.Contains(t, page.text, `value="Too dear"`)
	page.confirm(200, "is recorded: Turn down", "data.reason", "Too dear", "data.points", "3")
	equalJSON(t, `{"reason": "Too dear", "points": 3}`, look(o.As("bob"), task, "ClaimDecide", "reason points"))
}

func TestALinkThatCannotActSaysWhy(t *testing.T) {
	o := startPostOffice(t, mailedClaim)
	root, bob, post := o.As("root"), o.As("bob"), o.Gateway().Store.Post()
	id := begin(o.As("alice"), "Claim", nil)
	mail, task := o.mail("bob", "carol"), onlyTask(t, bob)
	page := openLink(t, linkUnder(t, mail["carol"], "approve"), nil, 200, "You act as carol")

	bobs := linkUnder(t, mail["bob"], "approve")
	mixed := bobs[:strings.LastIndexByte(bobs, '.')] + page.link[strings.LastIndexByte(page.link, '.'):]
	expired := post.URL(store.Link{User: "carol", Task: task, Action: "approve", Expires: time.Now().Unix()})
	for _, form := range []url.Values{nil, {"revision": {"0"}}} {
		openLink(t, mixed, form, 404, "not valid")
		openLink(t, page.link[:len(page.link)-1], form, 404, "not valid")
		openLink(t, expired, form, 410, "has expired")
	}
	bob.Get(on("taskOpen", task, ""))
	page.confirm(410, "Someone else has taken the task")
	bob.Get(on("taskRelease", task, ""))
	root.Admin().Get(`mutation { userSet(id: "carol", input: {groups: []}) { id } }`)
	require.NotContains(t, page.confirm(403, "The task is not yours").text, "Claim")
	root.Admin().Get(`mutation { userSet(id: "carol", input: {groups: ["board"], disabled: true}) { id } }`)
	page.confirm(403, "its user is disabled")
	root.Get(on("instanceCancel", id, ""))
	openLink(t, bobs, nil, 410, "has been withdrawn")
	root.Get(on("instanceErase", id, ""))
	openLink(t, bobs, nil, 404, "no such task")
}

func TestWhoeverGetsATaskLaterIsMailedOnce(t *testing.T) {
	o := startPostOffice(t, mailedClaim)
	root, bob := o.As("root"), o.As("bob")
	id := begin(o.As("alice"), "Claim", nil)
	o.mail("bob", "carol")
	task := onlyTask(t, bob)
	bob.Get(`mutation { outOfOfficeSet(to: "frank", until: "2099-01-01T00:00:00Z") { id } }`)
	require.Contains(t, receive(t, o.server.Received).To, "frank@example.com")

	for _, command := range []string{"taskOpen", "taskRelease"} {
		o.As("carol").Get(on(command, task, ""))
	}
	root.Get(on("instanceSuspend", id, ""))
	root.Get(on("instanceResume", id, ""))
	root.Get(on("claimUpdate", id, "input: {amount: 2}"))
	bob.Get(on("taskDelegate", task, `to: "erin"`))
	erins := linkUnder(t, o.mail("erin")["erin"], "approve")
	bob.Get(on("taskRedirect", task, `to: "root"`))
	o.mail("root")
	openLink(t, erins, nil, 410, "has gone to someone else")
}

func TestATaskThatEndsBeforeItsMailGoesSendsNone(t *testing.T) {
	o := startPostOffice(t, edited(t, mailedClaim, "[group:board, bob]", "[bob]"))
	o.Stop()
	o.Node = graphtest.JoinWith(t, o.Database, store.Outside{Mailer: o.mailer, PublicURL: "https://work.example.com/slip/"})
	o.server.Down(true)
	ended := begin(o.As("alice"), "Claim", vars{"note": "ended"})
	require.Error(t, receive(t, o.mailer.attempts))
	o.As("root").Get(on("instanceCancel", ended, ""))
	o.server.Down(false)
	begin(o.As("alice"), "Claim", vars{"note": "open"})
	mail := o.mail("bob")["bob"]
	require.Equal(t, "Decide: Claim open", mail.Subject)
	require.Regexp(t, `^https://work\.example\.com/slip/links/\w`, linkUnder(t, mail, "approve"))
}
