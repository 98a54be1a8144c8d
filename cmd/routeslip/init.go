package main

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition/format"
)

// schemaFile is the name by which the starter's files refer to the JSON Schema.
const schemaFile = "routeslip.schema.json"

//go:embed starter
var starter embed.FS

type initCommand struct {
	Dir string `arg:"" optional:"" default:"." help:"The project's folder, which is made if it is missing (default: the current one)."`
}

func (c initCommand) Run() error {
	files := map[string][]byte{schemaFile: format.Schema()}
	entries, _ := starter.ReadDir("starter") // it is built in
	for _, entry := range entries {
		files[entry.Name()], _ = starter.ReadFile("starter/" + entry.Name())
	}
	if err := createAll(c.Dir, files); err != nil {
		return err
	}
	fmt.Printf(`Wrote %s.

  routeslip test %[2]s    # runs its scenarios
  routeslip dev %[2]s     # serves it, and redeploys it as you edit
`, strings.Join(slices.Sorted(maps.Keys(files)), ", "), shellWord(c.Dir))
	return nil
}

// createAll writes all of the files or none, and replaces nothing.
func createAll(dir string, files map[string][]byte) (err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, name)
		var file *os.File
		if file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644); errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("%s is there already, so nothing was written: name another folder", path)
		} else if err != nil {
			return err
		}
		defer func() {
			if err != nil {
				_ = os.Remove(path)
			}
		}()
		_, err = file.Write(files[name])
		if err = errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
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
