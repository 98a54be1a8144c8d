package admin

import (
	"context"
	"strconv"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store"
)

func (r resolver) Audit(ctx context.Context, actor, action, subject *string, first int, after *string) ([]AuditEntry, error) {
	before, limit, err := newestFirst(&first, after)
	filter := store.AuditFilter{Actor: directory.Fold(orZero(actor)), Action: orZero(action), Subject: orZero(subject)}
	if err != nil || value.CheckText(filter.Actor+filter.Action+filter.Subject) != nil {
		return nil, err
	}
	entries, err := r.db.Audit(ctx, filter, before, limit)
	list := make([]AuditEntry, len(entries))
	for i, e := range entries {
		list[i] = AuditEntry{ID: strconv.FormatInt(e.ID, 10), At: e.At.UTC(), Actor: optional(e.Actor), Action: e.Action, Subject: e.Subject, Change: e.Change}
		if e.Key != nil {
			list[i].Key = new(strconv.FormatInt(*e.Key, 10))
		}
	}
	return list, err
}
