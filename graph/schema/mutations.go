package schema

import (
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/store"
)

const actionArgs = "comment: String, revision: Int, idempotencyKey: String"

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
		return written[instance](caller(c).Start(c.Context, process+word(args, "process"), data, word(args, "idempotencyKey")))
	}
}

func update(process, dataArgument string) exec.Resolve {
	return func(c *exec.Call, _ any) (any, error) {
		args := c.Args()
		data, err := values(args, dataArgument)
		if err != nil {
			return nil, err
		}
		command := machine.Update{Data: data, Revision: revision(args)}
		return written[instance](caller(c).OnInstance(c.Context, process, word(args, "id"), command))
	}
}

// act resolves an action. The arguments give what the fixed command leaves empty.
func act(process string, fixed machine.Act, dataArgument string) exec.Resolve {
	return func(c *exec.Call, _ any) (_ any, err error) {
		args, command := c.Args(), fixed
		if command.Data, err = values(args, dataArgument); err != nil {
			return nil, err
		}
		command.Action += word(args, "action")
		command.Comment, command.NoComment, command.Revision = word(args, "comment"), args["comment"] == "", revision(args)
		return written[task](caller(c).OnTask(c.Context, process, word(args, "id"), word(args, "idempotencyKey"),
			func(id ident.ID) machine.Command {
				command.Task = id
				return command
			}))
	}
}
