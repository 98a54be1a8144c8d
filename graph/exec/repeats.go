package exec

import (
	"context"
	"encoding/json"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/routeslip/routeslip/engine/budget"
)

// repeats counts, for each variable that fields use more than once, the uses after the first.
func repeats(fields []*ast.Field) map[string]int {
	uses := map[string]int{}
	var count func(*ast.Value)
	count = func(v *ast.Value) {
		if v.Kind == ast.Variable {
			uses[v.Raw]++
		}
		for _, child := range v.Children {
			count(child.Value)
		}
	}
	for _, f := range fields {
		for _, argument := range f.Arguments {
			count(argument.Value)
		}
	}
	for name := range uses {
		if uses[name]--; uses[name] == 0 {
			delete(uses, name)
		}
	}
	return uses
}

// takeRepeats takes the memory of the copies that the operation makes of its variables.
func (op *operation) takeRepeats(ctx context.Context, variables map[string]any) error {
	size := 0
	for name, times := range op.repeats {
		if size += times * sizeOf(variables[name]); size > MaxRepeatedBytes {
			return exceeded("the variables that are used more than once add more than %d MB", MaxRepeatedBytes>>20)
		}
	}
	if size == 0 {
		return nil
	}
	return budget.Take(ctx, size)
}

// valueBytes is what a copy of a value takes beside its text.
const valueBytes = 32

// sizeOf returns about what a copy of decoded JSON takes.
func sizeOf(raw any) int {
	size := valueBytes
	switch raw := raw.(type) {
	case string:
		size += len(raw)
	case json.Number:
		size += len(raw)
	case []any:
		for _, item := range raw {
			size += sizeOf(item)
		}
	case map[string]any:
		size *= 10
		for key, item := range raw {
			size += len(key) + sizeOf(item)
		}
	}
	return size
}
