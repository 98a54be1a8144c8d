// Command dbos runs the write workload on DBOS Transact.
package main

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"os"
	"time"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/routeslip/routeslip/bench/w1"
)

func approval(ctx dbos.Context, e w1.Expense) (_ w1.Expense, err error) {
	if e.Decision, err = dbos.Recv[string](ctx, "decision", time.Hour); err != nil {
		return e, err
	}
	e.Reference, err = dbos.RunAsStep(ctx, func(context.Context) (string, error) { return "PAY-" + e.Requester, nil })
	return e, err
}

func main() {
	if err := run(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, url string) error {
	// Like Routeslip, it is kept from plans that suit only an empty table.
	pool, err := pgxpool.New(ctx, url+"&pool_max_conns=20&enable_seqscan=off&jit=off")
	if err != nil {
		return err
	}
	quiet := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))
	engine, err := dbos.NewContext(ctx, dbos.Config{AppName: "bench", ApplicationVersion: "1", SystemDBPool: pool, Logger: quiet})
	if err != nil {
		return err
	}
	dbos.RegisterWorkflow(engine, approval)
	if err := dbos.Launch(engine); err != nil {
		return err
	}
	start := func(n int64, e w1.Expense) (func() (w1.Expense, error), error) {
		id := fmt.Sprintf("w%012d", n)
		handle, err := dbos.RunWorkflow(engine, approval, e, dbos.WithWorkflowID(id))
		return func() (w1.Expense, error) {
			if err := dbos.Send(engine, id, "approve", "decision"); err != nil {
				return e, err
			}
			return handle.GetResult()
		}, err
	}
	return w1.Serve(start, func() (count int64, err error) {
		err = pool.QueryRow(ctx, "select count(*) from dbos.workflow_status where status = 'SUCCESS'").Scan(&count)
		return count, err
	})
}
