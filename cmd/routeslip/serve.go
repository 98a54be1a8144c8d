package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"time"

	"github.com/routeslip/routeslip/engine/calendar"
	"github.com/routeslip/routeslip/engine/outbound"
	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/transport"
	"github.com/routeslip/routeslip/store"
)

type listenFlag struct {
	Listen string `default:"127.0.0.1:4000" placeholder:"ADDR" help:"The address to serve on (default: ${default})."`
}

type outsideFlags struct {
	SMTPURL      string            `name:"smtp-url" placeholder:"URL" help:"The mail server: smtp://[USER:PASSWORD@]HOST:PORT, or smtps://."`
	SMTPListen   string            `name:"smtp-listen" placeholder:"ADDR" help:"An address on which to take mail that raises events. Off by default."`
	PublicURL    string            `placeholder:"URL" help:"The address at which people reach the nodes, for sign-in and links in mail. By default it is the one listened on."`
	MailFrom     string            `default:"routeslip@localhost" placeholder:"ADDRESS" help:"The sender of mail (default: ${default})."`
	HTTPAllow    []string          `name:"http-allow" placeholder:"HOST" help:"Hosts that http events may call, beside those that their files name: HOST, HOST:PORT or *.DOMAIN."`
	BlobURL      string            `placeholder:"URL" help:"Where uploads and archives go: file:///FOLDER or s3://BUCKET. By default uploads go to the database, and nothing is archived."`
	MaxFileMB    int64             `name:"max-file-mb" default:"100" placeholder:"MB" help:"The largest upload (default: ${default})."`
	Connection   map[string]string `placeholder:"NAME=URL" help:"Another PostgreSQL database, for SmartObjects that name it."`
	RedisURL     string            `placeholder:"URL" help:"A Redis that carries wake-ups, persisted queries and rate limits between nodes: redis://HOST:PORT, rediss:// or unix://."`
	RateLimit    int               `default:"100000" placeholder:"N" help:"The requests that a user may send in a second, or 0 for any number (default: ${default})."`
	LogRetention string            `default:"30d" placeholder:"DURATION" help:"How long an event cursor stays good (default: ${default})."`
	logFlags
	limitFlags
	signInFlags
}

func durationFlag(flag, text string, least time.Duration) (time.Duration, error) {
	d, err := calendar.ParseDuration(text)
	if err != nil {
		return 0, fmt.Errorf("%s %w", flag, err)
	}
	now := time.Now().UTC()
	length := now.Sub(now.AddDate(0, -d.Months, -d.Days)) + d.Clock
	if length < least {
		return 0, fmt.Errorf("%s must be at least %gs", flag, least.Seconds())
	}
	return length, nil
}

// options uses the mailer, which may be nil, if no mail server is given.
func (f outsideFlags) options(mailer outbound.Mailer) (_ graph.Options, err error) {
	if f.MaxFileMB < 1 || f.MaxFileMB > math.MaxInt32>>20 { // a file's size is an Int
		return graph.Options{}, fmt.Errorf("--max-file-mb must be from 1 to %d", math.MaxInt32>>20)
	}
	if f.RateLimit < 0 {
		return graph.Options{}, errors.New("--rate-limit must not be negative")
	}
	signIn, err := f.signIn()
	if err != nil {
		return graph.Options{}, err
	}
	limits, err := f.limits()
	if err != nil {
		return graph.Options{}, err
	}
	statementTimeout, err := durationFlag("--statement-timeout", f.StatementTimeout, time.Second)
	if err != nil {
		return graph.Options{}, err
	}
	retention, err := durationFlag("--log-retention", f.LogRetention, time.Second)
	if err != nil {
		return graph.Options{}, err
	}
	if f.SMTPURL != "" {
		mailer, err = outbound.NewSMTP(f.SMTPURL, f.MailFrom)
	} else if mailer == nil {
		slog.Info("mail waits in the database until a node has --smtp-url")
	}
	outside := store.Outside{Mailer: mailer, Hosts: f.HTTPAllow, PublicURL: f.PublicURL, BlobURL: f.BlobURL, MaxFileBytes: f.MaxFileMB << 20}
	options := graph.Options{Outside: outside, Options: store.Options{Connections: f.Connection, LogRetention: retention, StatementTimeout: statementTimeout}, RedisURL: f.RedisURL, RateLimit: f.RateLimit, Limits: limits, SignIn: signIn}
	if f.SMTPListen != "" && err == nil {
		if options.MailListener, err = net.Listen("tcp", f.SMTPListen); err == nil {
			slog.Info("taking mail", "smtp", options.MailListener.Addr())
		}
	}
	return options, err
}

type serveCommand struct {
	DatabaseURL string `required:"" placeholder:"URL" help:"The PostgreSQL database, which is migrated on start."`
	ReplicaURL  string `placeholder:"URL" help:"A streaming replica, which serves reads whenever it has caught up."`
	TLSCert     string `name:"tls-cert" and:"tls" placeholder:"FILE" help:"A certificate with its chain, in PEM, to serve HTTPS with. It is read again when it changes."`
	TLSKey      string `name:"tls-key" and:"tls" placeholder:"FILE" help:"The certificate's key, in PEM."`
	listenFlag
	outsideFlags
}

func (c serveCommand) Run(ctx context.Context) error {
	tracer, flush, err := c.observe(ctx)
	if err != nil {
		return err
	}
	defer flush()
	options, err := c.options(nil)
	if err != nil {
		return err
	}
	options.Tracer, options.ReplicaURL = tracer, c.ReplicaURL
	if c.TLSCert != "" || c.TLSKey != "" {
		if options.Certificate, err = transport.LoadCertificate(c.TLSCert, c.TLSKey); err != nil {
			return fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
	}
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return err
	}
	node, err := graph.Open(ctx, c.DatabaseURL, options)
	if err != nil {
		return err
	}
	defer node.Close()
	slog.Info("serving", "url", node.Scheme()+"://"+listener.Addr().String(), "pooler", node.Gateway().Store.Load().Pooler)
	return node.Serve(ctx, listener)
}
