package schema

import (
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/smartobjects"
)

// The stored property behind each built-in field. The others follow from a record's identity.
var (
	instanceCells = map[string]query.Property{
		"_folio": query.Folio, "_state": query.State, "_originator": query.Originator,
		"_finishedAt": query.FinishedAt, "_revision": query.Revision, "_errors": query.Errors, "_waits": query.Flow,
	}
	taskCells = map[string]query.Property{
		"_status": query.Status, "_owner": query.Owner, "_assignees": query.Assignees, "_instructions": query.Instructions,
		"_url": query.URLs, "_dueAt": query.DueAt, "_priority": query.Priority, "_draft": query.Routing,
	}
)

// shapes says whether a selection is on instances or on tasks.
type shapes bool

const (
	instanceShapes shapes = false
	taskShapes     shapes = true
)

func (b *builder) wants(process *definition.Lineage, on shapes) func(exec.Shape) smartobjects.Wants {
	return wantsIn(b.catalog, process, on)
}

// wantsIn returns a function that finds the properties to read for a selection
// on records of a process or, if that is nil, of any.
func wantsIn(catalog definition.Catalog, process *definition.Lineage, on shapes) func(exec.Shape) smartobjects.Wants {
	return func(shape exec.Shape) smartobjects.Wants {
		processes := []*definition.Lineage{process}
		if process == nil {
			processes = catalog.Sorted()
		}
		properties := addWants(nil, processes, shape, on)
		if on == taskShapes {
			properties = addWants(properties, processes, shape[smartobjects.InstanceLink], instanceShapes)
		}
		slices.Sort(properties)
		return smartobjects.NewWants(slices.Compact(properties))
	}
}

func addWants(properties []query.Property, processes []*definition.Lineage, shape exec.Shape, on shapes) []query.Property {
	for name := range shape {
		if p, ok := instanceCells[name]; ok {
			properties = append(properties, p)
		} else if p, ok := taskCells[name]; ok && on == taskShapes {
			properties = append(properties, p)
		}
		if slices.ContainsFunc(processes, func(l *definition.Lineage) bool { return l.Property(name) != nil }) {
			properties = append(properties, query.Property(name))
		}
		inStep := func(s *definition.Step) bool { return s.Data.Get(name) != nil }
		if on == taskShapes && slices.ContainsFunc(processes, func(l *definition.Lineage) bool { return slices.ContainsFunc(l.Steps, inStep) }) {
			properties = append(properties, query.ActivityField(name), query.Routing)
		}
	}
	return properties
}
