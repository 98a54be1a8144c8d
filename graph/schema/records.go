package schema

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/store"
)

// instance and task are the two ways to show a record. A task's record also serves as its instance.
type (
	instance struct{ *store.Record }
	task     struct{ *store.Record }
)

func (i instance) typeKey() typeKey { return typeKey{process: i.Process.Name} }
func (t task) typeKey() typeKey     { return typeKey{t.Process.Name, t.ClientEvent.Name} }

func record(parent any) *store.Record {
	if t, ok := parent.(task); ok {
		return t.Record
	}
	return parent.(instance).Record
}

// asInstance and asTask make a resolver's value, which is nil for no record.
func asInstance(r *store.Record) (any, error) {
	if r == nil {
		return nil, nil
	}
	return instance{r}, nil
}

func asTask(r *store.Record) (any, error) {
	if r == nil {
		return nil, nil
	}
	return task{r}, nil
}

// cell resolves a built-in that is stored as it is sent.
func cell(p query.Property) exec.Write {
	return func(dst []byte, _ *exec.Call, parent any) []byte { return append(dst, record(parent).JSON(p)...) }
}

func userCell(p query.Property) exec.Resolve {
	return func(c *exec.Call, parent any) (any, error) { return user(c, unquote(record(parent).JSON(p))), nil }
}

func appendID(dst []byte, ref ident.Ref) []byte { return append(ref.Append(append(dst, '"')), '"') }

var processName = exec.Write(func(dst []byte, _ *exec.Call, parent any) []byte {
	return value.AppendString(dst, record(parent).Process.Name)
})

const pagingArgs = "first: Int, after: String, last: Int, before: String"

// instanceFields are those of the interface Instance.
func (b *builder) instanceFields(process *definition.Lineage) []field {
	wants := b.wants(process, taskShapes)
	return []field{
		{name: "id", typ: "ID!", resolver: write(func(dst []byte, i instance) []byte { return appendID(dst, ident.Ref{Instance: i.Instance}) })},
		{name: "_process", typ: "String!", resolver: processName},
		{name: "_version", typ: "Int!", resolver: write(func(dst []byte, i instance) []byte { return strconv.AppendInt(dst, int64(i.Version.Number), 10) })},
		{name: "_folio", typ: "String!", resolver: cell(query.Folio)},
		{name: "_state", typ: "InstanceState!", resolver: cell(query.State)},
		{name: "_originator", typ: "User!", resolver: userCell(query.Originator)},
		{name: "_startedAt", typ: "DateTime!", resolver: moment(func(i instance) time.Time { return i.Instance.Time() })},
		{name: "_finishedAt", typ: "DateTime", resolver: cell(query.FinishedAt)},
		{name: "_revision", typ: "Int!", doc: "Counts the writes that changed datafields after the start.", resolver: cell(query.Revision)},
		{name: "_tasks", typ: "[Task!]!", doc: "The open tasks, oldest first.", resolver: exec.Resolve(func(c *exec.Call, parent any) (any, error) {
			return later(caller(c).OpenTasks(c.Context, record(parent), exec.Derive(c.Field, wants)), func(tasks []*store.Record) (any, error) {
				return exec.List(tasks, func(r *store.Record) task { return task{r} }), nil
			}), nil
		})},
		{name: "_history", args: "kinds: [EventKind!], " + pagingArgs, typ: "EventConnection!", doc: "Oldest first.", resolver: exec.Resolve(history)},
		{name: "_slip", typ: "[SlipEntry!]!", doc: "Who acted, who has it now, and who is to come if each takes their first action.", resolver: exec.Resolve(slip)},
		{name: "_waits", typ: "[Wait!]!", resolver: exec.Resolve(waits)},
		{name: "_errors", typ: "[InstanceError!]!", resolver: exec.Resolve(failures)},
		{name: "_activities", typ: "[String!]!", doc: "Where it is now, by name.", resolver: exec.Resolve(currentActivities)},
		{name: "_diagram", typ: "RouteslipDiagram!", doc: "Its version of the process, with the path taken.", resolver: exec.Resolve(instanceDiagram)},
		{name: "_canManage", typ: "Boolean!", doc: "Whether the caller may update, repair and cancel it.", resolver: exec.Resolve(canManage)},
		{name: "_canRecall", typ: "Boolean!", doc: "Whether the caller may recall it now.", resolver: exec.Resolve(canRecall)},
	}
}

