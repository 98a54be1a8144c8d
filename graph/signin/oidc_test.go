package signin_test

import (
	"crypto/rand"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/graph/signin"
)

// office is a node with its provider.
type office struct {
	*graphtest.Node
	provider *mockoidc.MockOIDC
	options  graph.Options
	root     *graphtest.Client
	t        *testing.T
}

func openOffice(t *testing.T, adjust ...func(*signin.OIDC)) *office {
	t.Helper()
	provider, err := mockoidc.Run()
	require.NoError(t, err)
	t.Cleanup(func() { _ = provider.Shutdown() })
	settings := &signin.OIDC{
		Issuer: provider.Issuer(), ClientID: provider.ClientID, ClientSecret: provider.ClientSecret, Scopes: []string{"profile", "email"}, Audiences: []string{"work-api"},
		AddUsers: true, ClaimNames: signin.ClaimNames{Name: "name", Email: "email", EmailVerified: "email_verified", Groups: "groups"},
	}
	for _, f := range adjust {
		f(settings)
	}
	n := start(t, signin.Options{OIDC: settings})
	return &office{n, provider, graph.Options{SignIn: signin.Options{OIDC: settings}}, n.As("root").Admin(), t}
}

// person is who signs in at the provider next.
type person struct{ token, info vars }

func (p person) ID() string { return p.token["sub"].(string) }

func (p person) Userinfo([]string) ([]byte, error) {
	info := vars{"sub": p.ID()}
	maps.Copy(info, p.info)
	return json.Marshal(info)
}

func (p person) Claims(_ []string, base *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	claims := jwt.MapClaims{"iss": base.Issuer, "aud": base.Audience, "exp": base.ExpiresAt, "iat": base.IssuedAt, "nonce": base.Nonce}
	maps.Copy(claims, p.token)
	return claims, nil
}

func (o *office) login(p person, next string) (_ *graphtest.Browser, address string) {
	o.provider.QueueUser(p)
	b := graphtest.NewBrowser(o.t, o.URL)
	return b, b.Visit("/auth/login?next=" + url.QueryEscape(next)).Address
}

func (o *office) signed(by *mockoidc.Keypair, said vars) *graphtest.Client {
	claims := jwt.MapClaims{"iss": o.provider.Issuer(), "aud": "work-api", "exp": time.Now().Add(time.Hour).Unix(), "iat": time.Now().Unix(), "jti": rand.Text()}
	maps.Copy(claims, said)
	token, err := by.SignJWT(claims)
	require.NoError(o.t, err)
	return graphtest.NewClient(o.t, o.URL, token)
}

func (o *office) token(said vars) *graphtest.Client { return o.signed(o.provider.Keypair, said) }

func (o *office) user(id string) string {
	return o.root.Get("query ($id: ID!) { user(id: $id) { name email groups } }", vars{"id": id}).Raw
}

func (o *office) link(subject, user string) {
	o.root.Get("mutation ($i: String!, $s: String!, $u: ID!) { identityLink(issuer: $i, subject: $s, user: $u) }", vars{"i": o.root.Get("{ oidcIssuer }").String(), "s": subject, "u": user})
}

const me = "{ me { id } }"

func idOf(c *graphtest.Client) string { return c.Get(me).Get("id").String() }

func verified(subject, email string) vars {
	return vars{"sub": subject, "email": email, "email_verified": true}
}

func TestBrowserSignsInAtTheProvider(t *testing.T) {
	o := openOffice(t)
	b, address := o.login(person{vars{"sub": "1", "name": "Zoë Park"}, vars{"email": "zoe@example.com", "email_verified": true, "groups": []string{"Readers"}}}, "/tasks/7?a=b")
	require.Equal(t, "/tasks/7?a=b", address)
	require.Regexp(t, `^oidc-[0-9a-f]{20}$`, b.Me())
	require.JSONEq(t, `{"name": "Zoë Park", "email": "zoe@example.com", "groups": ["readers"]}`, o.user(b.Me()))
	require.True(t, b.Visit("/auth/session").Get("oidc").Bool())
	cookieOf(t, b) // the attempt's own is gone

	again, _ := o.login(person{token: vars{"sub": "1", "name": "Zoë Lee"}}, "")
	require.Equal(t, b.Me(), again.Me())
	require.JSONEq(t, `{"name": "Zoë Lee", "email": "zoe@example.com", "groups": []}`, o.user(b.Me()))

	for _, next := range []string{"https://elsewhere.example", "//elsewhere.example", `/\elsewhere.example`, "/\t/elsewhere.example", "tasks", "/" + strings.Repeat("a", 5000)} {
		_, address := o.login(person{token: vars{"sub": "1"}}, next)
		require.Equal(t, "/", address, next)
	}
}

