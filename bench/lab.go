package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/store/privatepg"
)

// lab is the database server, and the programs that run on it.
type lab struct {
	dir      string
	postgres *privatepg.Server
	servers  []*exec.Cmd
}

func openLab(ctx context.Context) (_ *lab, err error) {
	l := &lab{dir: *keep}
	if l.dir == "" {
		if l.dir, err = os.MkdirTemp("out", "data-"); err != nil {
			return nil, err
		}
	}
	l.postgres, err = privatepg.Start(ctx, privatepg.Options{Data: l.dir, Programs: os.Getenv("ROUTESLIP_POSTGRES_BIN"), Settings: strings.Fields(`
		fsync=on synchronous_commit=on shared_buffers=4GB effective_cache_size=8GB work_mem=16MB
		maintenance_work_mem=512MB max_wal_size=8GB max_connections=200 jit=off timezone=UTC
		shared_preload_libraries=pg_stat_statements pg_stat_statements.track=none`)})
	return l, err
}

func (l *lab) close() {
	l.stopServers()
	if l.postgres.Stop(); *keep == "" {
		_ = os.RemoveAll(l.dir)
	}
}

func (l *lab) stopServers() {
	for _, server := range l.servers {
		_ = server.Process.Kill()
		_ = server.Wait()
	}
	l.servers = nil
}

func (l *lab) url(database string) string {
	// Node's client needs a host name, which the parameter then overrides.
	return strings.Replace(l.postgres.URL, "@/postgres?", "@localhost/"+database+"?", 1)
}

// exec runs statements, each by itself.
func (l *lab) exec(ctx context.Context, database string, statements ...string) error {
	conn, err := pgx.Connect(ctx, l.url(database))
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	for _, statement := range statements {
		if _, err := conn.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// settle drops databases that have served, and writes out what is dirty, so
// that their vacuums and checkpoints take nothing from the next part.
func (l *lab) settle(ctx context.Context) error {
	l.stopServers()
	var statements []string
	for _, name := range []string{"tenth", "aged_writes", "routeslip_writes", "dbos_writes", "limit_writes"} {
		statements = append(statements, "drop database if exists "+name+" with (force)")
	}
	return l.exec(ctx, "postgres", append(statements, "checkpoint")...)
}

func (l *lab) emptyDatabase(ctx context.Context, name string) error {
	return l.exec(ctx, "postgres", "drop database if exists "+name+" with (force)", "create database "+name)
}

// peerEnvironment is what the peers were fastest with. Routeslip gets none.
var peerEnvironment = []string{"GOGC=400", "NODE_ENV=production", "GRAPHILE_ENV=production"}

// serve starts a server on a free port, which stands for PORT in its arguments, and returns its address.
func (l *lab) serve(environment []string, program string, args ...string) (string, error) {
	probe, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	address := probe.Addr().(*net.TCPAddr)
	if err := probe.Close(); err != nil {
		return "", err
	}
	args[len(args)-1] = strings.Replace(args[len(args)-1], "PORT", strconv.Itoa(address.Port), 1)
	server := exec.Command(program, args...)
	server.Env, server.Stderr = append(os.Environ(), environment...), os.Stderr
	if err := server.Start(); err != nil {
		return "", err
	}
	l.servers = append(l.servers, server)
	for range 30_000 {
		if conn, err := net.Dial("tcp", address.String()); err == nil {
			return address.String(), conn.Close()
		}
		time.Sleep(2 * time.Millisecond)
	}
	return "", fmt.Errorf("%s did not start", program)
}
