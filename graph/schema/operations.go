package schema

import (
	"time"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/store"
)

func word(args exec.Args, name string) string { return exec.Arg[string](args, name) }

// taskMutation is a command on one task. Its arguments follow the id.
func taskMutation(name, args, doc string, command func(ident.ID, exec.Args) machine.Command) field {
	return field{name: name, args: "id: ID!" + args, typ: "Task!", doc: doc, resolver: exec.Resolve(func(c *exec.Call, _ any) (any, error) {
		given := c.Args()
		if _, err := values(given, "data"); err != nil {
			return nil, err
		}
		return written[task](caller(c).OnTask(c.Context, "", word(given, "id"), "", func(id ident.ID) machine.Command { return command(id, given) }))
	})}
}

func instanceMutation(name, args, doc string, command func(exec.Args) machine.Command) field {
	return field{name: name, args: "id: ID!" + args, typ: "Instance!", doc: doc, resolver: exec.Resolve(func(c *exec.Call, _ any) (any, error) {
		return written[instance](caller(c).OnInstance(c.Context, "", word(c.Args(), "id"), command(c.Args())))
	})}
}

var genericMutations = []field{
	{name: "taskAct", args: "id: ID!, action: String!, data: JSON, " + actionArgs, typ: "Task!", resolver: act("", machine.Act{}, "data")},
	{
		name: "tasksAct", args: "ids: [ID!]!, action: String!, data: JSON, comment: String, revisions: [Int!]", typ: "[TaskResult!]!",
		doc: "Acts on each task. Each succeeds or fails by itself.", resolver: exec.Resolve(actOnMany),
	},
	taskMutation("taskOpen", "", "Takes a shared task off the other assignees' worklists.",
		func(id ident.ID, _ exec.Args) machine.Command { return machine.OpenTask{Task: id} }),
	taskMutation("taskRelease", "", "Gives an opened task back to all its assignees.",
		func(id ident.ID, _ exec.Args) machine.Command { return machine.ReleaseTask{Task: id} }),
	taskMutation("taskSave", ", data: JSON, comment: String", "Opens a task and keeps a draft, which the caller's action then starts from.",
		func(id ident.ID, args exec.Args) machine.Command {
			return machine.Save{Task: id, Data: exec.Arg[map[string]any](args, "data"), Comment: word(args, "comment"), NoComment: args["comment"] == ""}
		}),
	taskMutation("taskRedirect", ", to: String!, comment: String", "Gives a task to another principal.",
		func(id ident.ID, args exec.Args) machine.Command {
			return machine.Redirect{Task: id, To: word(args, "to"), Comment: word(args, "comment")}
		}),
	taskMutation("taskDelegate", ", to: String!, comment: String", "Shares a task with another principal.",
		func(id ident.ID, args exec.Args) machine.Command {
			return machine.Redirect{Task: id, To: word(args, "to"), Comment: word(args, "comment"), Delegate: true}
		}),
	taskMutation("taskSleep", ", until: DateTime", "Keeps a task off the caller's worklist until a time, or until taskWake.",
		func(id ident.ID, args exec.Args) machine.Command {
			return machine.Sleep{Task: id, Until: exec.Arg[time.Time](args, "until")}
		}),
	taskMutation("taskWake", "", "",
		func(id ident.ID, _ exec.Args) machine.Command { return machine.Wake{Task: id} }),
	taskMutation("taskSetDue", ", at: DateTime", "Moves a task's deadline. It needs manage.",
		func(id ident.ID, args exec.Args) machine.Command {
			return machine.SetDue{Task: id, At: exec.Arg[time.Time](args, "at")}
		}),
	taskMutation("taskSendBack", ", activity: String, comment: String", "Returns to an earlier activity; by default the last that had people in it.",
		func(id ident.ID, args exec.Args) machine.Command {
			return machine.SendBack{Task: id, Activity: word(args, "activity"), Comment: word(args, "comment")}
		}),
	taskMutation("taskAddApprover", ", user: String!", "Gives one more person a slot in the task's activity.",
		func(id ident.ID, args exec.Args) machine.Command {
			return machine.AddApprover{Task: id, User: word(args, "user")}
		}),
	{
		name: "tasksTake", args: `platform: String, count: Int = 1, lease: String = "5m"`, typ: "[Task!]!", resolver: exec.Resolve(take),
		doc: "Opens the oldest available tasks. One that is not done within the lease becomes available again.",
	},
	{
		name: "outOfOfficeSet", args: "to: String, from: DateTime, until: DateTime, user: String", typ: "User!", resolver: exec.Resolve(setAbsence),
		doc: "Shares the caller's tasks, old and new, with a stand-in for a time. With no `to`, it ends that. Administrators may name a user.",
	},

	{name: "instanceStart", args: "process: String!, data: JSON, idempotencyKey: String", typ: "Instance!", resolver: start("", "data")},
	{name: "instanceUpdate", args: "id: ID!, data: JSON!, revision: Int", typ: "Instance!", doc: "Changes datafields. It needs manage.", resolver: update("", "data")},
	instanceMutation("instanceCancel", ", comment: String", "Ends an instance and withdraws its tasks.",
		func(args exec.Args) machine.Command { return machine.Cancel{Comment: word(args, "comment")} }),
	instanceMutation("instanceRecall", ", comment: String", "Lets the originator cancel, while an activity allows recall.",
		func(args exec.Args) machine.Command {
			return machine.Cancel{Comment: word(args, "comment"), Recall: true}
		}),
	instanceMutation("instanceSuspend", "", "Takes its tasks off the worklists, and holds its timers.",
		func(exec.Args) machine.Command { return machine.Suspend{} }),
	instanceMutation("instanceResume", "", "", func(exec.Args) machine.Command { return machine.Suspend{Resume: true} }),
	instanceMutation("instanceRetry", "", "Runs what has failed again.", func(exec.Args) machine.Command { return machine.Retry{} }),
	instanceMutation("instanceGoTo", ", activity: String!, comment: String", "Ends every branch and goes on at an activity. It reopens a finished instance.",
		func(args exec.Args) machine.Command {
			return machine.GoTo{Activity: word(args, "activity"), Comment: word(args, "comment")}
		}),
	{
		name: "serverEventFinish", args: "serialNumber: String!, data: JSON", typ: "Instance", resolver: exec.Resolve(finish),
		doc: "Ends an async event. The result is null for a caller who may not view the instance.",
	},
}

