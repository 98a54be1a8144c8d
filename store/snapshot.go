package store

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/store/sqlb"
)

// snapshot is a World with the tables of its processes.
type snapshot struct {
	*world.World
	layouts map[string]*layout
	// tags is an array of the tags of all rights that follow the data.
	tags string
	// matches is what matchesOf gives.
	matches map[string][][]string
}

// World returns what this node knows now.
func (s *Store) World() *world.World { return s.current.Load().World }

// syncTo calls Sync if this node has not reached the epoch.
func (s *Store) syncTo(ctx context.Context, epoch int64) error {
	if s.World().Epoch >= epoch {
		return nil
	}
	return s.Sync(ctx)
}

// Sync brings World up to date with every change that has committed.
func (s *Store) Sync(ctx context.Context) error {
	s.syncing.Lock()
	defer s.syncing.Unlock()
	old := s.current.Load()
	if old == nil {
		old = &snapshot{World: &world.World{Directory: &directory.Directory{}}}
	}
	next := &snapshot{World: new(*old.World), layouts: old.layouts, tags: old.tags, matches: old.matches}
	var versions []storedVersion
	err := pgx.BeginTxFunc(ctx, s.internal, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) (err error) {
		var later bool
		if err := tx.QueryRow(ctx, "select epoch, generation, format > $1 from head", KnownFormat().array()).Scan(&next.Epoch, &next.Generation, &later); err != nil || next.Epoch == old.Epoch {
			return err
		}
		if later {
			wake(s.superseded)
			return ErrSuperseded
		}
		if next.Generation != old.Generation {
			if versions, err = readVersions(ctx, tx); err != nil {
				return err
			}
		}
		if next.Shared, err = readShared(ctx, tx, old.Shared); err != nil {
			return err
		}
		return next.readPeople(ctx, tx, old.Epoch)
	})
	if err != nil || next.Epoch == old.Epoch {
		return err
	}
	if next.Generation != old.Generation {
		if err := next.loadCatalog(versions, old.Catalog); err != nil {
			return err
		}
		if next.Shared.Bus, err = definition.LoadBus(next.Shared.Sources, next.Catalog); err != nil {
			return err
		}
		if s.options.Prepare != nil {
			if err := s.options.Prepare(next.World); err != nil {
				return err
			}
		}
	} else {
		next.Shared.Bus = old.Shared.Bus
	}
	s.current.Store(next)
	s.signal()
	return nil
}

func (n *snapshot) readPeople(ctx context.Context, tx pgx.Tx, since int64) error {
	rows, _ := tx.Query(ctx, "select id, profile, disabled, manual, absence from account where epoch > $1", since)
	accounts, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (a directory.Account, err error) {
		return a, row.Scan(&a.ID, &a.Profile, &a.Disabled, &a.Manual, &a.Absence)
	})
	if n.Directory = n.Directory.With(accounts); err != nil || since == 0 {
		return err // a starting node has no sessions to end
	}
	rows, _ = tx.Query(ctx, "select id from api_key where revoked_epoch > $1", since)
	keys, err := pgx.CollectRows(rows, pgx.RowTo[int64])
	if len(keys) > 0 {
		revoked := map[int64]bool{}
		maps.Copy(revoked, n.Revoked)
		for _, key := range keys {
			revoked[key] = true
		}
		n.Revoked = revoked
	}
	return err
}

type storedVersion struct {
	Process string
	Version int
	Source  string
	Pending []indexColumn
}

func readVersions(ctx context.Context, tx pgx.Tx) ([]storedVersion, error) {
	rows, _ := tx.Query(ctx, `select process, version, source, pending
		from process_version join process on name = process where not retired order by process, version`)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[storedVersion])
}

// loadCatalog parses only the versions that the old catalog lacks, and keeps the lineages that have not changed.
func (n *snapshot) loadCatalog(stored []storedVersion, old definition.Catalog) error {
	versions, pending := map[string][]*definition.Version{}, map[string][]indexColumn{}
	for _, row := range stored {
		var v *definition.Version
		if known := old[row.Process]; known != nil {
			v = known.Version(row.Version)
		}
		if v == nil {
			p, err := definition.Load(fmt.Sprintf("%s version %d", row.Process, row.Version), row.Source)
			if err != nil {
				return err
			}
			v = &definition.Version{Process: p, Number: row.Version}
		}
		versions[row.Process], pending[row.Process] = append(versions[row.Process], v), row.Pending
	}
	layouts := n.layouts
	n.Catalog, n.layouts = definition.Catalog{}, map[string]*layout{}
	var tags []int64
	for name, list := range versions {
		lineage, l := old[name], layouts[name]
		if lineage == nil || !slices.Equal(lineage.Versions, list) {
			lineage = definition.NewLineage(list)
		}
		if l == nil || l.Lineage != lineage || len(l.kept) > len(l.ready) || len(pending[name]) > 0 {
			l = newLayout(lineage, pending[name])
		}
		n.Catalog[name], n.layouts[name] = lineage, l
		tags = append(tags, n.Catalog[name].Access().Tags()...)
	}
	n.tags, n.matches = sqlb.Numbers(tags), matchesOf(n.Catalog)
	return nil
}

// control is a transaction that changes the World.
type control struct {
	pgx.Tx
	epoch int64
	// world is exactly what the database held when the transaction began.
	world *world.World
}

// lockLog waits for the writes in flight, and keeps others out until commit,
// after which they fail until they have synced. It should come last.
func (c *control) lockLog(ctx context.Context) error {
	_, err := c.Exec(ctx, "select lock_log($1)", c.epoch)
	return err
}

// change runs apply in a control transaction, and then syncs this node.
func (s *Store) change(ctx context.Context, apply func(*control) error) error {
	err := pgx.BeginFunc(ctx, s.planned, func(tx pgx.Tx) error {
		c := &control{Tx: tx}
		// The row lock lets one control transaction run at a time.
		if err := tx.QueryRow(ctx, "update head set epoch = epoch + 1 returning epoch").Scan(&c.epoch); err != nil {
			return err
		}
		if err := s.syncTo(ctx, c.epoch-1); err != nil {
			return err
		}
		c.world = s.World()
		if err := apply(c); err != nil {
			return err
		}
		return c.lockLog(ctx)
	})
	if err != nil {
		return err
	}
	return s.Sync(context.WithoutCancel(ctx))
}
