package admin

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/graph/transport"
	"github.com/routeslip/routeslip/store"
)

func keyOf(k store.Key) *Key {
	key := &Key{
		ID: strconv.FormatInt(k.ID, 10), User: k.User, Label: k.Label,
		CreatedAt: k.CreatedAt.UTC(), ExpiresAt: optionalTime(k.Until), RevokedAt: optionalTime(orZero(k.RevokedAt)),
	}
	for _, name := range k.Scopes().Names() {
		key.Scopes = append(key.Scopes, Scope(strings.ToUpper(name)))
	}
	return key
}

func (r resolver) Keys(ctx context.Context, user *string, first *int, after *string) ([]Key, error) {
	before, limit, err := newestFirst(first, after)
	if err != nil {
		return nil, err
	}
	var id string
	if user != nil {
		if id, err = directory.UserID(*user); err != nil {
			return nil, fault.Within("user", err)
		}
	}
	keys, err := r.db.Keys(ctx, id, before, limit)
	list := make([]Key, len(keys))
	for i, k := range keys {
		list[i] = *keyOf(k)
	}
	return list, err
}

func (r resolver) KeyCreate(ctx context.Context, user, label string, given []Scope, expiresAt *time.Time) (_ *NewKey, err error) {
	maker := transport.Session(ctx)
	scopes, until := maker.Scopes(), maker.Until
	if given != nil {
		names := make([]string, len(given))
		for i, scope := range given {
			names[i] = string(scope)
		}
		if scopes, err = world.ParseScopes(names); err != nil {
			return nil, err
		}
	}
	if expiresAt != nil {
		if until = *expiresAt; until.IsZero() { // which would mean never
			return nil, fault.Input("expiresAt", "must be a moment in the future")
		}
	}
	key, token, err := r.db.CreateKey(ctx, maker, store.KeyRequest{User: user, Label: label, Grant: world.NewGrant(scopes, until)})
	if err != nil {
		return nil, err
	}
	return &NewKey{Key: keyOf(key), Token: token}, nil
}

func (r resolver) KeyRevoke(ctx context.Context, id string) (*Key, error) {
	number, _ := strconv.ParseInt(id, 10, 64) // zero is no key's id
	keys, err := r.db.RevokeKeys(ctx, transport.Session(ctx), number)
	if err != nil {
		return nil, err
	}
	return keyOf(keys[0]), nil
}
