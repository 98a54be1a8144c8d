// Package query describes what a caller asks for (properties, filters, order,
// pages, reports) as values that say nothing of GraphQL or SQL.
package query

import "strings"

// Property names something that an instance or a task has: a built-in, which
// begins with _, a process datafield under its own name, or an activity
// datafield as ActivityField gives it. It may also be a column, or a path that In makes.
type Property string

// The properties of an instance. A task has those of its instance.
const (
	InstanceID Property = "_instance"
	Process    Property = "_process"
	Version    Property = "_version"
	Folio      Property = "_folio"
	State      Property = "_state"
	Originator Property = "_originator"
	StartedAt  Property = "_startedAt"
	FinishedAt Property = "_finishedAt"
	Revision   Property = "_revision"
	Errors     Property = "_errors"
	// Flow is a machine.Flow.
	Flow Property = "_flow"
)

// The properties of a task.
const (
	TaskID       Property = "_task"
	Activity     Property = "_activity"
	ClientEvent  Property = "_clientEvent"
	Status       Property = "_status"
	Owner        Property = "_owner"
	Assignees    Property = "_assignees"
	Instructions Property = "_instructions"
	Platforms    Property = "_platforms"
	URLs         Property = "_urls"
	CreatedAt    Property = "_createdAt"
	DueAt        Property = "_dueAt"
	Priority     Property = "_priority"
	// Routing is a machine.Routing.
	Routing Property = "_routing"
)

const activityPrefix = "."

// ActivityField returns the property for a datafield of a task's activity.
func ActivityField(name string) Property { return Property(activityPrefix + name) }

// Datafield returns the name of the datafield that p is, and whether it is an
// activity's. The name is empty for a built-in.
func (p Property) Datafield() (name string, ofActivity bool) {
	if strings.HasPrefix(string(p), "_") {
		return "", false
	}
	return strings.CutPrefix(string(p), activityPrefix)
}

// Item is the property of a list's item that is the item itself.
const Item Property = ""

// In returns the path to p within an object or association.
func (p Property) In(owner Property) Property {
	if owner == Item || p == Item {
		return owner + p
	}
	return owner + "/" + p
}

// Cut splits the first step off a path. The rest is Item if there is no other.
func (p Property) Cut() (first string, rest Property) {
	first, after, _ := strings.Cut(string(p), "/")
	return first, Property(after)
}
