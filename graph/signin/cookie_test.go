package signin_test

import (
	"net/http"
	"net/url"
	"os"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/graph/signin"
	"github.com/routeslip/routeslip/store"
)

func TestMain(m *testing.M) { os.Exit(graphtest.Run(m)) }

type vars = graphtest.Vars

const signedOut = "UNAUTHENTICATED"

const project = `
process: Note
activities:
  Read:
    destinations: [ann, group:readers]
    events: [{ client: Look, actions: [done] }]
---
directory:
  users:
    ann: { name: Ann, email: ann@example.com, title: Clerk }
    bob: { name: Bob, email: bob@example.com, groups: [staff] }
    root: { admin: true }
`

const (
	startNote = "mutation { noteStart { id } }"
	changes   = "subscription { worklistChanges { change } }"
)

func start(t *testing.T, options signin.Options) *graphtest.Node {
	t.Helper()
	n := graphtest.Open(t, graphtest.Database(t), graph.Options{SignIn: options})
	require.NoError(t, n.TryDeploy(project))
	return n
}

func byKey(t *testing.T, c *graphtest.Client) *graphtest.Browser {
	t.Helper()
	b := graphtest.NewBrowser(t, c.Base)
	page := b.Submit("/auth/key", vars{"key": " " + c.Token + "\n"})
	require.Equal(t, http.StatusOK, page.Status, page.Text)
	return b
}

func watch(t *testing.T, b *graphtest.Browser) *graphtest.Socket {
	t.Helper()
	s := b.Dial()
	require.Equal(t, "connection_ack", s.Message().Get("type").String())
	s.Subscribe(changes)
	return s
}

func requireClosed(t *testing.T, s *graphtest.Socket) {
	t.Helper()
	message, err := s.Read()
	require.EqualValues(t, 4403, websocket.CloseStatus(err), message.Raw)
}

func cookieOf(t *testing.T, b *graphtest.Browser) *http.Cookie {
	t.Helper()
	base, err := url.Parse(b.Base)
	require.NoError(t, err)
	require.Len(t, b.Jar.Cookies(base), 1)
	return b.Jar.Cookies(base)[0]
}

func TestCookieServesEveryEndpointOnEveryNode(t *testing.T) {
	n := start(t, signin.Options{})
	other := graphtest.Join(t, n.Database)
	stranger := graphtest.NewBrowser(t, n.URL)
	require.JSONEq(t, `{"user": null, "oidc": false, "dev": false, "users": []}`, stranger.Visit("/auth/session").Text)
	require.Equal(t, http.StatusUnauthorized, stranger.Submit("/auth/key", vars{"key": "rsk_wrong"}).Status)
	require.Equal(t, http.StatusBadRequest, stranger.Submit("/auth/key", vars{"key": 1}).Status)
	require.Equal(t, signedOut, stranger.Me())

	ann := byKey(t, n.As("ann")).At(other.URL)
	require.JSONEq(t, `{"id": "ann", "name": "Ann", "admin": false}`, ann.Visit("/auth/session").Get("user").Raw)
	require.Equal(t, "ann", ann.Me())
	require.Equal(t, "ann", ann.With("Authorization", "Basic cHJveHk6").Me(), "a proxy's own sign-in is no obstacle")
	require.Equal(t, "bob", ann.With("Authorization", "Bearer "+n.As("bob").Token).Me())
	require.Equal(t, http.StatusNotFound, ann.Visit("/files/none").Status)
	require.Equal(t, http.StatusNotFound, ann.Submit("/auth/switch", vars{"user": "root"}).Status)
	require.Equal(t, "FORBIDDEN", graphtest.Code(ann.Submit("/admin/graphql", vars{"query": "{ keys { id } }"}).Result))
	socket := watch(t, ann)
	n.As("bob").Get(startNote)
	require.Equal(t, "ADDED", socket.Next().Get("change").String())

	keys := byKey(t, n.As("root")).Submit("/admin/graphql", vars{"query": `{ keys(user: "ann") { id } }`})
	require.Len(t, keys.Get("data.keys").Array(), 1, "a session is not listed as a key")
	secret := cookieOf(t, ann).Value
	require.Equal(t, http.StatusUnauthorized, stranger.Submit("/auth/key", vars{"key": secret}).Status, "a session cannot renew itself")
	var hashed, plain int
	require.NoError(t, graphtest.Connect(t, n.Database).QueryRow(t.Context(),
		"select count(*) filter (where hash = sha256($1::text::bytea)), count(*) filter (where strpos(k::text, $1) > 0) from routeslip.api_key k", secret).Scan(&hashed, &plain))
	require.Equal(t, []int{1, 0}, []int{hashed, plain})
}

