package store

import (
	"context"
	"log/slog"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/definition"
)

// FindEvent returns what find does, which may be nil. It asks again before it
// gives up, since another node may have just deployed the event.
func (s *Store) FindEvent(ctx context.Context, find func(*definition.Bus) *definition.EventType) (*definition.EventType, error) {
	if e := find(&s.World().Shared.Bus); e != nil {
		return e, nil
	}
	err := s.Sync(ctx)
	return find(&s.World().Shared.Bus), err
}

// WebhookSecret returns this node's secret for an event's webhooks, or "".
func WebhookSecret(e *definition.EventType) string { return secret(e.Inbound.Secret) }

// DiscardUnheld removes those of some new files that nothing holds, without waiting for a sweep.
func (f *Files) DiscardUnheld(ctx context.Context, ids []string) {
	if len(ids) == 0 {
		return
	}
	rows, _ := f.store.planned.Query(ctx, "select id from litter where file_id = any($1)", ids)
	litter, err := pgx.CollectRows(rows, pgx.RowTo[int64])
	if err != nil {
		slog.Warn("unused files wait for a later sweep", "error", err)
	}
	f.clearNow(ctx, litter)
}

// ReleaseEventFiles makes the events up to a cursor let go of their files, whether
// the log still has those events or not. A sweep then removes what no instance
// holds. A file that a policy or a listener may still need stays until a later call.
func (s *Store) ReleaseEventFiles(ctx context.Context, upTo bus.Cursor) error {
	_, err := s.planned.Exec(ctx, `with unlinked as (
			delete from file_link l where instance_id = 0
				and not exists (select from event e where e.instance_id = 0 and strpos(data, '"contentType"') > 0 and files_in(data) @> array[l.file_id collate "default"]
					and (e.process = l.process and (seq > $1 or seq in (select seq from pending where seq <= $1))) is true offset 0)
				and file_id not in (select unnest(files_in(flow || data)) from policy_run)
			returning file_id)
		insert into litter (file_id, in_blob, due) select file_id, in_blob, now() from file where file_id in (select file_id from unlinked)`, int64(upTo))
	return err
}
