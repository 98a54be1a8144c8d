package store

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/world"
)

// Deployment is a request to make a project's files take effect.
type Deployment struct {
	Name   string
	Files  []definition.File
	By     world.Session
	DryRun bool
	// Prune removes the documents that its projects held and no longer do.
	Prune bool
	// Review may refuse the plan. Otherwise it fills in its Changes and SchemaChanges, for the record.
	Review func(*Plan) error
}

// Plan is what a deployment changes.
type Plan struct {
	Before  *world.World
	Project *definition.Project
	Catalog definition.Catalog
	// Processes are those that get a new version.
	Processes []*definition.Lineage
	Accounts  []directory.Account
	Pruned    []definition.Document
	// Changes and SchemaChanges are what Review said.
	Changes, SchemaChanges []string

	used    map[versionKey]bool
	dropped []definition.Holding
}

type versionKey struct {
	Process string
	Version int
}

// errOvertaken means that a plan rests on something that has changed since.
var errOvertaken = errors.New("the deployment was overtaken")

// Deploy takes effect as a whole or not at all. Until its last transaction the
// old definitions serve, and one that was interrupted can be run again.
func (s *Store) Deploy(ctx context.Context, d Deployment) (*Plan, error) {
	conn, disconnect, err := s.connectFor(ctx, d)
	if err != nil {
		return nil, err
	}
	defer disconnect()
	b := builder{s, conn}
	for {
		plan, err := b.plan(ctx, d)
		if err != nil || d.DryRun {
			return plan, err
		}
		err = b.carryOut(ctx, d, plan)
		if b.tidy(ctx, plan); err == nil {
			b.dropPruned(ctx, plan)
			s.memories.Store(d.Name, plan.Project.Memory)
		}
		if !errors.Is(err, errOvertaken) {
			return plan, err
		}
	}
}

// connectFor waits for other deployments, unless d changes nothing.
func (s *Store) connectFor(ctx context.Context, d Deployment) (_ *pgx.Conn, disconnect func(), _ error) {
	if !d.DryRun {
		return s.lock(ctx, deployLock)
	}
	conn, err := s.connect(ctx)
	return conn, func() { _ = conn.Close(context.WithoutCancel(ctx)) }, err
}

func (b builder) plan(ctx context.Context, d Deployment) (_ *Plan, err error) {
	if err := b.store.Sync(ctx); err != nil {
		return nil, err
	}
	p := &Plan{Before: b.store.World()}
	earlier, _ := b.store.memories.Load(d.Name)
	memory, _ := earlier.(*definition.Memory)
	if p.Project, err = definition.Reread(d.Files, p.Before.Shared, b.store.describer(ctx), memory); err != nil {
		return nil, err
	}
	catalog := p.Before.Catalog
	if d.Prune {
		var shared *definition.Shared
		if catalog, shared, err = b.planPrune(ctx, p); err == nil {
			p.Project, err = definition.Reread(d.Files, shared, b.store.describer(ctx), p.Project.Memory)
		}
		if err != nil {
			return nil, err
		}
		p.Project.Prunes = true
	}
	if p.used, err = usedVersions(ctx, b.conn); err != nil {
		return nil, err
	}
	p.Catalog, p.Processes, err = p.Project.Deployed(catalog, func(process string, version int) bool {
		return p.used[versionKey{process, version}]
	})
	if err == nil && len(p.Pruned) > 0 {
		err = p.Catalog.CheckUses(p.Project.Shared)
	}
	if err == nil {
		err = b.renumber(ctx, p)
	}
	if err != nil {
		return nil, err
	}
	listings, err := b.store.readListings(ctx, b.conn)
	if err != nil {
		return nil, err
	}
	p.Accounts, _ = p.Project.Relist(p.Before.Directory, listings)
	return p, d.Review(p)
}

func usedVersions(ctx context.Context, db querier) (map[versionKey]bool, error) {
	rows, _ := db.Query(ctx, "select process, version from process_version where used")
	used := map[versionKey]bool{}
	var key versionKey
	_, err := pgx.ForEachRow(rows, []any{&key.Process, &key.Version}, func() error { used[key] = true; return nil })
	return used, err
}