func TestCallbackBelongsToOneAttempt(t *testing.T) {
	o := openOffice(t)
	other := graphtest.Open(t, o.Database, o.options)
	// attempt stops at the provider's redirect, and returns its query.
	attempt := func(b *graphtest.Browser) url.Values {
		var answer url.Values
		b.CheckRedirect = func(r *http.Request, _ []*http.Request) error {
			if answer = r.URL.Query(); r.URL.Path == "/auth/callback" {
				return http.ErrUseLastResponse
			}
			require.Equal(t, "S256", answer.Get("code_challenge_method"))
			return nil
		}
		o.provider.QueueUser(person{token: verified("1", "ann@example.com")})
		b.Visit("/auth/login")
		b.CheckRedirect = nil
		return answer
	}
	finish := func(b *graphtest.Browser, answer url.Values) string {
		return b.Visit("/auth/callback?" + answer.Encode()).Address
	}
	first, second := graphtest.NewBrowser(t, o.URL), graphtest.NewBrowser(t, o.URL)
	mine, inAnotherTab := attempt(first), attempt(first)
	require.Equal(t, "/signin?problem=state", finish(second, mine))
	require.Equal(t, "/signin?problem=provider", finish(second, url.Values{"state": attempt(second)["state"], "code": attempt(first)["code"]}))
	require.Equal(t, "/signin?problem=denied", finish(second, url.Values{"state": attempt(second)["state"], "error": {"access_denied"}}))
	mixedUp := attempt(second)
	mixedUp.Set("iss", "https://other.example")
	require.Equal(t, "/signin?problem=provider", finish(second, mixedUp))
	require.Equal(t, signedOut, second.Me())
	require.Equal(t, "/", finish(first.At(other.URL), mine))
	require.Equal(t, "/", finish(first, inAnotherTab))
	require.Equal(t, "/signin?problem=state", finish(first, mine))
	require.Equal(t, "ann", first.Me())

	for _, p := range []person{
		{token: vars{"sub": "1", "nonce": "other"}}, {token: vars{"sub": "1", "aud": "work-api"}}, {vars{"sub": "1"}, vars{"sub": "2"}},
		{token: vars{"sub": "1", "azp": "other"}}, {token: vars{"sub": "1", "aud": []string{o.provider.ClientID, "other"}}},
	} {
		b, address := o.login(p, "/")
		require.Equal(t, []string{"/signin?problem=provider", signedOut}, []string{address, b.Me()}, p)
	}
}

func TestOnlyALinkOrAVerifiedAddressMakesAnExistingUser(t *testing.T) {
	o := openOffice(t)
	o.root.Get(`mutation { kim: userSet(id: "kim", input: { email: "kim@example.com" }) { id }
		a: userSet(id: "a", input: { email: "desk@example.com" }) { id } b: userSet(id: "b", input: { email: "desk@example.com" }) { id } }`)
	for _, said := range []vars{
		{"sub": "ann", "name": "ann", "preferred_username": "ann"},
		{"sub": "2", "email": "ann@example.com"},
		{"sub": "3", "email": "ann@example.com", "email_verified": "false"},
		verified("4", "\u212aim@example.com"),
	} {
		user := o.token(said).Get("{ me { id email } }")
		require.True(t, strings.HasPrefix(user.Get("id").String(), "oidc-"), said)
		require.NotEqual(t, "ann@example.com", user.Get("email").String())
	}
	require.Equal(t, "ann", idOf(o.token(verified("5", "Ann@Example.com"))))
	require.Equal(t, "ann", idOf(o.token(verified("5", "bob@example.com"))), "the subject counts from then on")
	require.Equal(t, "kim", idOf(o.token(verified("6", "kim@example.com"))))
	o.token(verified("7", "kim@example.com")).Refused(signedOut, me)
	_, address := o.login(person{token: verified("8", "desk@example.com")}, "/")
	require.Equal(t, "/signin?problem=email", address)

	said := vars{"sub": "8", "groups": []string{"readers"}}
	o.link("8", "a")
	browser, _ := o.login(person{token: said}, "/")
	token := o.token(said)
	require.Equal(t, []string{"a", "a"}, []string{browser.Me(), idOf(token)})
	require.Equal(t, `[{"subject":"8","groups":["readers"]}]`, o.root.Get(`{ identities(user: "a") { subject groups } }`).Raw)
	o.link("8", "b")
	require.Equal(t, signedOut, browser.Me())
	token.Refused(signedOut, me)
	require.Contains(t, o.user("a"), `"groups":[]`)
	require.Equal(t, "b", idOf(o.token(said)))

	o.root.Get(`mutation { userSet(id: "b", input: { disabled: true }) { id } }`)
	_, address = o.login(person{token: said}, "/")
	require.Equal(t, "/signin?problem=disabled", address)
	const unlink = `mutation ($i: String!) { identityUnlink(issuer: $i, subject: "8") }`
	o.root.Get(unlink, vars{"i": o.provider.Issuer()})
	o.root.Refused("NOT_FOUND", unlink, vars{"i": o.provider.Issuer()})
	o.root.Refused("BAD_USER_INPUT", `mutation { identityLink(issuer: "x", subject: "8", user: "nobody") }`)
}

