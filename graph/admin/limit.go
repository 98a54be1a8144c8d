package admin

import (
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/graph/transport"
	"github.com/routeslip/routeslip/store"
)

// maxBodyBytes has room for the largest deployment, and the longest staff list.
const maxBodyBytes = 40 << 20

// MaxBody returns a transport.Handler's MaxBody, which is higher for administrators alone.
func MaxBody(db *store.Store) func(world.Session) int64 {
	return func(session world.Session) int64 {
		if caller, err := db.World().Caller(session); err == nil && caller.Admin && session.Allows(world.Deploy) {
			return maxBodyBytes
		}
		return transport.MaxBodyBytes
	}
}
