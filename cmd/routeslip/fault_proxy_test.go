package main

import (
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"
)

// proxy stands between two programs of a test, and cuts their connections.
type proxy struct {
	listener net.Listener
	target   atomic.Pointer[string]
	// deaf drops the answers, so that a caller cannot know what became of its request.
	deaf atomic.Bool
	// heard, if set, is shown what callers send before it is passed on. True cuts that caller off from the answer.
	heard atomic.Pointer[func(sent string) bool]
	conns sync.Map // each caller, to whether its answers are dropped
}

func newProxy(t *testing.T, network, address string) *proxy {
	listener, err := net.Listen(network, address)
	require.NoError(t, err)
	p := &proxy{listener: listener}
	var running sync.WaitGroup
	accepting := make(chan struct{})
	go func() {
		defer close(accepting)
		for caller, err := listener.Accept(); err == nil; caller, err = listener.Accept() {
			silent := &atomic.Bool{}
			p.conns.Store(caller, silent)
			running.Go(func() { p.serve(network, caller, silent) })
		}
	}()
	t.Cleanup(func() {
		_ = listener.Close()
		<-accepting
		p.cut()
		running.Wait()
	})
	return p
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(b []byte) (int, error) { return f(b) }

func (p *proxy) serve(network string, caller net.Conn, silent *atomic.Bool) {
	defer p.conns.Delete(caller)
	defer func() { _ = caller.Close() }()
	server, err := net.Dial(network, *p.target.Load())
	if err != nil {
		return
	}
	var sending sync.WaitGroup
	sending.Go(func() {
		defer func() { _ = server.Close() }()
		_, _ = io.Copy(writerFunc(func(b []byte) (int, error) {
			if heard := p.heard.Load(); heard != nil && (*heard)(string(b)) {
				_ = caller.Close()
			}
			return server.Write(b)
		}), caller)
	})
	_, _ = io.Copy(writerFunc(func(b []byte) (int, error) {
		if p.deaf.Load() || silent.Load() {
			silent.Store(true) // a stream with a hole in it is no fault that a network has
			return len(b), nil
		}
		return caller.Write(b)
	}), server)
	_ = caller.Close()
	sending.Wait()
}

// loseCommit lets the next commit after a statement through, but not its answer.
func (p *proxy) loseCommit(after string) {
	var armed atomic.Bool
	p.heard.Store(new(func(sent string) bool {
		if strings.Contains(sent, after) {
			armed.Store(true)
		}
		return armed.Load() && strings.Contains(sent, "commit\x00") && p.heard.Swap(nil) != nil
	}))
}

// silence drops the answers on every connection, and leaves it open. New ones work.
func (p *proxy) silence() {
	for _, silent := range p.conns.Range {
		silent.(*atomic.Bool).Store(true)
	}
}

// cut ends every connection. New ones work.
func (p *proxy) cut() {
	p.deaf.Store(false)
	for conn := range p.conns.Range {
		_ = conn.(net.Conn).Close()
	}
}

// socketFolder is short enough for a socket, as a test's own folder may not be.
func socketFolder(t *testing.T) string {
	dir, err := os.MkdirTemp("", "proxy-")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// databaseProxy returns a proxy of a private PostgreSQL, and the URL of the database behind it.
func databaseProxy(t *testing.T, database string) (*proxy, string) {
	dir := socketFolder(t)
	p := newProxy(t, "unix", filepath.Join(dir, ".s.PGSQL.5432"))
	to := p.leadTo(t, database)
	return p, fmt.Sprintf("postgres://%s@/%s?host=%s", to.User, to.Database, url.QueryEscape(dir))
}

func (p *proxy) leadTo(t *testing.T, database string) *pgconn.Config {
	config, err := pgconn.ParseConfig(database)
	require.NoError(t, err)
	_, socket := pgconn.NetworkAddress(config.Host, config.Port)
	p.target.Store(&socket)
	return config
}
