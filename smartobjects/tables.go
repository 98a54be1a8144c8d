package smartobjects

import (
	"context"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/store"
)

// table returns a SmartObject with the rights that hold now. One that has
// been deployed anew under an operation must be asked for anew.
func (c *Caller) table(o *definition.SmartObject) (*definition.SmartObject, error) {
	now := c.view.Shared.Objects[o.Name]
	if now == nil || now != o && now.Differs(o) {
		return nil, fault.New(fault.Unavailable, "%s has just been deployed anew; send the request again", o.Name)
	}
	return now, nil
}

// RowListing is a client's request for rows of a table.
type RowListing struct {
	// RowList has all but the filter, the order and the keys.
	store.RowList
	Where   map[string]any
	OrderBy []any
}

func (c *Caller) rows(ctx context.Context, l RowListing) (_ []store.RowPage, err error) {
	if l.On == nil {
		if part, streaming := c.streamed(&l.List).(*store.RowPage); streaming {
			return []store.RowPage{*part}, nil
		}
	}
	if l.Object, err = c.table(l.Object); err != nil {
		return nil, err
	}
	if l.Filter, err = query.ReadFilter(l.Object, l.Where, c.User()); err != nil {
		return nil, err
	}
	if l.Order, err = query.ReadOrder(l.Object, l.OrderBy, c.User()); err != nil {
		return nil, err
	}
	l.Wants = slices.DeleteFunc(slices.Clone(l.Wants), func(p query.Property) bool { return !l.Object.Column(string(p)).Shows(c.User()) })
	return c.view.Rows(ctx, l.RowList)
}

// Rows loads the page of the rows whose columns On have a key or, with no On,
// of all. Loads that are given the same batch must differ only in their keys.
func (c *Caller) Rows(ctx context.Context, batch any, l *RowListing, key store.RowKey) Later[*store.RowPage] {
	if l.On != nil && key == "" {
		return ready(&store.RowPage{})
	}
	return load(ctx, c, batchKey{what: "rows", of: batch}, key, func(ctx context.Context, keys []store.RowKey) (map[store.RowKey]*store.RowPage, error) {
		listing := *l
		listing.Keys = keys
		pages, err := c.rows(ctx, listing)
		byKey := make(map[store.RowKey]*store.RowPage, len(pages))
		for i := range pages {
			byKey[keys[i]] = &pages[i]
		}
		return byKey, err
	})
}

// WriteRow creates, updates or deletes a row.
func (c *Caller) WriteRow(ctx context.Context, w store.RowWrite) (*store.Row, error) {
	return c.view.WriteRow(ctx, w)
}
