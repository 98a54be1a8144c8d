// Package smartobjects presents processes and tables as objects: their
// properties, what can be filtered, sorted and totalled, and the methods that a
// caller can use. It knows nothing of GraphQL or SQL.
package smartobjects

import (
	"iter"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
)

var instanceMembers = []query.Member{
	{Name: "id", Source: query.InstanceID, Kind: query.ID},
	{Name: "_process", Source: query.Process, Kind: value.String},
	{Name: "_version", Source: query.Version, Kind: value.Int, Groups: true},
	{Name: "_folio", Source: query.Folio, Kind: value.String},
	{Name: "_state", Source: query.State, Kind: value.Enum, Groups: true},
	{Name: "_originator", Source: query.Originator, Kind: value.User, Groups: true},
	{Name: "_startedAt", Source: query.StartedAt, Kind: value.DateTime, Groups: true},
	{Name: "_finishedAt", Source: query.FinishedAt, Kind: value.DateTime, Groups: true},
	{Name: "_revision", Source: query.Revision, Kind: value.Int},
}

var taskMembers = []query.Member{
	{Name: "id", Source: query.TaskID, Kind: query.ID},
	{Name: "_process", Source: query.Process, Kind: value.String},
	{Name: "_activity", Source: query.Activity, Kind: value.String},
	{Name: "_clientEvent", Source: query.ClientEvent, Kind: value.String},
	{Name: "_folio", Source: query.Folio, Kind: value.String},
	{Name: "_status", Source: query.Status, Kind: value.Enum},
	{Name: "_owner", Source: query.Owner, Kind: value.User},
	{Name: "_createdAt", Source: query.CreatedAt, Kind: value.DateTime},
	{Name: "_dueAt", Source: query.DueAt, Kind: value.DateTime},
	{Name: "_priority", Source: query.Priority, Kind: value.Int},
}

// InstanceLink is the name under which a task's filter and order reach its instance.
const InstanceLink = "_instance"

// Object is the instances or the tasks of one process or, if Process is nil, of all.
type Object struct {
	Process *definition.Lineage
	Tasks   bool
	// Tables are what its datafields can reference.
	Tables definition.SmartObjects
}

// Members implements query.Type.
func (o Object) Members() iter.Seq[query.Member] {
	return func(yield func(query.Member) bool) {
		builtins := instanceMembers
		if o.Tasks {
			builtins = taskMembers
		}
		for _, m := range builtins {
			if !yield(m) {
				return
			}
		}
		for i := 0; o.Process != nil && i < len(o.Process.Data); i++ {
			if p := o.Process.Data[i]; !o.Tables.FieldMembers(&p.Field.Field, p, yield) {
				return
			}
		}
		if o.Tasks {
			yield(query.Member{Name: InstanceLink, Source: query.Item, Of: Object{Process: o.Process, Tables: o.Tables}})
		}
	}
}

// object returns a process as the caller's world has it.
func (c *Caller) object(process *definition.Lineage, tasks bool) Object {
	return Object{process, tasks, c.view.Shared.Objects}
}
