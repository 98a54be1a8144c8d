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
		"_activities": query.Flow, "_diagram": query.Flow, "_canManage": query.Flow, "_canRecall": query.Flow,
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
func wantsIn(catalog func() definition.Catalog, process *definition.Lineage, on shapes) func(exec.Shape) smartobjects.Wants {
	return func(shape exec.Shape) smartobjects.Wants {
		processes := []*definition.Lineage{process}
		if process == nil {
			processes = catalog().Sorted()
		}
		var ofTasks []query.Property
		if tasks, wanted := shape["_tasks"]; wanted && on == instanceShapes {
			ofTasks = propertiesFor(processes, tasks, taskShapes)
		}
		return smartobjects.NewWants(propertiesFor(processes, shape, on), ofTasks)
	}
}

// propertiesFor never returns nil.
func propertiesFor(processes []*definition.Lineage, shape exec.Shape, on shapes) []query.Property {
	properties := addWants([]query.Property{}, processes, shape, on)
	if on == taskShapes {
		properties = addWants(properties, processes, shape[smartobjects.InstanceLink], instanceShapes)
	}
	slices.Sort(properties)
	return slices.Compact(properties)
}

func addWants(properties []query.Property, processes []*definition.Lineage, shape exec.Shape, on shapes) []query.Property {
	for name := range shape {
		if p, ok := instanceCells[name]; ok {
			properties = append(properties, p)
		} else if p, ok := taskCells[name]; ok && on == taskShapes {
			properties = append(properties, p)
		}
		if name == "_canRecall" {
			properties = append(properties, query.Originator)
		}
		for _, l := range processes {
			if p := behind(l.Data, name); p != nil {
				properties = append(properties, query.Property(p.Name))
			}
			for _, step := range l.Steps {
				if p := behind(step.Data, name); p != nil && on == taskShapes {
					properties = append(properties, query.ActivityField(p.Name), query.Routing)
				}
			}
		}
	}
	return properties
}

// behind returns the datafield that has a name or gives it to its association, or nil.
func behind(fields definition.Properties, name string) *definition.Property {
	for _, p := range fields {
		if p.Name == name || p.References != nil && p.References.As == name {
			return p
		}
	}
	return nil
}
