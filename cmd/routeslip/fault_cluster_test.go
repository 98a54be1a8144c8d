//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store/privatepg"
	"github.com/routeslip/routeslip/store/redislink/redistest"
)

// member is a node that keeps its address across restarts.
type member struct {
	*process
	front, back   *proxy
	url, database string
}

// cluster is two nodes with their servers, and the faults that can befall them.
type cluster struct {
	t     *testing.T
	dice  *rand.Rand
	nodes [2]*member

	data     string
	postgres *privatepg.Server
	redis    *redistest.Server
	// books is another database, which a call writes to.
	books           *pgx.Conn
	toBooks         *proxy
	booksURL, bank  string
	users           map[string]*graphtest.Client
	edition, cutOff int
	// longFreezes lets some last beyond a job's lease.
	longFreezes bool

	logging sync.Mutex
	log     *os.File
}

func newCluster(t *testing.T, dice *rand.Rand, bank string) *cluster {
	c := &cluster{t: t, dice: dice, bank: bank, data: t.TempDir(), redis: redistest.New(t).Start(), users: map[string]*graphtest.Client{}}
	var err error
	c.log, err = os.Create(filepath.Join(t.ArtifactDir(), "nodes.log"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = c.log.Close() })
	books := graphtest.Database(t)
	c.books = graphtest.Connect(t, books)
	_, err = c.books.Exec(t.Context(), "create table booking (id integer generated always as identity primary key, n integer not null)")
	require.NoError(t, err)
	c.toBooks, c.booksURL = databaseProxy(t, books)
	c.startPostgres()
	t.Cleanup(func() { c.postgres.Stop() })
	execute(t, c.postgres.URL, "create role work login")
	execute(t, c.postgres.URL, "create database work owner work")
	route := c.route()
	for i := range c.nodes {
		n := &member{front: newProxy(t, "tcp", "127.0.0.1:0")}
		n.back, n.database = databaseProxy(t, route)
		n.url, c.nodes[i] = "http://"+n.front.listener.Addr().String(), n
		c.start(n)
	}
	c.users["root"] = c.nodes[0].as("root", "--admin", "--database-url", c.database())
	c.deploy(c.nodes[0])
	for _, user := range []string{"ann", "max", "ada", "ben", "cy"} {
		c.users[user] = c.nodes[0].as(user, "--database-url", c.database())
	}
	return c
}

func (c *cluster) note(line string) {
	c.logging.Lock()
	defer c.logging.Unlock()
	_, _ = fmt.Fprintln(c.log, line)
}

func (c *cluster) start(n *member) {
	n.process = launch(c.t, "serve", "--database-url", n.database, "--redis-url", c.redis.URL, "--connection", "books="+c.booksURL)
	n.front.target.Store(new(strings.TrimPrefix(n.process.url, "http://")))
	go func(lines <-chan string) {
		for line := range lines {
			c.note(n.url + " " + line)
		}
	}(n.lines)
}

func (c *cluster) startPostgres() {
	var err error
	c.postgres, err = privatepg.Start(c.t.Context(), privatepg.Options{Data: c.data, Programs: os.Getenv("ROUTESLIP_POSTGRES_BIN"), Settings: []string{"shared_buffers=64MB"}})
	require.NoError(c.t, err)
}

// database changes with each start of its server.
func (c *cluster) database() string {
	return strings.Replace(c.postgres.URL, "postgres@/postgres?", "work@/work?", 1)
}

// route returns where the nodes' connections must lead now.
func (c *cluster) route() string {
	if os.Getenv("ROUTESLIP_TEST_POOLER") != "" {
		return graphtest.Pooler(c.t, c.database())
	}
	return c.database()
}

// deployment returns the command for the current edition. Each indexes another field than the one before.
func (c *cluster) deployment(n *member) []string {
	text, err := os.ReadFile("testdata/claims.yaml")
	require.NoError(c.t, err)
	even, file := c.edition%2 == 0, filepath.Join(c.t.TempDir(), "claims.yaml")
	words := strings.NewReplacer("EDITION", fmt.Sprint(c.edition), "label: EVEN", fmt.Sprint("indexed: ", even), "label: ODD", fmt.Sprint("indexed: ", !even), "BANK", c.bank)
	require.NoError(c.t, os.WriteFile(file, []byte(words.Replace(string(text))), 0o600))
	return []string{"deploy", file, "--project", "claims", "--url", n.url, "--token", c.users["root"].Token}
}

