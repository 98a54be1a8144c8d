package schema

import (
	"encoding/json"

	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/store"
)

// This file tells a client what it may offer. The commands judge for themselves.

func flowOf(r *store.Record) (flow machine.Flow, _ error) {
	err := json.Unmarshal(r.JSON(query.Flow), &flow)
	return flow, err
}

func canManage(c *exec.Call, parent any) (any, error) {
	r, user := record(parent), caller(c).User()
	flow, err := flowOf(r)
	return r.Process.Access().Manages(user) || flow.GrantsManage(r.Process.Access(), user), err
}

func canRecall(c *exec.Call, parent any) (any, error) {
	r := record(parent)
	flow, err := flowOf(r)
	return unquote(r.JSON(query.Originator)) == caller(c).User().ID && flow.AllowsRecall(r.Version.Process), err
}
