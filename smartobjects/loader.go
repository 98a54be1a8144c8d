package smartobjects

import (
	"context"
	"fmt"
	"time"

	"github.com/graph-gophers/dataloader/v7"

	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/store"
)

// Later is a value that is read when it is first called for, in one statement
// with all like it that were asked for until then. So ask for a whole level of
// a query before calling any. What does not exist is the zero value.
type Later[V any] func() (V, error)

// Wants lists the properties to read. Loads with equal Wants go together.
type Wants struct {
	Properties []query.Property
	// withTasks, unless nil, also has the properties that are wanted of an instance's open tasks.
	withTasks []query.Property
	key       string
}

// NewWants returns Wants for the properties. Those of tasks are nil if an instance's open tasks are not wanted.
func NewWants(properties, ofTasks []query.Property) Wants {
	w := Wants{Properties: properties, key: fmt.Sprint(properties, ofTasks, ofTasks == nil)}
	if ofTasks != nil {
		w.withTasks = append(append([]query.Property{}, properties...), ofTasks...)
	}
	return w
}

// batchKey tells apart the loads that cannot share a statement.
type batchKey struct {
	what string
	of   any
}

// batch gathers the keys of one level. Nothing is cached beyond it, so that a
// read after a mutation is never stale.
type batch[K comparable, V any] struct {
	keys []K
	// thunks is nil for a single key, for which a loader's goroutines would cost more than the statement.
	thunks map[K]dataloader.Thunk[V]
	sent   bool
	values map[K]V
	err    error
}

func load[K comparable, V any](ctx context.Context, c *Caller, id batchKey, key K, fetch func(context.Context, []K) (map[K]V, error)) Later[V] {
	b, _ := c.batches[id].(*batch[K, V])
	if b == nil || b.sent {
		if c.batches == nil {
			c.batches = map[batchKey]any{}
		}
		b = &batch[K, V]{keys: []K{key}}
		c.batches[id] = b
	}
	if _, asked := b.thunks[key]; !asked && key != b.keys[0] {
		if b.thunks == nil {
			b.thunks = map[K]dataloader.Thunk[V]{}
		}
		b.keys, b.thunks[key] = append(b.keys, key), nil
	}
	return func() (V, error) {
		if !b.sent {
			b.send(ctx, fetch)
		}
		if b.thunks == nil {
			return b.values[key], b.err
		}
		return b.thunks[key]()
	}
}

// send makes a loader that is full with exactly these keys, since a dataloader
// cannot be told to stop waiting for more.
func (b *batch[K, V]) send(ctx context.Context, fetch func(context.Context, []K) (map[K]V, error)) {
	if b.sent = true; b.thunks == nil {
		b.values, b.err = fetch(ctx, b.keys)
		return
	}
	loader := dataloader.NewBatchedLoader(func(ctx context.Context, keys []K) []*dataloader.Result[V] {
		values, err := fetch(ctx, keys)
		results := make([]*dataloader.Result[V], len(keys))
		for i, key := range keys {
			results[i] = &dataloader.Result[V]{Data: values[key], Error: err}
		}
		return results
	},
		dataloader.WithBatchCapacity[K, V](len(b.keys)), dataloader.WithInputCapacity[K, V](len(b.keys)),
		dataloader.WithWait[K, V](time.Hour), dataloader.WithCache[K, V](&dataloader.NoCache[K, V]{}))
	for _, key := range b.keys {
		b.thunks[key] = loader.Load(ctx, key)
	}
}

func ready[V any](v V) Later[V] { return func() (V, error) { return v, nil } }

// Instance loads an instance, if the caller may view it.
func (c *Caller) Instance(ctx context.Context, id ident.ID, wants Wants) Later[*store.Record] {
	return load(ctx, c, batchKey{"instance", wants.key}, id, func(ctx context.Context, ids []ident.ID) (map[ident.ID]*store.Record, error) {
		if wants.withTasks != nil {
			return c.view.InstancesWithTasks(ctx, ids, wants.withTasks)
		}
		return c.view.InstancesByID(ctx, ids, wants.Properties)
	})
}

// Task loads a task, if the caller may view its instance.
func (c *Caller) Task(ctx context.Context, ref ident.Ref, wants Wants) Later[*store.Record] {
	return load(ctx, c, batchKey{"task", wants.key}, ref, func(ctx context.Context, refs []ident.Ref) (map[ident.Ref]*store.Record, error) {
		return c.view.TasksByRef(ctx, refs, wants.Properties)
	})
}

// OpenTasks loads the open tasks of a record's instance.
func (c *Caller) OpenTasks(ctx context.Context, r *store.Record, wants Wants) Later[[]*store.Record] {
	if tasks, known := r.OpenTasks(); known {
		return ready(tasks)
	}
	return load(ctx, c, batchKey{"open tasks", wants.key}, r.Instance, func(ctx context.Context, ids []ident.ID) (map[ident.ID][]*store.Record, error) {
		return c.view.OpenTasks(ctx, ids, wants.Properties)
	})
}

// History loads a page of the events of a record's instance.
func (c *Caller) History(ctx context.Context, r *store.Record, list store.EventList) Later[*store.EventPage] {
	return load(ctx, c, batchKey{"history", fmt.Sprintf("%#v", list)}, r.Instance, func(ctx context.Context, ids []ident.ID) (map[ident.ID]*store.EventPage, error) {
		return c.view.Histories(ctx, ids, list)
	})
}

// LargeValue loads the JSON of a datafield that a record has as store.Apart.
func (c *Caller) LargeValue(ctx context.Context, r *store.Record, field string) Later[[]byte] {
	return load(ctx, c, batchKey{what: "large value"}, store.FieldKey{Instance: r.Instance, Field: field}, c.view.LargeValues)
}
