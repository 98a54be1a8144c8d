package exec

import (
	"context"
	"runtime"
	"time"

	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/routeslip/routeslip/engine/budget"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/graph/apierror"
)

// compileWait is how long a new document may wait for its turn.
const compileWait = 5 * time.Second

// compiling has a place for each processor. Were all to compile at once, each
// would take a turn before a probe or a known document got one.
var compiling = make(chan struct{}, runtime.GOMAXPROCS(0))

// CompileFor is Compile for a request, which waits its turn and holds the memory.
func (s *Schema) CompileFor(ctx context.Context, text string) (*Document, gqlerror.List) {
	if err := budget.Take(ctx, textBytes(text)); err != nil {
		return nil, apierror.List(err)
	}
	select {
	case compiling <- struct{}{}:
		defer func() { <-compiling }()
	case <-time.After(compileWait):
		return nil, apierror.List(fault.New(fault.Unavailable, "too many new documents are waiting to be checked; nothing was changed, so try again"))
	case <-ctx.Done():
		return nil, apierror.List(ctx.Err())
	}
	doc, errs := s.Compile(text)
	if errs != nil {
		return nil, errs
	}
	if err := budget.Take(ctx, doc.fields*fieldBytes); err != nil {
		return nil, apierror.List(err)
	}
	return doc, nil
}
