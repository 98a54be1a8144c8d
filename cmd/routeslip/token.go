package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/store"
)

// tokenCommand tells a flag that is empty from one that is absent, so that a script's unset variable makes no wider key.
type tokenCommand struct {
	User    string  `arg:"" help:"The user, who is added if unknown."`
	Admin   bool    `xor:"admin" help:"Make the user an administrator."`
	Scopes  *string `xor:"scopes" placeholder:"SCOPE,..." help:"What the key may be used for: read, write, deploy, audit, admin (default: all that the user may do)."`
	Expires *string `xor:"expires" placeholder:"DURATION" help:"How long the key works, such as 90d (default: until it is revoked)."`
	Label   string  `default:"routeslip token" placeholder:"TEXT" help:"What the key is for."`
	Keys    bool    `xor:"admin,scopes,expires" help:"Make no key, and list those that the user has."`
	Revoke  *string `xor:"admin,scopes,expires" placeholder:"ID" help:"Make no key, and revoke the user's key with this id, or all."`
	databaseFlags
}

func (c tokenCommand) Run(ctx context.Context) error {
	grant, err := c.grant()
	if err != nil {
		return err
	}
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
	if c.Keys || c.Revoke != nil {
		return c.manage(ctx, db)
	}
	_, token, err := db.CreateKey(ctx, world.Session{}, store.KeyRequest{User: c.User, Label: c.Label, Grant: grant, Enroll: true, Admin: c.Admin})
	if err == nil {
		fmt.Println(token)
	}
	return err
}

func (c tokenCommand) grant() (grant world.Grant, _ error) {
	if c.Scopes != nil {
		scopes, err := world.ParseScopes(strings.Split(*c.Scopes, ","))
		if err != nil {
			return grant, fmt.Errorf("--%w", err)
		}
		grant = world.NewGrant(scopes, time.Time{})
	}
	if c.Expires == nil {
		return grant, nil
	}
	length, err := durationFlag("--expires", *c.Expires, time.Second)
	grant.Until = time.Now().Add(length)
	return grant, err
}

// manage prints the user's keys, or revokes some and prints those.
func (c tokenCommand) manage(ctx context.Context, db *store.Store) error {
	user := db.World().Directory.User(directory.Fold(c.User))
	if user == nil {
		return fmt.Errorf("there is no user %q", c.User)
	}
	keys, err := db.Keys(ctx, user.ID, math.MaxInt64, math.MaxInt)
	if err == nil && c.Revoke != nil {
		keys = slices.DeleteFunc(keys, func(k store.Key) bool { return *c.Revoke != "all" && *c.Revoke != strconv.FormatInt(k.ID, 10) })
		if len(keys) == 0 && *c.Revoke != "all" {
			return fmt.Errorf("--revoke takes all, or an id that --keys lists for %s", user.ID)
		}
		ids := make([]int64, len(keys))
		for i, k := range keys {
			ids[i] = k.ID
		}
		keys, err = db.RevokeKeys(ctx, world.Session{}, ids...)
	}
	if err != nil {
		return err
	}
	return printKeys(keys)
}

func printKeys(keys []store.Key) error {
	moment := func(t time.Time) string { return t.UTC().Format(time.RFC3339) }
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "ID\tCREATED\tSCOPES\tSTATE\tLABEL") // Flush has the error
	for _, k := range keys {
		state := "active"
		switch {
		case k.RevokedAt != nil:
			state = "revoked " + moment(*k.RevokedAt)
		case k.Until.After(time.Now()):
			state = "expires " + moment(k.Until)
		case !k.Until.IsZero():
			state = "expired " + moment(k.Until)
		}
		_, _ = fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%q\n", k.ID, moment(k.CreatedAt), k.Scopes(), state, k.Label)
	}
	return table.Flush()
}
