package graph

import (
	"context"
	"fmt"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/graph/admin"
	"github.com/routeslip/routeslip/graph/schema"
	"github.com/routeslip/routeslip/store"
)

// Check reads files as a first deployment would, with no database, and returns
// their schema. Its error is definition.Faults.
func Check(files []definition.File) (*definition.Project, *schema.Schema, error) {
	project, err := definition.Read(files, nil)
	if err != nil {
		return nil, nil, err
	}
	catalog, _, err := definition.Catalog{}.With(project.Processes, nil)
	if err != nil {
		return nil, nil, err
	}
	built, err := schema.Build(catalog, project.Shared, nil)
	return project, built, err
}

// Deploy makes a project's files take effect, and says what that changed. If
// they are faulty, its error is definition.Faults and nothing has changed.
func (s *Server) Deploy(ctx context.Context, actor, name string, files []definition.File, dryRun bool) (*admin.DeployResult, error) {
	result := &admin.DeployResult{}
	_, err := s.gateway.Store.Deploy(ctx, store.Deployment{
		Name: name, Files: files, Actor: actor, DryRun: dryRun,
		Review: func(plan *store.Plan) ([]string, error) {
			result.Changes, result.SchemaChanges = describe(plan), nil
			if len(plan.Processes) == 0 {
				return result.Changes, nil
			}
			next, err := schema.Build(plan.Catalog, plan.Project.Shared, nil)
			if err == nil {
				result.SchemaChanges = schema.Diff(s.current.Load().Schema, next)
			}
			return result.Changes, err
		},
	})
	return result, err
}

func describe(plan *store.Plan) (changes []string) {
	for _, p := range plan.Processes {
		changes = append(changes, fmt.Sprintf("process %s: version %d", p.Name, p.Newest.Number))
	}
	changes = append(changes, plan.Project.Shared.Changes(plan.Before.Shared)...)
	for _, a := range plan.Accounts {
		verb := "changed"
		if old := plan.Before.Directory.User(a.ID); old == nil {
			verb = "added"
		} else if a.Disabled && !old.Disabled {
			verb = "disabled"
		}
		changes = append(changes, fmt.Sprintf("user %s: %s", a.ID, verb))
	}
	return changes
}
