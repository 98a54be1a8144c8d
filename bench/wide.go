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
	var all [][]growth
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
		rows := make([]growth, len(small))
		for i := range rows {
			rows[i] = growth{fmt.Sprintf("%d and %d %s", size, 10*size, s.name), small[i], large[i]}
		}
		all = append(all, rows)
		log.Printf("%s took %s", s.name, time.Since(began).Round(time.Second/10))
	}
	if len(all) == 0 {
		return fmt.Errorf("no subject matches %q", *wideOnly)
	}
	return reportGrowth(all, results)
}
