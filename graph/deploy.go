package graph

import (
	"context"
	"fmt"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/graph/admin"
	"github.com/routeslip/routeslip/graph/schema"
	"github.com/routeslip/routeslip/store"
)

// Check reads files as a first deployment would, with no database, and returns
// their schema. Its error is definition.Faults.
func Check(files []definition.File, describe definition.Describer) (*definition.Project, *schema.Schema, error) {
	project, err := definition.ReadWith(files, nil, describe)
	if err != nil {
		return nil, nil, err
	}
	catalog, _, err := project.Deployed(nil, nil)
	if err != nil {
		return nil, nil, err
	}
	built, err := schema.Build(catalog, project.Shared, nil, nil)
	return project, built, err
}

// Deploy makes a project's files take effect, and says what that changed. If
// they are faulty, its error is definition.Faults and nothing has changed.
func (s *Server) Deploy(ctx context.Context, actor, name string, files []definition.File, dryRun bool) (*admin.DeployResult, error) {
	return s.Apply(ctx, store.Deployment{Name: name, Files: files, By: world.Session{User: actor}, DryRun: dryRun})
}

// Apply is Deploy with every option.
func (s *Server) Apply(ctx context.Context, d store.Deployment) (*admin.DeployResult, error) {
	result := &admin.DeployResult{}
	d.Review = func(plan *store.Plan) error {
		plan.Changes = describe(plan)
		if result.Tables = tablesOf(plan.Project); len(plan.Processes)+len(plan.Pruned)+len(result.Tables)+len(plan.Project.Shared.Events) == 0 {
			return nil
		}
		now := s.current.Load().Schema
		next, err := schema.Build(plan.Catalog, plan.Project.Shared, now, nil)
		if err == nil {
			plan.SchemaChanges = schema.Diff(now, next)
		}
		return err
	}
	plan, err := s.gateway.Store.Deploy(ctx, d)
	if plan != nil {
		result.Changes, result.SchemaChanges = plan.Changes, plan.SchemaChanges
	}
	return result, err
}

func describe(plan *store.Plan) (changes []string) {
	for _, p := range plan.Processes {
		changes = append(changes, fmt.Sprintf("process %s: version %d", p.Name, p.Newest.Number))
	}
	changes = append(changes, plan.Project.Shared.Changes(plan.Before.Shared)...)
	for _, d := range plan.Pruned {
		changes = append(changes, d.String()+": removed")
	}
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

// tablesOf returns the tables that a project's files name, for its lock file.
func tablesOf(project *definition.Project) (tables []admin.DeployedTable) {
	for _, name := range project.Objects {
		o := project.Shared.Objects[name]
		tables = append(tables, admin.DeployedTable{File: o.Pos.File, Key: definition.LockKey(o.Connection, o.TableName), Table: o.Table})
	}
	return tables
}
