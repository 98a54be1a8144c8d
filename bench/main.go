// Command bench measures Routeslip beside its peers on one private PostgreSQL.
// Start it through ./run.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"strings"
	"time"
)

var (
	tasks           = flag.Int("tasks", 1_000_000, "open tasks for the read workloads")
	timerCount      = flag.Int("timers", 100_000, "timers that are due at once")
	subscriberCount = flag.Int("subscribers", 20_000, "WebSocket subscribers, each on a worklist of their own")
	rounds          = flag.Int("rounds", 3, "rounds, in each of which every system runs once")
	length          = flag.Duration("length", 5*time.Second, "length of one run")
	only            = flag.String("only", "reads,writes,flat,large,aged,mixed,routing,gateway,subscribers,wide", "the parts to run")
	quick           = flag.Bool("quick", false, "run only the parts that have peers, which give the ratios")
	period          = flag.Duration("period", time.Minute, "a tenth of the time of the part mixed")
	keep            = flag.String("keep", "", "a folder that keeps the loaded data for the next run")
)

func main() {
	if flag.Parse(); *quick {
		*only = "reads,writes,gateway"
	}
	log.SetFlags(log.Ltime)
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	lab, err := openLab(ctx)
	if err != nil {
		return err
	}
	defer lab.close()
	results := &figures{rates: map[string][]float64{}}
	parts := map[string]func(context.Context, *figures) error{
		"reads": lab.reads, "writes": lab.writes, "routing": lab.routing, "large": lab.large, "gateway": lab.gateway,
		"subscribers": lab.subscribers, "flat": lab.flat, "aged": lab.aged, "mixed": lab.mixed, "wide": lab.wide,
	}
	for name := range strings.SplitSeq(*only, ",") {
		if parts[name] == nil {
			return fmt.Errorf("there is no part %q", name)
		}
		if err := parts[name](ctx, results); err != nil {
			return err
		}
		if err := lab.settle(ctx); err != nil {
			return err
		}
	}
	return results.report()
}
