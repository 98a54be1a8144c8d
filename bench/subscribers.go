package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

const (
	// eventRate is how many tasks are made in a second. Each reaches one subscriber, and puts three events on the log.
	eventRate = 1000
	// spareFiles are what a process needs beside its subscribers' sockets.
	spareFiles = 128
	senders    = 48
)

// audience is the subscribers, with the times of each order since it began.
type audience struct {
	began                         time.Time
	due, made, answered, received []time.Duration
	// Each delivery gives nil, and a socket that fails its cause.
	deliveries chan error
}

func (l *lab) subscribers(ctx context.Context, results *figures) error {
	count, err := socketsAllowed(*subscriberCount)
	if err != nil {
		return err
	}
	var directory strings.Builder
	directory.WriteString("directory:\n  users:\n")
	for user := range count {
		fmt.Fprintf(&directory, "    u%d: {}\n", user)
	}
	file := filepath.Join(l.dir, "subscribers.yaml")
	if err := errors.Join(os.WriteFile(file, []byte(directory.String()), 0o600), l.emptyDatabase(ctx, "subscribers")); err != nil {
		return err
	}
	if err := l.exec(ctx, "postgres", "alter database subscribers set pg_stat_statements.track = 'top'"); err != nil {
		return err
	}
	n, err := l.routeslip("subscribers", "project/order.yaml", file)
	if err == nil {
		err = n.addKeys(count)
	}
	if err != nil {
		return err
	}
	alone, err := l.statementRate(ctx, "subscribers")
	if err != nil {
		return err
	}

	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	orders := int(float64(*rounds*eventRate) * length.Seconds())
	times := func() []time.Duration { return make([]time.Duration, orders) }
	a := &audience{began: time.Now(), due: times(), made: times(), answered: times(), received: times(), deliveries: make(chan error, orders+count)}
	var joining errgroup.Group
	joining.SetLimit(16)
	for user := range count {
		joining.Go(func() error { return a.join(ctx, n, user) })
	}
	if err := joining.Wait(); err != nil {
		return err
	}
	log.Printf("%d subscribers joined in %s", count, time.Since(a.began).Round(time.Second))
	idle, err := l.statementRate(ctx, "subscribers")
	if err == nil {
		err = a.play(n, count)
	}
	if err != nil {
		return err
	}
	peak, err := n.megabytes("VmHWM")
	results.note(measure{"subscribers", float64(count), "sockets", atLeast(20_000)})
	results.note(measure{"subscribers-memory", peak, "MB", atMost(1500)})
	results.note(measure{Name: "statements-with-none", Value: alone, Unit: "/s"})
	results.note(measure{Name: "statements-with-idle", Value: idle, Unit: "/s"})
	results.note(measure{"statements-idle/none", idle / alone, "times", atMost(1.2)})
	results.note(measure{"deliveries", float64(orders) / (slices.Max(a.received) - a.due[0]).Seconds(), "/s", atLeast(0.98 * eventRate)})
	// A task is made just before its commit, and answered just after.
	results.note(measure{"commit-to-delivery-p99", a.percentile99(a.made), "ms", atMost(100)})
	results.note(measure{Name: "answer-to-delivery-p99", Value: a.percentile99(a.answered), Unit: "ms"})
	results.note(measure{Name: "request-to-delivery-p99", Value: a.percentile99(a.due), Unit: "ms"})
	return err
}

// socketsAllowed keeps within the limit on open files, which the node inherits.
func socketsAllowed(wanted int) (int, error) {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil || limit.Max >= uint64(wanted+spareFiles) {
		return wanted, err
	}
	log.Printf("%d subscribers need ulimit -n %d, and it is %d", wanted, wanted+spareFiles, limit.Max)
	return int(limit.Max) - spareFiles, nil
}

func (a *audience) join(ctx context.Context, n *node, user int) error {
	conn, err := n.subscribe(ctx, user)
	if err == nil {
		go func() { a.deliveries <- a.listen(conn) }()
	}
	return err
}

// subscribe returns once the node has taken the subscription to a user's worklist.
func (n *node) subscribe(ctx context.Context, user int) (*websocket.Conn, error) {
	//nolint:bodyclose // the library closes it
	conn, _, err := websocket.Dial(ctx, "ws://"+n.address+"/graphql", &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}})
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.CloseNow() })
	for _, message := range []string{
		`{"type":"connection_init","payload":{"Authorization":"Bearer ` + n.tokens[user] + `"}}`,
		`{"type":"subscribe","id":"1","payload":{"query":"subscription { w: worklistChanges { cursor change task { id _createdAt ... on OrderTask { number amount } } } }"}}`,
		`{"type":"ping"}`,
	} {
		err = errors.Join(err, conn.Write(ctx, websocket.MessageText, []byte(message)))
	}
	for _, want := range []string{"connection_ack", "pong"} {
		if _, text, failure := conn.Read(ctx); failure != nil || gjson.GetBytes(text, "type").Str != want {
			return nil, errors.Join(err, failure, fmt.Errorf("u%d got %q in place of %s", user, text, want))
		}
	}
	return conn, err
}

func (a *audience) listen(conn *websocket.Conn) error {
	for {
		_, text, err := conn.Read(context.Background())
		if err != nil {
			return err
		}
		if number := gjson.GetBytes(text, "payload.data.w.task.number"); number.Exists() && a.received[number.Int()] == 0 {
			a.received[number.Int()] = time.Since(a.began)
			a.made[number.Int()] = gjson.GetBytes(text, "payload.data.w.task._createdAt").Time().Sub(a.began)
			a.deliveries <- nil
		} else if gjson.GetBytes(text, "type").Str != "pong" {
			return fmt.Errorf("a subscriber got %s", text)
		}
	}
}

// play starts each order at its time, for the subscribers in turn, and waits until all have arrived.
func (a *audience) play(n *node, count int) error {
	start := document(`mutation($n: Int!, $to: String!) { orderStart(input: {number: $n, assignee: $to, amount: 1, region: r0, customer: "c", due: "2027-01-01"}) { id } }`)
	first := time.Since(a.began) + 100*time.Millisecond
	var next atomic.Int64
	var sending errgroup.Group
	for sender := range senders {
		sending.Go(func() error {
			c, err := dial(n.address)
			if err != nil {
				return err
			}
			defer func() { _ = c.Close() }()
			for i := int(next.Add(1)) - 1; err == nil && i < len(a.due); i = int(next.Add(1)) - 1 {
				a.due[i] = first + time.Duration(i)*time.Second/eventRate
				time.Sleep(a.due[i] - time.Since(a.began))
				_, err = c.post(n.tokens[sender], start, `{"n":%d,"to":"u%d"}`, i, i%count)
				a.answered[i] = time.Since(a.began)
			}
			return err
		})
	}
	err := sending.Wait()
	for arrived := 0; err == nil && arrived < len(a.due); arrived++ {
		select {
		case err = <-a.deliveries:
		case <-time.After(time.Minute):
			err = fmt.Errorf("only %d of %d changes arrived", arrived, len(a.due))
		}
	}
	return err
}

// percentile99 is that of the milliseconds from the given times to delivery.
func (a *audience) percentile99(from []time.Duration) float64 {
	delays := make([]float64, len(from))
	for i := range delays {
		delays[i] = 1000 * (a.received[i] - from[i]).Seconds()
	}
	slices.Sort(delays)
	return delays[len(delays)*99/100]
}
