package main

import (
	"context"
	"fmt"

	"github.com/routeslip/routeslip/store"
)

type tokenCommand struct {
	User  string `arg:"" help:"The user, who is added if unknown."`
	Admin bool   `help:"Make the user an administrator."`
	databaseFlags
}

func (c tokenCommand) Run(ctx context.Context) error {
	url, stop, err := c.reach(ctx)
	if err != nil {
		return err
	}
	defer stop()
	db, err := store.Open(ctx, url, store.Options{})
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
