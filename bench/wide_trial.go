package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

// trial is a subject at one size. After its first failure its methods do nothing.
type trial struct {
	node
	ctx  context.Context
	lab  *lab
	size int
	// folder holds the project.
	folder     string
	db         *pgx.Conn
	postmaster int
	client     *client
	// flags are those of the node.
	flags []string

	costs       []cost
	endedCPU    time.Duration
	commandPeak float64
	err         error
}

// The users that every trial has. The clerk is no administrator, and the manager manages every process.
const (
	clerk = iota
	manager
	staffFile = "directory:\n  users:\n    u0: { groups: [clerks], email: u0@example.com }\n    u1: { groups: [managers] }\n"
	managed   = "access: { manage: [group:managers] }\n"
)

// seed makes the database that each trial starts from, and returns its keys.
func (l *lab) seed(ctx context.Context) (keys node, err error) {
	if err := l.emptyDatabase(ctx, "seed"); err != nil {
		return keys, err
	}
	keys.tokens = make([]string, 2)
	var failures [3]error
	keys.admin, failures[0] = command("token", "root", "--admin", "--database-url", l.url("seed"))
	keys.tokens[clerk], failures[1] = command("token", "u0", "--database-url", l.url("seed"))
	keys.tokens[manager], failures[2] = command("token", "u1", "--database-url", l.url("seed"))
	return keys, errors.Join(failures[:]...)
}

func (l *lab) try(ctx context.Context, seed node, s subject, size int) (_ []cost, err error) {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Minute)
	defer cancel()
	t := &trial{node: seed, ctx: ctx, lab: l, size: size, folder: filepath.Join(l.dir, "wide")}
	err = errors.Join(os.RemoveAll(t.folder), os.Mkdir(t.folder, 0o700),
		l.exec(ctx, "postgres", "drop database if exists wide with (force)", "create database wide template seed"))
	if err == nil {
		t.db, err = pgx.Connect(ctx, l.url("wide"))
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = t.db.Close(ctx) }()
	defer t.stop()
	t.postmaster = statOf(int(t.db.PgConn().PID()))[statParent]
	t.write("staff.yaml", staffFile)
	if s.run(t); t.err != nil {
		return nil, fmt.Errorf("%d %s: %w", size, s.name, t.err)
	}
	return t.costs, nil
}

// must reports whether all is well so far.
func (t *trial) must(err error) bool {
	if t.err == nil {
		t.err = err
	}
	return t.err == nil
}

func (t *trial) expect(holds bool, format string, args ...any) {
	if !holds {
		t.must(fmt.Errorf(format, args...))
	}
}

// equal compares two values as they print.
func (t *trial) equal(got, want any) {
	t.expect(fmt.Sprint(got) == fmt.Sprint(want), "got %.300s, and not %.300s", fmt.Sprint(got), fmt.Sprint(want))
}

func (t *trial) contains(text, part string) {
	t.expect(strings.Contains(text, part), "%q is not in %.300q", part, text)
}

// until waits for what the node does in the background.
func (t *trial) until(done func() bool) {
	for began := time.Now(); t.must(t.ctx.Err()) && !done(); {
		time.Sleep(2*time.Millisecond + time.Since(began)/30)
	}
}

// numbered repeats a text, with 1, 2… for each # in it.
func numbered(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i+1)))
	}
	return all.String()
}

func (t *trial) write(name, text string) {
	t.must(os.WriteFile(filepath.Join(t.folder, name), []byte(text), 0o600))
}

// serve starts the node, and waits for its first answer.
func (t *trial) serve() {
	args := append(append([]string{"serve", "--database-url", t.lab.url("wide")}, t.flags...), "--listen", "127.0.0.1:PORT")
	address, err := t.lab.serve([]string{"ROUTESLIP_SECRET_HOOK=" + hookSecret}, "out/bin/routeslip", args...)
	if !t.must(err) {
		return
	}
	t.address, t.pid = address, t.lab.servers[0].Process.Pid
	t.client, err = dial(address)
	t.must(err)
	t.equal(t.ask(clerk, "{ r: me { id } }").Get("id"), "u0")
}

func (t *trial) stop() {
	if t.client != nil {
		_ = t.client.Close()
	}
	t.endedCPU, t.pid = t.ownCPU(), 0
	t.lab.stopServers()
}

func (t *trial) deploy() string {
	return t.command("deploy", "--url", "http://"+t.address, "--token", t.admin, t.folder)
}

// open starts a node with a file deployed.
func (t *trial) open(text string) {
	t.write("main.yaml", text)
	t.serve()
	t.deploy()
}

func (t *trial) send(path, token, operation, variables string, args []any) gjson.Result {
	if t.err != nil {
		return gjson.Result{}
	}
	t.client.path = path
	body, err := t.client.post(token, document(operation), variables, args...)
	t.must(err)
	return gjson.GetBytes(body, "data.r")
}

// ask sends an operation as a user, and returns its field with the alias r.
func (t *trial) ask(user int, operation string, args ...any) gjson.Result {
	return t.askWith(user, fmt.Sprintf(operation, args...), "{}")
}

func (t *trial) askWith(user int, operation, variables string, args ...any) gjson.Result {
	return t.send("/graphql", t.tokens[user], operation, variables, args)
}

func (t *trial) administer(operation string, args ...any) gjson.Result {
	return t.send("/admin/graphql", t.admin, fmt.Sprintf(operation, args...), "{}", nil)
}

// inParallel does something for each of 1 to count, on 32 connections.
func (t *trial) inParallel(count int, do func(c *client, i int) error) {
	var next atomic.Int64
	var working errgroup.Group
	for worker := 0; worker < 32 && t.err == nil; worker++ {
		working.Go(func() error {
			c, err := dial(t.address)
			if err != nil {
				return err
			}
			defer func() { _ = c.Close() }()
			for i := int(next.Add(1)); err == nil && i <= count; i = int(next.Add(1)) {
				err = do(c, i)
			}
			return err
		})
	}
	t.must(working.Wait())
}

// many sends the clerk's mutation with each of 1 to count for $n.
func (t *trial) many(count int, field string) {
	q := document("mutation($n: Int!) { " + field + " { __typename } }")
	t.inParallel(count, func(c *client, i int) error {
		_, err := c.post(t.tokens[clerk], q, `{"n":%d}`, i)
		return err
	})
}

// sql returns the one value of a statement, which is planned anew as a reporting tool's is.
func (t *trial) sql(statement string) (text string) {
	t.must(t.db.QueryRow(t.ctx, "select coalesce(("+statement+")::text, '')", pgx.QueryExecModeSimpleProtocol).Scan(&text))
	return text
}

// settle does what autovacuum would have done in a while.
func (t *trial) settle() {
	_, err := t.db.Exec(t.ctx, "vacuum analyze")
	t.must(err)
}
