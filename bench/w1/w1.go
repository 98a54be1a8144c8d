// Package w1 drives the write workload, the same way for every system.
package w1

import (
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Expense is the data of one approval. The last two fields are set on the way.
type Expense struct {
	Requester string `json:"requester"`
	Amount    int64  `json:"amount"`
	Currency  string `json:"currency"`
	Reason    string `json:"reason"`
	Decision  string `json:"decision,omitempty"`
	Reference string `json:"reference,omitempty"`
}

// Start durably starts approval number n. Its result approves that, and returns the final data.
type Start func(n int64, e Expense) (approve func() (Expense, error), _ error)

// Result is one run.
type Result struct {
	PerSecond float64
	// Median is the time of an approval's two calls together.
	Median time.Duration
}

// Driver runs approvals on one system.
type Driver struct {
	// Connect returns the calls of one client.
	Connect func() (Start, error)
	Started atomic.Int64
}

// Run keeps the clients busy for a time. Each approves the instance that it
// started one turn earlier, so that instances really wait.
func (d *Driver) Run(clients int, length time.Duration) (Result, error) {
	times, end := make([][]time.Duration, clients), time.Now().Add(length)
	var running errgroup.Group
	for i := range clients {
		running.Go(func() (err error) {
			times[i], err = d.client(end)
			return err
		})
	}
	if err := running.Wait(); err != nil {
		return Result{}, err
	}
	all := slices.Sorted(slices.Values(slices.Concat(times...)))
	return Result{float64(len(all)) / length.Seconds(), all[len(all)/2]}, nil
}

func (d *Driver) client(end time.Time) (times []time.Duration, _ error) {
	start, err := d.Connect()
	if err != nil {
		return nil, err
	}
	var waiting func() (Expense, error)
	for going := true; going; {
		began, approve := time.Now(), waiting
		if going = began.Before(end); going {
			n := d.Started.Add(1)
			e := Expense{Requester: fmt.Sprint("user", n*7919%1000), Amount: n * 104729 % 500000, Currency: "EUR", Reason: "Conference travel and two nights at a hotel"}
			if waiting, err = start(n, e); err != nil {
				return nil, err
			}
		}
		if approve == nil {
			continue
		}
		final, err := approve()
		if err != nil {
			return nil, err
		}
		if final.Decision != "approve" || final.Reference != "PAY-"+final.Requester {
			return nil, fmt.Errorf("an approval ended as %+v", final)
		}
		if now := time.Now(); now.Before(end) {
			times = append(times, now.Sub(began))
		}
	}
	return times, nil
}
