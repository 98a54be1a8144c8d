package store

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/outbound"
)

type mailJob struct {
	Instance ident.ID      `json:"instance"`
	Mail     outbound.Mail `json:"mail"`
	Summary  bool          `json:"summary,omitempty"`
}

func (mailJob) Kind() string { return mailKind }

// mailer has longer than other jobs, since a mail may be large and have many recipients.
type mailer struct {
	river.WorkerDefaults[mailJob]
	*effects
}

func (mailer) Timeout(*river.Job[mailJob]) time.Duration { return jobTimeout + outbound.MailTimeout }

func (e mailer) Work(ctx context.Context, j *river.Job[mailJob]) error {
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
	err := e.deliver(ctx, mail, j.Attempt, slog.String("instance", j.Args.Instance.String()))
	if partial, ok := errors.AsType[*outbound.Partial](err); ok { // so that the next attempt spares those who have it
		const settle = "update river_job set args = jsonb_set(args, '{mail,Settled}', to_jsonb($2::text[])) where id = $1"
		_, failed := e.pool.Exec(context.WithoutCancel(ctx), settle, j.ID, partial.Settled)
		return errors.Join(err, failed)
	}
	return err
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
