package schema

import (
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/store"
)

const actionArgs = "comment: String, revision: Int, idempotencyKey: String"

var genericMutations = []field{
	{name: "instanceStart", args: "process: String!, data: JSON, idempotencyKey: String", typ: "Instance!", resolver: start("", "data")},
	{name: "instanceCancel", args: "id: ID!, comment: String", typ: "Instance!", resolver: exec.Resolve(cancel), doc: "Ends an instance and withdraws its tasks."},
	{name: "taskAct", args: "id: ID!, action: String!, data: JSON, " + actionArgs, typ: "Task!", resolver: act("", machine.Act{}, "data")},
	{
		name: "taskOpen", args: "id: ID!", typ: "Task!", doc: "Takes a shared task off the other assignees' worklists.",
		resolver: onTask(func(id ident.ID) machine.Command { return machine.OpenTask{Task: id} }),
	},
	{
		name: "taskRelease", args: "id: ID!", typ: "Task!", doc: "Gives an opened task back to all its assignees.",
		resolver: onTask(func(id ident.ID) machine.Command { return machine.ReleaseTask{Task: id} }),
	},
}

// values returns the datafields in an argument.
func values(args exec.Args, name string) (map[string]any, error) {
	data, isObject := args[name].(map[string]any)
	if !isObject && args[name] != nil {
		return nil, fault.Input(name, "must be an object of datafields")
	}
	if len(data) == 0 {
		return nil, nil // so that no data is one request, however it is spelled
	}
	return data, nil
}

func revision(args exec.Args) *int64 {
	if seen, given := args["revision"].(int64); given {
		return &seen
	}
	return nil
}

// written returns a write's record as a value.
func written[T instance | task](r *store.Record, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return T{r}, nil
}

// start resolves the start of a process or, for "", of the one in the arguments.
func start(process, dataArgument string) exec.Resolve {
	return func(c *exec.Call, _ any) (any, error) {
		args := c.Args()
		data, err := values(args, dataArgument)
		if err != nil {
			return nil, err
		}
		return written[instance](caller(c).Start(c.Context, process+exec.Arg[string](args, "process"), data, exec.Arg[string](args, "idempotencyKey")))
	}
}

func update(process string) exec.Resolve {
	return func(c *exec.Call, _ any) (any, error) {
		args := c.Args()
		command := machine.Update{Data: exec.Arg[map[string]any](args, "input"), Revision: revision(args)}
		return written[instance](caller(c).OnInstance(c.Context, process, exec.Arg[string](args, "id"), command))
	}
}

func cancel(c *exec.Call, _ any) (any, error) {
	args := c.Args()
	return written[instance](caller(c).OnInstance(c.Context, "", exec.Arg[string](args, "id"), machine.Cancel{Comment: exec.Arg[string](args, "comment")}))
}

// act resolves an action. The arguments give what the fixed command leaves empty.
func act(process string, fixed machine.Act, dataArgument string) exec.Resolve {
	return func(c *exec.Call, _ any) (_ any, err error) {
		args, command := c.Args(), fixed
		if command.Data, err = values(args, dataArgument); err != nil {
			return nil, err
		}
		command.Action += exec.Arg[string](args, "action")
		command.Comment, command.Revision = exec.Arg[string](args, "comment"), revision(args)
		return written[task](caller(c).OnTask(c.Context, process, exec.Arg[string](args, "id"), exec.Arg[string](args, "idempotencyKey"),
			func(id ident.ID) machine.Command {
				command.Task = id
				return command
			}))
	}
}

func onTask(command func(ident.ID) machine.Command) exec.Resolve {
	return func(c *exec.Call, _ any) (any, error) {
		return written[task](caller(c).OnTask(c.Context, "", exec.Arg[string](c.Args(), "id"), "", command))
	}
}
