package smartobjects

import (
	"context"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/store"
)

// MaxKeyBytes bounds an idempotency key.
const MaxKeyBytes = 255

// Gateway is a node's way to its objects.
type Gateway struct {
	Store *store.Store
	Bus   *bus.Bus
	Files *store.Files
}

// Caller does one request's work with one user's rights. It is for one goroutine.
type Caller struct {
	gateway Gateway
	session world.Session
	view    *store.View
	// batches holds the loads that wait to be sent together.
	batches   map[batchKey]any
	exporting exporting
}

// As returns a Caller with the rights that the session has now.
func (g Gateway) As(session world.Session) (*Caller, error) {
	view, err := g.Store.View(session)
	return &Caller{gateway: g, session: session, view: view}, err
}

// User returns who is calling.
func (c *Caller) User() *directory.User { return c.view.User }

// World returns the processes and people that the caller's request is judged against.
func (c *Caller) World() *world.World { return c.view.World }

// Process returns the process with the name, or nil for "".
func (c *Caller) Process(ctx context.Context, name string) (*definition.Lineage, error) {
	if name == "" {
		return nil, nil
	}
	err := c.view.Require(ctx, name)
	return c.view.Catalog[name], err
}

// Start begins an instance. A key, if not empty, makes a repeat return the same one.
func (c *Caller) Start(ctx context.Context, process string, data map[string]any, key string) (*store.Record, error) {
	if err := c.view.Require(ctx, process); err != nil {
		return nil, err
	}
	return c.do(ctx, store.Write{Process: process, Command: machine.Start{Data: data}, Key: key})
}

// Raise puts a custom event on the log. A key, if not empty, makes a repeat return the same one.
func (c *Caller) Raise(ctx context.Context, name string, data map[string]any, key string) (*bus.Entry, error) {
	if err := checkKey(key); err != nil {
		return nil, err
	}
	return c.gateway.Store.Raise(ctx, c.session, name, machine.Raise{Data: data}, key)
}

func checkKey(key string) error {
	if len(key) > MaxKeyBytes {
		return fault.Input("idempotencyKey", "must be at most %d bytes long", MaxKeyBytes)
	}
	return nil
}

// OnInstance carries out a command on the instance with the id, which must be
// of the process unless that is "".
func (c *Caller) OnInstance(ctx context.Context, process, id string, command machine.Command) (*store.Record, error) {
	ref := ident.ParseRef(id)
	if ref.Instance == 0 || ref.Task != 0 {
		return nil, store.ErrNoInstance
	}
	return c.do(ctx, store.Write{Ref: ref, Process: process, Command: command})
}

// OnTask carries out a command on the task with the id.
func (c *Caller) OnTask(ctx context.Context, process, id, key string, command func(task ident.ID) machine.Command) (*store.Record, error) {
	ref := ident.ParseRef(id)
	if ref.Task == 0 {
		return nil, machine.ErrNoTask
	}
	return c.do(ctx, store.Write{Ref: ref, Process: process, Command: command(ref.Task), Key: key})
}

func (c *Caller) do(ctx context.Context, w store.Write) (*store.Record, error) {
	if err := checkKey(w.Key); err != nil {
		return nil, err
	}
	record, err := c.gateway.Store.DoTraced(ctx, c.session, w)
	return record, c.conceal(ctx, w.Ref, err)
}

// conceal hides a refusal that would tell of an instance which the caller may not view.
func (c *Caller) conceal(ctx context.Context, ref ident.Ref, err error) error {
	if err == nil || ref.Instance == 0 || fault.CodeOf(err) != fault.Forbidden {
		return err
	}
	visible, lookUpErr := c.view.InstancesByID(ctx, []ident.ID{ref.Instance}, nil)
	switch {
	case lookUpErr != nil:
		return lookUpErr
	case len(visible) > 0:
		return err
	case ref.Task != 0:
		return machine.ErrNoTask
	}
	return store.ErrNoInstance
}
