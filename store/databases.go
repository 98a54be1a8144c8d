package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
)

// tableSettings leave a table's defaults and triggers the names and the time zone that they expect.
// A cursor needs every digit of a float.
const tableSettings = "reset search_path; reset timezone; set extra_float_digits = 1;"

// ErrNoConnection reports that a table's database has not been given a URL.
var ErrNoConnection = errors.New("its connection is not set")

// databases holds the pools for SmartObjects by connection, with "" for
// Routeslip's own database. Each is opened when it is first needed.
type databases struct {
	mu    sync.Mutex
	pools map[string]*pgxpool.Pool
}

// get takes the URL of a connection from urls, or else from the environment.
func (d *databases) get(connection string, own *pgxpool.Config, urls map[string]string) (_ *pgxpool.Pool, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.pools[connection] != nil {
		return d.pools[connection], nil
	}
	config := own
	if connection != "" {
		variable := "ROUTESLIP_CONNECTION_" + strings.ToUpper(connection)
		url := os.Getenv(variable)
		for name, given := range urls {
			if strings.EqualFold(name, connection) {
				url = given
			}
		}
		if url == "" {
			return nil, fmt.Errorf("%w: %w", ErrNoConnection, fault.New(fault.Unavailable, "the node needs --connection %s=URL, or %s", connection, variable))
		}
		if config, err = pgxpool.ParseConfig(url); err != nil { // whose text has the URL
			return nil, fault.New(fault.Unavailable, "the URL of the connection %s is not valid", connection)
		}
	} else if own == nil {
		return nil, ErrNoConnection
	}
	config = config.Copy()
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, 5*time.Second)
	pool, err := openPool(context.Background(), config, 8, tableSettings)
	if d.pools == nil {
		d.pools = map[string]*pgxpool.Pool{}
	}
	d.pools[connection] = pool
	return pool, err
}

func (d *databases) close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, pool := range d.pools {
		pool.Close()
	}
}

func (s *Store) database(connection string) (*pgxpool.Pool, error) {
	return s.databases.get(connection, s.poolConfig, s.options.Connections)
}

func (s *Store) describer(ctx context.Context) definition.Describer {
	return func(connection, table string) (*definition.Table, error) {
		pool, err := s.database(connection)
		if err != nil {
			return nil, err
		}
		return describe(ctx, pool, table)
	}
}

// Describer reads tables for a command that has no node. It changes nothing.
// The URL of Routeslip's own database may be empty. The function disconnects.
func Describer(ctx context.Context, url string, connections map[string]string) (_ definition.Describer, closeAll func(), err error) {
	s := &Store{options: Options{Connections: connections}}
	if url != "" {
		if s.poolConfig, err = pgxpool.ParseConfig(url); err != nil {
			return nil, nil, fmt.Errorf("the database URL: %w", err)
		}
	}
	return s.describer(ctx), s.databases.close, nil
}
