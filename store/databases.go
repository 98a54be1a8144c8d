package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/store/dial"
)

// tablePool is how many connections a node opens to each database with SmartObjects.
const tablePool = 8

// ErrNoConnection reports that a table's database has not been given a URL.
var ErrNoConnection = errors.New("its connection is not set")

// databases holds the pools for SmartObjects by connection, with "" for
// Routeslip's own database. Each is opened when it is first needed.
type databases struct {
	mu    sync.Mutex
	pools map[string]*pgxpool.Pool
}

// database takes the URL of a connection from the options, or else from the environment.
func (s *Store) database(connection string) (_ *pgxpool.Pool, err error) {
	d := &s.databases
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.pools[connection] != nil {
		return d.pools[connection], nil
	}
	server := s.primary
	if connection != "" {
		variable := "ROUTESLIP_CONNECTION_" + strings.ToUpper(connection)
		url := os.Getenv(variable)
		for name, given := range s.options.Connections {
			if strings.EqualFold(name, connection) {
				url = given
			}
		}
		if url == "" {
			return nil, fmt.Errorf("%w: %w", ErrNoConnection, fault.New(fault.Unavailable, "the node needs --connection %s=URL, or %s", connection, variable))
		}
		if server, err = s.options.parse(url); err != nil { // whose text has the URL
			return nil, fault.New(fault.Unavailable, "the URL of the connection %s is not valid", connection)
		}
	} else if server == nil {
		return nil, ErrNoConnection
	}
	if d.pools == nil {
		d.pools = map[string]*pgxpool.Pool{}
	}
	d.pools[connection] = s.slowPool(server, tablePool, tableSettings)
	return d.pools[connection], nil
}

func (d *databases) close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, pool := range d.pools {
		pool.Close()
	}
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
		if s.primary, err = dial.Parse(url); err != nil {
			return nil, nil, fmt.Errorf("the database URL: %w", err)
		}
	}
	return s.describer(ctx), s.databases.close, nil
}
