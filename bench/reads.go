package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

const readClients = 16

// draw is the random part of a request.
type draw struct{ user, region, above, order int }

// reader is a server under the read workloads.
type reader struct {
	name, address string
	ask           func(c *client, workload string, d draw) ([]byte, error)
	// paths give, for each workload, the values of its answer that are checked.
	paths map[string]string
}

// started is how Routeslip knows an order.
type started struct {
	ID         string
	Originator int
}

func routeslipReader(n *node, orders []started) reader {
	const row = `{ nodes { id _instance { id } _assignees _createdAt amount region customer due } }`
	const list = `data.rows.nodes.#.[_assignees.0,_createdAt,amount,region,customer,due]`
	r1 := document(`{ rows: orderWorklist(first: 50) ` + row + ` }`)
	r2 := document(`query($r: OrderRegion!, $y: Decimal!) { rows: orderWorklist(where: {region: {eq: $r}, amount: {gt: $y}}, orderBy: [{amount: DESC}], first: 50) ` + row + ` }`)
	r3 := document(`query($i: ID!) { rows: order(id: $i) { id _process _state _startedAt amount region customer due _tasks { id _assignees _platforms _status } } }`)
	return reader{
		name: "routeslip", address: n.address,
		paths: map[string]string{"r1": list, "r2": list, "r3": `data.rows.[_tasks.0._assignees.0,_startedAt,amount,region,customer,due]`},
		ask: func(c *client, workload string, d draw) ([]byte, error) {
			switch workload {
			case "r1":
				return c.post(n.tokens[d.user], r1, `{}`)
			case "r2":
				return c.post(n.tokens[d.user], r2, `{"r":"r%d","y":"%d"}`, d.region, d.above)
			}
			return c.post(n.tokens[orders[d.order].Originator], r3, `{"i":"%s"}`, orders[d.order].ID)
		},
	}
}

func peerReader(name, address string) reader {
	const row = `{ taskId instanceId assignee createdAt amount region customer due }`
	const list = `data.rows.#.[assignee,createdAt,amount,region,customer,due]`
	r1 := document(`query($u: Int!) { rows: inboxList(u: $u) ` + row + ` }`)
	r2 := document(`query($u: Int!, $r: String!, $y: BigFloat!) { rows: searchList(u: $u, r: $r, y: $y) ` + row + ` }`)
	r3 := document(`query($i: Int!) { rows: instanceByRowId(rowId: $i) { rowId process status createdAt
		d: orderDatumByInstanceId { amount region customer due } t: worklistsByInstanceIdList { taskId assignee platform status } } }`)
	return reader{
		name: name, address: address,
		paths: map[string]string{"r1": list, "r2": list, "r3": `data.rows.[t.0.assignee,createdAt,d.amount,d.region,d.customer,d.due]`},
		ask: func(c *client, workload string, d draw) ([]byte, error) {
			switch workload {
			case "r1":
				return c.post("", r1, `{"u":%d}`, d.user)
			case "r2":
				return c.post("", r2, `{"u":%d,"r":"r%d","y":"%d"}`, d.user, d.region, d.above)
			}
			return c.post("", r3, `{"i":%d}`, d.order)
		},
	}
}

// bareReader asks as of the peers, and gets flat rows.
func bareReader(address string) reader {
	const rows = `data.rows.#.[assignee,created_at,amount,region,customer,due]`
	r := peerReader("bare", address)
	r.paths = map[string]string{"r1": rows, "r2": rows, "r3": rows}
	return r
}

func newDraw(dice *rand.Rand) draw {
	return draw{dice.IntN(userCount), dice.IntN(8), dice.IntN(9001), dice.IntN(*tasks)}
}

// check compares some of the server's answers with naive SQL on the loaded rows.
func (r reader) check(ctx context.Context, db *pgx.Conn, workload string) error {
	c, err := dial(r.address)
	if err != nil {
		return err
	}
	defer func() { _ = c.Close() }()
	dice := rand.New(rand.NewPCG(2, 2))
	for range 10 {
		d := newDraw(dice)
		mine := fmt.Sprintf("assignee = any(array(select assignee from member where user_id = %d))", d.user)
		sql := map[string]string{
			"r1": "created_at, amount::text, region, customer, due from loaded where " + mine + " order by created_at desc limit 50",
			"r2": fmt.Sprintf("created_at, amount::text, region, customer, due from loaded where %s and region = 'r%d' and amount > %d"+
				" order by loaded.amount desc, id desc limit 50", mine, d.region, d.above),
			"r3": fmt.Sprint("started_at, amount::text, region, customer, due from loaded where id = ", d.order),
		}[workload]
		var want string
		if err := db.QueryRow(ctx, "select coalesce(json_agg(r), '[]')::text from (select assignee, "+sql+") r").Scan(&want); err != nil {
			return err
		}
		body, err := r.ask(c, workload, d)
		if err != nil {
			return err
		}
		if got, want := values(gjson.GetBytes(body, r.paths[workload])), values(gjson.Parse(want)); !slices.Equal(got, want) {
			return fmt.Errorf("%s answers %s with\n%v, and SQL with\n%v", r.name, workload, got, want)
		}
	}
	return nil
}