func TestNamedClaimsAndKnownUsersOnly(t *testing.T) {
	o := openOffice(t, func(s *signin.OIDC) {
		s.AddUsers, s.Name, s.Email, s.Groups = false, "https://example.com/name", "upn", "realm_access.roles"
	})
	_, address := o.login(person{token: vars{"sub": "1", "upn": "ann@example.com", "email": "own@example.net", "email_verified": true}}, "/")
	require.Equal(t, "/signin?problem=stranger", address)
	_, address = o.login(person{vars{"sub": "1", "email_verified": true}, vars{"upn": "ann@example.com", "email": "ann@example.com"}}, "/")
	require.Equal(t, "/signin?problem=stranger", address)
	require.Equal(t, "ann", idOf(o.token(vars{
		"sub": "2", "upn": "ann@example.com", "email_verified": "true", "https://example.com/name": "Ann A.",
		"realm_access": vars{"roles": []any{"Readers", " readers", 7, "", "a\x00b"}},
	})))
	require.JSONEq(t, `{"name": "Ann A.", "email": "ann@example.com", "groups": ["readers"]}`, o.user("ann"))
	require.Equal(t, []string{`linked to subject "2" of "` + o.provider.Issuer() + `"`, `name "Ann" → "Ann A.", +group:readers`},
		graphtest.Strings(o.root.Get(`{ audit(action: "signIn") { change } }`).Get("#.change")))
}

func TestGroupsFollowTheNewestToken(t *testing.T) {
	o := openOffice(t)
	o.link("1", "bob")
	o.login(person{token: vars{"sub": "1", "groups": []string{"readers", "staff"}}}, "/")
	o.root.Get(`mutation { userSet(id: "bob", input: { groups: ["readers", "staff", "wardens"] }) { id } }`)
	for _, step := range []struct {
		issued int64
		groups any
		want   string
	}{
		{1, nil, "readers staff wardens"}, // this provider may put groups in no token
		{2, "clerks", "clerks staff wardens"},
		{4, []string{"clerks"}, "clerks staff wardens"},
		{3, []string{"readers"}, "clerks staff wardens"},
		{5, nil, "staff wardens"},
	} {
		groups := o.token(vars{"sub": "1", "iat": time.Now().Unix() + 30*step.issued, "groups": step.groups}).Get("{ me { groups } }").Get("groups")
		require.Equal(t, step.want, strings.Join(graphtest.Strings(groups), " "), step)
	}
	epoch := o.Gateway().Store.World().Epoch
	idOf(o.token(vars{"sub": "1"}))
	require.Equal(t, epoch, o.Gateway().Store.World().Epoch, "a token that tells nothing new changes nothing")
}

func TestFirstRequestsAtOnceMakeOneUser(t *testing.T) {
	o := openOffice(t)
	other, token := graphtest.Open(t, o.Database, o.options), o.token(vars{"sub": "1"})
	answers := make([]string, 12)
	var calls sync.WaitGroup
	for i := range answers {
		calls.Go(func() {
			body, _ := token.At([]string{o.URL, other.URL}[i%2]).Try(me)
			answers[i] = body.Get("data.me.id").String()
		})
	}
	calls.Wait()
	for _, id := range answers {
		require.Equal(t, idOf(token), id)
	}
	require.Len(t, o.root.Get(`{ users(search: "OIDC-") { id } }`).Array(), 1)
}

