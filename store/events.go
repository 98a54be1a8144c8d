package store

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/store/sqlb"
)

const (
	headSQL = "(select greatest(max(seq), (select removed from head)) from event)"
	// entryColumns leaves large data unread. EventData reads it.
	entryColumns = `e.seq, e.kind, e.at, e.process, e.instance_id, e.task_id, e.actor,
		case when octet_length(e.data) <= 4096 then e.data end, e.had, e.has, e.excluded`
	// replayStride bounds how much of the log one statement of a replay searches.
	replayStride = 500_000
)

func entryFields(e *bus.Entry) []any {
	return []any{
		(*int64)(&e.Cursor), (*string)(&e.Kind), &e.At, &e.Process, (*int64)(&e.Instance), (*int64)(&e.Task), &e.Actor,
		(*[]byte)(&e.Data), &e.Had, &e.Has, &e.Excluded,
	}
}

func collectEntries(rows pgx.Rows) ([]*bus.Entry, error) {
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (*bus.Entry, error) {
		e := &bus.Entry{}
		return e, row.Scan(entryFields(e)...)
	})
}

// Head implements bus.Log.
func (s *Store) Head(ctx context.Context) (head bus.Cursor, err error) {
	var epoch int64
	if err := s.internal.QueryRow(ctx, "select "+headSQL+", epoch from head").Scan(&head, &epoch); err != nil {
		return 0, err
	}
	return head, s.syncTo(ctx, epoch)
}

// Tail implements bus.Log.
func (s *Store) Tail(ctx context.Context, after bus.Cursor, limit int, viewers bool) (bus.Batch, error) {
	const stretch = "select * from event where seq > $1 order by seq limit $2"
	var out bus.Batch
	var epoch int64
	known := s.current.Load()
	batch := &pgx.Batch{}
	batch.Queue("select "+entryColumns+" from ("+stretch+") e order by seq", after, limit).Query(func(rows pgx.Rows) (err error) {
		out.Entries, err = collectEntries(rows)
		return err
	})
	// These run later, so they cover at least the entries above.
	if viewers {
		out.Viewers = map[ident.ID][]directory.Offer{}
		batch.Queue("select instance_id, principal, unless from viewer where (task_id >= 0 or task_id = any($3))"+
			" and instance_id = any(array(select instance_id from ("+stretch+") e))", after, limit, known.tags).
			Query(func(rows pgx.Rows) error {
				var id int64
				var offer directory.Offer
				_, err := pgx.ForEachRow(rows, []any{&id, &offer.Principal, &offer.Unless}, func() error {
					offer.Principal = strings.TrimPrefix(offer.Principal, machine.AsleepPrefix)
					out.Viewers[ident.ID(id)] = append(out.Viewers[ident.ID(id)], offer)
					return nil
				})
				return err
			})
	}
	batch.Queue("select epoch, expired from head").QueryRow(func(row pgx.Row) error { return row.Scan(&epoch, &out.Expired) })
	if err := s.internal.SendBatch(ctx, batch).Close(); err != nil {
		return out, err
	}
	if err := s.syncTo(ctx, epoch); err != nil || s.World().Generation == known.Generation {
		return out, err
	}
	return s.Tail(ctx, after, limit, viewers) // the viewers were read by rules that may have ended
}

// Replay implements bus.Log.
func (s *Store) Replay(ctx context.Context, session world.Session, interest bus.Interest, after, upTo bus.Cursor, limit int) ([]*bus.Entry, bus.Cursor, error) {
	v, err := s.View(session)
	if err != nil {
		return nil, 0, err
	}
	upTo = min(upTo, after+replayStride)
	page, err := v.Events(ctx, EventList{Interest: interest, After: after, Resumes: true, Before: upTo + 1, Size: limit})
	if err != nil {
		return nil, 0, err
	}
	if page.More {
		upTo = page.Entries[limit-1].Cursor
	}
	return page.Entries, upTo, nil
}

// EventList asks for a page of the log, oldest first.
type EventList struct {
	bus.Interest
	// After and Before bound the page. A Before of zero does not.
	After, Before bus.Cursor
	// Resumes says that After is a cursor, which may have expired.
	Resumes  bool
	Size     int
	Backward bool
	Total    bool
}

// EventPage is the answer to an EventList.
type EventPage struct {
	Entries []*bus.Entry
	More    bool
	Total   int64
}

