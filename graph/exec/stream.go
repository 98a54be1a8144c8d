package exec

import (
	"bytes"
	"context"
	"fmt"

	"github.com/99designs/gqlgen/graphql"

	"github.com/routeslip/routeslip/engine/budget"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/graph/apierror"
)

// Stream is a running subscription.
type Stream struct {
	request  *Request
	field    *Field
	source   Source
	position fmt.Stringer

	// These hold the values that are resolved but not yet written.
	run    *run
	share  *budget.Share
	ready  []*node
	values []any
}

// Subscribe starts a subscription. A cursor in after takes the place of its argument of that name.
func (r *Request) Subscribe(ctx context.Context, state any, after string) (*Stream, error) {
	if fields := r.plan.root.fields; len(fields) != 1 || fields[0].resolve == nil {
		return nil, fault.New(fault.BadInput, "a subscription must select exactly one field")
	}
	run, f := r.newRun(ctx, state), r.plan.root.fields[0]
	if run.Field = f; after != "" {
		run.Args()["after"] = after
	}
	resolved, err := f.resolve(&run.Call, nil)
	if err != nil {
		return nil, err
	}
	source := resolved.(Source)
	return &Stream{request: r, field: f, source: source, position: source.Start()}, nil
}

// Position returns the cursor of the last response, or that from which the subscription started.
func (s *Stream) Position() string { return s.position.String() }

// Next waits for the next response. Values that arrive together are resolved together.
// Where a later try would fill a gap, it fails rather than pass the value with that gap.
func (s *Stream) Next(ctx context.Context) (*graphql.Response, error) {
	if len(s.ready) == 0 {
		if err := s.refill(ctx); err != nil {
			return nil, err
		}
	}
	response := s.run.respond(s.ready[0], new(bytes.Buffer))
	if err := apierror.Unavailable(response.Errors); err != nil {
		return nil, fault.New(fault.Unavailable, "%s", err.Message)
	}
	s.position = s.source.Cursor(s.values[0])
	s.ready, s.values = s.ready[1:], s.values[1:]
	return response, nil
}

func (s *Stream) refill(ctx context.Context) error {
	s.empty() // an idle subscriber holds nothing
	state, values, err := s.source.Next(ctx)
	if err != nil {
		return err
	}
	s.share, s.values = budget.Part(ctx), values
	s.run = s.request.newRun(s.share, state)
	var level []*node
	for _, v := range values {
		root := s.run.newNode(nil, s.request.plan.root)
		root.slots[0].value = v
		s.ready, level = append(s.ready, root), s.run.complete(level, root, s.field)
	}
	s.run.resolveLevels(level)
	return nil
}

func (s *Stream) empty() {
	if s.share != nil {
		s.share.Release()
	}
	s.run, s.share, s.ready, s.values = nil, nil, nil, nil
}

// Close ends the subscription.
func (s *Stream) Close() {
	s.empty()
	s.source.Close()
}
