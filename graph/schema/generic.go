package schema

import (
	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/smartobjects"
	"github.com/routeslip/routeslip/store"
)

const (
	untypedInstance = "RouteslipInstance"
	untypedTask     = "RouteslipTask"
	untypedEvent    = "RouteslipEvent"
)

// generic defines what is there whatever is deployed.
func (b *builder) generic() {
	for _, kind := range []value.Kind{query.ID, value.String, value.Int, value.Long, value.Decimal, value.Float, value.Boolean, value.Date, value.DateTime} {
		b.operatorFilter(string(kind), string(kind), kind)
	}
	b.operatorFilter("User", "ID", value.User)
	b.operatorFilter("InstanceState", "InstanceState", value.Enum)
	b.operatorFilter("TaskStatus", "TaskStatus", value.Enum)
	b.fileType()
	b.diagramTypes()
	b.define("interface", "Instance", "", "One run of a process.", b.instanceFields(nil))
	b.define("interface", "Task", "", "One worklist item.", taskFields("Instance"))
	b.define("interface", "Event", "", "Something that happened.", b.eventFields("Instance", "Task"))
	b.connection("Event", false)
	b.filterTypes(smartobjects.Object{}, "Instance", "")
	b.filterTypes(smartobjects.Object{Tasks: true}, "Task", "Instance")
	b.connection("Instance", false)
	b.connection("Task", true)
	const untyped = "Of a process that has its typed objects switched off."
	b.define("type", untypedInstance, "Instance & Node", untyped, b.instanceFields(nil))
	b.define("type", untypedTask, "Task & Node", untyped, taskFields("Instance"))
	b.define("type", untypedEvent, "Event", untyped, b.eventFields("Instance", "Task"))

	for _, f := range []field{
		{name: "me", typ: "User!", resolver: exec.Resolve(func(c *exec.Call, _ any) (any, error) { return caller(c).User(), nil })},
		{name: "node", args: "id: ID!", typ: "Node", resolver: b.node()},
		{name: "instance", args: "id: ID!", typ: "Instance", resolver: b.instance(nil)},
		b.listField("instances", "Instance", "The instances that the caller may view, by default newest first.", nil, smartobjects.Instances),
		{name: "task", args: "id: ID, serialNumber: String", typ: "Task", resolver: b.task()},
		b.listField("worklist", "Task", "The caller's open tasks, by default newest first.", nil, smartobjects.Worklist),
		b.listField("tasks", "Task", "Every task that the caller may view, whoever has it, open or not.", nil, smartobjects.Tasks),
		{name: "processes", args: "name: String", typ: "[RouteslipProcess!]!", resolver: exec.Resolve(processes)},
		{name: "events", args: "kinds: [EventKind!], process: String, " + pagingArgs, typ: "EventConnection!", doc: "The events that the caller may see, oldest first.", resolver: exec.Resolve(events)},
	} {
		b.root("Query", f)
	}
	for _, f := range genericMutations {
		b.root("Mutation", f)
	}
	b.versionMutations()
	b.root("Subscription", field{name: "events", args: "after: String, kinds: [EventKind!], process: String, instance: ID", typ: "Event!", resolver: subscription(bus.Interest{})})
	b.root("Subscription", field{name: "worklistChanges", args: "after: String", typ: "WorklistChange!", resolver: subscription(bus.Interest{Worklist: true})})
}

// instance resolves an instance by id. One of another process is null.
func (b *builder) instance(process *definition.Lineage) exec.Resolve {
	wants := b.wants(process, instanceShapes)
	return func(c *exec.Call, _ any) (any, error) {
		ref := ident.ParseRef(word(c.Args(), "id"))
		if ref.Instance == 0 || ref.Task != 0 {
			return nil, nil
		}
		return later(caller(c).Instance(c.Context, ref.Instance, exec.Derive(c.Field, wants)), func(r *store.Record) (any, error) {
			if r != nil && process != nil && r.Process.Name != process.Name {
				return nil, nil
			}
			return asInstance(r)
		}), nil
	}
}

func (b *builder) task() exec.Resolve {
	wants := b.wants(nil, taskShapes)
	return func(c *exec.Call, _ any) (any, error) {
		args := c.Args()
		if (args["id"] == nil) == (args["serialNumber"] == nil) {
			return nil, fault.Input("id", "give either id or serialNumber")
		}
		ref := ident.ParseRef(word(args, "id") + word(args, "serialNumber"))
		return later(caller(c).Task(c.Context, ref, exec.Derive(c.Field, wants)), asTask), nil
	}
}

func (b *builder) node() exec.Resolve {
	ofInstance, ofTask := b.wants(nil, instanceShapes), b.wants(nil, taskShapes)
	both := func(shape exec.Shape) *[2]smartobjects.Wants {
		return &[2]smartobjects.Wants{ofInstance(shape), ofTask(shape)}
	}
	return func(c *exec.Call, _ any) (any, error) {
		ref, wants := ident.ParseRef(word(c.Args(), "id")), exec.Derive(c.Field, both)
		if ref.Task != 0 {
			return later(caller(c).Task(c.Context, ref, wants[1]), asTask), nil
		}
		return later(caller(c).Instance(c.Context, ref.Instance, wants[0]), asInstance), nil
	}
}
