package main

import (
	"errors"
	"fmt"

	"github.com/routeslip/routeslip/graph"
)

// leastRequestMB has room for a body of the largest size.
const leastRequestMB = 64

type limitFlags struct {
	CORSOrigin       []string `name:"cors-origin" placeholder:"ORIGIN" help:"Other sites whose pages may call the API with a key or token, such as https://app.example.com. None by default."`
	RequestMemoryMB  int32    `name:"request-memory-mb" default:"512" placeholder:"MB" help:"The memory that requests may hold together. Past it, they get UNAVAILABLE (default: ${default})."`
	MaxSockets       int      `default:"50000" placeholder:"N" help:"The WebSockets and event streams of this node (default: ${default})."`
	StatementTimeout string   `default:"30s" placeholder:"DURATION" help:"How long a statement of a request may take (default: ${default})."`
	StopDelay        string   `default:"5s" placeholder:"DURATION" help:"How long a stopping node serves on while /readyz fails, if a load balancer has been asking that (default: ${default})."`
}

func (f limitFlags) limits() (limits graph.Limits, err error) {
	if f.RequestMemoryMB < leastRequestMB {
		return limits, fmt.Errorf("--request-memory-mb must be at least %d", leastRequestMB)
	}
	if f.MaxSockets < 1 {
		return limits, errors.New("--max-sockets must be at least 1")
	}
	for _, text := range f.CORSOrigin {
		origin, err := graph.ParseOrigin(text)
		if err != nil {
			return limits, fmt.Errorf("--cors-origin: %w", err)
		}
		limits.Origins = append(limits.Origins, origin)
	}
	limits.RequestBytes, limits.MaxSockets = int64(f.RequestMemoryMB)<<20, f.MaxSockets
	limits.StopDelay, err = durationFlag("--stop-delay", f.StopDelay, 0)
	return limits, err
}
