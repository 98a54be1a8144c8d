package main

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
	"github.com/routeslip/routeslip/graph/admin"
)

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

func readLocks(files []definition.File) (_ definition.Lock, err error) {
	lock, seen := definition.Lock{}, map[string]bool{}
	for _, f := range files {
		if path := lockOf(f); !seen[path] && err == nil {
			seen[path], err = true, readLock(path, lock)
		}
	}
	return lock, err
}

// writeLocks only warns of a failure, since the deployment has taken effect.
func writeLocks(files []definition.File, tables []admin.DeployedTable) {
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
		if old, _ := os.ReadFile(path); bytes.Equal(old, content) {
			continue
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			report(fmt.Errorf("the lock file was not written: %w", err))
		}
	}
}
