package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/routeslip/routeslip/store/dial"
)

const (
	// replicaPatience is how long a probe waits for the replica to catch up,
	// and probePatience how long a read waits for probes.
	replicaPatience = 20 * time.Millisecond
	probePatience   = 50 * time.Millisecond
	// A replica that is silent for probeTimeout loses the reads that it has.
	probeTimeout  = 2 * time.Second
	probeInterval = 250 * time.Millisecond
)

// A lock that was replayed stays for as long as replay stands still.
var replicaSettings = dial.Settings{"lock_timeout": "'100ms'"}

// A position in the write-ahead log means something only within one history: a
// cluster and a timeline. A database is added, since a URL may name another.
const (
	historyPrefix = `(pg_control_system()).system_identifier || '/' || (select oid from pg_database where datname = current_database()) || '/' || `
	// Every mutation flushes its commit before it answers, and only what is flushed is streamed.
	primaryPosition = `select lsn::text, ` + historyPrefix + `('x' || left(pg_walfile_name(lsn), 8))::bit(32)::int from pg_current_wal_flush_lsn() lsn`
	followsPrimary  = `pg_is_in_recovery() and $2::text = ` + historyPrefix +
		`greatest((pg_control_checkpoint()).timeline_id, (pg_control_recovery()).min_recovery_end_timeline)`
	hasReplayed = `coalesce(pg_last_wal_replay_lsn() >= $1::text::pg_lsn, false)`
)

var errNotFollowing = errors.New("it is not a standby of this database")

// replica decides which reads a streaming replica may serve.
type replica struct {
	pinned, planned  *pgxpool.Pool
	statementTimeout time.Duration
	// Probes have connections of their own, so that slow reads cannot hold them up.
	probesPrimary, probesReplica *pgxpool.Pool

	// waiting has the reads that need the next probe.
	waiting chan chan *clearance
	// keepsUp is the outcome of the last probe. While it is false no read waits.
	keepsUp atomic.Bool
	// These two belong to follow.
	answering context.Context
	abandon   context.CancelFunc
}

// clearance is a position of the primary that the replica has reached.
type clearance struct {
	lsn, history string
	// answering ends when the replica fails a later probe.
	answering context.Context
}

// openReplica does not connect, so a node starts while its replica is down.
func (s *Store) openReplica(readers int32) (*replica, error) {
	server, err := s.options.parse(s.options.ReplicaURL)
	if err != nil {
		return nil, fmt.Errorf("the replica URL: %w", err)
	}
	return &replica{
		pinned:           s.pool(server, readers, pinnedSettings.With(replicaSettings)),
		planned:          s.slowPool(server, readers, plannedSettings.With(replicaSettings)),
		statementTimeout: s.statementTimeout(),
		probesPrimary:    s.primary.Pool(1, ownSettings, 0),
		probesReplica:    server.Pool(1, ownSettings, 0),
		waiting:          make(chan chan *clearance, maxQueued),
	}, nil
}

func (r *replica) close() {
	for _, pool := range []*pgxpool.Pool{r.pinned, r.planned, r.probesPrimary, r.probesReplica} {
		pool.Close()
	}
}

// clear returns nil unless the replica has all that had committed when clear was called.
func (r *replica) clear() *clearance {
	if !r.keepsUp.Load() {
		return nil
	}
	answer := make(chan *clearance, 1)
	select {
	case r.waiting <- answer:
	default:
		return nil
	}
	select {
	case c := <-answer:
		return c
	case <-time.After(probePatience):
		return nil
	}
}

// follow probes until closed is. A probe answers only the reads that were
// waiting before it began: a later one may follow a commit that it has missed.
func (r *replica) follow(closed <-chan struct{}) {
	r.answering, r.abandon = context.WithCancel(context.Background())
	var reads []chan *clearance
	for failing := false; ; {
		for range len(r.waiting) {
			reads = append(reads, <-r.waiting)
		}
		c, err := r.probe()
		r.keepsUp.Store(c != nil)
		for _, answer := range reads {
			answer <- c
		}
		switch {
		case err != nil && !failing:
			slog.Warn("the replica serves no reads for now", "error", err)
			r.abandon()
			r.answering, r.abandon = context.WithCancel(context.Background())
		case err == nil && failing:
			slog.Info("the replica is back")
		}
		reads, failing = reads[:0], err != nil
		select {
		case <-closed:
			return
		case first := <-r.waiting:
			reads = append(reads, first)
		case <-time.After(probeInterval):
		}
	}
}

// probe returns nil and no error if the replica merely lags.
func (r *replica) probe() (*clearance, error) {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	c := &clearance{answering: r.answering}
	if err := r.probesPrimary.QueryRow(ctx, primaryPosition).Scan(&c.lsn, &c.history); err != nil {
		return nil, fmt.Errorf("asking the primary: %w", err)
	}
	for deadline := time.Now().Add(replicaPatience); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		var follows, reached bool
		switch err := r.probesReplica.QueryRow(ctx, "select "+followsPrimary+", "+hasReplayed, c.lsn, c.history).Scan(&follows, &reached); {
		case err != nil:
			return nil, err
		case !follows:
			return nil, errNotFollowing
		case reached:
			return c, nil
		}
	}
	return nil, nil
}
