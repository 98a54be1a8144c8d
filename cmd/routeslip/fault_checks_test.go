//go:build unix

package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/graph/graphtest"
)

// outcome is what is stored after a run.
type outcome struct {
	claims, audits map[int64][]gjson.Result
	bookings       map[int64][]int64
	version        int
	// streams holds the cursors that each kind of subscriber is due.
	streams map[string][]string
	// completions counts the events by task, and kinds by kind.
	completions map[string]int
	kinds       map[machine.Kind]int
	doctor      string
}

func (l *load) gather() outcome {
	t, root := l.t, l.users["root"].At(l.nodes[1].url)
	list := func(field, nodes string) map[int64][]gjson.Result {
		byNumber := map[int64][]gjson.Result{}
		for _, text := range all(root, field, nodes, "@this") {
			node := gjson.Parse(text)
			byNumber[node.Get("n").Int()] = append(byNumber[node.Get("n").Int()], node)
		}
		return byNumber
	}
	o := outcome{
		claims: list("claimList", "n id _state _finishedAt receipt row _errors { message }"), audits: list("auditList", "n"), bookings: map[int64][]int64{},
		streams: map[string][]string{}, completions: map[string]int{}, kinds: map[machine.Kind]int{},
	}
	var n, row int64
	rows, _ := l.books.Query(t.Context(), "select n, id from booking")
	_, err := pgx.ForEachRow(rows, []any{&n, &row}, func() error { o.bookings[n] = append(o.bookings[n], row); return nil })
	require.NoError(t, err)

	watched := map[string]bool{}
	for _, c := range l.claims {
		watched[c.ballots[voters[0]]] = true
	}
	var cursor bus.Cursor
	var kind machine.Kind
	var ref ident.Ref
	db := graphtest.Connect(t, l.database())
	rows, _ = db.Query(t.Context(), "select seq, kind, instance_id, task_id from routeslip.event order by seq")
	_, err = pgx.ForEachRow(rows, []any{&cursor, &kind, &ref.Instance, &ref.Task}, func() error {
		if o.kinds[kind]++; kind == machine.TaskCompleted {
			o.completions[ref.String()]++
		}
		if kind.Public() {
			o.streams["events"] = append(o.streams["events"], cursor.String())
		}
		if watched[ref.String()] {
			o.streams["worklistChanges"] = append(o.streams["worklistChanges"], cursor.String())
		}
		return nil
	})
	require.NoError(t, err)
	require.NoError(t, db.QueryRow(t.Context(), "select max(version) from routeslip.process_version where process = 'Claim'").Scan(&o.version))
	if stdout, stderr, err := try("doctor", "--database-url", l.database()); err != nil {
		o.doctor = stdout + stderr
	}
	return o
}

type breaches []string

func (b *breaches) unless(holds bool, format string, args ...any) {
	if !holds {
		*b = append(*b, fmt.Sprintf(format, args...))
	}
}

func (b breaches) String() string { return strings.Join(b[:min(len(b), 50)], "\n") }

// judge compares what is stored, and what the bank and the subscribers got, with what was acknowledged.
func (l *load) judge(o outcome, bank *bank, subscribers []*subscriber) (b breaches) {
	b.unless(o.doctor == "", "doctor finds: %.2000s", o.doctor)
	b.unless(len(l.refusals) == 0, "%d writes were refused: %q", len(l.refusals), l.refusals[:min(len(l.refusals), 5)])
	b.unless(o.version == l.edition+1, "%d deployments made %d versions", l.edition+1, o.version)
	b.unless(len(o.claims) == len(l.claims), "%d claims were started, and %d are stored", len(l.claims), len(o.claims))
	closed, done := 0, 0
	for n, c := range l.claims {
		for _, task := range c.done {
			b.unless(o.completions[task] == 1, "the task %s was completed %d times", task, o.completions[task])
		}
		if done += len(c.done); !c.voted.IsZero() {
			closed++
		}
		b.judgeClaim(n, c, o, bank.keys[n])
	}
	for kind, want := range map[machine.Kind]int{machine.TaskCompleted: done, machine.ObjectChanged: closed, machine.Custom: closed} {
		b.unless(o.kinds[kind] == want, "the log has %s %d times, not %d", kind, o.kinds[kind], want)
	}
	for i, s := range subscribers {
		b.unless(slices.Equal(s.cursors, o.streams[s.field]), "subscriber %d got %d events, which are not the %d of the log in their order", i, len(s.cursors), len(o.streams[s.field]))
	}
	return b
}

func (b *breaches) judgeClaim(n int64, c *acknowledgement, o outcome, keys []string) {
	stored := o.claims[n]
	if b.unless(len(stored) == 1 && stored[0].Get("id").Str == c.id, "claim %d is stored %d times: %v", n, len(stored), stored); len(stored) != 1 {
		return
	}
	state, once := "COMPLETED", 1
	if c.voted.IsZero() {
		state, once = "ACTIVE", 0
	}
	keys = slices.Compact(slices.Clone(keys))
	b.unless(stored[0].Get("_state").Str == state, "claim %d is not %s: %v", n, state, stored[0])
	b.unless(len(keys) == once && !slices.ContainsFunc(keys, func(key string) bool { return key != stored[0].Get("receipt").Str }), "claim %d was paid under the keys %q: %v", n, keys, stored[0])
	b.unless(len(o.bookings[n]) == once && (once == 0 || o.bookings[n][0] == stored[0].Get("row").Int()), "claim %d has the bookings %v: %v", n, o.bookings[n], stored[0])
	b.unless(len(o.audits[n]) == once, "claim %d set its policy off %d times", n, len(o.audits[n]))
}

// slowestEnd is the longest time from a claim's last vote to its end.
func (l *load) slowestEnd(o outcome) (slowest time.Duration) {
	for n, c := range l.claims {
		if !c.voted.IsZero() {
			slowest = max(slowest, o.claims[n][0].Get("_finishedAt").Time().Sub(c.voted))
		}
	}
	return slowest
}