func (b builder) carryOut(ctx context.Context, d Deployment, p *Plan) error {
	var regrants []refreshJob
	for _, l := range p.Processes {
		if old := p.Before.Catalog[l.Name]; old != nil && l.Access().Grants != nil && !slices.Equal(old.Access().Tags(), l.Access().Tags()) {
			regrants = append(regrants, refreshJob{Process: l.Name})
		}
		if err := b.build(ctx, b.store.current.Load().layouts[l.Name], newLayout(l, nil)); err != nil {
			return err
		}
	}
	by := author{d.By, "deploy"}
	err := b.store.administer(ctx, by, func(c *control) error {
		// If the lock was lost with its connection, another deployment may have undone what was built.
		if err := b.exec(ctx, "select"); err != nil {
			return err
		}
		if err := by.record(ctx, c, p.audited(d.Name)...); err != nil {
			return err
		}
		if err := b.store.relist(ctx, c, by, p.Project); err != nil {
			return err
		}
		if err := c.putShared(ctx, p.Project.Shared); err != nil {
			return err
		}
		if err := c.putSchedules(ctx, p.Project.Shared); err != nil {
			return err
		}
		for _, j := range regrants {
			if err := enqueue(ctx, c.Conn(), job{j, time.Now().Add(refreshBackstop)}); err != nil {
				return err
			}
		}
		if err := c.putViews(ctx, p.Catalog); err != nil {
			return err
		}
		return c.putVersions(ctx, d, p)
	})
	// Rights that follow the data by an old rule have ended with the switch. Those by a new one are given now.
	for _, j := range regrants {
		if err == nil {
			err = b.store.refreshAll(ctx, j)
		}
	}
	return err
}

// putVersions holds the log's lock, so that no instance can start on a version
// between the check that it is unused and its retirement.
func (c *control) putVersions(ctx context.Context, d Deployment, p *Plan) error {
	if err := c.lockLog(ctx); err != nil {
		return err
	}
	if err := c.putHoldings(ctx, p); err != nil {
		return err
	}
	used, err := usedVersions(ctx, c)
	if err != nil {
		return err
	}
	batch := &pgx.Batch{}
	for _, l := range p.Processes {
		if key := (versionKey{l.Name, l.Newest.Number - 1}); used[key] != p.used[key] {
			return errOvertaken
		}
		var kept []int
		for _, v := range l.Versions {
			kept = append(kept, v.Number)
		}
		batch.Queue("insert into process values ($1) on conflict (name) do update set pending = '[]'", l.Name)
		batch.Queue("update process_version set retired = true where process = $1 and version <> all($2)", l.Name, kept)
		batch.Queue("insert into process_version values ($1, $2, $3)", l.Name, l.Newest.Number, l.Newest.Source)
	}
	if len(p.Processes) > 0 {
		batch.Queue("update head set generation = epoch")
	}
	if len(p.Changes) > 0 {
		batch.Queue("insert into deployment (project, actor, changes, schema_changes) values ($1, $2, $3, coalesce($4::text[], '{}'))", d.Name, d.By.User, p.Changes, p.SchemaChanges)
	}
	return c.SendBatch(ctx, batch).Close()
}

// tidy removes what the versions that now serve do not need, whether this
// deployment took effect or not, and what one that was cut off has left.
func (b builder) tidy(ctx context.Context, p *Plan) {
	// A switch whose answer was lost may have committed, or be about to. By the old layouts, its indexes would go.
	if b.exec(ctx, "select from head for share") != nil || b.store.Sync(ctx) != nil {
		return
	}
	for _, l := range b.store.current.Load().layouts {
		if len(l.kept) == len(l.ready) && p.Catalog[l.Name] == p.Before.Catalog[l.Name] {
			continue
		}
		err := b.dropUnusedIndexes(ctx, l)
		if err == nil && len(l.kept) > len(l.ready) {
			err = b.setPending(ctx, l.Name, nil)
		}
		if err != nil && ctx.Err() == nil {
			slog.Warn("cannot remove unused indexes", "process", l.Name, "error", err)
		}
	}
}

// DeploymentRecord is a deployment that changed something.
type DeploymentRecord struct {
	ID                     int64
	Project                string
	At                     time.Time
	Actor                  string
	Changes, SchemaChanges []string
}

// Deployments returns the deployments before the one with an id, newest first.
func (s *Store) Deployments(ctx context.Context, before int64, limit int) ([]DeploymentRecord, error) {
	rows, _ := s.planned.Query(ctx, "select id, project, at, actor, changes, schema_changes from deployment where id < $2 order by id desc limit $1", limit, before)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[DeploymentRecord])
}
