package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

const (
	smallVote = 5
	largeVote = 500
)

func (l *lab) routing(ctx context.Context, results *figures) error {
	directory, file := "directory:\n  users:\n", filepath.Join(l.dir, "voters.yaml")
	for user := range largeVote + smallVote {
		group := "large"
		if user >= largeVote {
			group = "small"
		}
		directory += fmt.Sprintf("    u%d: { groups: [%s] }\n", user, group)
	}
	if err := errors.Join(os.WriteFile(file, []byte(directory), 0o600), l.emptyDatabase(ctx, "routing")); err != nil {
		return err
	}
	n, err := l.routeslip("routing", "routing", file)
	if err != nil {
		return err
	}
	if err := errors.Join(n.votes(results), l.scenarios(results)); err != nil {
		return err
	}
	return l.timers(ctx, n, results)
}

// timers measures from the moment at which all are due to the end of the last instance.
func (l *lab) timers(ctx context.Context, n *node, results *figures) error {
	// A tenth as many, which must not fire, tell how long it will take to start the others.
	count, began := *timerCount, time.Now()
	if err := n.startTimers(count/10, began.AddDate(1, 0, 0)); err != nil {
		return err
	}
	due := time.Now().Add(15*time.Since(began) + 2*time.Second).Truncate(time.Millisecond)
	if err := n.startTimers(count, due); err != nil {
		return err
	}
	if time.Now().After(due) {
		return errors.New("the timers were due before all had been started")
	}
	log.Printf("started %d timers, which are due in %s", count, time.Until(due).Round(time.Second))
	time.Sleep(time.Until(due))

	conn, err := pgx.Connect(ctx, l.url("routing"))
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	const ended = " from routeslip.instance where process = 'Timer' and state = 'COMPLETED'"
	var last time.Time
	for fired, moved := 0, time.Now(); fired < count; {
		time.Sleep(time.Second)
		before := fired
		if err := conn.QueryRow(ctx, "select count(*), coalesce(max(finished_at), now())"+ended).Scan(&fired, &last); err != nil {
			return err
		}
		if fired > before {
			moved = time.Now()
		} else if time.Since(moved) > time.Minute {
			return fmt.Errorf("only %d of %d timers fired", fired, count)
		}
	}
	var once, logged int
	err = conn.QueryRow(ctx, `select count(*), (select count(*) from routeslip.event where process = 'Timer' and kind = 'DATA_CHANGED')`+
		ended+" and data->'fired' = '1' and finished_at >= (data->>'at')::timestamptz").Scan(&once, &logged)
	if err == nil && (once != count || logged != count) {
		err = fmt.Errorf("of %d timers, %d fired once and not early, and the log has %d firings", count, once, logged)
	}
	results.note(measure{Name: "timers", Value: float64(count) / last.Sub(due).Seconds(), Unit: "/s", Target: atLeast(2000)})
	return err
}

func (n *node) startTimers(count int, due time.Time) error {
	start := document(`mutation($at: DateTime!) { timerStart(input: {at: $at}) { id } }`)
	var next atomic.Int64
	var starting errgroup.Group
	for user := range 256 {
		starting.Go(func() error {
			c, err := dial(n.address)
			if err != nil {
				return err
			}
			defer func() { _ = c.Close() }()
			for err == nil && next.Add(1) <= int64(count) {
				_, err = c.post(n.tokens[user], start, `{"at":%q}`, due.Format(time.RFC3339Nano))
			}
			return err
		})
	}
	return starting.Wait()
}

// poll is a series of votes of one size, in which everyone acts.
type poll struct {
	group   string
	open    []gjson.Result
	seconds []float64
}

var (
	startMotion = document(`mutation($voters: String!) { m: motionStart(input: {voters: $voters}) { _tasks { id _assignees } } }`)
	support     = document(`mutation($id: ID!) { motionVoteSupport(id: $id) { _status } }`)
)

// act times one action, after starting a vote if none is open.
func (p *poll) act(n *node, c *client) error {
	if len(p.open) == 0 {
		body, err := c.post(n.tokens[0], startMotion, `{"voters":%q}`, p.group)
		if err != nil {
			return err
		}
		if p.open = gjson.GetBytes(body, "data.m._tasks").Array(); len(p.open) != smallVote && len(p.open) != largeVote {
			return fmt.Errorf("the %s vote has %d tasks", p.group, len(p.open))
		}
	}
	task := p.open[0]
	user, err := strconv.Atoi(task.Get("_assignees.0").Str[1:])
	if err != nil {
		return err
	}
	began := time.Now()
	_, err = c.post(n.tokens[user], support, `{"id":%q}`, task.Get("id").Str)
	p.open, p.seconds = p.open[1:], append(p.seconds, time.Since(began).Seconds())
	return err
}

// votes lets the two sizes take turns, since the machine's speed drifts.
func (n *node) votes(results *figures) error {
	c, err := dial(n.address)
	if err != nil {
		return err
	}
	defer func() { _ = c.Close() }()
	small, large := &poll{group: "small"}, &poll{group: "large"}
	for range *rounds * largeVote {
		if err := errors.Join(small.act(n, c), large.act(n, c)); err != nil {
			return err
		}
	}
	results.note(measure{Name: "vote-of-5", Value: 1000 * median(small.seconds), Unit: "ms"})
	results.note(measure{Name: "vote-of-500", Value: 1000 * median(large.seconds), Unit: "ms"})
	results.note(measure{Name: "vote-of-500/vote-of-5", Value: median(large.seconds) / median(small.seconds), Unit: "times", Target: atMost(3)})
	return nil
}

// scenarios times the whole command, with reading and checking the files.
func (l *lab) scenarios(results *figures) error {
	var text strings.Builder
	text.WriteString("directory: { users: { chair: {}, a: { groups: [small] }, b: { groups: [small] }, c: { groups: [small] } } }\n")
	for i := range 1000 {
		fmt.Fprintf(&text, `---
scenario: vote %d
steps:
  - start: { process: Motion, as: chair, data: { voters: small } }
  - advance: 1d
  - act: { as: a, action: support }
  - act: { as: b, action: support }
  - expect: { state: ACTIVE, worklists: { a: [], c: [Vote] } }
  - act: { as: c, action: support }
  - expect: { state: COMPLETED }
`, i)
	}
	file := filepath.Join(l.dir, "scenarios.yaml")
	if err := os.WriteFile(file, []byte(text.String()), 0o600); err != nil {
		return err
	}
	began := time.Now()
	_, err := command("test", "routing", file)
	results.note(measure{"1,000 scenarios", time.Since(began).Seconds(), "s", atMost(2)})
	return err
}
