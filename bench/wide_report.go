package main

import (
	"cmp"
	"fmt"
	"slices"
)

// mostGrowth is what ten times the input may cost.
const mostGrowth = 12

// growth is one feature at both sizes.
type growth struct {
	Subject      string
	Small, Large cost
}

func (g growth) time() float64   { return g.Large.Milliseconds / g.Small.Milliseconds }
func (g growth) memory() float64 { return g.Large.Megabytes / g.Small.Megabytes }

func (g growth) cpu() float64 {
	return (g.Large.OwnCPU + g.Large.DatabaseCPU) / (g.Small.OwnCPU + g.Small.DatabaseCPU)
}

func most(rows []growth, of func(growth) float64) growth {
	return slices.MaxFunc(rows, func(a, b growth) int { return cmp.Compare(of(a), of(b)) })
}

// reportGrowth prints every feature, and then the worst of each subject in Markdown.
func reportGrowth(subjects [][]growth, results *figures) error {
	var lines, summary string
	for _, rows := range subjects {
		heading := rows[0].Subject
		for _, g := range rows {
			_, verdict := atMost(mostGrowth).judge(max(g.time(), g.memory()))
			lines += fmt.Sprintf("%s\t%s\t%.1f\t%.1f\t%.1f\t%.1f\t%.1f\t%.1f\t%.0f\t%.1f\t%s\t\n", heading, g.Small.Feature, g.Small.Milliseconds,
				g.Large.Milliseconds, g.time(), g.Large.OwnCPU, g.Large.DatabaseCPU, g.cpu(), g.Large.Megabytes, g.memory(), verdict)
			heading = ""
		}
		slowest, steepest := most(rows, func(g growth) float64 { return g.Large.Milliseconds }), most(rows, growth.time)
		summary += fmt.Sprintf("| %s | %s | %.0f | %.0f | %s | %.1f | %.1f |\n", slowest.Subject, slowest.Small.Feature, slowest.Small.Milliseconds,
			slowest.Large.Milliseconds, steepest.Small.Feature, steepest.time(), most(rows, growth.memory).memory())
	}
	all := slices.Concat(subjects...)
	results.note(measure{"ten times the input, worst time", most(all, growth.time).time(), "times", atMost(mostGrowth)})
	results.note(measure{"ten times the input, worst memory", most(all, growth.memory).memory(), "times", atMost(mostGrowth)})
	err := publish("\t\tSmall ms\tLarge ms\tRatio\tOwn CPU ms\tDatabase CPU ms\tCPU ratio\tPeak MB\tRatio\t\t\n", lines, "out/wide.json", all)
	fmt.Print("\n| Input | Slowest feature | Small, ms | Large, ms | Steepest feature | Its ratio | Worst ratio of memory |\n| --- | --- | ---: | ---: | --- | ---: | ---: |\n", summary)
	return err
}
