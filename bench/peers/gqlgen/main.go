// Command gqlgen is the server that one would write by hand for the read
// workloads: gqlgen and pgx on the peers' tables, with no sign-in or rights.
package main

import (
	"context"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/99designs/gqlgen/graphql/handler/lru"
	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/routeslip/routeslip/bench/peers/gqlgen/generated"
)

type resolver struct{ db *pgxpool.Pool }

func (r resolver) Query() generated.QueryResolver { return r }

// PostgreSQL inlines the functions. Amounts come as text, which saves converting them twice.
const taskColumns = "select task_id, instance_id, assignee, created_at, amount::text, region, customer, due from "

func (r resolver) InboxList(ctx context.Context, u int) ([]generated.OrderTask, error) {
	return r.tasks(ctx, taskColumns+"inbox($1)", u)
}

func (r resolver) SearchList(ctx context.Context, u int, region, above string) ([]generated.OrderTask, error) {
	return r.tasks(ctx, taskColumns+"search($1, $2, $3)", u, region, above)
}

func (r resolver) tasks(ctx context.Context, sql string, args ...any) ([]generated.OrderTask, error) {
	rows, _ := r.db.Query(ctx, sql, args...)
	tasks := make([]generated.OrderTask, 0, 50)
	var t generated.OrderTask
	var due time.Time
	_, err := pgx.ForEachRow(rows, []any{&t.TaskID, &t.InstanceID, &t.Assignee, &t.CreatedAt, &t.Amount, &t.Region, &t.Customer, &due}, func() error {
		t.Due = due.Format(time.DateOnly)
		tasks = append(tasks, t)
		return nil
	})
	return tasks, err
}

func (r resolver) InstanceByRowID(ctx context.Context, id int) (*generated.Instance, error) {
	rows, _ := r.db.Query(ctx, `select id, process, i.status, i.created_at, amount::text, region, customer, due, task_id, assignee, platform, w.status
		from instance i join order_data on id = instance_id join worklist w using (instance_id) where id = $1`, id)
	var d generated.OrderData
	var t generated.Task
	var due time.Time
	in := &generated.Instance{OrderDatumByInstanceID: &d}
	into := []any{&in.RowID, &in.Process, &in.Status, &in.CreatedAt, &d.Amount, &d.Region, &d.Customer, &due, &t.TaskID, &t.Assignee, &t.Platform, &t.Status}
	_, err := pgx.ForEachRow(rows, into, func() error {
		in.WorklistsByInstanceIDList = append(in.WorklistsByInstanceIDList, t)
		return nil
	})
	d.Due = due.Format(time.DateOnly)
	return in, err
}

func main() {
	db, err := pgxpool.New(context.Background(), os.Args[1]+"&pool_max_conns=4")
	if err != nil {
		log.Fatal(err)
	}
	server := handler.New(generated.NewExecutableSchema(generated.Config{Resolvers: resolver{db}}))
	server.AddTransport(transport.POST{})
	server.SetQueryCache(lru.New[*ast.QueryDocument](1000))
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Args[2], server))
}
