package schema

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/smartobjects"
	"github.com/routeslip/routeslip/store"
)

type event struct{ *bus.Entry }

func (e event) typeKey() typeKey { return typeKey{e.Process, eventSort} }

// eventFields are those of the interface Event, with the types of its instance and task.
func (b *builder) eventFields(instanceType, taskType string) []field {
	// Wants are found across processes, so that the events of all share a statement.
	wants := b.wants(nil, instanceShapes)
	return []field{
		{name: "cursor", typ: "String!", resolver: text(func(e event) string { return e.Cursor.String() })},
		{name: "kind", typ: "EventKind!", resolver: text(func(e event) string { return string(e.Kind) })},
		{name: "name", typ: "String", doc: "That of a custom event, a schedule or a SmartObject.", resolver: text(func(e event) string {
			_, name, _ := strings.Cut(e.Process, ":")
			return name
		})},
		{name: "at", typ: "DateTime!", resolver: moment(func(e event) time.Time { return e.At })},
		{name: "actor", typ: "User", doc: "Whose command led to it.", resolver: userAt(func(e event) string { return e.Actor })},
		{name: "instance", typ: instanceType, doc: "The instance as it is now.", resolver: exec.Resolve(func(c *exec.Call, parent any) (any, error) {
			if parent.(event).Instance == 0 {
				return nil, nil
			}
			return later(caller(c).Instance(c.Context, parent.(event).Instance, exec.Derive(c.Field, wants)), asInstance), nil
		})},
		{name: "task", typ: taskType, doc: "The task as it is now.", resolver: taskOfEvent(b.catalog, func(parent any) *bus.Entry { return parent.(event).Entry })},
		{name: "data", typ: "JSON", resolver: exec.Resolve(func(c *exec.Call, parent any) (any, error) {
			return later(caller(c).EventData(c.Context, parent.(event).Entry), func(data []byte) (any, error) { return exec.Raw(data), nil }), nil
		})},
	}
}

func taskOfEvent(catalog func() definition.Catalog, entry func(parent any) *bus.Entry) exec.Resolve {
	wants := wantsIn(catalog, nil, taskShapes)
	return func(c *exec.Call, parent any) (any, error) {
		e := entry(parent)
		if e.Task == 0 {
			return nil, nil
		}
		return later(caller(c).Task(c.Context, e.Ref, exec.Derive(c.Field, wants)), asTask), nil
	}
}

// change is an item of worklistChanges.
type change struct {
	*bus.Entry
	kind bus.Change
}

func changeResolvers(catalog func() definition.Catalog) exec.Resolvers {
	return exec.Resolvers{
		"cursor": text(func(c change) string { return c.Cursor.String() }),
		"change": text(func(c change) string { return string(c.kind) }),
		"taskId": optionalID(func(c change) ident.Ref { return c.Ref }),
		"task":   taskOfEvent(catalog, func(parent any) *bus.Entry { return parent.(change).Entry }),
	}
}

func interest(args exec.Args) bus.Interest {
	return bus.Interest{Kinds: words[machine.Kind](args, "kinds"), Process: word(args, "process")}
}

func eventList(c *exec.Call) (list store.EventList, w query.Window, err error) {
	if w, err = window(c.Args()); err != nil {
		return list, w, err
	}
	list = store.EventList{Interest: interest(c.Args()), Size: w.Size, Backward: w.Backward, Resumes: w.After != ""}
	list.Total = *exec.Derive(c.Field, func(shape exec.Shape) *bool { return new(shape["totalCount"] != nil) })
	if w.After != "" {
		list.After, err = bus.ParseCursor("after", w.After)
	}
	if w.Before != "" && err == nil {
		list.Before, err = bus.ParseCursor("before", w.Before)
		list.Before = max(list.Before, 1) // zero would mean no bound
	}
	return list, w, err
}

func eventConnection(page *store.EventPage, w query.Window) *connection {
	return &connection{
		items:  exec.List(page.Entries, func(e *bus.Entry) event { return event{e} }),
		cursor: func(item any) string { return item.(event).Cursor.String() },
		window: w, more: page.More, total: page.Total,
	}
}

func history(c *exec.Call, parent any) (any, error) {
	list, w, err := eventList(c)
	if err != nil {
		return nil, err
	}
	return later(caller(c).History(c.Context, record(parent), list), func(page *store.EventPage) (any, error) { return eventConnection(page, w), nil }), nil
}

func events(c *exec.Call, _ any) (any, error) {
	list, w, err := eventList(c)
	if err != nil {
		return nil, err
	}
	page, err := caller(c).Events(c.Context, list)
	if err != nil {
		return nil, err
	}
	return eventConnection(page, w), nil
}

// source gives a stream's entries as events or, for a worklist, as changes.
type source struct {
	*smartobjects.Stream
	worklist bool
}

func (s source) Start() fmt.Stringer { return s.Stream.Start() }

func (source) Cursor(value any) fmt.Stringer {
	if c, ok := value.(change); ok {
		return c.Cursor
	}
	return value.(event).Cursor
}

func (s source) Next(ctx context.Context) (state any, values []any, _ error) {
	for {
		c, entries, err := s.Stream.Next(ctx)
		for _, e := range entries {
			if !s.worklist {
				values = append(values, event{e})
			} else if kind := e.ChangeFor(c.User()); kind != "" {
				values = append(values, change{e, kind})
			}
		}
		if err != nil || len(values) > 0 {
			return c, values, err
		}
	}
}

// subscription resolves a subscription to the given interest, which its arguments narrow.
func subscription(fixed bus.Interest) exec.Resolve {
	return func(c *exec.Call, _ any) (any, error) {
		args := c.Args()
		wanted := interest(args)
		if wanted.Worklist = fixed.Worklist; fixed.Process != "" {
			wanted.Process = fixed.Process
		}
		if id, given := args["instance"].(string); given {
			ref := ident.ParseRef(id)
			if wanted.Instance = ref.Instance; ref.Instance == 0 || ref.Task != 0 {
				return nil, fault.Input("instance", "%s is not the id of an instance", fault.Quote(id))
			}
		}
		var after *bus.Cursor
		if text, given := args["after"].(string); given {
			cursor, err := bus.ParseCursor("after", text)
			if err != nil {
				return nil, err
			}
			after = &cursor
		}
		stream, err := caller(c).Subscribe(c.Context, wanted, after, exec.Arg[map[string]any](args, "where"))
		return source{stream, fixed.Worklist}, err
	}
}
