package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/store/sqlb"
)

var (
	runState  = columnList("run_id bigint, step bigint, policy text, instance_id bigint, dead boolean, data text, flow text")
	insertRun = sqlb.Insert("policy_run", runState, "")
	// A run is deleted and, unless it has ended, inserted again.
	deleteRun = sqlb.Delete("policy_run", runState[:2]).OrElse(lostUpdate)
	insertTry = sqlb.Insert("pending", columnList("lane text, due timestamptz, seq bigint, instance_id bigint"), "")
)

// addTransient stores a policy's run, if it has not ended, and lets an event hold its files.
func (t *transaction) addTransient(process *definition.Lineage, e *entry) {
	in, id := e.after, int64(e.after.ID)
	if e.before != nil {
		t.add(locking, deleteRun, id, e.step)
	}
	if in.Flow.Trigger == nil && e.before == nil {
		for _, a := range e.attached {
			t.add(inserting, insertLink, a.File, int64(0), "", a.Field, in.Process)
		}
	}
	if in.Finished() {
		return
	}
	flow, _ := json.Marshal(in.Flow)
	t.add(inserting, insertRun, id, e.step+1, in.Process, int64(in.Flow.Trigger.Ref.Instance), strconv.FormatBool(in.State == machine.Failed),
		process.Newest.Fields.Type().Append(nil, in.Data), flow)
	for _, at := range e.tries {
		t.add(inserting, insertTry, in.Process, at, int64(0), id)
	}
}

// readRuns reads them by the newest definition of their policy, so that a retry gets what has been mended.
func (r *stateReader) readRuns(ctx context.Context, ids []ident.ID) error {
	rows, _ := r.db.Query(ctx, "select (select epoch from head), run_id, step, policy, dead, data, flow from policy_run where run_id = any($1)", sqlb.Numbers(ids))
	var epoch, step int64
	var id ident.ID
	var policy string
	var dead bool
	var data, flow []byte
	_, err := pgx.ForEachRow(rows, []any{&epoch, &id, &step, &policy, &dead, &data, &flow}, func() error {
		if epoch != r.Epoch {
			return errOutOfDate
		}
		p := r.Shared.PolicyOf(policy)
		if p == nil {
			return nil
		}
		in := &machine.Instance{ID: id, Process: policy, Version: 1, State: machine.Active, Data: machine.DecodeFields(p.Newest.Fields, data)}
		if r.entries[id] = (&entry{before: in, after: in, step: step}); dead {
			in.State = machine.Failed
		}
		if err := json.Unmarshal(flow, &in.Flow); err != nil {
			return err
		}
		in.Flow.FollowPolicy(p)
		in.Originator = cmp.Or(in.Flow.Trigger.Originator, in.Flow.Trigger.Actor)
		return nil
	})
	return err
}

// DeadLetter is the run of a policy that has no tries left.
type DeadLetter struct {
	ID     ident.ID
	Policy string
	machine.Trigger
	// Step is the event of the policy's do list that failed, or "" for its condition.
	Step string
}

// DeadLetters lists those of a policy or, for "", of all, oldest first, after an id that may be zero.
func (s *Store) DeadLetters(ctx context.Context, policy string, after ident.ID, limit int) ([]DeadLetter, error) {
	rows, _ := s.planned.Query(ctx, `select -run_id, substr(policy, $4), flow::json from policy_run
		where dead and ($1 = '' or policy = $5 || $1) and run_id < -$2::bigint order by run_id desc limit $3`,
		policy, after, limit, len(definition.PolicyPrefix)+1, definition.PolicyPrefix)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (d DeadLetter, err error) {
		var flow machine.Flow
		if err = row.Scan(&d.ID, &d.Policy, &flow); err == nil {
			d.Trigger, d.Step = *flow.Trigger, flow.Branches[0].Failure.Event
		}
		return d, err
	})
}

// SettleDeadLetter runs one again from the event that failed or, with drop, forgets it.
func (s *Store) SettleDeadLetter(ctx context.Context, session world.Session, id ident.ID, drop bool) error {
	by, change := author{session, "deadLetterRetry"}, " retried"
	if drop {
		by.action, change = "deadLetterDrop", " dropped"
	}
	r := &request{Write: Write{Ref: ident.Ref{Instance: -max(id, 1)}, Command: machine.Settle{Drop: drop}}, session: session}
	err := s.inGroup(ctx, s.pinned, func(g *group) error {
		if err := cmp.Or(by.administers(g.World), g.prepare([]*request{r})); err != nil {
			return err
		}
		if _, err := g.run(r); err != nil {
			return err
		}
		policy := strings.TrimPrefix(g.entries[r.Ref.Instance].after.Process, definition.PolicyPrefix)
		return by.record(ctx, g.conn, audited{"policy " + policy, "dead letter " + id.String() + change})
	})
	if errors.Is(err, ErrNoInstance) {
		return fault.New(fault.NotFound, "there is no such dead letter")
	}
	return err
}

// Backlog is the work that a policy has not finished.
type Backlog struct{ Waiting, Dead int }

// Backlogs returns them by the policy's name with its prefix.
func (s *Store) Backlogs(ctx context.Context) (map[string]Backlog, error) {
	rows, _ := s.planned.Query(ctx, `select lane, count(*) filter (where not dead), count(*) filter (where dead)
		from (select lane, false as dead from pending where seq <> 0 union all select policy, dead from policy_run) work group by lane`)
	all := map[string]Backlog{}
	var lane string
	var b Backlog
	_, err := pgx.ForEachRow(rows, []any{&lane, &b.Waiting, &b.Dead}, func() error { all[lane] = b; return nil })
	return all, err
}
