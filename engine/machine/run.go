package machine

import (
	"errors"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/ident"
)

// Limits on subprocesses, which could otherwise start each other for ever.
const (
	MaxSubprocessDepth = 20
	// MaxSubprocesses bounds those that one command starts.
	MaxSubprocesses = 1000
)

// Instances is where Run finds instances, and puts what it has done to them.
type Instances interface {
	// Get returns the instance as the last Put left it, or nil if there is none.
	Get(id ident.ID) (*Instance, error)
	// Supply returns a copy of an instance from Get that has what a step needs.
	Supply(in *Instance, need *Need) (*Instance, error)
	// Files returns those of the files that the caller may download.
	Files(caller *directory.User, ids []string) (Files, error)
	// Call carries one out, and returns its answer, or nil if that will come later.
	Call(Call) (*Finish, error)
	Put(*Result)
}

// Run carries out a command, and all that follows from it for subprocesses and
// their parents. If the command is refused, nothing is Put.
func Run(env Env, instances Instances, in *Instance, command Command) error {
	switch command := command.(type) {
	case React:
		env.depth = command.Depth + 1
	case Hear:
		env.depth, env.answered = command.Depth, command.answers(in)
	default:
		if in.Flow.Trigger != nil {
			env.depth = in.Flow.Trigger.Depth + 1
		}
	}
	queue, err := stepOnce(&env, instances, in, command)
	if in.Flow.Trigger != nil { // what follows from a retry is the policy's doing
		env.Caller = nil
	}
	for started, called := 0, 0; err == nil && len(queue) > 0; queue = queue[1:] {
		var more []message
		switch command := queue[0].command.(type) {
		case startChild:
			started++
			more, err = runChild(&env, instances, queue[0].to, command, started)
		case raising:
			called++
			more, err = runRaise(&env, instances, queue[0].to, command, called)
		case Call:
			called++
			more, err = runCall(instances, command, called)
		default:
			if in, err = instances.Get(queue[0].to); in != nil {
				more, err = stepOnce(&env, instances, in, command)
			}
		}
		queue = append(queue, more...)
	}
	return err
}

func stepOnce(env *Env, instances Instances, in *Instance, command Command) ([]message, error) {
	result, err := Step(*env, in, command)
	for need := (*Need)(nil); errors.As(err, &need); {
		if need.Files != nil {
			err = env.offer(instances, need.Files)
		} else {
			in, err = instances.Supply(in, need)
		}
		if err == nil {
			result, err = Step(*env, in, command)
		}
	}
	if err != nil {
		return nil, err
	}
	instances.Put(result)
	env.scripted = result.spent
	return result.messages, nil
}

func (env *Env) offer(instances Instances, ids []string) error {
	found, err := instances.Files(env.Caller, ids)
	if env.offered == nil {
		env.offered = Files{}
	}
	for _, id := range ids {
		env.offered[id] = found[id]
	}
	return err
}
