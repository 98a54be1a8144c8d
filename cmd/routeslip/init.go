package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/routeslip/routeslip/engine/definition/format"
	"github.com/routeslip/routeslip/engine/project"
)

type initCommand struct {
	Dir string `arg:"" optional:"" default:"." help:"The project's folder, which is made if it is missing (default: the current one)."`
}

func (c initCommand) Run() error {
	names, err := project.WriteStarter(c.Dir)
	if err != nil {
		return err
	}
	fmt.Printf(`Wrote %s.

  routeslip test %[2]s    # runs its scenarios
  routeslip dev %[2]s     # serves it, and redeploys it as you edit
`, strings.Join(names, ", "), shellWord(c.Dir))
	return nil
}

var plainWord = regexp.MustCompile(`^[\w./-]+$`)

// shellWord quotes text for a command that is to be pasted.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

type jsonSchemaCommand struct{}

func (jsonSchemaCommand) Run() error {
	_, err := os.Stdout.Write(format.Schema())
	return err
}
