package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
)

// Paths returns the ways that instances have come, of those that the caller has already been given.
func (v *View) Paths(ctx context.Context, ids []ident.ID) (map[ident.ID]*machine.Path, error) {
	paths := make(map[ident.ID]*machine.Path, len(ids))
	for _, id := range ids {
		paths[id] = machine.NewPath()
	}
	s := &statement{View: v, pinned: true}
	// A loop repeats its events' data, so a long history comes to few rows.
	rows := s.query(ctx, "select instance_id, kind, data, count(*) from event where instance_id"+s.amongIDs(ids)+
		" and kind = any("+s.args.Bind(machine.PathKinds, "text[]")+") group by 1, 2, 3")
	var id, count int64
	var kind string
	var data []byte
	_, err := pgx.ForEachRow(rows, []any{&id, &kind, &data, &count}, func() error {
		return paths[ident.ID(id)].Add(machine.Kind(kind), data, count)
	})
	return paths, err
}
