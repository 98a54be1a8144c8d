// Package examples holds the projects that `routeslip dev` runs when it is given no folder.
package examples

import (
	"cmp"
	"context"
	"embed"
	"io/fs"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/smartobjects"
	"github.com/routeslip/routeslip/store"
)

//go:embed orders leave equipment
var projects embed.FS

// Approver has the sample work on his worklist, and Query lists it.
const (
	Approver = "bob"
	Query    = "{ orderApprovalWorklist(orderBy: [{amount: DESC}]) { totalCount nodes { id _folio customer amount } } }"
)

// Install deploys the examples, and starts their sample work the first time.
func Install(ctx context.Context, node *graph.Server, actor string) error {
	var files []definition.File
	for _, project := range []string{"orders", "leave", "equipment"} {
		folder, _ := fs.Sub(projects, project)
		found, err := definition.Collect(project, folder, ".")
		if err != nil {
			return err
		}
		files = append(files, found...)
	}
	first := node.Gateway().Store.World().Catalog["EquipmentRequest"] == nil
	if _, err := node.Deploy(ctx, actor, "examples", files, false); err != nil || !first {
		return err
	}
	for _, s := range samples() {
		// A refusal means that the data folder had other users or processes of these names.
		if err := s.play(ctx, node.Gateway()); err != nil && fault.CodeOf(err) == fault.Internal {
			return err
		}
	}
	return nil
}

func (s sample) play(ctx context.Context, gateway smartobjects.Gateway) error {
	caller, err := gateway.As(world.Session{User: s.user})
	if err != nil {
		return err
	}
	record, err := caller.Start(ctx, s.process, s.data, "")
	for _, next := range s.steps {
		if err == nil {
			record, err = next.take(ctx, gateway, record)
		}
	}
	return err
}

// take acts on the one of the instance's tasks that the step's user has.
func (s step) take(ctx context.Context, gateway smartobjects.Gateway, on *store.Record) (acted *store.Record, _ error) {
	caller, err := gateway.As(world.Session{User: s.user})
	if err != nil {
		return nil, err
	}
	tasks, _ := on.OpenTasks()
	for _, task := range tasks {
		acted, err = caller.OnTask(ctx, "", task.String(), "", func(id ident.ID) machine.Command {
			return machine.Act{Task: id, Action: s.action, Comment: s.comment, Data: s.data}
		})
		if err == nil {
			return acted, nil
		}
	}
	return nil, cmp.Or(err, error(machine.ErrNoTask))
}
