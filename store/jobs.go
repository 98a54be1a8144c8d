package store

import (
	"context"
	"encoding/json"
	"log/slog"
	"math"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivertype"

	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/store/sqlb"
)

// Each kind of job has a queue of its name, so that a slow receiver holds up no timer.
const (
	alarmKind   = "alarm"
	mailKind    = "mail"
	requestKind = "request"
	callKind    = "call"
	refreshKind = "refresh"
	sweepKind   = "sweep"
	noticeKind  = "notice"
	digestKind  = "digest"

	jobTimeout = 45 * time.Second
	// jobGrace is how long running jobs have when a node stops. Those that it cuts off run again.
	jobGrace = 3 * time.Second
	// endlessly is the most attempts that River can count: over seven months of them.
	endlessly = math.MaxInt16
	// jobPoll is how late a timer or a retry can be.
	jobPoll    = 500 * time.Millisecond
	maxBackOff = 10 * time.Minute
)

// JobKinds lists them all.
var JobKinds = []string{alarmKind, mailKind, requestKind, callKind, refreshKind, sweepKind, noticeKind, digestKind}

// job is a River job to insert with a step.
type job struct {
	args river.JobArgs
	at   time.Time // zero for now
}

func jobFor(instance ident.ID, e machine.Effect) job {
	switch {
	case e.Mail != nil:
		return job{args: mailJob{instance, *e.Mail, e.Summary}}
	case e.Notice != nil:
		return job{args: noticeJob{Instance: instance, Notice: *e.Notice}}
	case e.Request != 0:
		return job{args: requestJob{instance, e.Request, e.Attempts}}
	}
	return job{alarmJob{instance, e.Alarm}, e.Alarm}
}

// Jobs go straight into River's table, in the pipeline of their step. They are
// "available" even if they are for later: River takes none before its time, and
// its scheduler would add seconds.
var insertJobs = sqlb.NewBulk(columnList("kind text, args jsonb, at timestamptz"), func(_, from sqlb.SQL) sqlb.SQL {
	return `with added as (
		insert into river_job (kind, queue, args, scheduled_at, max_attempts)
		select kind, kind, args, coalesce(at, now()), ` + sqlb.Int(endlessly) + " from " + from + ` returning queue, scheduled_at)
		select pg_notify('routeslip.river_insert', json_build_object('queue', queue)::text) from added where scheduled_at <= now() group by queue`
})

func (j job) row() []any {
	args, _ := json.Marshal(j.args)
	return []any{j.args.Kind(), args, j.at}
}

func enqueue(ctx context.Context, conn *pgx.Conn, jobs ...job) error {
	rows := insertJobs.Rows()
	for _, j := range jobs {
		rows.Add(j.row()...)
	}
	sql, params := rows.Statement()
	return conn.PgConn().ExecParams(ctx, sql, params, nil, []int16{1}, nil).Read().Err
}

// backOff doubles from a second, with some spread.
type backOff struct{}

func (backOff) NextRetry(j *rivertype.JobRow) time.Time {
	wait := min(time.Second<<min(len(j.Errors), 20), maxBackOff)
	return time.Now().Add(wait - rand.N(wait/4))
}

// Work carries out timers, mail, requests, policies and sweeps until the returned function is called.
func (s *Store) Work(outside Outside, files *Files) (stop func(), _ error) {
	ctx := context.Background()
	post, err := s.newPost(ctx, outside.PublicURL)
	if err != nil {
		return nil, err
	}
	pool, lanes, watch := s.primary.Pool(4, ownSettings, 0), s.primary.Pool(lanePool, pinnedSettings, 0), s.primary.Pool(1, pinnedSettings, 0)
	e, workers := &effects{s, outside, files, pool, post}, river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(e.alarm))
	river.AddWorker(workers, mailer{effects: e})
	river.AddWorker(workers, river.WorkFunc(e.request))
	river.AddWorker(workers, river.WorkFunc(e.call))
	river.AddWorker(workers, river.WorkFunc(e.logChange))
	river.AddWorker(workers, river.WorkFunc(e.refresh))
	river.AddWorker(workers, &sweeper{files: files})
	queues := map[string]river.QueueConfig{
		alarmKind: {MaxWorkers: 2000}, requestKind: {MaxWorkers: 200}, callKind: {MaxWorkers: 16},
		refreshKind: {MaxWorkers: 2, FetchPollInterval: 2 * jobPoll}, sweepKind: {MaxWorkers: 1, FetchPollInterval: sweepInterval},
	}
	e.addSchedules(workers, queues)
	e.addNotifications(workers, queues)
	if outside.Mailer != nil { // otherwise mail waits for a node that can send it
		queues[mailKind] = river.QueueConfig{MaxWorkers: 8}
	}
	held, log := &leases{running: map[*rivertype.JobRow]int64{}}, jobLog{slog.Default().Handler()}
	client, err := river.NewClient(riverpgxv5.New(pool), &river.Config{
		Schema: "routeslip", Workers: workers, Queues: queues, RetryPolicy: backOff{}, PeriodicJobs: []*river.PeriodicJob{periodicSweep},
		FetchCooldown: 5 * time.Millisecond, FetchPollInterval: jobPoll, JobTimeout: jobTimeout, RescueStuckJobsAfter: 2 * jobTimeout,
		SoftStopTimeout: jobGrace, CompletedJobRetentionPeriod: time.Minute, Plugins: []rivertype.Plugin{held, s.observeJobs()}, Logger: slog.New(log), ErrorHandler: log,
		// A rebuild that a long report makes time out would leave an invalid index for ever, which every insert still fills.
		ReindexerSchedule: river.NeverSchedule(),
		PollOnly:          s.primary.Pooled(), // which has no session to listen in
	})
	if err == nil {
		err = client.Start(ctx)
	}
	if err != nil {
		pool.Close()
		lanes.Close()
		watch.Close()
		return nil, err
	}
	s.post = post
	running, cancel := context.WithCancel(ctx)
	var following sync.WaitGroup
	following.Go(func() { s.followLanes(running, lanes) })
	following.Go(func() { held.keep(running, watch) })
	return func() {
		cancel()
		_ = client.Stop(ctx) // which fails only if ctx ends
		following.Wait()
		pool.Close()
		watch.Close()
		lanes.Close()
	}, nil
}
