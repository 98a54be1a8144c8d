package project

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/routeslip/routeslip/engine/definition"
)

// settleTime lets an editor finish saving, which takes it several writes.
const settleTime = 100 * time.Millisecond

// retryTime is how soon a deployment that lacks a table is tried again.
const retryTime = time.Second

// watcher notices changes to the definition files in and below a folder.
type watcher struct {
	*fsnotify.Watcher
	skip func(dir string) bool
}

func watch(dir string, skip func(string) bool) (watcher, error) {
	inner, err := fsnotify.NewWatcher()
	if err != nil {
		return watcher{}, err
	}
	w := watcher{inner, skip}
	if err := w.addTree(dir); err != nil {
		return w, errors.Join(err, w.Close())
	}
	return w, nil
}

func (w watcher) addTree(root string) error {
	if err := w.Add(root); err != nil {
		return &fs.PathError{Op: "watch", Path: root, Err: err}
	}
	return filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir() || filepath.Clean(path) == filepath.Clean(root):
			return nil
		case definition.Ignored(entry.Name()) || w.skip(path):
			return fs.SkipDir
		}
		return w.Add(path)
	})
}

// onChange calls changed after each burst of changes, until ctx ends. While
// it asks to be called again, that happens with no change too.
func (w watcher) onChange(ctx context.Context, again bool, changed func(saved bool) (again bool)) {
	defer func() { _ = w.Close() }()
	var settled <-chan time.Time
	retry := time.NewTicker(retryTime)
	defer retry.Stop()
	for {
		select {
		case <-retry.C:
			if again && settled == nil {
				again = changed(false)
			}
		case <-ctx.Done():
			return
		case err := <-w.Errors:
			slog.Warn("changes to the files may have been missed", "error", err)
			settled = time.After(settleTime)
		case event := <-w.Events:
			info, err := os.Stat(event.Name)
			newFolder := err == nil && info.IsDir() && event.Has(fsnotify.Create)
			if definition.Ignored(filepath.Base(event.Name)) || !newFolder && !definition.IsDefinition(event.Name) {
				continue
			}
			if newFolder {
				_ = w.addTree(event.Name) // it may be gone again
			}
			settled = time.After(settleTime)
		case <-settled:
			settled, again = nil, changed(true)
		}
	}
}