// values lists the scalars of some JSON, with moments in one form.
func values(v gjson.Result) (all []string) {
	if v.Type != gjson.JSON {
		for _, layout := range []string{time.RFC3339Nano, "2006-01-02 15:04:05-07"} {
			if at, err := time.Parse(layout, v.String()); err == nil {
				return []string{at.UTC().String()}
			}
		}
		return []string{v.String()}
	}
	v.ForEach(func(_, item gjson.Result) bool {
		all = append(all, values(item)...)
		return true
	})
	return all
}

// run returns the requests a second.
func (r reader) run(workload string, length time.Duration) (float64, error) {
	var answered atomic.Int64
	var running errgroup.Group
	began := time.Now()
	for range readClients {
		running.Go(func() error {
			c, err := dial(r.address)
			if err != nil {
				return err
			}
			defer func() { _ = c.Close() }()
			for dice := rand.New(rand.NewPCG(rand.Uint64(), 0)); err == nil && time.Since(began) < length; answered.Add(1) {
				_, err = r.ask(c, workload, newDraw(dice))
			}
			return err
		})
	}
	err := running.Wait()
	return float64(answered.Load()) / time.Since(began).Seconds(), err
}

// warm puts kept data into the database's memory, where loading would have left it.
const warm = `create extension if not exists pg_prewarm;
	select pg_prewarm(oid) from pg_class where relkind in ('r', 'i') and relname !~ '^(event|loaded)'`

// loaded starts a node on the orders, which it loads first unless they were kept.
func (l *lab) loaded(ctx context.Context) (*node, []started, error) {
	kept := l.exec(ctx, "peers", fmt.Sprintf("select 1 / (count(*) = %d)::int from order_task", *tasks)) == nil
	if !kept {
		if err := l.emptyDatabase(ctx, "reads"); err != nil {
			return nil, nil, err
		}
	}
	n, err := l.routeslip("reads", "project")
	if err == nil && !kept {
		err = l.load(ctx, n)
	} else if err == nil {
		err = errors.Join(l.exec(ctx, "reads", warm), l.exec(ctx, "peers", warm))
	}
	if err != nil {
		return nil, nil, err
	}
	db, err := pgx.Connect(ctx, l.url("peers"))
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = db.Close(ctx) }()
	rows, _ := db.Query(ctx, "select routeslip_id, originator from loaded order by id")
	orders, err := pgx.CollectRows(rows, pgx.RowToStructByPos[started])
	return n, orders, err
}

func (l *lab) readers(ctx context.Context) ([]reader, error) {
	n, orders, err := l.loaded(ctx)
	if err != nil {
		return nil, err
	}
	db, err := pgx.Connect(ctx, l.url("peers"))
	if err != nil {
		return nil, err
	}
	defer func() { _ = db.Close(ctx) }()
	runtime.GC()
	postgraphile, err := l.serve(peerEnvironment, "node", "peers/postgraphile/server.js", l.url("peers"), "PORT")
	if err != nil {
		return nil, err
	}
	gqlgen, err := l.serve(peerEnvironment, "out/bin/gqlgen", l.url("peers"), "PORT")
	if err != nil {
		return nil, err
	}
	bare, err := l.serve(peerEnvironment, "out/bin/bare", l.url("peers"), "PORT")
	readers := []reader{routeslipReader(n, orders), peerReader("postgraphile", postgraphile), peerReader("gqlgen", gqlgen), bareReader(bare)}
	for _, r := range readers {
		for _, workload := range readWorkloads {
			if err == nil {
				err = r.check(ctx, db, workload)
			}
		}
	}
	return readers, err
}

var readWorkloads = []string{"r1", "r2", "r3"}

func (l *lab) reads(ctx context.Context, results *figures) error {
	readers, err := l.readers(ctx)
	if err != nil {
		return err
	}
	return compete(readers, readWorkloads, results)
}

func compete(readers []reader, workloads []string, results *figures) error {
	for round := range *rounds + 1 { // the first warms caches and compilers
		for _, workload := range workloads {
			for _, r := range readers {
				rate, err := r.run(workload, *length)
				if err != nil {
					return fmt.Errorf("%s: %w", r.name, err)
				}
				if round > 0 {
					results.add(workload, r.name, rate)
				}
			}
		}
	}
	return nil
}
