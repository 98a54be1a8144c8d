package store

import (
	"context"
	"log/slog"
)

// releaseVersions stops those of the versions from counting as used that no
// instance needs any more. If it fails they only stay stricter than they must.
func (s *Store) releaseVersions(ctx context.Context, versions map[versionKey]bool) {
	ctx = context.WithoutCancel(ctx)
	for key := range versions {
		if err := s.releaseVersion(ctx, key); err != nil {
			slog.Warn("cannot tell whether a version still has instances", "process", key.Process, "version", key.Version, "error", err)
		}
	}
}

func (s *Store) releaseVersion(ctx context.Context, key versionKey) error {
	l := s.current.Load().layouts[key.Process]
	if l == nil { // it has been pruned
		return nil
	}
	unused := "not exists (select from " + string(l.index) + ` where version = $2)
		and not exists (select from former_version where process = $1 and version = $2)`
	var empty bool
	if err := s.planned.QueryRow(ctx, "select "+unused, key.Process, key.Version).Scan(&empty); err != nil || !empty {
		return err
	}
	// With the log's lock no instance can arrive meanwhile, and the new epoch makes each node mark the version again.
	return s.change(ctx, func(c *control) error {
		if err := c.lockLog(ctx); err != nil {
			return err
		}
		_, err := c.Exec(ctx, "update process_version set used = false where process = $1 and version = $2 and "+unused, key.Process, key.Version)
		return err
	})
}