func TestTokensThatAreRefused(t *testing.T) {
	o := openOffice(t)
	require.Equal(t, "ann", idOf(o.token(vars{"sub": "1", "aud": o.provider.ClientID, "email": "ann@example.com", "email_verified": true})))
	forger, err := mockoidc.RandomKeypair(2048)
	require.NoError(t, err)
	unsigned, err := jwt.NewWithClaims(jwt.SigningMethodNone, jwt.MapClaims{"sub": "1"}).SignedString(jwt.UnsafeAllowNoneSignatureType)
	require.NoError(t, err)
	for cause, c := range map[string]*graphtest.Client{
		"signature":          o.signed(forger, vars{"sub": "1"}),
		"algorithm":          graphtest.NewClient(t, o.URL, unsigned),
		"different provider": o.token(vars{"sub": "1", "iss": "https://other.example"}),
		"audience":           o.token(vars{"sub": "1", "aud": "payroll"}),
		"expired":            o.token(vars{"sub": "1", "exp": time.Now().Unix() - 1}),
		"not before":         o.token(vars{"sub": "1", "nbf": time.Now().Add(time.Hour).Unix()}),
		"in the future":      o.token(vars{"sub": "1", "iat": time.Now().Add(time.Hour).Unix()}),
		"where its groups":   o.token(vars{"sub": "1", "_claim_names": vars{"groups": "a"}, "_claim_sources": vars{"a": vars{}}}),
		"neither":            o.token(vars{"sub": "1", "events": vars{}}),
		"subject":            o.token(vars{}),
		"1000 groups":        o.token(vars{"sub": "1", "groups": make([]string, 1001)}),
		"30 KB":              o.token(vars{"sub": "1", "name": strings.Repeat("a", 40_000)}),
	} {
		require.Contains(t, c.Refused(signedOut, me).Get("message").String(), cause)
	}
	o.token(vars{"sub": "1"}).At(graphtest.Join(t, o.Database).URL).Refused(signedOut, me)
}

func TestKeysWorkWhileTheProviderIsAway(t *testing.T) {
	o := openOffice(t)
	token, away := o.token(vars{"sub": "1"}), &mockoidc.ServerError{Code: http.StatusBadGateway}
	o.provider.QueueError(away)
	token.Refused("UNAVAILABLE", me)
	o.provider.QueueError(away)
	b := graphtest.NewBrowser(t, o.URL)
	require.Equal(t, "/signin?problem=provider", b.Visit("/auth/login").Address)
	require.Equal(t, "ann", idOf(o.As("ann")))

	b.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	b.Visit("/auth/login") // the configuration is read, and then the keys fail
	o.provider.QueueError(away)
	token.Refused("UNAVAILABLE", me)
	require.Eventually(t, func() bool { body, _ := token.Try(me); return body.Get("data.me.id").Exists() }, time.Minute, 10*time.Millisecond)
}

func TestSubscriberWhoseTokenExpiresGetsNothingMore(t *testing.T) {
	o := openOffice(t)
	o.link("1", "ann")
	bob := o.As("bob")
	cursor := o.token(vars{"sub": "1"}).Get("{ worklist { eventCursor } }").Get("eventCursor").String()
	token := o.token(vars{"sub": "1", "exp": time.Now().Unix() + 5})
	socket := token.Subscribe(changes)
	stream, err := token.Post([]byte(`{"query": "`+changes+`"}`), "text/event-stream")
	require.NoError(t, err)
	defer func() { _ = stream.Body.Close() }()
	bob.Get(startNote)
	require.Equal(t, "ADDED", socket.Next().Get("change").String())

	requireClosed(t, socket)
	streamed, err := io.ReadAll(stream.Body)
	require.NoError(t, err)
	bob.Get(startNote)
	require.Equal(t, 1, strings.Count(string(streamed), "event:"), "%s", streamed)
	requireClosed(t, token.Dial())
	token.Refused(signedOut, me)

	resumed := o.token(vars{"sub": "1"}).Subscribe("subscription ($after: String) { worklistChanges(after: $after) { change } }", vars{"after": cursor})
	require.Equal(t, []string{"ADDED", "ADDED"}, resumed.Take(2, "change"))
}

func TestIssuerMustBeSecure(t *testing.T) {
	for issuer, good := range map[string]bool{
		"https://id.example.com/realm": true, "http://127.0.0.1:9000": true, "http://id.example.com": false, "id.example.com": false,
		"https://id.example.com?a": false, "https://id.example.com/.well-known/openid-configuration": false,
	} {
		require.Equal(t, good, signin.OIDC{Issuer: issuer, ClientID: "c"}.Check() == nil, issuer)
	}
}
