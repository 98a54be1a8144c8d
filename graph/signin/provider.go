package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
	"golang.org/x/sync/singleflight"

	"github.com/routeslip/routeslip/engine/fault"
)

// defaultReread bounds how long a signing key that the provider has withdrawn is trusted: go-oidc keeps one for ever.
const defaultReread = 10 * time.Minute

// algorithms has all those with a public key. The provider lists only those of its ID tokens, and may sign access tokens with another.
var algorithms = []string{oidc.RS256, oidc.RS384, oidc.RS512, oidc.ES256, oidc.ES384, oidc.ES512, oidc.PS256, oidc.PS384, oidc.PS512, oidc.EdDSA}

// OIDC names a provider, and says how to read what it says.
type OIDC struct {
	Issuer, ClientID, ClientSecret string
	// Scopes are asked for beside openid.
	Scopes []string
	// Audiences are those, beside the client, whose tokens work on the API.
	Audiences []string
	// AddUsers lets in people whom the directory lacks. With a public issuer that is anyone.
	AddUsers bool
	// Reread is how long the provider's configuration and keys are kept. Zero is 10 minutes.
	Reread time.Duration
	ClaimNames
}

// Check tells what is wrong with the settings. It does not call the provider.
func (o OIDC) Check() error {
	if issuer, err := url.Parse(o.Issuer); err != nil || !secure(issuer) || strings.ContainsAny(o.Issuer, "?#") {
		return fmt.Errorf("the OIDC issuer must be an https URL, or http on this machine, with no query, not %q", o.Issuer)
	}
	if issuer, _, whole := strings.Cut(o.Issuer, "/.well-known/"); whole {
		return fmt.Errorf("the OIDC issuer must be given without /.well-known/…, as %q", issuer)
	}
	if o.ClientID == "" {
		return errors.New("an OIDC issuer needs a client id")
	}
	return nil
}

// provider is found when it is first needed, so that a node starts, and keys work, while it is away.
type provider struct {
	OIDC
	client  *http.Client
	finding singleflight.Group
	found   atomic.Pointer[endpoints]
}

// endpoints is what the provider has said of itself.
type endpoints struct {
	*oidc.Provider
	verifier *oidc.IDTokenVerifier
	// oauth is shared, since it remembers how the provider takes the client's secret.
	oauth *oauth2.Config
	// namesItself reports that its redirects carry iss (RFC 9207).
	namesItself bool
	read        time.Time
}

var errProviderAway = fault.New(fault.Unavailable, "the OIDC provider cannot be reached; the server's log has the cause")

// find goes on with what it has for another while if the provider is away.
func (p *provider) find() (*endpoints, error) {
	if found := p.found.Load(); found != nil && time.Since(found.read) < cmp.Or(p.Reread, defaultReread) {
		return found, nil
	}
	_, err, _ := p.finding.Do("", func() (any, error) {
		found, err := p.discover()
		if err != nil {
			slog.Error("cannot read the OIDC provider's configuration", "issuer", p.Issuer, "error", brief(err))
			if found = p.found.Load(); found == nil {
				return nil, errProviderAway
			}
		}
		next := *found
		next.read = time.Now()
		p.found.Store(&next)
		return nil, nil
	})
	return p.found.Load(), err
}

func (p *provider) discover() (*endpoints, error) {
	found, err := oidc.NewProvider(oidc.ClientContext(context.Background(), p.client), p.Issuer)
	if err != nil {
		return nil, err
	}
	var said struct {
		Methods     []string `json:"token_endpoint_auth_methods_supported"`
		NamesItself bool     `json:"authorization_response_iss_parameter_supported"`
	}
	if err := found.Claims(&said); err != nil {
		return nil, err
	}
	endpoint := found.Endpoint()
	// The client checks the other endpoints as it calls them. An issuer of tokens alone has none for browsers.
	if page, err := url.Parse(endpoint.AuthURL); endpoint.AuthURL != "" && (err != nil || !secure(page)) {
		return nil, fmt.Errorf("its authorization endpoint %w", errInsecure)
	}
	endpoint.AuthStyle = p.authStyle(said.Methods)
	return &endpoints{
		Provider: found, namesItself: said.NamesItself,
		verifier: found.Verifier(&oidc.Config{SkipClientIDCheck: true, SupportedSigningAlgs: algorithms}), // verify checks the audience
		oauth:    &oauth2.Config{ClientID: p.ClientID, ClientSecret: p.ClientSecret, Endpoint: endpoint, Scopes: append([]string{oidc.ScopeOpenID}, p.Scopes...)},
	}, nil
}

// authStyle leaves oauth2 to try both ways only where both may be right: it
// sends the code twice for that, and a code may be good for one attempt.
func (p *provider) authStyle(methods []string) oauth2.AuthStyle {
	switch inHeader, inForm := slices.Contains(methods, "client_secret_basic"), slices.Contains(methods, "client_secret_post"); {
	case p.ClientSecret == "" || inForm && !inHeader:
		return oauth2.AuthStyleInParams
	case inHeader && !inForm:
		return oauth2.AuthStyleInHeader
	}
	return oauth2.AuthStyleAutoDetect
}
