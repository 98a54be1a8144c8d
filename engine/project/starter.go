package project

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/routeslip/routeslip/engine/definition/format"
)

// SchemaFile is the name by which the starter's files refer to the JSON Schema.
const SchemaFile = "routeslip.schema.json"

//go:embed starter
var starter embed.FS

// WriteStarter writes a project to start from, and returns the names of its files.
func WriteStarter(dir string) ([]string, error) {
	files := map[string][]byte{SchemaFile: format.Schema()}
	entries, _ := starter.ReadDir("starter") // it is built in
	for _, entry := range entries {
		files[entry.Name()], _ = starter.ReadFile("starter/" + entry.Name())
	}
	return slices.Sorted(maps.Keys(files)), createAll(dir, files)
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
