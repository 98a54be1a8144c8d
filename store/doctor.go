package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/store/dial"
)

// A stretch of instances ends at whichever of these it reaches first.
const (
	examInstances = 1000
	examTasks     = 10_000
)

// Finding is something that is wrong with the stored data.
type Finding struct{ Subject, Cause string }

// Doctor checks a database, which may be in use. It changes nothing and takes
// no lock that a write waits for. All that one finding rests on is read in one
// short snapshot, and a step commits whole, so work in progress gives none.
type Doctor struct {
	// Instances is how many have been checked, and Failed how many of those are in the state ERROR.
	Instances, Failed int

	store  *Store
	report func(Finding)
	// unusable holds the processes that lack a table or a column.
	unusable map[string]bool
}

// Examine reports each finding as it is made.
func Examine(ctx context.Context, url string, report func(Finding)) (*Doctor, error) {
	s, disconnect, err := openToRead(ctx, url)
	if err != nil {
		return nil, err
	}
	defer disconnect()
	d := &Doctor{store: s, report: report, unusable: map[string]bool{}}
	for _, check := range []func(context.Context) error{d.checkDeployments, d.checkLogEnd, d.checkInstances, d.checkRuns, d.checkStrays} {
		if err := check(ctx); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// openToRead returns a store that has migrated nothing, and runs nothing.
func openToRead(ctx context.Context, url string) (_ *Store, disconnect func(), _ error) {
	server, err := dial.Parse(url)
	if err != nil {
		return nil, nil, fmt.Errorf("the database URL: %w", err)
	}
	pool := server.Pool(2, plannedSettings.With(dial.Settings{"max_parallel_workers_per_gather": "'0'", "default_transaction_read_only": "'on'"}), 0)
	s := &Store{primary: server, planned: pool, internal: pool}
	if err = pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error { return requireKnown(ctx, conn.Conn()) }); err == nil {
		err = s.Sync(ctx)
	}
	if err != nil {
		pool.Close()
	}
	return s, pool.Close, err
}

func requireKnown(ctx context.Context, conn *pgx.Conn) error {
	switch stored, err := storedFormat(ctx, conn); {
	case err != nil || stored == KnownFormat():
		return err
	case stored.Own == 0:
		return errors.New("it holds no data of Routeslip")
	default:
		return fmt.Errorf("it has format %s, and this release reads format %s: use the release that the nodes run", stored, KnownFormat())
	}
}

// exam is one snapshot of the database, with the definitions that belong to it.
type exam struct {
	*group
	unusable map[string]bool
	// found is reported only if the exam comes to its end.
	found    []Finding
	outlooks map[ident.ID]machine.Outlook
	// unreadable lists the instances of which nothing more can be said.
	unreadable []ident.ID
}

// look runs a check in a snapshot, and again if the definitions have changed.
func (d *Doctor) look(ctx context.Context, check func(*exam) error) error {
	var x *exam
	err := d.store.retrying(ctx, func() error {
		known := d.store.World().Epoch
		err := pgx.BeginTxFunc(ctx, d.store.planned, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
			x = &exam{group: d.store.newGroup(ctx, tx.Conn()), unusable: d.unusable, outlooks: map[ident.ID]machine.Outlook{}}
			var epoch int64
			if err := tx.QueryRow(ctx, "select epoch from head").Scan(&epoch); err != nil {
				return err
			} else if epoch != known {
				return errOutOfDate
			}
			return check(x)
		})
		// No snapshot keeps a table or a column that a deployment drops.
		if rolledBack(err) != "" && d.store.Sync(ctx) == nil && d.store.World().Epoch != known {
			return errOutOfDate
		}
		return err
	})
	for i := 0; err == nil && i < len(x.found); i++ {
		d.report(x.found[i])
	}
	return err
}

// note records a finding about an instance or, for a negative id, the run of a policy.
func (x *exam) note(id ident.ID, format string, args ...any) {
	subject := "instance " + id.String()
	if id < 0 {
		subject = "run " + (-id).String()
	}
	if e := x.entries[id]; e != nil {
		subject += " of " + e.after.Process
	}
	x.found = append(x.found, Finding{subject, fmt.Sprintf(format, args...)})
}

