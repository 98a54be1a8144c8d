package store

import (
	"context"
	"log/slog"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
)

// planPrune finds what the plan's projects no longer hold, and returns what is known without it.
func (b builder) planPrune(ctx context.Context, p *Plan) (_ definition.Catalog, _ *definition.Shared, err error) {
	rows, _ := b.conn.Query(ctx, "select kind, name, project from holding order by 1, 2")
	before, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (h definition.Holding, err error) {
		return h, row.Scan(&h.Kind, &h.Name, &h.Project)
	})
	if err != nil {
		return nil, nil, err
	}
	p.dropped, p.Pruned = p.Project.Leftovers(before)
	catalog, shared := definition.Without(p.Before.Catalog, p.Before.Shared, p.Pruned)
	return catalog, shared, p.checkEmpty(ctx, b.conn)
}

func (p *Plan) prunedProcesses() (names []string) {
	for _, d := range p.Pruned {
		if d.Kind == "process" {
			names = append(names, d.Name)
		}
	}
	return names
}

func (p *Plan) checkEmpty(ctx context.Context, db querier) error {
	rows, _ := db.Query(ctx, "select name from unnest($1::text[]) name where exists (select from instance where process = name)", p.prunedProcesses())
	inUse, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if len(inUse) > 0 {
		return fault.New(fault.Conflict, "the process %s cannot be pruned, since it has stored instances: erase them, or keep its file", inUse[0])
	}
	return err
}

// putHoldings must hold the log's lock, so that no instance starts after the
// check. A pruned process keeps its retired versions, so that no number is used twice.
func (c *control) putHoldings(ctx context.Context, p *Plan) error {
	batch := &pgx.Batch{}
	var kinds, names, projects []string
	for _, h := range p.Project.Holdings {
		kinds, names, projects = append(kinds, h.Kind), append(names, h.Name), append(projects, h.Project)
	}
	batch.Queue("insert into holding select * from unnest($1::text[], $2::text[], $3::text[]) on conflict do nothing", kinds, names, projects)
	for _, h := range p.dropped {
		batch.Queue("delete from holding where kind = $1 and name = $2 and project = $3", h.Kind, h.Name, h.Project)
	}
	for _, d := range p.Pruned {
		batch.Queue("delete from shared where kind = $1 and concat_ws('/', nullif(project, ''), name) = $2", d.Kind, d.Name)
		if lane := definition.PolicyPrefix + d.Name; d.Kind == "policy" {
			batch.Queue("with runs as (delete from policy_run where policy = $1) delete from pending where lane = $1", lane)
		}
	}
	if len(p.Pruned) > 0 {
		batch.Queue("delete from start_draft where process = any($1)", p.prunedProcesses())
		if err := p.checkEmpty(ctx, c); err != nil {
			return err
		}
		batch.Queue("update process_version set used = false, retired = true where process = any($1)", p.prunedProcesses())
		batch.Queue("update head set generation = epoch")
	}
	return c.SendBatch(ctx, batch).Close()
}

// renumber lets a process that was pruned go on from its last version.
func (b builder) renumber(ctx context.Context, p *Plan) error {
	for i, l := range p.Processes {
		if p.Before.Catalog[l.Name] != nil {
			continue
		}
		next := *l.Newest
		if err := b.conn.QueryRow(ctx, "select coalesce(max(version), 0) + 1 from process_version where process = $1", l.Name).Scan(&next.Number); err != nil {
			return err
		}
		p.Processes[i] = definition.NewLineage([]*definition.Version{&next})
		p.Catalog[l.Name] = p.Processes[i]
	}
	return nil
}

// dropPruned removes the tables of pruned processes, which are empty.
func (b builder) dropPruned(ctx context.Context, p *Plan) {
	for _, name := range p.prunedProcesses() {
		l := newLayout(p.Before.Catalog[name], nil)
		if err := b.briefly(ctx, "drop table "+l.index+", "+l.open); err != nil {
			slog.Warn("cannot remove the tables of a pruned process", "process", name, "error", err)
		}
	}
}
