package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
)

// figures is what the parts have measured.
type figures struct {
	// rates holds the result of each round, by "workload/system". More is better in all.
	rates    map[string][]float64
	measures []measure
}

// measure is a figure that is held to a target, not to a peer.
type measure struct {
	Name   string  `json:"name"`
	Value  float64 `json:"value"`
	Unit   string  `json:"unit"`
	Target *target `json:"target,omitempty"` // nil for one that only explains another
}

type target struct {
	Bound  float64 `json:"bound"`
	AtMost bool    `json:"atMost"`
}

func atLeast(bound float64) *target { return &target{bound, false} }
func atMost(bound float64) *target  { return &target{bound, true} }

var ratioTargets = map[string]*target{
	"r1/postgraphile": atLeast(2.5), "r1/gqlgen": atLeast(2.5), "r1/bare": atLeast(0.7),
	"r2/postgraphile": atLeast(2.2), "r2/gqlgen": atLeast(2.2), "r2/bare": atLeast(0.7),
	"r3/postgraphile": atLeast(2.5), "r3/gqlgen": atLeast(1.1), "r3/bare": atLeast(0.7),
	"w1/dbos": atLeast(5), "w1/limit": atLeast(0.3), "w1-latency/dbos": atLeast(2),
}

// judge returns the target in words, and whether a value meets it.
func (t *target) judge(value float64) (words, verdict string) {
	if t == nil {
		return "", ""
	}
	words, met := fmt.Sprint("at least ", t.Bound), value >= t.Bound
	if t.AtMost {
		words, met = fmt.Sprint("at most ", t.Bound), value <= t.Bound
	}
	if met {
		return words, "met"
	}
	return words, "MISSED"
}

func (f *figures) add(workload, system string, perSecond float64) {
	log.Printf("%-12s %-13s %9.0f/s", workload, system, perSecond)
	f.rates[workload+"/"+system] = append(f.rates[workload+"/"+system], perSecond)
}

func (f *figures) note(m measure) {
	log.Printf("%-26s %9.2f %s", m.Name, m.Value, m.Unit)
	f.measures = append(f.measures, m)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func (f *figures) report() error { return errors.Join(f.reportRatios(), f.reportMeasures()) }

// reportRatios prints the medians, and writes the ratios. A ratio is the median
// of those of the rounds, since the machine's speed drifts between them.
func (f *figures) reportRatios() error {
	lines, ratios := "", map[string]float64{}
	for _, key := range slices.Sorted(maps.Keys(f.rates)) {
		workload, system, _ := strings.Cut(key, "/")
		if system == "routeslip" {
			continue
		}
		ours := f.rates[workload+"/routeslip"]
		each := make([]float64, len(ours))
		for round := range each {
			each[round] = ours[round] / f.rates[key][round]
		}
		ratios[key] = median(each)
		words, verdict := ratioTargets[key].judge(ratios[key])
		lines += fmt.Sprintf("%s\t%.0f\t%.0f\t%.2f\t%s\t%s\t\n", key, median(f.rates[key]), median(ours), ratios[key], words, verdict)
	}
	return publish("\tPeer/s\tRouteslip/s\tRatio\tTarget\t\t\n", lines, "out/ratios.json", ratios)
}

func (f *figures) reportMeasures() error {
	var lines string
	for _, m := range f.measures {
		words, verdict := m.Target.judge(m.Value)
		lines += fmt.Sprintf("%s\t%.2f\t%s\t%s\t%s\t\n", m.Name, m.Value, m.Unit, words, verdict)
	}
	return publish("\tValue\tUnit\tTarget\t\t\n", lines, "out/measures.json", f.measures)
}

// publish prints a table and writes its values to a file, unless it has no lines.
func publish(heading, lines, file string, values any) error {
	text, err := json.MarshalIndent(values, "", "  ")
	if err != nil || lines == "" {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', tabwriter.AlignRight)
	_, _ = table.Write([]byte("\n" + heading + lines)) // Flush reports the error
	return errors.Join(table.Flush(), os.WriteFile(file, append(text, '\n'), 0o644))
}