// noteEach records the rows of a query, which are an id and a cause.
func (x *exam) noteEach(sql string, args ...any) error {
	rows, _ := x.conn.Query(x.ctx, sql, args...)
	var id ident.ID
	var cause string
	_, err := pgx.ForEachRow(rows, []any{&id, &cause}, func() error { x.note(id, "%s", cause); return nil })
	return err
}

// load reads the instances whose ids a query gives, with all their tasks. It returns those that can be read.
func (x *exam) load(sql string, args ...any) (loaded []*entry, _ error) {
	rows, _ := x.conn.Query(x.ctx, sql, args...)
	refs, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (ref ident.Ref, _ error) { return ref, row.Scan(&ref.Instance) })
	if err == nil {
		err = x.tryRead(refs...)
	}
	if x.isDamage(err) {
		clear(x.entries)
		for _, ref := range refs {
			if err = x.tryRead(ref); x.isDamage(err) {
				delete(x.entries, ref.Instance)
				x.note(ref.Instance, "it cannot be read: %v", err)
				x.unreadable, err = append(x.unreadable, ref.Instance), nil
			} else if err != nil {
				break
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(x.entries)) {
		loaded = append(loaded, x.entries[id])
	}
	return loaded, err
}

// isDamage holds for an error that lies in what was read, and has left the snapshot usable.
func (x *exam) isDamage(err error) bool {
	return err != nil && !errors.Is(err, errOutOfDate) && !x.conn.IsClosed() && x.conn.PgConn().TxStatus() == 'T'
}

func (x *exam) tryRead(refs ...ident.Ref) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("it does not fit any deployed version of its process")
		}
	}()
	if err := x.read(x.ctx, allTasksSQL, refs...); err != nil {
		return err
	}
	for _, ref := range refs {
		if e := x.entries[ref.Instance]; e != nil {
			x.outlooks[ref.Instance] = machine.Examine(machine.Env{Catalog: x.Catalog, Shared: x.Shared, Directory: x.Directory}, e.after)
		}
	}
	return nil
}

// stretch is the instances with ids in (after, upTo].
type stretch struct{ after, upTo int64 }

const inStretch = "instance_id > $1 and instance_id <= $2"

func (d *Doctor) checkInstances(ctx context.Context) error {
	for part := (stretch{}); part.after < math.MaxInt64; part.after = part.upTo {
		var loaded []*entry
		err := d.look(ctx, func(x *exam) error {
			err := x.conn.QueryRow(ctx, `select least($4::bigint,
				(select instance_id from instance where instance_id > $1 order by 1 offset $2 limit 1),
				(select instance_id from task where instance_id > $1 order by 1 offset $3 limit 1))`,
				part.after, examInstances-1, examTasks-1, math.MaxInt64).Scan(&part.upTo)
			if err == nil {
				loaded, err = x.load("select instance_id from instance where "+inStretch, part.after, part.upTo)
			}
			for _, check := range []func(stretch, []*entry) error{x.checkParts, x.checkWaits, x.checkHistories, x.checkCopies} {
				if err == nil {
					err = check(part, loaded)
				}
			}
			return err
		})
		if err != nil {
			return err
		}
		for _, e := range loaded {
			if d.Instances++; e.after.State == machine.Failed {
				d.Failed++
			}
		}
	}
	return nil
}

// checkParts finds rows that have lost their instance, and instances that lack a value or may lose their version.
func (x *exam) checkParts(part stretch, loaded []*entry) error {
	var ids []ident.ID
	var fields []string
	for _, e := range loaded {
		for name := range e.apart {
			ids, fields = append(ids, e.after.ID), append(fields, name)
		}
	}
	return x.noteEach(`select instance_id, 'it is gone, but has rows in ' || string_agg(kept, ', ' order by kept) from (
			select distinct instance_id, 'task' as kept from task where `+inStretch+`
			union all select distinct instance_id, 'large_value' from large_value where `+inStretch+`
			union all select distinct instance_id, 'idempotency' from idempotency where `+inStretch+`
		) part where instance_id not in (select instance_id from instance where `+inStretch+`) group by 1
		union all select instance_id, 'the value of ' || field || ' is gone' from unnest($3::bigint[], $4::text[]) n(instance_id, field)
			where not exists (select from large_value v where v.instance_id = n.instance_id and v.field = n.field offset 0)
		union all select instance_id, 'its version is not marked as used, so a deployment could remove it' from instance
			where `+inStretch+` and (process, version) in (select process, version from process_version where not used)`,
		part.after, part.upTo, ids, fields)
}
