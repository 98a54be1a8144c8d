package main

import (
	"context"
	"fmt"

	"github.com/routeslip/routeslip/store"
	"github.com/routeslip/routeslip/store/privatepg"
)

type doctorCommand struct{ databaseFlags }

func (c doctorCommand) Run(ctx context.Context) error {
	if c.Data != "" && !privatepg.Exists(c.Data) {
		return fmt.Errorf("%s is no data folder of routeslip dev", c.Data)
	}
	url, stop, err := c.reach(ctx)
	if err != nil {
		return err
	}
	defer stop()
	findings := 0
	examined, err := store.Examine(ctx, url, func(f store.Finding) {
		findings++
		fmt.Printf("%s: %s\n", f.Subject, f.Cause)
	})
	if err != nil {
		return fmt.Errorf("the database could not be checked: %w", err)
	}
	if findings > 0 {
		return fmt.Errorf("the database has faults (findings: %d, instances checked: %d)", findings, examined.Instances)
	}
	fmt.Printf("No fault was found. Instances checked: %d.\n", examined.Instances)
	if examined.Failed > 0 {
		fmt.Printf("In the state ERROR, and waiting for a manager: %d.\n", examined.Failed)
	}
	return nil
}
