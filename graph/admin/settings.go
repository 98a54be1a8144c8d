package admin

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/routeslip/routeslip/graph/transport"
)

func (r resolver) setting(name string) *Setting {
	s := r.db.World().Shared.Settings[name]
	return &Setting{Name: name, Value: json.RawMessage(s.Value), JSON: string(s.Value), FileJSON: string(s.First)}
}

func (r resolver) Settings(context.Context) (settings []Setting, _ error) {
	for _, name := range slices.Sorted(maps.Keys(r.db.World().Shared.Settings)) {
		settings = append(settings, *r.setting(name))
	}
	return settings, nil
}

func (r resolver) SettingSet(ctx context.Context, name string, value any) (*Setting, error) {
	if err := r.db.SetSetting(ctx, transport.Session(ctx), name, value); err != nil {
		return nil, err
	}
	return r.setting(name), nil
}

func (r resolver) Mail(context.Context) (mail []Mail, _ error) {
	if r.caught != nil {
		for _, m := range r.caught.Caught() {
			mail = append(mail, Mail{At: m.CaughtAt.UTC(), To: m.To, Subject: m.Subject, Body: m.Body})
		}
	}
	return mail, nil
}