// wanted is the condition for an interest, rights aside.
func (s *statement) wanted(i bus.Interest) sqlb.SQL {
	if i.Worklist {
		return "(e.had && " + s.held() + " or e.has && " + s.held() + ") and (e.excluded && " + s.held() + ") is not true"
	}
	where := "e.kind not in (" + sqlb.Literal(string(machine.TaskRefreshed)) + ", " + sqlb.Literal(string(machine.PrincipalsChanged)) + ")"
	if i.Kinds != nil {
		where = "e.kind = any(" + s.args.Bind(i.Kinds, "text[]") + ")"
	}
	if i.Process != "" {
		where += " and e.process = " + s.args.Bind(i.Process, "text")
	}
	if i.Instance != 0 {
		where += " and e.instance_id = " + s.args.Bind(int64(i.Instance), "bigint")
	}
	return where
}

// eventPage returns a select of the total and each entry of a page, or of the
// total and nulls if it has none. The rows are those of the branches.
func (s *statement) eventPage(list EventList, branches []sqlb.SQL) sqlb.SQL {
	where := " from event e where " + s.wanted(list.Interest) + " and "
	bounds := " and e.seq > " + s.args.Bind(list.After, "bigint")
	if list.Before != 0 {
		bounds += " and e.seq < " + s.args.Bind(list.Before, "bigint")
	}
	tail := " order by seq limit " + sqlb.Int(list.Size+1)
	if list.Backward {
		tail = " order by seq desc limit " + sqlb.Int(list.Size+1)
	}
	pages, total := make([]sqlb.SQL, len(branches)), sqlb.SQL("0")
	for i, branch := range branches {
		if pages[i] = "select e.*" + where + branch + bounds + tail; list.Total {
			total += " + (select count(*)" + where + branch + ")"
		}
	}
	return "select h.total, " + entryColumns + " from (select " + total + " as total offset 0) h left join (" +
		union("*", pages, tail) + ") e on true"
}

// readEventPages reads rows of a key and an eventPage.
func (s *statement) readEventPages(ctx context.Context, list EventList, sql sqlb.SQL) (map[ident.ID]*EventPage, error) {
	pages := map[ident.ID]*EventPage{}
	rows := s.query(ctx, sql)
	defer rows.Close()
	for rows.Next() {
		var id, total int64
		e := &bus.Entry{}
		fields := append([]any{&id, &total}, entryFields(e)...)
		if rows.RawValues()[2] == nil {
			clear(fields[2:])
		}
		if err := rows.Scan(fields...); err != nil {
			return nil, err
		}
		page := pages[ident.ID(id)]
		if page == nil {
			page = &EventPage{Total: total}
			pages[ident.ID(id)] = page
		}
		if e.Cursor != 0 {
			page.Entries = append(page.Entries, e)
		}
	}
	for _, page := range pages {
		slices.SortFunc(page.Entries, func(a, b *bus.Entry) int { return int(a.Cursor - b.Cursor) })
		if page.More = len(page.Entries) > list.Size; page.More && list.Backward {
			page.Entries = page.Entries[1:]
		} else if page.More {
			page.Entries = page.Entries[:list.Size]
		}
	}
	return pages, rows.Err()
}

// Events lists the retained entries that the caller may see.
func (v *View) Events(ctx context.Context, list EventList) (*EventPage, error) {
	s, branches := &statement{View: v}, []sqlb.SQL{"true"}
	if !list.Worklist {
		branches = s.visibleBranches("e", s.audienceOf()...)
	}
	for i := range branches {
		branches[i] += " and " + isRetained
	}
	pages, err := s.readEventPages(ctx, list, "select 0, * from ("+s.eventPage(list, branches)+") page")
	if err == nil && list.Resumes {
		err = v.store.checkCursor(ctx, list.After)
	}
	if err != nil {
		return nil, err
	}
	for _, e := range pages[0].Entries {
		if e.Instance != 0 && e.Kind.Public() && err == nil {
			err = v.Require(ctx, e.Process)
		}
	}
	return pages[0], err
}

// Histories lists the events of instances that the caller has already been given.
func (v *View) Histories(ctx context.Context, ids []ident.ID, list EventList) (map[ident.ID]*EventPage, error) {
	s := &statement{View: v, pinned: true}
	page := s.eventPage(list, []sqlb.SQL{"e.instance_id = wanted"})
	return s.readEventPages(ctx, list, "select wanted, page.* from unnest("+s.bindIDs(ids)+") wanted, lateral ("+page+") page")
}

// EventData returns the Data of entries that the caller has already been given.
func (v *View) EventData(ctx context.Context, cursors []bus.Cursor) (map[bus.Cursor][]byte, error) {
	s := &statement{View: v}
	return readLarge(ctx, s, "select seq, '', data from event where seq = any("+s.args.Bind(cursors, "bigint[]")+")",
		func(seq int64, _ string) bus.Cursor { return bus.Cursor(seq) })
}
