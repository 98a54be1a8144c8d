package store

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/outbound"
)

// LinkPath and a token make the path of a link.
const LinkPath = "/links/"

// How long links last.
const (
	actionLinkLife      = 14 * 24 * time.Hour
	unsubscribeLinkLife = 90 * 24 * time.Hour
)

// The refusals of a token.
var (
	ErrLinkAltered = fault.New(fault.NotFound, "this link is not valid; check that all of it was copied from the mail")
	ErrLinkExpired = fault.New(fault.Conflict, "this link has expired")
)

// Link lets whoever has it do one thing as one user: take an action on a task, or end a subscription.
type Link struct {
	User         string   `json:"u"`
	Task         string   `json:"t,omitempty"`
	Action       string   `json:"a,omitempty"`
	Subscription ident.ID `json:"s,omitempty"`
	Expires      int64    `json:"e"` // in Unix time
}

// DigestWriter makes a subscription's mail with the rights that its user has now, or nil if nothing is left of it.
type DigestWriter func(ctx context.Context, sub *Subscription, found Findings, unsubscribe string) (*outbound.Mail, error)

// Post is what a node needs for notifications: the key of links, and where they lead.
type Post struct {
	key []byte
	// base and write are settled when opened closes.
	base   string
	write  DigestWriter
	opened chan struct{}
}

// Post returns that of a store that is at Work.
func (s *Store) Post() *Post { return s.post }

func (s *Store) newPost(ctx context.Context, publicURL string) (*Post, error) {
	u, err := url.Parse(publicURL)
	if publicURL != "" && (err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || strings.ContainsAny(publicURL, "?# ")) {
		return nil, fmt.Errorf("the public URL must be like https://work.example.com, not %q", publicURL)
	}
	p := &Post{base: strings.TrimRight(publicURL, "/"), opened: make(chan struct{})}
	return p, s.internal.QueryRow(ctx, "select link_key from post").Scan(&p.key)
}

// Open lets notifications go out. Their links begin with base, unless there is a PublicURL.
func (p *Post) Open(base string, write DigestWriter) {
	p.base, p.write = cmp.Or(p.base, base), write
	close(p.opened)
}

func (p *Post) awaitOpen(ctx context.Context) error {
	select {
	case <-p.opened:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *Post) signature(payload string) string {
	mac := hmac.New(sha256.New, p.key)
	mac.Write([]byte(payload))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// URL signs a link. The Post must be open.
func (p *Post) URL(l Link) string {
	text, _ := json.Marshal(l)
	payload := base64.RawURLEncoding.EncodeToString(text)
	return p.base + LinkPath + payload + "." + p.signature(payload)
}

// Read returns the link whose URL ends in the token.
func (p *Post) Read(token string) (l Link, _ error) {
	payload, signature, _ := strings.Cut(token, ".")
	text, err := base64.RawURLEncoding.DecodeString(payload)
	switch {
	case !hmac.Equal([]byte(signature), []byte(p.signature(payload))) || err != nil || json.Unmarshal(text, &l) != nil:
		return Link{}, ErrLinkAltered
	case time.Now().Unix() >= l.Expires:
		return Link{}, ErrLinkExpired
	}
	return l, nil
}
