package accesstest

import (
	"net/http"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

// rights are what the test expects of a caller, towards the claims of the department north.
type rights uint

const (
	signedIn rights = 1 << iota
	views
	// viewed is for one who had a task of it, and lost that to a colleague.
	viewed
	originates
	assigned
	// passesOn is for one who has the task or manages its instance.
	passesOn
	manages
	finishes
	// cleared is for one who is in each visibleTo.
	cleared
	northRows
	southRows
	writesRows
	hears
	raises
	administers

	// The scopes of a key.
	scopeRead
	scopeWrite
	scopeDeploy
	scopeAudit
	scopeAdmin

	everyScope    = scopeRead | scopeWrite | scopeDeploy | scopeAudit | scopeAdmin
	user          = signedIn | everyScope
	allRows       = northRows | southRows
	assignee      = user | views | assigned | passesOn
	viewer        = user | views | allRows | hears
	manager       = user | views | passesOn | manages | finishes
	administrator = signedIn | views | passesOn | manages | finishes | cleared | allRows | writesRows | hears | raises | administers
)

func (r rights) has(all rights) bool { return r&all == all }

type caller struct {
	name string
	rights
	*graphtest.Browser
	// mailbox is set for one of the callers of each user.
	mailbox string
}

func (o *office) callers() (callers []caller) {
	for _, c := range []struct {
		name, user string
		rights
	}{
		{"a stranger", "sam", user},
		{"one who is excluded", "eve", user},
		{"one whose turn is to come", "nina", user},
		{"one who lost the task", "fay", user | viewed},
		{"a visibleTo reader who may not view", "carl", user | cleared},
		{"an outside system", "finn", user | finishes | raises},
		{"the originator", "olga", user | views | originates},
		{"a past actor", "pat", user | views},
		{"the assignee", "abe", assignee},
		{"a viewer", "vic", viewer},
		{"a viewer by the data", "dana", user | views | northRows},
		{"a visibleTo reader", "cleo", viewer | cleared},
		{"a manager", "max", manager | allRows | writesRows},
		{"a manager by the data", "dora", manager},
		{"an administrator", "root", administrator | everyScope},
	} {
		callers = append(callers, caller{c.name, c.rights, o.bearer(o.key(c.user, "")), c.user + "@example.com"})
	}
	add := func(name string, r rights, b *graphtest.Browser) { callers = append(callers, caller{name, r, b, ""}) }

	for scope, allows := range map[string]rights{
		"READ": scopeRead, "WRITE": scopeRead | scopeWrite, "DEPLOY": scopeDeploy, "AUDIT": scopeAudit, "ADMIN": scopeDeploy | scopeAudit | scopeAdmin,
	} {
		add("an administrator's key for "+scope, administrator|allows, o.bearer(o.key("root", "scopes: "+scope)))
	}
	add("the cookie of a key for READ", administrator|scopeRead, o.cookie(o.key("root", "scopes: READ")))
	add("the assignee's cookie", assignee, o.cookie(o.key("abe", "")))
	add("a viewer's OIDC token", viewer, o.bearer(o.token("vic", time.Hour)))
	add("a manager's cookie by OIDC", manager, o.cookieByOIDC("dora"))

	revoked, expired, disabled := o.key("root", `label: "revoked"`), o.key("root", `label: "expired"`), o.key("gone", "")
	orphan, signedOut := o.cookie(revoked), o.cookie(o.key("root", ""))
	kept := signedOut.With("Cookie", signedOut.Jar.Cookies(o.url)[0].String())
	signedOut.Submit("/auth/logout", nil)
	o.root.Admin().Get(`mutation($id: ID!) { keyRevoke(id: $id) { id } userSet(id: "gone", input: { disabled: true }) { id } }`,
		vars{"id": o.root.Admin().Get(`{ keys { id label } }`).Get(`#(label=="revoked").id`).Str})
	o.sql("update routeslip.api_key set valid_until = now() - interval '1 hour' where label = 'expired'")
	for name, b := range map[string]*graphtest.Browser{
		"no key": graphtest.NewBrowser(o.t, o.URL), "an unknown key": o.bearer("rsk_" + strings.Repeat("A", 26)),
		"a revoked key": o.bearer(revoked), "an expired key": o.bearer(expired), "a disabled user": o.bearer(disabled),
		"the cookie of a revoked key": orphan, "a cookie that was signed out": kept,
		"an expired OIDC token": o.bearer(o.token("root", -time.Hour)), "the OIDC token of an outsider": o.bearer(o.token("outsider", time.Hour)),
	} {
		add(name, 0, b)
	}
	return callers
}

func (o *office) key(user, arguments string) string {
	return o.root.Admin().Get(`mutation { keyCreate(user: "` + user + `" ` + arguments + `) { token } }`).Get("token").Str
}

func (o *office) bearer(secret string) *graphtest.Browser {
	return graphtest.NewBrowser(o.t, o.URL).With("Authorization", "Bearer "+secret)
}

func (o *office) cookie(key string) *graphtest.Browser {
	b := graphtest.NewBrowser(o.t, o.URL)
	require.Equal(o.t, http.StatusOK, b.Submit("/auth/key", vars{"key": key}).Status)
	return b
}

func (o *office) cookieByOIDC(user string) *graphtest.Browser {
	o.provider.QueueUser(&mockoidc.MockUser{Subject: user, Email: user + "@example.com", EmailVerified: true})
	b := graphtest.NewBrowser(o.t, o.URL)
	b.Visit("/auth/login")
	return b
}

func (o *office) token(user string, life time.Duration) string {
	token, err := o.provider.Keypair.SignJWT(jwt.MapClaims{
		"iss": o.provider.Issuer(), "aud": o.provider.ClientID, "exp": time.Now().Add(life).Unix(), "sub": user, "email": user + "@example.com", "email_verified": true,
	})
	require.NoError(o.t, err)
	return token
}
