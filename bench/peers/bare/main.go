// Command bare is the ceiling of the read workloads: the peers' SQL behind
// net/http, with no GraphQL. Concurrent requests share a round trip, and the
// bytes of rows are copied into the response.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"os"
	"strconv"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	connections = 2
	maxBatch    = 16
)

// statements are by the name of the field that a request has.
var statements = map[string]string{
	"inboxList":  "select * from inbox($1)",
	"searchList": "select * from search($1, $2, $3)",
	"instanceByRowId": `select id, process, i.status, i.created_at, amount, region, customer, due, task_id, assignee, platform, w.status as task_status
		from instance i join order_data on id = instance_id left join worklist w using (instance_id) where id = $1`,
}

type call struct {
	statement string
	args      [][]byte
	answer    []byte
	done      chan struct{}
}

var (
	inbox = make(chan *call, 256)
	spare = sync.Pool{New: func() any { return &call{done: make(chan struct{}, 1)} }}
)

func answer(ctx context.Context, url string) error {
	db, err := pgconn.Connect(ctx, url+"&plan_cache_mode=force_generic_plan")
	for name, sql := range statements {
		if err == nil {
			_, err = db.Prepare(ctx, name, sql, nil)
		}
	}
	for calls := []*call(nil); err == nil; calls = calls[:0] {
		calls = append(calls, <-inbox)
		for more := true; more && len(calls) < maxBatch; {
			select {
			case c := <-inbox:
				calls = append(calls, c)
			default:
				more = false
			}
		}
		var batch pgconn.Batch
		for _, c := range calls {
			batch.ExecPrepared(c.statement, c.args, nil, nil)
		}
		results := db.ExecBatch(ctx, &batch)
		for i := 0; i < len(calls) && results.NextResult(); i++ {
			calls[i].answer = appendRows(calls[i].answer[:0], results.ResultReader())
			calls[i].done <- struct{}{}
		}
		err = results.Close()
	}
	return err
}

func appendRows(out []byte, rows *pgconn.ResultReader) []byte {
	out = append(out, `{"data":{"rows":[ `...)
	for rows.NextRow() {
		opening := `{"`
		for i, v := range rows.Values() {
			out, opening = append(append(append(append(out, opening...), rows.FieldDescriptions()[i].Name...), `":"`...), v...), `","`
		}
		out = append(out, `"},`...)
	}
	return append(out[:len(out)-1], "]}}"...)
}

func serve(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Variables struct {
			U, I json.Number
			R, Y string
		}
	}
	body, _ := io.ReadAll(r.Body)
	if err := json.Unmarshal(body, &request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	c, v := spare.Get().(*call), request.Variables
	defer spare.Put(c)
	switch {
	case bytes.Contains(body, []byte("inboxList")):
		c.statement, c.args = "inboxList", [][]byte{[]byte(v.U)}
	case bytes.Contains(body, []byte("searchList")):
		c.statement, c.args = "searchList", [][]byte{[]byte(v.U), []byte(v.R), []byte(v.Y)}
	default:
		c.statement, c.args = "instanceByRowId", [][]byte{[]byte(v.I)}
	}
	inbox <- c
	<-c.done
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(c.answer)))
	_, _ = w.Write(c.answer)
}

func main() {
	for range connections {
		go func() { log.Fatal(answer(context.Background(), os.Args[1])) }()
	}
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Args[2], http.HandlerFunc(serve)))
}
