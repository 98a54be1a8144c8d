package store

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/routeslip/routeslip/store/sqlb"
)

// checkDeployments sees that the tables of each process are as its definition needs them.
func (d *Doctor) checkDeployments(ctx context.Context) error {
	for _, process := range d.store.World().Catalog.Sorted() {
		err := d.look(ctx, func(x *exam) error {
			l := x.layouts[process.Name]
			if l == nil {
				return nil
			}
			causes, err := x.checkTables(l)
			for _, cause := range causes {
				x.found = append(x.found, Finding{"process " + l.Name, cause})
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (x *exam) checkTables(l *layout) (causes []string, _ error) {
	for _, table := range []sqlb.SQL{l.index, l.open} {
		var exists bool
		var columns []string
		if err := x.conn.QueryRow(x.ctx, `select t is not null, array(select '"' || attname || '"' from pg_attribute where attrelid = t)
			from to_regclass($1) t`, table).Scan(&exists, &columns); err != nil {
			return nil, err
		}
		if !exists {
			causes = append(causes, fmt.Sprintf("the table %s is gone", table))
		}
		for _, field := range slices.Sorted(maps.Keys(l.ready)) {
			if exists && !slices.Contains(columns, string(l.ready[field])) {
				causes = append(causes, fmt.Sprintf("the table %s has no column for %s", table, field))
			}
		}
	}
	if causes != nil {
		x.unusable[l.Name] = true
		return causes, x.stillCurrent()
	}
	valid, err := builder{x.store, x.conn}.indexes(x.ctx, l)
	if err != nil {
		return nil, err
	}
	wanted := l.indexDefinitions()
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if !valid[name] {
			causes = append(causes, fmt.Sprintf(`an index is gone or not valid; drop it if it is there, and run: create index concurrently %s on routeslip.%s`, sqlb.Ident(name), wanted[name]))
		}
	}
	if len(l.kept) > len(l.ready) {
		var deploying bool
		if err := x.conn.QueryRow(x.ctx, `select exists (select from pg_locks where locktype = 'advisory' and granted and (classid, objid, objsubid) = ($1, $2, 2)
			and database = (select oid from pg_database where datname = current_database()))`, lockSpace, deployLock).Scan(&deploying); err != nil {
			return nil, err
		}
		if !deploying {
			causes = append(causes, "a deployment was cut off, and the version before it serves: deploy again")
		}
	}
	if causes != nil {
		err = x.stillCurrent()
	}
	return causes, err
}

// stillCurrent fails if a deployment has ended since the snapshot began, which locks and tables would show.
func (x *exam) stillCurrent() error {
	if err := x.store.Sync(x.ctx); err != nil || x.store.World().Epoch == x.Epoch {
		return err
	}
	return errOutOfDate
}
