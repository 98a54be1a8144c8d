package smartobjects

import (
	"context"
	"time"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store"
)

// MaxDraftBytes bounds the draft of a start form.
const MaxDraftBytes = 1 << 20

// StartForm judges what the caller has typed to start a process.
func (c *Caller) StartForm(ctx context.Context, process string, typed machine.Typed) (*machine.Form, error) {
	if err := c.view.Require(ctx, process); err != nil {
		return nil, err
	}
	return c.view.StartForm(ctx, process, typed)
}

// Form judges what the caller has typed for a task or an instance. It is nil if they may not view that.
func (c *Caller) Form(ctx context.Context, ref ident.Ref, typed machine.Typed) (*machine.Form, error) {
	return c.view.Form(ctx, ref, typed)
}

// StartDrafts returns the caller's for a process or, for "", for all.
func (c *Caller) StartDrafts(ctx context.Context, process string) ([]store.StartDraft, error) {
	if _, err := c.Process(ctx, process); err != nil {
		return nil, err
	}
	return c.gateway.Store.StartDrafts(ctx, c.User().ID, process)
}

// SaveStartDraft replaces the caller's draft for a process. With no data it removes it, and returns nil.
func (c *Caller) SaveStartDraft(ctx context.Context, process string, data any) (*store.StartDraft, error) {
	if err := c.view.Require(ctx, process); err != nil {
		return nil, err
	}
	if data == nil {
		return nil, c.gateway.Store.DropStartDraft(ctx, c.User().ID, process)
	}
	if !c.view.Catalog[process].Access().MayStart(c.User()) {
		return nil, fault.New(fault.Forbidden, "you may not start %s", process)
	}
	document, err := value.JSON.Read(data)
	if err != nil {
		return nil, fault.Within("data", err)
	}
	draft := store.StartDraft{Process: process, Data: string(value.Type{}.Append(nil, document)), SavedAt: time.Now().Truncate(time.Microsecond)}
	if len(draft.Data) > MaxDraftBytes {
		return nil, fault.Within("data", fault.New(fault.LimitExceeded, "a draft may be at most %d MB", MaxDraftBytes>>20))
	}
	return &draft, c.gateway.Store.SaveStartDraft(ctx, c.User().ID, draft)
}
