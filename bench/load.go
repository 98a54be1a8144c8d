package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

//go:embed peers/schema.sql
var peerSchema string

// order is one instance, with what Routeslip said when it was started.
type order struct {
	originator                              int
	assignee, amount, region, customer, due string
	id                                      string
	startedAt, createdAt                    time.Time
}

// makeOrders gives half of the tasks to single users, and half to groups whose
// sizes fall as 1/k: the largest holds about a tenth of all tasks.
func makeOrders(count int) []order {
	dice, bounds, total := rand.New(rand.NewPCG(1, 1)), make([]float64, groupCount), 0.0
	for k := range bounds {
		total += 1 / float64(k+1)
		bounds[k] = total
	}
	orders := make([]order, count)
	for i := range orders {
		group, _ := slices.BinarySearch(bounds, dice.Float64()*total)
		orders[i] = order{
			originator: dice.IntN(userCount), assignee: fmt.Sprint("group:g", group), amount: fmt.Sprintf("%d.%02d", dice.IntN(10_000), dice.IntN(100)),
			region: fmt.Sprint("r", dice.IntN(8)), customer: fmt.Sprint("customer-", dice.IntN(50_000)),
			due: time.Date(2026, 6, 1+dice.IntN(365), 0, 0, 0, 0, time.UTC).Format(time.DateOnly),
		}
		if dice.IntN(2) == 0 {
			orders[i].assignee = fmt.Sprint("u", dice.IntN(userCount))
		}
	}
	return orders
}

// start starts the orders through the API.
func (n *node) start(orders []order) error {
	began := time.Now()
	start := document(`mutation($input: OrderStartInput!) { o: orderStart(input: $input) { id _startedAt _tasks { _createdAt } } }`)
	var next atomic.Int64
	var loading errgroup.Group
	for range 256 {
		loading.Go(func() error {
			c, err := dial(n.address)
			if err != nil {
				return err
			}
			defer func() { _ = c.Close() }()
			for i := int(next.Add(1)) - 1; i < len(orders); i = int(next.Add(1)) - 1 {
				o := &orders[i]
				body, err := c.post(n.tokens[o.originator], start, `{"input":{"number":%d,"assignee":%q,"amount":%q,"region":%q,"customer":%q,"due":%q}}`,
					i, o.assignee, o.amount, o.region, o.customer, o.due)
				if err != nil {
					return err
				}
				started := gjson.GetBytes(body, "data.o")
				o.id, o.startedAt, o.createdAt = started.Get("id").String(), started.Get("_startedAt").Time(), started.Get("_tasks.0._createdAt").Time()
			}
			return nil
		})
	}
	err := loading.Wait()
	log.Printf("started %d orders at %.0f/s", len(orders), float64(len(orders))/time.Since(began).Seconds())
	return err
}

// load starts the orders, and gives the peers the same rows.
func (l *lab) load(ctx context.Context, n *node) error {
	orders := makeOrders(*tasks)
	if err := n.start(orders); err != nil {
		return err
	}
	slices.SortFunc(orders, func(a, b order) int { return a.createdAt.Compare(b.createdAt) })
	if err := l.copyToPeers(ctx, orders); err != nil {
		return err
	}
	if err := l.exec(ctx, "reads", "vacuum (freeze, analyze)"); err != nil {
		return err
	}
	return l.exec(ctx, "peers", peerSchema, "vacuum (freeze, analyze)", "checkpoint")
}

func (l *lab) copyToPeers(ctx context.Context, orders []order) error {
	if err := l.emptyDatabase(ctx, "peers"); err != nil {
		return err
	}
	conn, err := pgx.Connect(ctx, l.url("peers"))
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	var members [][]any
	for user := range userCount {
		members = append(members, []any{user, fmt.Sprint("u", user)})
		for _, group := range groupsOf(user) {
			members = append(members, []any{user, fmt.Sprint("group:g", group)})
		}
	}
	_, err = conn.Exec(ctx, `create table member (user_id int, assignee text, primary key (user_id, assignee));
		create table loaded (id int, routeslip_id text, originator int, started_at timestamptz, created_at timestamptz,
			assignee text, amount numeric(12, 2), region text, customer text, due date)`)
	if err != nil {
		return err
	}
	if _, err := conn.CopyFrom(ctx, pgx.Identifier{"member"}, []string{"user_id", "assignee"}, pgx.CopyFromRows(members)); err != nil {
		return err
	}
	columns := []string{"id", "routeslip_id", "originator", "started_at", "created_at", "assignee", "amount", "region", "customer", "due"}
	_, err = conn.CopyFrom(ctx, pgx.Identifier{"loaded"}, columns, pgx.CopyFromSlice(len(orders), func(i int) ([]any, error) {
		o := orders[i]
		return []any{i, o.id, o.originator, o.startedAt, o.createdAt, o.assignee, o.amount, o.region, o.customer, o.due}, nil
	}))
	return err
}

// tenth starts a node on a tenth as many orders.
func (l *lab) tenth(ctx context.Context) (*node, error) {
	if err := l.emptyDatabase(ctx, "tenth"); err != nil {
		return nil, err
	}
	n, err := l.routeslip("tenth", "project")
	if err != nil {
		return nil, err
	}
	return n, errors.Join(n.start(makeOrders(*tasks/10)), l.exec(ctx, "tenth", "vacuum (freeze, analyze)"))
}