func TestCookieCountsOnlyFromItsOwnOrigin(t *testing.T) {
	n := start(t, signin.Options{})
	ann := byKey(t, n.As("ann"))
	require.Equal(t, "ann", ann.With("Origin", n.URL, "Sec-Fetch-Site", "same-origin").Me())
	watch(t, ann.With("Origin", n.URL))
	for _, headers := range [][]string{
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"},
		{"Origin", "http://127.0.0.1:1"}, {"Origin", "https://elsewhere.example"}, {"Origin", "null"},
	} {
		foreign := ann.With(headers...)
		require.Equal(t, signedOut, foreign.Me(), headers)
		require.Equal(t, http.StatusUnauthorized, foreign.Visit("/graphql?query={me{id}}").Status, headers)
		require.Equal(t, http.StatusUnauthorized, foreign.Visit("/files/none").Status, headers)
		if headers[0] == "Origin" {
			require.Equal(t, http.StatusForbidden, foreign.With(append(headers, "Upgrade", "websocket")...).Visit("/graphql").Status, headers)
		} else {
			requireClosed(t, foreign.Dial())
		}
		require.Equal(t, http.StatusForbidden, foreign.Submit("/auth/logout", nil).Status, headers)
		require.Equal(t, http.StatusForbidden, foreign.Submit("/auth/key", vars{"key": n.As("bob").Token}).Status, headers)
	}
	require.Equal(t, "ann", ann.Me())
}

func TestCookieAttributes(t *testing.T) {
	database := graphtest.Database(t)
	for public, want := range map[string]string{
		"":                         `^routeslip_\w+=\w+; Path=/; Max-Age=43200; HttpOnly; SameSite=Strict$`,
		"https://work.example.com": `^__Host-routeslip_\w+=\w+; Path=/; Max-Age=43200; HttpOnly; Secure; SameSite=Strict$`,
	} {
		n := graphtest.JoinWith(t, database, store.Outside{PublicURL: public})
		page := graphtest.NewBrowser(t, n.URL).With("Origin", public).Submit("/auth/key", vars{"key": n.As("ann").Token})
		require.Regexp(t, want, page.Header.Get("Set-Cookie"))
	}
}

func TestSessionEnds(t *testing.T) {
	n := start(t, signin.Options{})
	other, root := graphtest.Join(t, n.Database), n.As("root").Admin()
	for _, way := range []struct {
		name string
		end  func(*graphtest.Browser)
	}{
		{"logout", func(b *graphtest.Browser) { b.Submit("/auth/logout", nil) }},
		{"another sign-in", func(b *graphtest.Browser) { b.Submit("/auth/key", vars{"key": root.Token}) }},
		{"revoked key", func(*graphtest.Browser) {
			root.Get("mutation ($id: ID!) { keyRevoke(id: $id) { id } }", vars{"id": root.Get(`{ keys(user: "ann") { id } }`).Get("0.id").String()})
		}},
		{"disabled user", func(*graphtest.Browser) {
			root.Get(`mutation { userSet(id: "ann", input: { disabled: true }) { id } }`)
			root.Get(`mutation { userSet(id: "ann", input: { disabled: false }) { id } }`)
		}},
	} {
		b := byKey(t, n.As("ann"))
		copied := graphtest.NewBrowser(t, n.URL).With("Cookie", cookieOf(t, b).String())
		socket := watch(t, copied.At(other.URL))
		way.end(b)
		n.As("bob").Get(startNote)
		require.Equal(t, signedOut, socket.Message().Get("payload.0.extensions.code").String(), way.name)
		require.Equal(t, signedOut, copied.Me(), way.name)
		require.Equal(t, signedOut, copied.At(other.URL).Me(), way.name)
		require.Equal(t, "null", copied.Visit("/auth/session").Get("user").Raw, way.name)
	}
}

func TestSessionExpiresAndIsRemoved(t *testing.T) {
	n := start(t, signin.Options{Lifetime: 2 * time.Second})
	key := n.As("ann")
	copied := graphtest.NewBrowser(t, n.URL).With("Cookie", cookieOf(t, byKey(t, key)).String())
	requireClosed(t, watch(t, copied))
	require.Equal(t, signedOut, copied.Me())
	byKey(t, key)
	var sessions int
	require.NoError(t, graphtest.Connect(t, n.Database).QueryRow(t.Context(), "select count(expires_at) from routeslip.api_key").Scan(&sessions))
	require.Equal(t, 1, sessions)
}

func TestOnlyTheDevLinkSwitchesUsers(t *testing.T) {
	link := signin.NewDevLink("bob")
	n := start(t, signin.Options{Dev: link})
	stranger := graphtest.NewBrowser(t, n.URL)
	require.Equal(t, "/signin?problem=link", stranger.Visit("/auth/dev").Address)
	require.Equal(t, "/signin?problem=link", stranger.Visit(signin.NewDevLink("bob").Path()).Address)
	for _, b := range []*graphtest.Browser{stranger, byKey(t, n.As("ann"))} {
		require.Equal(t, "[]", b.Visit("/auth/session").Get("users").Raw)
		require.Equal(t, http.StatusForbidden, b.Submit("/auth/switch", vars{"user": "root"}).Status)
	}

	b := graphtest.NewBrowser(t, n.URL)
	require.Equal(t, "/", b.Visit(link.Path()).Address)
	require.Equal(t, "bob", b.Me())
	require.Equal(t, []string{"ann", "bob", "root"}, graphtest.Strings(b.Visit("/auth/session").Get("users.#.id")))
	require.Equal(t, http.StatusBadRequest, b.Submit("/auth/switch", vars{"user": "nobody"}).Status)
	require.True(t, b.Submit("/auth/switch", vars{"user": "root"}).Get("user.admin").Bool())
	require.Equal(t, "root", b.Me())
	require.Equal(t, http.StatusForbidden, b.With("Sec-Fetch-Site", "same-site").Submit("/auth/switch", vars{"user": "ann"}).Status)
}
