package exec

import (
	"bytes"
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/graph/apierror"
)

// Request is an operation with its variables, ready to run.
type Request struct {
	Operation *ast.OperationDefinition

	plan      *plan
	arguments map[*ast.Field]Args
}

// Bind picks an operation and checks its variables and its cost.
func (d *Document) Bind(name string, variables map[string]any) (*Request, gqlerror.List) {
	op, err := d.operation(name)
	if err != nil {
		return nil, coded(errcode.ValidationFailed, gqlerror.Wrap(err))
	}
	variables = op.withDefaults(variables)
	arguments, err := d.schema.bind(op, variables)
	if err != nil {
		return nil, apierror.List(err)
	}
	if cost := op.cost.of(arguments); cost > MaxCost {
		return nil, apierror.List(exceeded("the operation may cost %.0f, and the limit is %d; ask for smaller pages or fewer fields", cost, MaxCost))
	}
	return &Request{Operation: op.OperationDefinition, plan: op.plan(d.schema, variables), arguments: arguments}, nil
}

// Fields returns those of a selection, on whatever type, that @skip and @include leave in.
func (r *Request) Fields(set ast.SelectionSet) (fields []*ast.Field) {
	eachField(set, nil, r.plan.included, func(f *ast.Field) { fields = append(fields, f) })
	return fields
}

func (r *Request) newRun(ctx context.Context, state any) *run {
	return &run{Call: Call{Context: ctx, State: state, arguments: r.arguments}, plan: r.plan}
}

// Run answers a query or a mutation. The answer may lie in the spare memory of room.
func (r *Request) Run(ctx context.Context, state any, room *bytes.Buffer) *graphql.Response {
	run := r.newRun(ctx, state)
	root := run.newNode(nil, r.plan.root)
	if r.Operation.Operation != ast.Mutation {
		run.resolveLevels([]*node{root})
		return run.respond(root, room)
	}
	// Each mutation, with all below it, is finished before the next begins.
	for _, f := range root.selection.fields {
		if f.resolve != nil {
			run.resolveField(root, f)
			run.resolveLevels(run.complete(nil, root, f))
			if root.slots[f.slot].err != nil && f.typ.NonNull {
				break
			}
		}
	}
	return run.respond(root, room)
}

// Stream is a running subscription.
type Stream struct {
	request *Request
	field   *Field
	source  Source
	// run and ready hold the values that are resolved but not yet written.
	run   *run
	ready []*node
}

// Subscribe starts a subscription.
func (r *Request) Subscribe(ctx context.Context, state any) (*Stream, error) {
	if fields := r.plan.root.fields; len(fields) != 1 || fields[0].resolve == nil {
		return nil, fault.New(fault.BadInput, "a subscription must select exactly one field")
	}
	run, f := r.newRun(ctx, state), r.plan.root.fields[0]
	run.Field = f
	source, err := f.resolve(&run.Call, nil)
	if err != nil {
		return nil, err
	}
	return &Stream{request: r, field: f, source: source.(Source)}, nil
}

// Next waits for the next response. Values that arrive together are resolved together.
func (s *Stream) Next(ctx context.Context) (*graphql.Response, error) {
	if len(s.ready) == 0 {
		s.run, s.ready = nil, nil // an idle subscriber holds nothing
		state, values, err := s.source.Next(ctx)
		if err != nil {
			return nil, err
		}
		s.run = s.request.newRun(ctx, state)
		var level []*node
		for _, v := range values {
			root := s.run.newNode(nil, s.request.plan.root)
			root.slots[0].value = v
			s.ready, level = append(s.ready, root), s.run.complete(level, root, s.field)
		}
		s.run.resolveLevels(level)
	}
	root := s.ready[0]
	s.ready = s.ready[1:]
	return s.run.respond(root, new(bytes.Buffer)), nil
}

// Close ends the subscription.
func (s *Stream) Close() { s.source.Close() }