func actOnMany(c *exec.Call, _ any) (any, error) {
	args := c.Args()
	data, err := values(args, "data")
	if err != nil {
		return nil, err
	}
	ids, revisions, seen := words[string](args, "ids"), exec.Arg[[]any](args, "revisions"), map[ident.ID]*int64{}
	if args["revisions"] != nil && len(revisions) != len(ids) {
		return nil, fault.Input("revisions", "must have one item for each of ids")
	}
	for i, revision := range revisions {
		seen[ident.ParseRef(ids[i]).Task] = new(revision.(int64))
	}
	outcomes, err := caller(c).OnTasks(c.Context, ids, func(id ident.ID) machine.Command {
		return machine.Act{Task: id, Action: word(args, "action"), Data: data, Comment: word(args, "comment"), Revision: seen[id]}
	})
	return same(outcomes), err
}

func take(c *exec.Call, _ any) (any, error) {
	args := c.Args()
	taken, err := caller(c).Take(c.Context, word(args, "platform"), int(exec.Arg[int64](args, "count")), word(args, "lease"))
	return exec.List(taken, func(r *store.Record) task { return task{r} }), err
}

func setAbsence(c *exec.Call, _ any) (any, error) {
	args := c.Args()
	var absence *directory.Absence
	if args["to"] != nil || args["from"] != nil || args["until"] != nil {
		absence = &directory.Absence{StandIn: word(args, "to"), From: exec.Arg[time.Time](args, "from"), Until: exec.Arg[time.Time](args, "until")}
	}
	return caller(c).SetAbsence(c.Context, word(args, "user"), absence)
}

func finish(c *exec.Call, _ any) (any, error) {
	data, err := values(c.Args(), "data")
	if err != nil {
		return nil, err
	}
	r, err := caller(c).Finish(c.Context, word(c.Args(), "serialNumber"), data)
	if err != nil {
		return nil, err
	}
	return asInstance(r)
}
