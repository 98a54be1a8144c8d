package exec

import (
	"bytes"
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/routeslip/routeslip/graph/apierror"
)

// Request is an operation with its variables, ready to run.
type Request struct {
	Operation *ast.OperationDefinition

	plan      *plan
	arguments map[*ast.Field]Args
}

// Bind picks an operation and checks its variables and its cost.
func (d *Document) Bind(ctx context.Context, name string, variables map[string]any) (*Request, gqlerror.List) {
	op, errs := d.operation(name)
	if errs != nil {
		return nil, errs
	}
	variables = op.withDefaults(variables)
	arguments, errs := d.arguments(ctx, op, variables)
	if errs != nil {
		return nil, errs
	}
	return &Request{Operation: op.OperationDefinition, plan: op.plan(d.schema, variables), arguments: arguments}, nil
}

// Check makes the checks of Bind, for a schema that another executor runs.
func (d *Document) Check(ctx context.Context, name string, variables map[string]any) gqlerror.List {
	op, errs := d.operation(name)
	if errs == nil {
		_, errs = d.arguments(ctx, op, op.withDefaults(variables))
	}
	return errs
}

func (d *Document) arguments(ctx context.Context, op *operation, variables map[string]any) (map[*ast.Field]Args, gqlerror.List) {
	if err := op.takeRepeats(ctx, variables); err != nil {
		return nil, apierror.List(err)
	}
	arguments, err := d.schema.bind(op, variables)
	if err != nil {
		return nil, apierror.List(err)
	}
	if cost := op.cost.of(arguments); cost > MaxCost {
		return nil, apierror.List(exceeded("the operation may cost %.0f, and the limit is %d; ask for smaller pages or fewer fields", cost, MaxCost))
	}
	return arguments, nil
}

// Fields returns those of a selection, on whatever type, that @skip and @include leave in.
func (r *Request) Fields(set ast.SelectionSet) (fields []*ast.Field) {
	eachField(set, nil, r.plan.included, func(f *ast.Field) { fields = append(fields, f) })
	return fields
}

func (r *Request) newRun(ctx context.Context, state any) *run {
	return &run{Call: Call{Context: ctx, State: state, arguments: r.arguments}, plan: r.plan, allowed: freeAnswerBytes}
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
