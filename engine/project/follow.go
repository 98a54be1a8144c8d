package project

import (
	"context"
	"errors"

	"github.com/routeslip/routeslip/engine/definition"
)

// Follower deploys a folder whenever it changes.
type Follower struct {
	// Name is the project's, or "" for the folder's.
	Dir, Name string
	// Skip tells the folders below Dir that are not to be watched.
	Skip func(dir string) bool
	// Deploy gets at least one file.
	Deploy func([]definition.File) error
	// Refused hears why a deployment failed, but not again until the files or the cause change.
	Refused func(err error, waitsForTables bool)
}

// Start deploys the folder now, and returns what follows it until ctx ends.
// Missing tables are waited for, since the database may only now exist to create them in.
func (f Follower) Start(ctx context.Context) (follow func(), _ error) {
	w, err := watch(f.Dir, f.Skip)
	if err != nil {
		return nil, err
	}
	if err = f.deploy(); err != nil && !lacksTable(err) {
		return nil, errors.Join(err, w.Close())
	}
	var said string
	tell := func(err error, anew bool) (again bool) {
		if err != nil && ctx.Err() == nil && (anew || err.Error() != said) {
			said = err.Error()
			f.Refused(err, lacksTable(err))
		}
		return lacksTable(err)
	}
	again := tell(err, true)
	return func() { w.onChange(ctx, again, func(saved bool) bool { return tell(f.deploy(), saved) }) }, nil
}

func (f Follower) deploy() error {
	files, err := Collect(f.Name, f.Dir)
	if err != nil || len(files) == 0 {
		return err
	}
	return f.Deploy(files)
}

func lacksTable(err error) bool {
	faults, _ := errors.AsType[definition.Faults](err)
	return faults.LacksTable()
}
