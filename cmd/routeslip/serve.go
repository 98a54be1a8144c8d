package main

import (
	"context"
	"log/slog"
	"net"

	"github.com/routeslip/routeslip/graph"
)

type listenFlag struct {
	Listen string `default:"127.0.0.1:4000" placeholder:"ADDR" help:"The address to serve on (default: ${default})."`
}

type serveCommand struct {
	DatabaseURL string `required:"" placeholder:"URL" help:"The PostgreSQL database, which is migrated on start."`
	listenFlag
}

func (c serveCommand) Run(ctx context.Context) error {
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return err
	}
	node, err := graph.Open(ctx, c.DatabaseURL, nil)
	if err != nil {
		return err
	}
	defer node.Close()
	slog.Info("serving", "url", "http://"+listener.Addr().String())
	return node.Serve(ctx, listener)
}
