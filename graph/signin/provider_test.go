package signin_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/graph/signin"
)

// issuer is a provider whose configuration and key a test changes. It says that it signs ID tokens with RSA.
type issuer struct {
	*httptest.Server
	t *testing.T

	mu       sync.Mutex
	key      *ecdsa.PrivateKey
	extra    vars
	keyReads int
	// exchanges has how the client named itself each time.
	exchanges []string
}

func newIssuer(t *testing.T, extra vars) *issuer {
	i := &issuer{t: t, extra: extra}
	i.rotate()
	i.Server = httptest.NewServer(i)
	t.Cleanup(i.Close)
	return i
}

func (i *issuer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	i.mu.Lock()
	defer i.mu.Unlock()
	answer := vars{
		"issuer": i.URL, "jwks_uri": i.URL + "/keys", "authorization_endpoint": i.URL + "/page", "token_endpoint": i.URL + "/token",
		"id_token_signing_alg_values_supported": []string{"RS256"},
	}
	switch maps.Copy(answer, i.extra); r.URL.Path {
	case "/keys":
		point, _ := i.key.PublicKey.Bytes()
		text := base64.RawURLEncoding.EncodeToString
		answer = vars{"keys": []vars{{"kty": "EC", "crv": "P-256", "x": text(point[1:33]), "y": text(point[33:])}}}
		i.keyReads++
	case "/page":
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+url.Values{"code": {"c"}, "state": {r.FormValue("state")}}.Encode(), http.StatusFound)
	case "/token":
		i.exchanges = append(i.exchanges, map[bool]string{true: "header", false: "form"}[r.Header.Get("Authorization") != ""])
		w.WriteHeader(http.StatusBadRequest)
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func (i *issuer) rotate() (former *ecdsa.PrivateKey) {
	i.mu.Lock()
	defer i.mu.Unlock()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(i.t, err)
	former, i.key = i.key, key
	return former
}

func (i *issuer) node(database, secret string, reread time.Duration) *graphtest.Node {
	settings := &signin.OIDC{Issuer: i.URL, ClientID: "c", ClientSecret: secret, AddUsers: true, Reread: reread}
	return graphtest.Open(i.t, database, graph.Options{SignIn: signin.Options{OIDC: settings}})
}

func (i *issuer) token(n *graphtest.Node, key *ecdsa.PrivateKey) *graphtest.Client {
	token, err := jwt.NewWithClaims(jwt.SigningMethodES256, jwt.MapClaims{"iss": i.URL, "aud": "c", "sub": "1", "exp": time.Now().Add(time.Hour).Unix()}).SignedString(key)
	require.NoError(i.t, err)
	return graphtest.NewClient(i.t, n.URL, token)
}

func TestSigningKeysComeAndGo(t *testing.T) {
	i, database := newIssuer(t, nil), graphtest.Database(t)
	keeps, rereads := i.node(database, "", time.Hour), i.node(database, "", time.Nanosecond)
	idOf(i.token(keeps, i.key))
	idOf(i.token(rereads, i.key))
	withdrawn := i.rotate()
	i.token(rereads, withdrawn).Refused(signedOut, me)
	idOf(i.token(keeps, i.key))

	began, before := time.Now(), i.keyReads
	for range 6 {
		i.token(keeps, withdrawn).Refused(signedOut, me)
	}
	require.LessOrEqual(t, i.keyReads-before, 4+int(time.Since(began).Seconds()), "tokens that cannot be verified do not flood the provider")
}

func TestACodeIsSentOnceInTheWayThatTheProviderTakes(t *testing.T) {
	database := graphtest.Database(t)
	for _, c := range []struct{ secret, methods, want string }{
		{"", "client_secret_basic none", "form"}, {"s", "client_secret_post", "form"}, {"s", "client_secret_basic private_key_jwt", "header"},
	} {
		i := newIssuer(t, vars{"token_endpoint_auth_methods_supported": strings.Fields(c.methods)})
		graphtest.NewBrowser(t, i.node(database, c.secret, 0).URL).Visit("/auth/login")
		require.Equal(t, []string{c.want}, i.exchanges, c)
	}
}

func TestAProviderThatBreaksTheRulesGetsNoCode(t *testing.T) {
	database := graphtest.Database(t)
	for _, extra := range []vars{
		{"padding": strings.Repeat("a", 1<<20)}, {"authorization_endpoint": "javascript:alert(1)"}, {"authorization_endpoint": ""},
		{"authorization_response_iss_parameter_supported": true},
	} {
		i := newIssuer(t, extra)
		require.Equal(t, "/signin?problem=provider", graphtest.NewBrowser(t, i.node(database, "s", 0).URL).Visit("/auth/login").Address)
		require.Empty(t, i.exchanges)
	}
}
