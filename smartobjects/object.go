// Package smartobjects presents processes as objects: their properties, what
// can be filtered, sorted and totalled, and the methods that a caller can use.
// It knows nothing of GraphQL or SQL.
package smartobjects

import (
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
)

// ID is the kind of an object's id, which only equals or differs.
const ID value.Kind = "ID"

// Property is a scalar by which objects can be filtered and sorted.
type Property struct {
	Name   string
	Source query.Property
	Kind   value.Kind
	// Groups reports whether a report can group by it.
	Groups bool
	// Field is nil for a built-in.
	Field *definition.Property
}

var instanceProperties = []Property{
	{Name: "id", Source: query.InstanceID, Kind: ID},
	{Name: "_process", Source: query.Process, Kind: value.String},
	{Name: "_version", Source: query.Version, Kind: value.Int, Groups: true},
	{Name: "_folio", Source: query.Folio, Kind: value.String},
	{Name: "_state", Source: query.State, Kind: value.Enum, Groups: true},
	{Name: "_originator", Source: query.Originator, Kind: value.User, Groups: true},
	{Name: "_startedAt", Source: query.StartedAt, Kind: value.DateTime, Groups: true},
	{Name: "_finishedAt", Source: query.FinishedAt, Kind: value.DateTime, Groups: true},
	{Name: "_revision", Source: query.Revision, Kind: value.Int},
}

var taskProperties = []Property{
	{Name: "id", Source: query.TaskID, Kind: ID},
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
}

func (o Object) builtins() []Property {
	if o.Tasks {
		return taskProperties
	}
	return instanceProperties
}

func datafield(f *definition.Property) Property {
	return Property{Name: f.Name, Source: query.Property(f.Name), Kind: f.Kind, Groups: f.Kind != value.XML, Field: f}
}

// Properties returns what the object can be filtered and sorted by.
func (o Object) Properties() []Property {
	properties := slices.Clone(o.builtins())
	if o.Process != nil {
		for _, f := range o.Process.Data {
			if f.Scalar() {
				properties = append(properties, datafield(f))
			}
		}
	}
	return properties
}

func (o Object) property(name string) (Property, bool) {
	if o.Process != nil {
		if f := o.Process.Property(name); f != nil {
			return datafield(f), f.Scalar()
		}
	}
	builtins := o.builtins()
	if i := slices.IndexFunc(builtins, func(p Property) bool { return p.Name == name }); i >= 0 {
		return builtins[i], true
	}
	return Property{}, false
}

// Grouping is one way to group a report: by a property, or by a span of its dates.
type Grouping struct {
	Name string
	Property
	Unit query.Unit
}

// Groupings returns what a report of the object can group by.
func (o Object) Groupings() (groupings []Grouping) {
	for _, p := range o.Properties() {
		if !p.Groups {
			continue
		}
		groupings = append(groupings, Grouping{Name: p.Name, Property: p})
		for _, unit := range query.Units {
			if p.Kind.Temporal() {
				groupings = append(groupings, Grouping{p.Name + "_" + string(unit), p, unit})
			}
		}
	}
	return groupings
}

// Totalled returns the properties to which a report's function applies.
func (o Object) Totalled(f query.Function) []Property {
	return slices.DeleteFunc(o.Properties(), func(p Property) bool {
		return f.Result(p.Kind) == "" || p.Field == nil && !p.Kind.Temporal()
	})
}
