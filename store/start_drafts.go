package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// draftedFileLife is how long an upload is kept after a start draft that has it was last saved.
const draftedFileLife = 30 * 24 * time.Hour

// StartDraft is what a user has typed into a start form. Its data is any JSON, since it need not be valid yet.
type StartDraft struct {
	Process, Data string
	SavedAt       time.Time
}

// StartDrafts returns a user's for a process or, for "", for all.
func (s *Store) StartDrafts(ctx context.Context, user, process string) ([]StartDraft, error) {
	rows, _ := s.planned.Query(ctx, "select process, data, saved_at from start_draft where account = $1 and $2 in ('', process) order by process", user, process)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[StartDraft])
}

// SaveStartDraft replaces a user's draft for a process.
func (s *Store) SaveStartDraft(ctx context.Context, user string, d StartDraft) error {
	_, err := s.planned.Exec(ctx, `with kept as (
			update litter set due = $5 where file_id = any(array(select file_id from file where file_id = any(files_in($3)) and uploader = $1)))
		insert into start_draft (account, process, data, saved_at) values ($1, $2, $3, $4)
		on conflict (account, process) do update set data = excluded.data, saved_at = excluded.saved_at`,
		user, d.Process, d.Data, d.SavedAt, d.SavedAt.Add(draftedFileLife))
	return err
}

// DropStartDraft removes a user's draft for a process, if there is one.
func (s *Store) DropStartDraft(ctx context.Context, user, process string) error {
	_, err := s.planned.Exec(ctx, "delete from start_draft where account = $1 and process = $2", user, process)
	return err
}
