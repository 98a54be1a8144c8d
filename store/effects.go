package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"

	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/outbound"
)

// Outside is how a node reaches other systems.
type Outside struct {
	// Mailer may be nil.
	Mailer outbound.Mailer
	// Hosts may be called by any process, beside those that it names.
	Hosts []string
	// PublicURL is where links in mail lead, or "" for where the node listens.
	PublicURL string
	// BlobURL is where uploads and archives go. With none, uploads go to the database.
	BlobURL string
	// MaxFileBytes is zero for DefaultMaxFileBytes.
	MaxFileBytes int64
}

// effects does the jobs. Each may run more than once, and is harmless then.
type effects struct {
	*Store
	Outside
	files *Files
	pool  *pgxpool.Pool
	post  *Post
}

type alarmJob struct {
	Instance ident.ID  `json:"instance"`
	At       time.Time `json:"at"`
}

type requestJob struct {
	Instance ident.ID `json:"instance"`
	Wait     ident.ID `json:"wait"`
	Attempts int      `json:"attempts"`
}

func (alarmJob) Kind() string   { return alarmKind }
func (requestJob) Kind() string { return requestKind }

// tell carries out a command that no user sends.
func (s *Store) tell(instance ident.ID, command machine.Command) error {
	_, err := s.Do(system, Write{Ref: ident.Ref{Instance: instance}, Command: command})
	if errors.Is(err, ErrNoInstance) {
		return nil
	}
	return err
}

func (e *effects) alarm(_ context.Context, j *river.Job[alarmJob]) error {
	return e.tell(j.Args.Instance, machine.Tick{Alarm: j.Args.At})
}

// request holds no lock while it calls, so the receiver may call back.
func (e *effects) request(ctx context.Context, j *river.Job[requestJob]) error {
	var request *outbound.Request
	var failure error
	err := e.inspect(ctx, []ident.ID{j.Args.Instance}, func(env machine.Env, in *machine.Instance) error {
		request, failure = machine.Request(env, in, j.Args.Wait)
		if need, ok := errors.AsType[*machine.Need](failure); ok {
			return need
		}
		return nil
	})
	if request == nil && failure == nil && j.Args.Instance < 0 {
		failure = errors.New("the policy was changed while it ran") // or it no longer waits, and ignores this
	}
	if err != nil || request == nil && failure == nil {
		return err
	}
	finish := machine.Finish{Wait: j.Args.Wait}
	if failure == nil {
		request.Hosts = append(request.Hosts, e.Hosts...)
		finish.Response, failure = outbound.Do(ctx, *request)
		if failure != nil && !outbound.IsPermanent(failure) {
			switch attempts := attemptsOf(j.JobRow); {
			case ctx.Err() != nil:
				return ctx.Err()
			case attempts < j.Args.Attempts:
				return errAway // the cause might name a secret host
			case attempts > 1:
				failure = fmt.Errorf("after %d attempts: %w", attempts, failure)
			}
		}
	}
	if failure != nil { // River does not count an attempt that a stop has cut off, though its request may have arrived
		finish.Error, finish.Refused = failure.Error(), len(j.AttemptedBy) == 1 && outbound.IsPermanent(failure)
	}
	return e.tell(j.Args.Instance, finish)
}
