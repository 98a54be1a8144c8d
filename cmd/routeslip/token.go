package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/routeslip/routeslip/store"
	"github.com/routeslip/routeslip/store/privatepg"
)

type tokenCommand struct {
	User        string `arg:"" help:"The user, who is added if unknown."`
	Admin       bool   `help:"Make the user an administrator."`
	Data        string `xor:"database" placeholder:"PATH" help:"The data folder of routeslip dev (default: .routeslip)."`
	DatabaseURL string `xor:"database" placeholder:"URL" help:"The database of routeslip serve."`
	postgresFlag
}

func (c tokenCommand) Run(ctx context.Context) error {
	if c.DatabaseURL == "" && c.Data == "" {
		if c.Data = defaultData; !privatepg.Exists(c.Data) {
			return errors.New("give --data PATH or --database-url URL")
		}
	}
	if c.DatabaseURL == "" {
		c.DatabaseURL = privatepg.Running(c.Data)
	}
	if c.DatabaseURL == "" {
		postgres, err := privatepg.Start(ctx, privatepg.Options{Data: c.Data, Programs: c.PostgresBin})
		if err != nil {
			return err
		}
		defer postgres.Stop()
		c.DatabaseURL = postgres.URL
	}
	db, err := store.Open(ctx, c.DatabaseURL, store.Options{})
	if err != nil {
		return err
	}
	defer db.Close()
	token, err := db.Enroll(ctx, c.User, c.Admin, "routeslip token")
	if err == nil {
		fmt.Println(token)
	}
	return err
}
