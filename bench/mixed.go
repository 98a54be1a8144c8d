package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

const (
	mixedSubscribers = 1000
	mixedPeriods     = 10
)

// mixed keeps a tenth of -tasks open while clients read worklists and approve
// orders, so that the tables of tasks gather dead rows.
func (l *lab) mixed(ctx context.Context, results *figures) error {
	n, err := l.tenth(ctx)
	if err != nil {
		return err
	}
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	lost := make(chan error, mixedSubscribers)
	for user := range mixedSubscribers {
		conn, err := n.subscribe(ctx, user)
		if err != nil {
			return err
		}
		go func() { lost <- drain(conn) }()
	}
	var mu sync.Mutex
	var took [mixedPeriods][]float64
	var running errgroup.Group
	began := time.Now().Add(*period / 6) // what comes before warms caches, and would flatter the later periods
	for range readClients {
		running.Go(func() error {
			return n.work(func(d time.Duration) bool {
				mu.Lock()
				defer mu.Unlock()
				i := int(time.Since(began) / *period)
				if i < mixedPeriods && time.Now().After(began) {
					took[i] = append(took[i], 1000*d.Seconds())
				}
				return i < mixedPeriods
			})
		})
	}
	if err := running.Wait(); err != nil {
		return err
	} else if len(lost) > 0 {
		return <-lost
	}
	var p99 [mixedPeriods]float64
	for i, times := range took {
		slices.Sort(times)
		p99[i] = times[len(times)*99/100]
		results.note(measure{fmt.Sprintf("mixed p99, period %d, at %.0f/s", i+1, float64(len(times))/period.Seconds()), p99[i], "ms", nil})
	}
	peak, err := n.megabytes("VmHWM")
	results.note(measure{"mixed p99, last over first", p99[mixedPeriods-1] / p99[0], "times", atMost(1.5)})
	results.note(measure{"mixed, memory", peak, "MB", atMost(200)})
	return err
}

func drain(conn *websocket.Conn) error {
	for {
		if _, text, err := conn.Read(context.Background()); err != nil || gjson.GetBytes(text, "type").Str == "error" {
			return errors.Join(err, fmt.Errorf("a subscriber got %s", text))
		}
	}
}

// work does one thing after another, until done says to stop. One in five is an approval: a start and its decision.
func (n *node) work(done func(time.Duration) bool) error {
	c, err := dial(n.address)
	if err != nil {
		return err
	}
	defer func() { _ = c.Close() }()
	start := document(`mutation($to: String!, $r: OrderRegion!, $a: Decimal!) {
		o: orderStart(input: {number: 1, assignee: $to, amount: $a, region: $r, customer: "c", due: "2027-01-01"}) { _tasks { id } } }`)
	approve, reads := document(`mutation($id: ID!) { orderReviewApprove(id: $id) { id } }`), routeslipReader(n, nil)
	for dice := rand.New(rand.NewPCG(rand.Uint64(), 0)); ; {
		d, began := newDraw(dice), time.Now()
		if turn := dice.IntN(5); turn > 0 {
			_, err = reads.ask(c, readWorkloads[turn%2], d)
		} else {
			to := fmt.Sprint("u", d.user)
			if dice.IntN(2) == 0 {
				to = fmt.Sprint("group:g", groupsOf(d.user)[0])
			}
			var body []byte
			if body, err = c.post(n.tokens[managerOf(d.user)], start, `{"to":%q,"r":"r%d","a":%d}`, to, d.region, d.above); err == nil {
				_, err = c.post(n.tokens[d.user], approve, `{"id":%s}`, gjson.GetBytes(body, "data.o._tasks.0.id").Raw)
			}
		}
		if err != nil || !done(time.Since(began)) {
			return err
		}
	}
}
