package main

import (
	"errors"
	"time"

	"github.com/routeslip/routeslip/graph/signin"
)

type signInFlags struct {
	SessionLifetime string    `default:"12h" placeholder:"DURATION" help:"How long a browser stays signed in (default: ${default})."`
	OIDC            oidcFlags `embed:"" prefix:"oidc-" group:"Sign-in through OpenID Connect"`
}

type oidcFlags struct {
	Issuer             string   `placeholder:"URL" help:"The provider's issuer, exactly as its tokens have it."`
	ClientID           string   `placeholder:"ID" help:"The client that is registered there, with the redirect URI PUBLIC-URL/auth/callback."`
	ClientSecret       string   `placeholder:"SECRET" help:"The client's secret, unless it is a public client."`
	Scopes             []string `default:"profile,email" placeholder:"SCOPE" help:"The scopes to ask for beside openid (default: ${default})."`
	Audience           []string `placeholder:"AUDIENCE" help:"Audiences whose tokens work on the API, beside the client."`
	AddUsers           bool     `help:"Add people whom the directory lacks. Set it only if all whom the provider signs in belong here."`
	NameClaim          string   `default:"name" placeholder:"CLAIM" help:"The claim with a person's name (default: ${default})."`
	EmailClaim         string   `default:"email" placeholder:"CLAIM" help:"The claim with their e-mail address (default: ${default})."`
	EmailVerifiedClaim string   `default:"email_verified" placeholder:"CLAIM" help:"The claim that is true if that address is verified (default: ${default})."`
	GroupsClaim        string   `default:"groups" placeholder:"CLAIM" help:"The claim with their groups (default: ${default})."`
}

func (f signInFlags) signIn() (options signin.Options, err error) {
	if options.Lifetime, err = durationFlag("--session-lifetime", f.SessionLifetime, time.Minute); err != nil {
		return options, err
	}
	o := f.OIDC
	if o.Issuer == "" && o.ClientID != "" {
		return options, errors.New("--oidc-client-id needs --oidc-issuer")
	} else if o.Issuer == "" {
		return options, nil
	}
	options.OIDC = &signin.OIDC{
		Issuer: o.Issuer, ClientID: o.ClientID, ClientSecret: o.ClientSecret, Scopes: o.Scopes, Audiences: o.Audience, AddUsers: o.AddUsers,
		ClaimNames: signin.ClaimNames{Name: o.NameClaim, Email: o.EmailClaim, EmailVerified: o.EmailVerifiedClaim, Groups: o.GroupsClaim},
	}
	return options, options.OIDC.Check()
}
