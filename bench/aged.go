package main

import (
	"context"
	"time"
)

// aged compares approvals beside as many finished instances as -tasks with those on an empty database.
func (l *lab) aged(ctx context.Context, results *figures) error {
	old, err := l.warmWriter(ctx, "aged")
	for stored := 0.0; err == nil && stored < float64(*tasks); {
		const turn = 10 * time.Second
		result, runErr := old(256, turn)
		stored, err = stored+result.PerSecond*turn.Seconds(), runErr
	}
	if err != nil {
		return err
	}
	if err := l.exec(ctx, "aged_writes", "vacuum analyze", "checkpoint"); err != nil {
		return err
	}
	empty, err := l.warmWriter(ctx, "routeslip")
	if err != nil {
		return err
	}
	var ratios []float64
	for round := range *rounds + 1 { // the first touches the pages that a checkpoint makes whole in the log
		a, err := old(32, *length)
		if err != nil {
			return err
		}
		b, err := empty(32, *length)
		if err != nil {
			return err
		}
		if round > 0 {
			ratios = append(ratios, a.PerSecond/b.PerSecond)
		}
	}
	results.note(measure{"approvals, aged over empty", median(ratios), "times", atLeast(0.8)})
	return nil
}
