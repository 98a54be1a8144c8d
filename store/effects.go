package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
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

type mailJob struct {
	Instance ident.ID      `json:"instance"`
	Mail     outbound.Mail `json:"mail"`
	Summary  bool          `json:"summary,omitempty"`
}

type requestJob struct {
	Instance ident.ID `json:"instance"`
	Wait     ident.ID `json:"wait"`
	Attempts int      `json:"attempts"`
}

func (alarmJob) Kind() string   { return alarmKind }
func (mailJob) Kind() string    { return mailKind }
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

func (e *effects) mail(ctx context.Context, j *river.Job[mailJob]) error {
	mail := j.Args.Mail
	if j.Args.Summary {
		err := e.inspect(ctx, []ident.ID{j.Args.Instance}, func(env machine.Env, in *machine.Instance) error {
			slip, err := machine.Slip(env, in)
			mail.Body = j.Args.Mail.Body + "\n\n" + machine.SlipText(env, slip)
			return err
		})
		if err != nil {
			return err
		}
	}
	return e.deliver(ctx, mail, j.Attempt, slog.String("instance", j.Args.Instance.String()))
}

// deliver sends a mail, and gives its job up if another attempt cannot help.
func (e *effects) deliver(ctx context.Context, mail outbound.Mail, attempt int, about slog.Attr) error {
	err := e.send(ctx, mail)
	if err != nil {
		slog.Warn("a mail was not sent", about, "attempt", attempt, "error", err)
	}
	if outbound.IsPermanent(err) || errors.Is(err, ErrNoFile) {
		return river.JobCancel(err)
	}
	return err
}

func (e *effects) send(ctx context.Context, mail outbound.Mail) (err error) {
	for i, a := range mail.Attachments {
		if mail.Attachments[i].Content, err = e.files.read(ctx, a.ID); err != nil {
			return err
		}
	}
	return e.Mailer.Send(ctx, mail)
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
			if j.Attempt < j.Args.Attempts || ctx.Err() != nil {
				return errors.New("the request failed, and will be tried again") // its cause might name a secret host
			}
			if j.Attempt > 1 {
				failure = fmt.Errorf("after %d attempts: %w", j.Attempt, failure)
			}
		}
	}
	if failure != nil {
		finish.Error, finish.Refused = failure.Error(), j.Attempt == 1 && outbound.IsPermanent(failure)
	}
	return e.tell(j.Args.Instance, finish)
}
