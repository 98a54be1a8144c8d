package accesstest

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

// bell is the title of a last claim that everyone gets, so that a test knows when all before it has come.
const bell = "the-bell"

// listener is a caller who runs each subscription twice: live, and from a cursor afterwards.
type listener struct {
	caller
	socket *graphtest.Socket
	cursor string
}

// listen subscribes before there is any data, on sockets and by mail.
func (o *office) listen(callers []caller) (listeners []listener) {
	cursor := o.root.Get(`{ worklist { eventCursor } }`).Get("eventCursor").Str
	for _, c := range callers {
		l := listener{c, c.Dial(), cursor}
		if _, err := l.socket.Read(); !c.has(signedIn) {
			assert.ErrorContains(o.t, err, "4403", c.name)
			continue
		}
		l.subscribe(nil)
		if listeners = append(listeners, l); c.mailbox != "" {
			c.Submit("/graphql", vars{"query": `mutation { notificationSubscribe { id } }`})
		}
	}
	return listeners
}

func (l listener) subscribe(after any) {
	for _, r := range subscriptions {
		l.socket.Subscribe(document("subscription", r.query), vars{"after": after})
	}
}

func (o *office) checkStreamsAndMail(listeners []listener, ids vars) {
	for _, l := range listeners {
		l.subscribe(l.cursor)
	}
	o.olga.Get(`mutation { claimStart(input: { title: "` + bell + `", amount: 1, salary: 1, department: "all", checkers: "all" }) { id } }`)
	for _, l := range listeners {
		for i, text := range l.hear() {
			r, live := subscriptions[i%len(subscriptions)], i < len(subscriptions)
			switch {
			case !l.has(scopeRead):
				assert.Contains(o.t, text, "FORBIDDEN", streams.label(r, l.caller))
			case live && l.has(viewed):
				checkMarks(o.t, l.rights|views, text, streams.label(r, l.caller))
			case streams.judge(o.t, r, l.caller, text) && !l.has(views) && !l.has(viewed):
				assert.NotContains(o.t, text, ids["instance"], streams.label(r, l.caller))
			}
		}
		if l.socket.Close(); l.mailbox != "" {
			o.checkMail(l.caller)
		}
	}
	o.sql("delete from routeslip.mail_subscription")
	o.root.Get(`mutation($id: ID!) { instanceErase(id: $id) { id } }`, vars{"id": o.root.Get(`{ instances(first: 1) { nodes { id } } }`).Get("nodes.0.id").Str})
}

// hear returns all that each subscription has given, once it has rung, been refused, or has nothing to ring with.
func (l listener) hear() []string {
	heard := make([]string, 2*len(subscriptions))
	for i := range heard {
		r := subscriptions[i%len(subscriptions)]
		rings := strings.Contains(r.query, "...")
		for !strings.Contains(heard[i], `"type":"error"`) && !strings.Contains(heard[i], bell) &&
			(rings || !l.has(scopeRead) || l.has(r.who) && len(r.missing(l.caller, heard[i])) > 0) {
			message := l.socket.Message()
			id, _ := strconv.Atoi(message.Get("id").Str)
			heard[id-1] += message.Raw
		}
	}
	return heard
}

var link = regexp.MustCompile(`/links/\S+`)

// checkMail reads a user's mail, and the pages behind its links.
func (o *office) checkMail(c caller) {
	due := route{proof: bell, shows: []string{"plain-title", "secret-remark", "south-name", "south-iban", "event-note"}}
	if c.has(assigned) {
		due.shows = []string{"plain-title"}
		due.proof = "You have a task"
	}
	var text string
	require.Eventually(o.t, func() bool {
		text = ""
		for _, m := range o.mail.Caught() {
			if slices.Contains(m.To, c.mailbox) {
				text += m.Subject + "\n" + m.Body
			}
		}
		return strings.Contains(text, bell) && len(due.missing(c, text)) == 0
	}, time.Minute, 10*time.Millisecond, "the mail of %s", c.name)
	for _, path := range link.FindAllString(text, -1) {
		text += graphtest.NewBrowser(o.t, o.URL).Visit(path).Text
	}
	if c.has(viewed) {
		c.rights |= views
	}
	checkMarks(o.t, c.rights, text, "the mail of "+c.name)
	assert.Equal(o.t, c.has(assigned), strings.Contains(text, "task-draft"), "the page of a link, for %s", c.name)
}
