package project

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition"
)

// Table is what a node has read of a table that a file names.
type Table struct {
	// File is the Name of that file, and Key the table's key in a definition.Lock.
	File, Key string
	Table     any
}

// lockOf returns the path of the lock file in the folder from which a file was collected.
func lockOf(f definition.File) string {
	return filepath.Join(strings.TrimSuffix(f.Name, filepath.FromSlash(f.Path)), definition.LockFile)
}

func readLock(path string, into definition.Lock) error {
	content, err := os.ReadFile(path)
	if err == nil {
		err = into.Add(content)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// ReadLocks returns the tables in the lock files that stand beside the files.
func ReadLocks(files []definition.File) (_ definition.Lock, err error) {
	lock, seen := definition.Lock{}, map[string]bool{}
	for _, f := range files {
		if path := lockOf(f); !seen[path] && err == nil {
			seen[path], err = true, readLock(path, lock)
		}
	}
	return lock, err
}

// WriteLocks records the tables beside the files that name them.
func WriteLocks(files []definition.File, tables []Table) (err error) {
	locks := map[string]definition.Lock{}
	for _, t := range tables {
		f := files[slices.IndexFunc(files, func(f definition.File) bool { return f.Name == t.File })]
		path := lockOf(f)
		if locks[path] == nil {
			if locks[path] = (definition.Lock{}); f.Alone { // the folder's other files keep their tables
				_ = readLock(path, locks[path])
			}
		}
		entry, _ := json.Marshal(map[string]any{t.Key: t.Table})
		_ = locks[path].Add(entry) // the node wrote it
	}
	for path, lock := range locks {
		content, _ := json.MarshalIndent(lock, "", "  ")
		content = append(content, '\n')
		if old, _ := os.ReadFile(path); !bytes.Equal(old, content) {
			err = errors.Join(err, os.WriteFile(path, content, 0o644))
		}
	}
	return err
}
