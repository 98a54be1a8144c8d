// Command bench measures Routeslip beside its peers on one private PostgreSQL.
// Start it through ./run.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

var (
	tasks  = flag.Int("tasks", 1_000_000, "open tasks for the read workloads")
	rounds = flag.Int("rounds", 3, "rounds, in each of which every system runs once")
	length = flag.Duration("length", 5*time.Second, "length of one run")
	only   = flag.String("only", "reads,writes", "the parts to run")
	keep   = flag.String("keep", "", "a folder that keeps the loaded data for the next run")
)

// figures holds the result of each round, by "workload/system". More is better in all.
type figures map[string][]float64

func (f figures) add(workload, system string, perSecond float64) {
	log.Printf("%-12s %-13s %9.0f/s", workload, system, perSecond)
	f[workload+"/"+system] = append(f[workload+"/"+system], perSecond)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func main() {
	flag.Parse()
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
	results, parts := figures{}, map[string]func(context.Context, figures) error{"reads": lab.reads, "writes": lab.writes}
	for name := range strings.SplitSeq(*only, ",") {
		if parts[name] == nil {
			return fmt.Errorf("there is no part %q", name)
		}
		if err := parts[name](ctx, results); err != nil {
			return err
		}
		lab.stopServers()
	}
	return results.report()
}

// report prints the medians, and writes the ratios. A ratio is the median of
// those of the rounds, since the machine's speed drifts between them.
func (f figures) report() error {
	table, ratios := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', tabwriter.AlignRight), map[string]float64{}
	lines := "\tPeer/s\tRouteslip/s\tRatio\t\n"
	for _, key := range slices.Sorted(maps.Keys(f)) {
		workload, system, _ := strings.Cut(key, "/")
		if system == "routeslip" {
			continue
		}
		ours := f[workload+"/routeslip"]
		each := make([]float64, len(ours))
		for round := range each {
			each[round] = ours[round] / f[key][round]
		}
		ratios[key] = median(each)
		lines += fmt.Sprintf("%s\t%.0f\t%.0f\t%.2f\t\n", key, median(f[key]), median(ours), ratios[key])
	}
	text, err := json.MarshalIndent(ratios, "", "  ")
	if err != nil {
		return err
	}
	_, _ = table.Write([]byte(lines)) // Flush reports the error
	if err := table.Flush(); err != nil {
		return err
	}
	return os.WriteFile("out/ratios.json", append(text, '\n'), 0o644)
}
