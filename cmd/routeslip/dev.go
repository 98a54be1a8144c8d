package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/outbound"
	"github.com/routeslip/routeslip/engine/project"
	"github.com/routeslip/routeslip/examples"
	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/signin"
	"github.com/routeslip/routeslip/store/privatepg"
)

const (
	defaultData = ".routeslip"
	// devUser is the administrator for whom dev prints a key.
	devUser = "dev"
)

type postgresFlag struct {
	PostgresBin string `placeholder:"DIR" help:"The folder of PostgreSQL's programs. By default they are looked for."`
}

type devCommand struct {
	Dir     string `arg:"" optional:"" help:"The project's folder. Without one, the built-in examples run."`
	Data    string `default:".routeslip" placeholder:"PATH" help:"Where the database is kept (default: ${default})."`
	Project string `help:"The project's name. By default it is the folder's."`
	listenFlag
	outsideFlags
	postgresFlag
}

var errPostgresEnded = errors.New("PostgreSQL has ended; its log is postgres/server.log in the data folder")

func (c devCommand) Run(ctx context.Context) error {
	tracer, flush, err := c.observe(ctx)
	if err != nil {
		return err
	}
	defer flush()
	options, err := c.options(&outbound.Catcher{Show: func(m outbound.Mail) { fmt.Print(m.ForTerminal()) }})
	if err != nil {
		return err
	}
	options.Tracer, options.SignIn.Dev = tracer, signin.NewDevLink(devUser)
	if c.Dir == "" {
		options.SignIn.Dev.User = examples.Approver
	}
	// Connections wait here until the first deployment is done.
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return err
	}
	postgres, err := privatepg.Start(ctx, privatepg.Options{Data: c.Data, Programs: c.PostgresBin})
	if err != nil {
		return err
	}
	defer postgres.Stop()
	node, err := graph.Open(ctx, postgres.URL, options)
	if err != nil {
		return err
	}
	defer node.Close()

	var background sync.WaitGroup
	defer background.Wait()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	background.Go(func() {
		select {
		case <-postgres.Exited():
			cancel(errPostgresEnded)
		case <-ctx.Done():
		}
	})
	if c.Dir == "" {
		err = examples.Install(ctx, node, devUser)
	} else {
		err = c.follow(ctx, node, &background)
	}
	if err == nil {
		err = c.greet(ctx, node, options.SignIn.Dev, baseURL(listener), postgres.URL)
	}
	if err == nil {
		err = node.Serve(ctx, listener)
	}
	if errors.Is(context.Cause(ctx), errPostgresEnded) {
		return errPostgresEnded
	}
	return err
}

// follow deploys the folder now, and again whenever it changes.
func (c devCommand) follow(ctx context.Context, node *graph.Server, background *sync.WaitGroup) error {
	follow, err := project.Follower{
		Dir: c.Dir, Name: c.Project,
		Skip: privatepg.Exists, // a database's folders change all the time
		Deploy: func(files []definition.File) error {
			result, err := node.Deploy(ctx, devUser, files[0].Project, files, false)
			if err != nil {
				return err
			}
			if writeLocks(files, result.Tables); len(result.Changes) > 0 {
				fmt.Printf("Deployed %s: %s\n", c.Dir, summary(result.Changes))
			}
			return nil
		},
		Refused: func(err error, waitsForTables bool) {
			if report(err); waitsForTables {
				fmt.Printf("%s will be deployed once its tables can be read.\n", c.Dir)
			}
		},
	}.Start(ctx)
	if err == nil {
		background.Go(follow)
	}
	return err
}

func summary(changes []string) string {
	const most = 5
	if len(changes) > most {
		return fmt.Sprintf("%s; and %d more", strings.Join(changes[:most], "; "), len(changes)-most)
	}
	return strings.Join(changes, "; ")
}

// baseURL is where a browser on this machine reaches the listener.
func baseURL(listener net.Listener) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String()
}

func (c devCommand) greet(ctx context.Context, node *graph.Server, link *signin.DevLink, base, database string) error {
	db := node.Gateway().Store
	adminKey, err := db.Enroll(ctx, devUser, true, "routeslip dev")
	if err != nil {
		return err
	}
	key, query, about := adminKey, "{ processes { name version } }", "the deployed processes"
	if c.Dir == "" {
		if key, err = db.Enroll(ctx, examples.Approver, false, "routeslip dev"); err != nil {
			return err
		}
		query, about = examples.Query, "the orders that wait for "+examples.Approver
	}
	fmt.Printf(`Routeslip is running. Open this link to sign in as %[8]s:

  %[1]s%[9]s

  GraphQL:              %[1]s/graphql
  Administrator's key:  %[2]s
  A key for a user:     routeslip token USER --data %[3]s
  Database:             %[4]s

Paste this to see %[5]s:

  curl -s %[1]s/graphql -H 'Authorization: Bearer %[6]s' -H 'Content-Type: application/json' -d '{"query": "%[7]s"}'

`, base, adminKey, shellWord(c.Data), database, about, key, query, link.User, link.Path())
	return nil
}