func failures(c *exec.Call, parent any) (_ any, err error) {
	var list []machine.Failure
	if stored := record(parent).JSON(query.Errors); len(stored) > 0 {
		err = json.Unmarshal(stored, &list)
	}
	for i, f := range list {
		list[i].Message = caller(c).Cause(record(parent).Process, f.Event, f.Message)
	}
	return same(list), err
}

var failureResolvers = exec.Resolvers{
	"message":  text(func(f machine.Failure) string { return f.Message }),
	"activity": text(func(f machine.Failure) string { return f.Activity }),
	"event":    text(func(f machine.Failure) string { return f.Event }),
}

// taskFields are those of the interface Task, whose instance is of the given type.
func taskFields(instanceType string) []field {
	id := write(func(dst []byte, t task) []byte { return appendID(dst, t.Ref) })
	return []field{
		{name: "id", typ: "ID!", resolver: id},
		{name: "_serialNumber", typ: "String!", resolver: id},
		{name: "_process", typ: "String!", resolver: processName},
		{name: "_activity", typ: "String!", resolver: text(func(t task) string { return t.ClientEvent.Activity.Name })},
		{name: "_clientEvent", typ: "String!", resolver: text(func(t task) string { return t.ClientEvent.Name })},
		{name: "_folio", typ: "String!", resolver: cell(query.Folio)},
		{name: "_status", typ: "TaskStatus!", resolver: cell(query.Status)},
		{name: "_owner", typ: "User", doc: "Who opened or completed it.", resolver: userCell(query.Owner)},
		{name: "_assignees", typ: "[String!]!", doc: "The principals for whom it was made.", resolver: cell(query.Assignees)},
		{name: "_instructions", typ: "String", resolver: cell(query.Instructions)},
		{name: "_actions", typ: "[String!]!", resolver: texts(func(t task) []string { return actionNames(t.ClientEvent) })},
		{name: "_platforms", typ: "[String!]!", resolver: texts(func(t task) []string { return platformLabels(t.ClientEvent) })},
		{name: "_url", args: "platform: String", typ: "String", doc: "The form's address on a platform; by default the first that has one.", resolver: exec.Write(formURL)},
		{name: "_createdAt", typ: "DateTime!", resolver: moment(func(t task) time.Time { return t.Task.Time() })},
		{name: "_dueAt", typ: "DateTime", resolver: cell(query.DueAt)},
		{name: "_priority", typ: "Int!", resolver: cell(query.Priority)},
		{name: "_draft", typ: "JSON", doc: "The data and comment that the caller has saved.", resolver: exec.Resolve(draft)},
		{name: "_instance", typ: instanceType + "!", resolver: exec.Get(func(t task) instance { return instance(t) })},
	}
}

func actionNames(e *definition.ClientEvent) []string {
	names := make([]string, len(e.Actions))
	for i, action := range e.Actions {
		names[i] = action.Name
	}
	return names
}

func platformLabels(e *definition.ClientEvent) []string {
	labels := make([]string, len(e.Platforms))
	for i, p := range e.Platforms {
		labels[i] = p.Label
	}
	return labels
}

func formURL(dst []byte, c *exec.Call, parent any) []byte {
	t, wanted := parent.(task), word(c.Args(), "platform")
	var urls map[string]json.RawMessage
	_ = json.Unmarshal(t.JSON(query.URLs), &urls) // a task with none has no cell
	for _, p := range t.ClientEvent.Platforms {
		if url := urls[directory.Fold(p.Label)]; url != nil && (wanted == "" || strings.EqualFold(wanted, p.Label)) {
			return append(dst, url...)
		}
	}
	return dst
}
