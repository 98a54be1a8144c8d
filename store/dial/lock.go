package dial

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// lockPoll is how often a taken lock is tried again. A statement that waited
	// for it would hold up its holder's "create index concurrently" for ever.
	lockPoll = 50 * time.Millisecond
	// heartbeat keeps a lock's transaction from counting as idle.
	heartbeat = 500 * time.Millisecond

	// CodeLockLost is the SQLSTATE of a transaction whose connection no longer has its lock.
	CodeLockLost = "RS002"
)

// Lock waits for an advisory lock, and returns a connection on which no
// transaction begins once that is lost. The function disconnects, and frees the lock.
func (s *Server) Lock(ctx context.Context, space, key int32, settings Settings) (_ *pgx.Conn, unlock func(), _ error) {
	holder, err := s.Connect(ctx, settings)
	if err != nil {
		return nil, nil, err
	}
	disconnect := func(conn *pgx.Conn) { _ = conn.Close(context.WithoutCancel(ctx)) }
	if !s.Pooled() {
		if err := await(ctx, holder, fmt.Sprintf("select where pg_try_advisory_lock(%d, %d)", space, key), ""); err != nil {
			disconnect(holder)
			return nil, nil, err
		}
		return holder, func() { disconnect(holder) }, nil
	}

	// Only an open transaction keeps its session, so one holds the lock while another
	// connection works. It also holds a token, by which that one knows that it still does.
	// The simple protocol leaves it no snapshot for "create index concurrently" to wait for.
	token := rand.Int64()
	err = await(ctx, holder, fmt.Sprintf("begin; select pg_advisory_xact_lock(%d) where pg_try_advisory_xact_lock(%d, %d)", token, space, key), "rollback")
	var conn *pgx.Conn
	if err == nil {
		conn, err = s.Connect(ctx, settings, fmt.Sprintf(`do $$ begin if pg_try_advisory_xact_lock_shared(%d) then
			raise 'the connection that held the lock has ended' using errcode = '%s'; end if; end $$`, token, CodeLockLost))
	}
	if err != nil {
		disconnect(holder)
		return nil, nil, err
	}
	var holding sync.WaitGroup
	done := make(chan struct{})
	holding.Go(func() { hold(holder, done) })
	return conn, func() {
		disconnect(conn)
		close(done)
		holding.Wait()
		disconnect(holder)
	}, nil
}

// await sends try until it returns a row, and undo after each time that it does not.
func await(ctx context.Context, conn *pgx.Conn, try, undo string) error {
	for {
		found, err := conn.Exec(ctx, try)
		if err != nil || found.RowsAffected() > 0 {
			return err
		}
		if undo != "" {
			_, err = conn.Exec(ctx, undo)
		}
		if time.Sleep(lockPoll); err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
	}
}

// hold keeps a transaction alive until done is closed, and then ends it, so that the pooler can keep its session.
func hold(conn *pgx.Conn, done <-chan struct{}) {
	send := func(statement string) bool {
		ctx, cancel := context.WithTimeout(context.Background(), connectTimeout)
		defer cancel()
		return conn.PgConn().Exec(ctx, statement).Close() == nil
	}
	for alive := true; alive; {
		select {
		case <-done:
			send("rollback")
			return
		case <-time.After(heartbeat):
			alive = send("select")
		}
	}
}
