package store

import (
	"context"
	"maps"
	"sync"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
)

// listingCache holds the listings that this node last read or wrote, by the digest that the database keeps of each.
type listingCache struct {
	sync.Mutex
	byDigest map[string]directory.Listing
}

// readListings fetches only those that the node lacks. None may be changed.
func (s *Store) readListings(ctx context.Context, db querier) (map[definition.Origin]directory.Listing, error) {
	s.listings.Lock()
	known, digests := s.listings.byDigest, []string{}
	s.listings.Unlock()
	for digest := range known {
		digests = append(digests, digest)
	}
	rows, _ := db.Query(ctx, "select project, file, digest, case when digest <> all($1) then users end from listing", digests)
	listings, current := map[definition.Origin]directory.Listing{}, map[string]directory.Listing{}
	var origin definition.Origin
	var digest string
	var users directory.Listing
	_, err := pgx.ForEachRow(rows, []any{&origin.Project, &origin.Path, &digest, &users}, func() error {
		if users == nil {
			users = known[digest]
		}
		listings[origin], current[digest], users = users, users, nil
		return nil
	})
	s.listings.Lock()
	defer s.listings.Unlock()
	s.listings.byDigest = current
	return listings, err
}

// relist makes a project's directory files take effect.
func (s *Store) relist(ctx context.Context, c *control, by author, project *definition.Project) error {
	stored, err := s.readListings(ctx, c)
	if err != nil {
		return err
	}
	accounts, gone := project.Relist(c.world.Directory, stored)
	batch := &pgx.Batch{}
	for _, origin := range gone {
		batch.Queue("delete from listing where project = $1 and file = $2", origin.Project, origin.Path)
	}
	for origin, users := range project.Listings {
		s.queueListing(batch, origin, stored[origin], users)
	}
	if err := c.SendBatch(ctx, batch).Close(); err != nil {
		return err
	}
	return c.putAccounts(ctx, by, accounts)
}

// queueListing writes how a listing differs from the stored one, which is nil if there is none.
func (s *Store) queueListing(batch *pgx.Batch, origin definition.Origin, stored, users directory.Listing) {
	changed, removed := users.Changes(stored)
	if stored != nil && len(changed)+len(removed) == 0 {
		return
	}
	batch.Queue(`insert into listing as l values ($1, $2, $3)
		on conflict (project, file) do update set users = (l.users - $4::text[]) || excluded.users returning digest`,
		origin.Project, origin.Path, changed, append([]string{}, removed...),
	).QueryRow(func(row pgx.Row) error {
		var digest string
		if err := row.Scan(&digest); err != nil {
			return err
		}
		s.listings.add(digest, users)
		return nil
	})
}

func (c *listingCache) add(digest string, users directory.Listing) {
	c.Lock()
	defer c.Unlock()
	c.byDigest = maps.Clone(c.byDigest) // a reader may have the old one
	c.byDigest[digest] = users
}
