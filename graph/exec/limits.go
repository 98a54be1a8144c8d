package exec

import (
	"context"

	"github.com/routeslip/routeslip/engine/budget"
	"github.com/routeslip/routeslip/engine/fault"
)

// Limits on a document and on running it.
const (
	MaxTokens = 50_000
	MaxDepth  = 20
	// MaxFields counts fields with fragments expanded.
	MaxFields     = 10_000
	MaxInputDepth = 64
	MaxCost       = 1_000_000
	MaxObjects    = 2_000_000
	MaxBytes      = 128 << 20
	MaxErrors     = 100

	// MaxRepeatedBytes bounds what variables add by being used more than once: each use is a copy.
	MaxRepeatedBytes = 32 << 20
	MaxNameBytes     = 16 << 10

	// maxOverlaps bounds the pairs of selections that validation compares.
	maxOverlaps = 500_000
	// maxVisits bounds the fields, directives and values that it goes over. It
	// reads a fragment once for itself, and once for each that leads to it.
	maxVisits = 250_000
)

// Allow takes the memory for an answer that has grown past the size that it was allowed, and returns the next.
func Allow(ctx context.Context, size, allowed int) (int, error) {
	if size > MaxBytes {
		return allowed, exceeded("the answer would be larger than %d MB", MaxBytes>>20)
	}
	next := min(2*size, MaxBytes)
	return next, budget.Take(ctx, next-allowed)
}

func exceeded(format string, args ...any) error {
	return fault.New(fault.LimitExceeded, format, args...)
}
