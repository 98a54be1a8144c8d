//go:build unix

package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

var (
	faultCount = flag.Int("faults", len(faults), "how many faults the fault run has")
	faultSeed  = flag.Uint64("seed", 1, "decides the order, the targets and the lengths of the faults")
)

const (
	clients = 8
	// calm is how many writes each node must acknowledge between two faults.
	calm = 40
)

// until polls, and reports whether the condition came to hold.
func until(holds func() bool) bool {
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}

// rounds is doctor at work during the run.
type rounds struct {
	clean  int
	alarms []string
}

func (r *rounds) make(ctx context.Context, database string) {
	for pause := time.Duration(0); ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		began := time.Now()
		stdout, _, err := try("doctor", "--database-url", database)
		if pause = max(2*time.Second, 4*time.Since(began)); err == nil {
			r.clean++
			continue
		}
		for line := range strings.Lines(stdout) { // a fault that it meets itself gives none
			if !strings.Contains(line, "a deployment was cut off") {
				r.alarms = append(r.alarms, line)
			}
		}
	}
}

func TestFaultRun(t *testing.T) {
	dice, payments := rand.New(rand.NewPCG(*faultSeed, 0)), &bank{keys: map[int64][]string{}}
	receiver := httptest.NewServer(payments)
	t.Cleanup(receiver.Close)
	c := newCluster(t, dice, receiver.URL)
	c.longFreezes = *faultCount > len(faults)
	ctx, cancel := context.WithCancel(t.Context())
	l := &load{cluster: c, ctx: ctx, claims: map[int64]*acknowledgement{}}
	subscribers := []*subscriber{
		{user: "root", field: "events"}, {user: "root", field: "events", node: 1}, {user: "root", field: "events", stride: 1},
		{user: voters[0], field: "worklistChanges", node: 1, stride: 1},
	}
	var watching sync.WaitGroup
	var doctor rounds
	stop := func() { cancel(); l.working.Wait(); l.calls.Wait(); watching.Wait() }
	defer stop()
	for _, s := range subscribers {
		watching.Go(func() { s.follow(ctx, c) })
	}
	watching.Go(func() { doctor.make(ctx, c.nodes[0].database) })
	for range clients {
		l.working.Go(l.work)
	}

	began := time.Now()
	l.inflict(*faultCount)
	l.stopping.Store(true)
	l.working.Wait()
	took := time.Since(began)
	l.awaitRest()
	o := l.gather()
	for _, s := range subscribers {
		until(func() bool { return s.last("") == o.streams[s.field][len(o.streams[s.field])-1] })
	}
	stop()
	b := l.judge(o, payments, subscribers)
	b.unless(doctor.alarms == nil, "doctor found during the run: %.2000s", strings.Join(doctor.alarms, ""))
	require.Zero(t, len(b), "seed %d; with -artifacts, the nodes' log is kept\n%s", *faultSeed, b)

	requests, resumed := 0, 0
	for _, keys := range payments.keys {
		requests += len(keys)
	}
	for _, s := range subscribers {
		resumed += s.resumed
	}
	t.Logf("seed %d: %d faults in %s; %d of %d deployments were cut off", *faultSeed, *faultCount, took.Round(time.Second), c.cutOff, c.edition)
	t.Logf("%d claims, %d acknowledged writes, %d attempts sent again; the slowest write took %s",
		len(l.claims), l.acknowledged[0].Load()+l.acknowledged[1].Load(), l.resent.Load(), l.slowest.Round(time.Second/10))
	t.Logf("%d payments in %d requests; the slowest claim ended %s after its vote", len(payments.keys), requests, l.slowestEnd(o).Round(time.Second/10))
	t.Logf("%d events, %d resumed streams; doctor passed %d times under load", len(o.streams["events"]), resumed, doctor.clean)
	l.sabotage(payments, subscribers)
}

// inflict goes through all kinds of fault, in a new order each time.
func (l *load) inflict(count int) {
	var order []int
	for i, last := 0, "the start"; ; i++ {
		first, second := l.acknowledged[0].Load(), l.acknowledged[1].Load()
		recovered := until(func() bool { return l.acknowledged[0].Load() >= first+calm && l.acknowledged[1].Load() >= second+calm })
		if require.True(l.t, recovered, "a node takes no writes after %s", last); i == count {
			return
		}
		if i%len(faults) == 0 {
			order = l.dice.Perm(len(faults))
		}
		f, n, lasts := faults[order[i%len(faults)]], l.nodes[l.dice.IntN(2)], time.Duration(100+l.dice.IntN(700))*time.Millisecond
		last = fmt.Sprintf("fault %d, %s", i+1, f.name)
		l.note(fmt.Sprintf("%s %s: %s for %s", n.url, time.Now().Format(time.DateTime), last, lasts))
		f.befall(l.cluster, n, lasts)
	}
}

// awaitRest waits until the nodes have nothing left to do. What they never do, the checks will name.
func (l *load) awaitRest() {
	db := graphtest.Connect(l.t, l.database())
	until(func() (rests bool) {
		require.NoError(l.t, db.QueryRow(l.t.Context(), `select not exists (select from routeslip.pending)
			and not exists (select from routeslip.river_job where finalized_at is null and kind <> 'sweep')`).Scan(&rests))
		return rests
	})
}

// sabotage does what the nodes must never do, and sees each check notice.
func (l *load) sabotage(payments *bank, subscribers []*subscriber) {
	t := l.t
	l.users["ann"].At(l.nodes[0].url).Get(`mutation { claimStart(input: {n: 1}) { id } }`)
	l.users["root"].At(l.nodes[0].url).Get(`mutation { auditStart(input: {n: 2}) { id } }`)
	l.users["root"].At(l.nodes[0].url).Get(`mutation($id: ID!) { instanceErase(id: $id) { id } }`, vars{"id": l.claims[3].id})
	l.users["root"].At(l.nodes[0].url).Get(`mutation($id: ID!) { instanceGoTo(id: $id, activity: "Review") { id } }`, vars{"id": l.claims[4].id})
	_, err := l.books.Exec(t.Context(), "insert into booking (n) values (6)")
	require.NoError(t, err)
	_, err = graphtest.Connect(t, l.database()).Exec(t.Context(), `delete from routeslip.event where seq = (select min(seq) from routeslip.event where kind = 'OBJECT_CHANGED');
		delete from routeslip.viewer where instance_id = (select max(instance_id) from routeslip.viewer)`)
	require.NoError(t, err)
	payments.keys[7] = append(payments.keys[7], "another")
	l.edition++
	o := l.gather()
	due := o.streams["events"]
	subscribers[0].cursors = slices.Delete(slices.Clone(due), 5, 6)
	subscribers[1].cursors = slices.Insert(slices.Clone(due), 5, due[5])
	subscribers[2].cursors = slices.Concat(due[:5], []string{due[6], due[5]}, due[7:])
	found := l.judge(o, payments, subscribers).String()
	for _, want := range []string{
		"claim 1 is stored 2 times", "claim 2 set its policy off 2 times", "claim 3 is stored 0 times", l.claims[3].done[0] + " was completed 0 times",
		"claim 4 is not COMPLETED", "claim 6 has the bookings", "claim 7 was paid under the keys", "the log has OBJECT_CHANGED", "deployments made",
		"a row is missing from viewer", "subscriber 0 got", "subscriber 1 got", "subscriber 2 got",
	} {
		assert.Contains(t, found, want)
	}
}
