package graph

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/inbound"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/graph/transport"
	"github.com/routeslip/routeslip/store"
)

// MaxHookBytes bounds the body of a webhook.
const MaxHookBytes = 1 << 20

func (s *Server) hook(w http.ResponseWriter, r *http.Request) error {
	entry, err := s.takeHook(r)
	if err == nil {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]any{"cursor": entry.Cursor.String()}) // the sender may have gone
	}
	return err
}

func (s *Server) takeHook(r *http.Request) (*bus.Entry, error) {
	event, err := s.gateway.Store.FindEvent(r.Context(), func(b *definition.Bus) *definition.EventType {
		if e := b.Events[r.PathValue("event")]; e != nil && e.Inbound.Secret != "" {
			return e
		}
		return nil
	})
	if event == nil {
		return nil, cmp.Or(err, error(fault.New(fault.NotFound, "there is no event of that name with a webhook")))
	}
	var read bytes.Buffer
	if err := transport.ReadAll(r.Context(), &read, r.Body, MaxHookBytes); err != nil {
		return nil, err
	}
	body := read.Bytes()
	if err := verifyHook(event, body, r.Header); err != nil {
		return nil, err
	}
	if err := transport.Weigh(r.Context(), body); err != nil {
		return nil, err
	}
	data, err := inbound.WebhookData(body, event.Fields().Type())
	if err != nil {
		return nil, err
	}
	key := fmt.Sprintf("webhook:%s:%x", event.Title, sha256.Sum256([]byte(r.Header.Get(webhooks.HeaderWebhookID))))
	entry, err := s.gateway.Store.Raise(r.Context(), world.Session{}, event.Title, machine.Raise{Data: data}, key)
	if fault.CodeOf(err) == fault.Conflict {
		return nil, fault.New(fault.Conflict, "the webhook-id was already used for other data")
	}
	return entry, err
}

// verifyHook takes any of several secrets, so that one can be replaced with no
// gap. With none it answers so that the sender tries again later.
func verifyHook(event *definition.EventType, body []byte, header http.Header) error {
	var refusal error
	for secret := range strings.FieldsSeq(store.WebhookSecret(event)) {
		if verifier, err := webhooks.NewWebhook(secret); err == nil {
			if refusal = verifier.Verify(body, header); refusal == nil {
				return nil
			}
		}
	}
	switch {
	case refusal == nil:
		slog.Error("a webhook was refused: its secret is not set, or is not base64", "event", event.Title, "variable", "ROUTESLIP_SECRET_"+strings.ToUpper(event.Inbound.Secret))
		return fault.New(fault.Unavailable, "this node has no usable secret for the webhook")
	case errors.Is(refusal, webhooks.ErrRequiredHeaders):
		return fault.New(fault.Unauthenticated, "the headers webhook-id, webhook-timestamp and webhook-signature are required")
	case errors.Is(refusal, webhooks.ErrNoMatchingSignature):
		return fault.New(fault.Unauthenticated, "the signature does not match")
	}
	return fault.New(fault.Unauthenticated, "the webhook-timestamp must be in seconds since 1970, and within five minutes of now")
}
