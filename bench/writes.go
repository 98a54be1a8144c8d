package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/tidwall/gjson"

	"github.com/routeslip/routeslip/bench/w1"
)

type writer func(clients int, length time.Duration) (w1.Result, error)

func (l *lab) routeslipWriter(ctx context.Context, database string) (writer, error) {
	n, err := l.routeslip(database, "project")
	if err != nil {
		return nil, err
	}
	start := document(`mutation($input: ExpenseStartInput!) { e: expenseStart(input: $input) { _tasks { id } } }`)
	approve := document(`mutation($id: ID!) { e: expenseReviewApprove(id: $id) { requester decision reference } }`)
	driver := &w1.Driver{Connect: func() (w1.Start, error) {
		c, err := dial(n.address)
		return func(number int64, e w1.Expense) (func() (w1.Expense, error), error) {
			user := int(number % userCount)
			body, err := c.post(n.tokens[user], start, `{"input":{"requester":%q,"amount":%d,"currency":%q,"reason":%q}}`, e.Requester, e.Amount, e.Currency, e.Reason)
			task := gjson.GetBytes(body, "data.e._tasks.0.id").String()
			return func() (w1.Expense, error) {
				body, err := c.post(n.tokens[managerOf(user)], approve, `{"id":%q}`, task)
				final := gjson.GetBytes(body, "data.e")
				return w1.Expense{Requester: final.Get("requester").Str, Decision: final.Get("decision").Str, Reference: final.Get("reference").Str}, err
			}, err
		}, err
	}}
	return func(clients int, length time.Duration) (w1.Result, error) {
		result, err := driver.Run(clients, length)
		if err != nil {
			return result, err
		}
		return result, l.exec(ctx, database, fmt.Sprintf(`do $$ begin assert (select count(*) from routeslip.instance where state = 'COMPLETED') = %d,
			'not every approval is stored as complete'; end $$`, driver.Started.Load()))
	}, nil
}

// peerWriter starts a program that calls w1.Serve, on its own database.
func (l *lab) peerWriter(name string) (writer, error) {
	cmd := exec.Command("out/bin/"+name, l.url(name+"_writes"))
	cmd.Env, cmd.Stderr = append(os.Environ(), peerEnvironment...), os.Stderr
	orders, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	l.servers = append(l.servers, cmd)
	results := json.NewDecoder(answers)
	return func(clients int, length time.Duration) (result w1.Result, err error) {
		if _, err = fmt.Fprintln(orders, clients, int64(length)); err == nil {
			err = results.Decode(&result)
		}
		return result, err
	}, nil
}

// warmWriter starts a system on an empty database.
func (l *lab) warmWriter(ctx context.Context, name string) (run writer, err error) {
	database := name + "_writes"
	if err := l.emptyDatabase(ctx, database); err != nil {
		return nil, err
	}
	if name == "dbos" || name == "limit" {
		run, err = l.peerWriter(name)
	} else {
		run, err = l.routeslipWriter(ctx, database)
	}
	if err != nil {
		return nil, err
	}
	if _, err := run(32, time.Second); err != nil {
		return nil, err
	}
	return run, l.exec(ctx, database, "analyze")
}

func (l *lab) writes(ctx context.Context, results *figures) (err error) {
	names, writers := []string{"routeslip", "dbos", "limit"}, map[string]writer{}
	for _, name := range names {
		if writers[name], err = l.warmWriter(ctx, name); err != nil {
			return err
		}
	}
	for range *rounds {
		for _, name := range names {
			many, err := writers[name](32, *length)
			if err != nil {
				return err
			}
			if results.add("w1", name, many.PerSecond); name == "limit" {
				continue
			}
			one, err := writers[name](1, *length/2)
			if err != nil {
				return err
			}
			results.add("w1-latency", name, 1/one.Median.Seconds())
		}
	}
	return nil
}
