package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"regexp"
	"time"
)

var (
	wideOnly  = flag.String("wide", "", "a pattern for the names of the subjects that the part wide runs")
	wideScale = flag.Float64("scale", 1, "a factor for the sizes of the part wide")
)

// subject is something that can grow, with the features whose cost may follow it.
type subject struct {
	name string
	// size is the smaller of the two.
	size int
	run  func(*trial)
}

var subjects = []subject{
	{"processes", 20, (*trial).processes},
	{"fields", 30, func(t *trial) { t.fields(3) }},
	{"indexed fields", 6, func(t *trial) { t.fields(t.size) }},
	{"computed fields", 30, (*trial).rules},
	{"activities", 50, (*trial).activities},
	{"branches", 50, (*trial).branches},
	{"activities in BPMN", 30, (*trial).models},
	{"versions", 10, (*trial).versions},
	{"scenarios", 300, (*trial).scenarios},
	{"users", 5000, (*trial).users},
	{"people in a staff list", 5000, (*trial).staff},
	{"history entries", 1000, (*trial).history},
	{"list items", 1000, (*trial).listItems},
	{"KB in a value", 500, (*trial).largeValue},
	{"MB in a file", 5, (*trial).files},
	{"instances", 1000, (*trial).instances},
	{"rows in a table", 10_000, (*trial).rows},
	{"tasks at once", 100, (*trial).batches},
	{"voters", 200, (*trial).voters},
	{"subprocesses", 50, (*trial).subprocesses},
	{"events", 200, (*trial).events},
	{"policies", 20, (*trial).policies},
	{"schedules", 20, (*trial).schedules},
	{"mails", 20, (*trial).mails},
	{"sockets", 100, (*trial).sockets},
}

// wide times each feature at a size and at ten times that size, each on a node and a database of its own.
func (l *lab) wide(ctx context.Context, results *figures) error {
	wanted, err := regexp.Compile(*wideOnly)
	if err != nil {
		return err
	}
	seed, err := l.seed(ctx)
	if err != nil {
		return err
	}
	var rows []growth
	for _, s := range subjects {
		if !wanted.MatchString(s.name) {
			continue
		}
		began, size := time.Now(), max(int(*wideScale*float64(s.size)), 1)
		small, err := l.try(ctx, seed, s, size)
		if err != nil {
			return err
		}
		large, err := l.try(ctx, seed, s, 10*size)
		if err != nil {
			return err
		}
		for i := range small {
			rows = append(rows, growth{s.name, size, small[i], large[i]})
		}
		log.Printf("%s took %s", s.name, time.Since(began).Round(time.Second/10))
	}
	if len(rows) == 0 {
		return fmt.Errorf("no subject matches %q", *wideOnly)
	}
	return reportGrowth(rows, results)
}

// growth is one feature at both sizes.
type growth struct {
	Subject      string
	Size         int
	Small, Large cost
}

func reportGrowth(rows []growth, results *figures) error {
	var lines string
	var slowest, hungriest float64
	for i, g := range rows {
		heading, slower, hungrier := "", g.Large.Milliseconds/g.Small.Milliseconds, g.Large.Megabytes/g.Small.Megabytes
		if i == 0 || rows[i-1].Subject != g.Subject {
			heading = fmt.Sprintf("%d and %d %s", g.Size, 10*g.Size, g.Subject)
		}
		lines += fmt.Sprintf("%s\t%s\t%.1f\t%.1f\t%.1f\t%.1f\t%.1f\t%.1f\t%.0f\t%.1f\t\n", heading, g.Small.Feature, g.Small.Milliseconds, g.Large.Milliseconds, slower,
			g.Large.OwnCPU, g.Large.DatabaseCPU, (g.Large.OwnCPU+g.Large.DatabaseCPU)/(g.Small.OwnCPU+g.Small.DatabaseCPU), g.Large.Megabytes, hungrier)
		slowest, hungriest = max(slowest, slower), max(hungriest, hungrier)
	}
	results.note(measure{"ten times the input, worst time", slowest, "times", atMost(12)})
	results.note(measure{"ten times the input, worst memory", hungriest, "times", atMost(12)})
	return publish("\t\tSmall ms\tLarge ms\tRatio\tOwn CPU ms\tDatabase CPU ms\tCPU ratio\tPeak MB\tRatio\t\n", lines, "out/wide.json", rows)
}
