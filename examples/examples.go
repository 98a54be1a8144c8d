// Package examples holds the projects that `routeslip dev` runs when it is given no folder.
package examples

import (
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/graph"
)

//go:embed orders leave
var projects embed.FS

// Approver has the sample work on his worklist, and Query lists it.
const (
	Approver = "bob"
	Query    = "{ orderApprovalWorklist(orderBy: [{amount: DESC}]) { totalCount nodes { id _folio customer amount } } }"
)

var samples = []struct {
	user, process string
	data          map[string]any
}{
	{"alice", "OrderApproval", map[string]any{"orderId": int64(9001), "amount": "1250.00", "region": "NORTH", "customer": "Fjord Cycles", "contract": "Net 30 days."}},
	{"dave", "OrderApproval", map[string]any{"orderId": int64(9002), "amount": "89.90", "region": "SOUTH", "customer": "Casa Oliva"}},
	{"alice", "OrderApproval", map[string]any{"orderId": int64(9003), "amount": "14300.50", "region": "WEST", "customer": "Harbour Freight Lines"}},
	{"alice", "LeaveRequest", map[string]any{"firstDay": "2027-07-12", "days": int64(10)}},
}

// Install deploys the examples, and starts their sample work unless that was done before.
func Install(ctx context.Context, node *graph.Server, actor string) error {
	var files []definition.File
	for _, project := range []string{"orders", "leave"} {
		folder, _ := fs.Sub(projects, project)
		found, err := definition.Collect(project, folder, ".")
		if err != nil {
			return err
		}
		files = append(files, found...)
	}
	if _, err := node.Deploy(ctx, actor, "examples", files, false); err != nil {
		return err
	}
	for i, sample := range samples {
		caller, err := node.Gateway().As(world.Session{User: sample.user})
		if err == nil {
			_, err = caller.Start(ctx, sample.process, sample.data, fmt.Sprint("routeslip sample ", i))
		}
		// A refusal means that someone has changed the samples' users or processes since.
		if err != nil && fault.CodeOf(err) == fault.Internal {
			return err
		}
	}
	return nil
}