// deploy tries again as an operator would: a node finds out one by one that its connections are dead.
func (c *cluster) deploy(n *member) {
	for tries := 1; ; tries++ {
		_, stderr, err := try(c.deployment(n)...)
		if err == nil {
			return
		}
		require.True(c.t, tries < 10 && strings.Contains(stderr, "cannot be reached"), stderr)
	}
}

// A fault returns once its cause is over.
type fault struct {
	name   string
	befall func(c *cluster, n *member, lasts time.Duration)
}

var faults = []fault{
	{"kill -9 of a node", (*cluster).kill},
	{"a frozen node", (*cluster).freeze},
	{"a node stopped in order", func(c *cluster, n *member, _ time.Duration) { n.end(syscall.SIGTERM); c.start(n) }},
	{"a fast restart of PostgreSQL", func(c *cluster, _ *member, lasts time.Duration) { c.restartPostgres(syscall.SIGINT, lasts) }},
	{"an immediate restart of PostgreSQL", (*cluster).crashPostgres},
	{"connections to PostgreSQL cut", (*cluster).cutDatabase},
	{"connections to another database cut", func(c *cluster, _ *member, lasts time.Duration) { deafen(c.toBooks, lasts) }},
	{"clients' connections cut", func(_ *cluster, n *member, lasts time.Duration) { deafen(n.front, lasts) }},
	{"Redis gone", func(c *cluster, _ *member, lasts time.Duration) {
		c.redis.Stop()
		time.Sleep(2 * lasts)
		c.redis.Start()
	}},
	{"a deployment cut off", (*cluster).cutDeployment},
}

func (c *cluster) kill(n *member, lasts time.Duration) {
	n.end(os.Kill)
	n.back.cut()
	time.Sleep(lasts)
	c.start(n)
}

func (c *cluster) freeze(n *member, lasts time.Duration) {
	if lasts += answerWait; c.longFreezes && c.dice.IntN(2) == 0 {
		lasts += 15 * time.Second
	}
	require.NoError(c.t, n.cmd.Process.Signal(syscall.SIGSTOP))
	time.Sleep(lasts)
	require.NoError(c.t, n.cmd.Process.Signal(syscall.SIGCONT))
}

func (c *cluster) restartPostgres(signal syscall.Signal, lasts time.Duration) {
	var text string
	db, err := pgx.Connect(c.t.Context(), c.postgres.URL)
	require.NoError(c.t, err)
	defer func() { _ = db.Close(c.t.Context()) }()
	require.NoError(c.t, db.QueryRow(c.t.Context(), `select split_part(pg_read_file('postmaster.pid'), E'\n', 1)`).Scan(&text))
	pid, err := strconv.Atoi(text)
	require.NoError(c.t, err)
	require.NoError(c.t, syscall.Kill(pid, signal))
	<-c.postgres.Exited()
	time.Sleep(lasts)
	c.startPostgres()
	route := c.route()
	for _, n := range c.nodes {
		if n.back.leadTo(c.t, route); route != c.database() { // the old pooler leads nowhere
			n.back.cut()
		}
	}
}

func (c *cluster) crashPostgres(_ *member, lasts time.Duration) {
	c.restartPostgres(syscall.SIGQUIT, lasts)
}

func (*cluster) cutDatabase(n *member, lasts time.Duration) { deafen(n.back, lasts) }

func deafen(p *proxy, lasts time.Duration) {
	p.deaf.Store(true)
	time.Sleep(lasts)
	p.cut()
}

// cutDeployment strikes when the node sends one of a deployment's statements, and then deploys again.
func (c *cluster) cutDeployment(n *member, lasts time.Duration) {
	steps := []string{"add column", "update process set pending", "analyze ", "create index concurrently", "insert into process_version", "drop index concurrently"}
	blows := []func(*cluster, *member, time.Duration){(*cluster).kill, (*cluster).cutDatabase, (*cluster).crashPostgres}
	step, blow := steps[c.dice.IntN(len(steps))], blows[c.dice.IntN(len(blows))]
	reached, ended := make(chan struct{}, 1), make(chan struct{})
	n.back.heard.Store(new(func(sent string) bool {
		if strings.Contains(sent, step) && n.back.heard.Swap(nil) != nil {
			n.back.deaf.Store(true) // so that it gets no further
			reached <- struct{}{}
		}
		return false
	}))
	c.edition++
	go func(args []string) { _, _, _ = try(args...); close(ended) }(c.deployment(n))
	select {
	case <-reached:
		blow(c, n, lasts)
		n.back.cut()
		<-ended
		c.cutOff++
	case <-ended: // the statement was prepared before, so its text was not sent
	}
	n.back.heard.Store(nil)
	c.deploy(c.nodes[c.dice.IntN(2)])
}
