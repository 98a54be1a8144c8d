package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/routeslip/routeslip/store/privatepg"
)

// databaseFlags are those of the commands that work on a database with no node.
type databaseFlags struct {
	Data        string `xor:"database" placeholder:"PATH" help:"The data folder of routeslip dev (default: .routeslip)."`
	DatabaseURL string `xor:"database" placeholder:"URL" help:"The database of routeslip serve."`
	postgresFlag
}

// reach returns the database's URL. A data folder that no server runs on gets one until stop is called.
func (f databaseFlags) reach(ctx context.Context) (url string, stop func(), _ error) {
	data := cmp.Or(f.Data, defaultData)
	if f.DatabaseURL == "" && f.Data == "" && !privatepg.Exists(data) {
		return "", nil, errors.New("give --data PATH or --database-url URL")
	}
	if url = cmp.Or(f.DatabaseURL, privatepg.Running(data)); url != "" {
		return url, func() {}, nil
	}
	postgres, err := privatepg.Start(ctx, privatepg.Options{Data: data, Programs: f.PostgresBin})
	if err != nil {
		return "", nil, err
	}
	return postgres.URL, postgres.Stop, nil
}
