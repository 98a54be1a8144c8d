package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/routeslip/routeslip/engine/scenario"
)

type testCommand struct {
	checkArguments
	Only string `placeholder:"TEXT" help:"Run only the scenarios with this text in their name."`
}

func (c testCommand) Run(ctx context.Context) error {
	_, project, _, err := c.check(ctx)
	if err != nil {
		return err
	}
	suite, err := scenario.NewSuite(project)
	if err != nil {
		return err
	}
	ran, failed := 0, 0
	for _, s := range project.Scenarios {
		if !strings.Contains(s.Name, c.Only) {
			continue
		}
		ran++
		if err := suite.Run(s); err != nil {
			failed++
			fmt.Fprintln(os.Stderr, err)
		}
	}
	switch {
	case ran == 0:
		return fmt.Errorf("%s has no scenario to run", strings.Join(c.Paths, ", "))
	case failed > 0:
		return fmt.Errorf("%d of %d scenarios failed", failed, ran)
	}
	fmt.Printf("No failures. Scenarios: %d.\n", ran)
	return nil
}
