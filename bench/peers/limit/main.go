// Command limit is the ceiling of the write workload: it stores an engine's
// rows with group commit, and has no API, rights or process definition.
package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"log"
	"os"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/routeslip/routeslip/bench/w1"
)

//go:embed schema.sql
var schema string

// call starts an approval or, with no expense, decides it. Its task has the id of its instance.
type call struct {
	id      int64
	expense *w1.Expense
	done    chan error
}

// group holds the columns of the statements of one transaction.
type group struct {
	started, decided, amounts, logged []int64
	states, outcomes, data            [][]byte
	requesters, kinds                 []string
	numbers                           []int32
}

func (g *group) log(id int64, number int32, kind string, data []byte) {
	g.logged, g.numbers, g.kinds, g.data = append(g.logged, id), append(g.numbers, number), append(g.kinds, kind), append(g.data, data)
}

func (g *group) start(c *call) {
	state, _ := json.Marshal(c.expense)
	g.started, g.states = append(g.started, c.id), append(g.states, state)
	g.requesters, g.amounts = append(g.requesters, c.expense.Requester), append(g.amounts, c.expense.Amount)
	g.log(c.id, 1, "started", state)
	g.log(c.id, 2, "offered", []byte(`{"step":"review"}`))
}

// decide reads the stored state of the calls, and works out the next.
func (g *group) decide(ctx context.Context, db *pgxpool.Pool, calls map[int64]*call, ids []int64) error {
	rows, _ := db.Query(ctx, "select id, state from task t join instance using (id) where t.status = 'open' and id = any($1)", ids)
	var id int64
	var state []byte
	_, err := pgx.ForEachRow(rows, []any{&id, &state}, func() error {
		e := new(w1.Expense)
		err := json.Unmarshal(state, e)
		e.Decision, e.Reference, calls[id].expense = "approve", "PAY-"+e.Requester, e
		outcome, _ := json.Marshal(e)
		g.decided, g.outcomes = append(g.decided, id), append(g.outcomes, outcome)
		g.log(id, 3, "decided", []byte(`{"by":"manager","decision":"approve"}`))
		g.log(id, 4, "changed", []byte(`{"reference":"`+e.Reference+`"}`))
		g.log(id, 5, "completed", []byte(`{}`))
		return err
	})
	return err
}

func (g *group) statements() *pgx.Batch {
	batch := new(pgx.Batch)
	if g.decided != nil {
		batch.Queue(`with changed as (update instance o set status = 'done', revision = 2, state = n.state, updated = now()
			from unnest($1::bigint[], $2::jsonb[]) n(id, state) where o.id = n.id and revision = 1 returning 1)
			select 1 / (count(*) = cardinality($1))::int from changed`, g.decided, g.outcomes)
		batch.Queue("update expense set status = 'done' where id = any($1)", g.decided)
		batch.Queue("update task set status = 'done', actor = 'manager', closed = now() where id = any($1)", g.decided)
		batch.Queue("delete from worklist where task = any($1)", g.decided)
	}
	if g.started != nil {
		batch.Queue("insert into instance select id, 'waiting', 1, state from unnest($1::bigint[], $2::jsonb[]) n(id, state)", g.started, g.states)
		batch.Queue("insert into expense select *, 'waiting' from unnest($1::bigint[], $2::text[], $3::bigint[])", g.started, g.requesters, g.amounts)
		batch.Queue("insert into task select unnest($1::bigint[]), 'review', 'open'", g.started)
		batch.Queue("insert into worklist select id, 'boss:' || requester from unnest($1::bigint[], $2::text[]) n(id, requester)", g.started, g.requesters)
	}
	batch.Queue("insert into event (instance, number, kind, data) select * from unnest($1::bigint[], $2::int[], $3::text[], $4::jsonb[])", g.logged, g.numbers, g.kinds, g.data)
	return batch
}

func commit(ctx context.Context, db *pgxpool.Pool, calls map[int64]*call) error {
	var g group
	var deciding []int64
	for id, c := range calls {
		if c.expense == nil {
			deciding = append(deciding, id)
		} else {
			g.start(c)
		}
	}
	if deciding != nil {
		if err := g.decide(ctx, db, calls, deciding); err != nil {
			return err
		}
	}
	return db.SendBatch(ctx, g.statements()).Close()
}

// write commits all that is waiting, and never waits for more.
func write(ctx context.Context, db *pgxpool.Pool, inbox chan *call) {
	for first := range inbox {
		calls := map[int64]*call{first.id: first}
		for more := true; more; {
			select {
			case c := <-inbox:
				calls[c.id] = c
			default:
				more = false
			}
		}
		err := commit(ctx, db, calls)
		for _, c := range calls {
			c.done <- err
		}
	}
}

func run(ctx context.Context, url string) error {
	db, err := pgxpool.New(ctx, url+"&plan_cache_mode=force_generic_plan&enable_seqscan=off&enable_hashjoin=off&enable_mergejoin=off&enable_bitmapscan=off")
	if err != nil {
		return err
	}
	if _, err := db.Exec(ctx, schema); err != nil {
		return err
	}
	inbox := make(chan *call, 256)
	go write(ctx, db, inbox)
	go write(ctx, db, inbox)
	do := func(id int64, e *w1.Expense) (w1.Expense, error) {
		c := &call{id, e, make(chan error, 1)}
		inbox <- c
		if err := <-c.done; err != nil || c.expense == nil {
			return w1.Expense{}, err
		}
		return *c.expense, nil
	}
	return w1.Serve(func(n int64, e w1.Expense) (func() (w1.Expense, error), error) {
		_, err := do(n, &e)
		return func() (w1.Expense, error) { return do(n, nil) }, err
	}, func() (count int64, err error) {
		err = db.QueryRow(ctx, "select count(*) from instance where status = 'done' and state ? 'reference'").Scan(&count)
		return count, err
	})
}

func main() {
	if err := run(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
