package rule

import (
	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/value"
)

// Names of functions that only the rewriter calls.
const (
	ownPrefix  = "@exact"
	opPresent  = "@present"
	opFold     = "@fold"
	opSpend    = "@spend"
	opDay      = "@day"
	budgetName = "@budget"

	emptySuffix = " is empty"
)

type function func(args ...ref.Val) ref.Val

// replaced holds this package's versions of the functions that meet numbers.
var replaced = map[string]function{
	operators.Add:           arithmetic(func(a traits.Adder, b ref.Val) ref.Val { return a.Add(b) }),
	operators.Subtract:      arithmetic(func(a traits.Subtractor, b ref.Val) ref.Val { return a.Subtract(b) }),
	operators.Multiply:      arithmetic(func(a traits.Multiplier, b ref.Val) ref.Val { return a.Multiply(b) }),
	operators.Divide:        arithmetic(func(a traits.Divider, b ref.Val) ref.Val { return a.Divide(b) }),
	operators.Modulo:        arithmetic(func(a traits.Modder, b ref.Val) ref.Val { return a.Modulo(b) }),
	operators.Less:          ordering(func(c types.Int) bool { return c < 0 }),
	operators.LessEquals:    ordering(func(c types.Int) bool { return c <= 0 }),
	operators.Greater:       ordering(func(c types.Int) bool { return c > 0 }),
	operators.GreaterEquals: ordering(func(c types.Int) bool { return c >= 0 }),
	operators.Equals:        func(args ...ref.Val) ref.Val { return types.Bool(equal(args[0], args[1])) },
	operators.NotEquals:     func(args ...ref.Val) ref.Val { return types.Bool(!equal(args[0], args[1])) },
	operators.In:            contains,
	"int":                   conversion(types.IntType),
	"double":                conversion(types.DoubleType),
	"string":                conversion(types.StringType),
	"decimal":               func(args ...ref.Val) ref.Val { return toDecimal(args[0]) },
	"round":                 round,
	"sum":                   sum,
}

func functions() []cel.EnvOption {
	declare := func(name string, f function) cel.EnvOption {
		return cel.Function(name, cel.Overload(name, nil, cel.DynType), cel.SingletonFunctionBinding(func(args ...ref.Val) ref.Val { return f(args...) }))
	}
	options := []cel.EnvOption{declare(opPresent, present), declare(opFold, fold), declare(opSpend, spend), declare(opDay, dayText)}
	for name, f := range replaced {
		options = append(options, declare(ownPrefix+name, f))
	}
	return options
}

func present(args ...ref.Val) ref.Val {
	if args[0] == types.NullValue {
		return types.NewErr("%s%s", args[1], emptySuffix)
	}
	return args[0]
}

// budget is how many more items an evaluation may go through.
type budget struct {
	types.Null
	left types.Int
}

// spend takes a list's length from the budget, and returns the list.
func spend(args ...ref.Val) ref.Val {
	b := args[0].(*budget)
	if list, ok := args[1].(traits.Sizer); ok {
		if b.left -= list.Size().(types.Int); b.left < 0 {
			return types.NewErr("it goes through more than %d items", MaxItems)
		}
	}
	return args[1]
}

func dayText(args ...ref.Val) ref.Val { return types.String(value.Text(asDays(args[0].Value()))) }

func fold(args ...ref.Val) ref.Val {
	switch v := args[0].(type) {
	case types.String:
		return types.String(directory.Fold(string(v)))
	case traits.Lister:
		names := items(v)
		for i, name := range names {
			names[i] = fold(name)
		}
		return types.NewRefValList(types.DefaultTypeAdapter, names)
	}
	return args[0]
}

func items(list traits.Iterable) (all []ref.Val) {
	for it := list.Iterator(); it.HasNext() == types.True; {
		all = append(all, it.Next())
	}
	return all
}

func arithmetic[T any](apply func(T, ref.Val) ref.Val) function {
	return func(args ...ref.Val) ref.Val {
		a, b := widen(args[0], args[1])
		if operand, ok := a.(T); ok {
			return apply(operand, b)
		}
		return types.MaybeNoSuchOverloadErr(a)
	}
}

func ordering(holds func(types.Int) bool) function {
	return arithmetic(func(a traits.Comparer, b ref.Val) ref.Val {
		result := a.Compare(b)
		if c, ok := result.(types.Int); ok {
			return types.Bool(holds(c))
		}
		return result
	})
}

func equal(a, b ref.Val) bool {
	a, b = widen(a, b)
	var keys []ref.Val
	switch a := a.(type) {
	case traits.Lister:
		for i := range items(a) {
			keys = append(keys, types.Int(i))
		}
	case traits.Mapper:
		keys = items(a)
	default:
		return types.Equal(a, b) == types.True
	}
	if a.Type() != b.Type() || a.(traits.Sizer).Size() != b.(traits.Sizer).Size() {
		return false
	}
	for _, key := range keys {
		if !equal(a.(traits.Indexer).Get(key), b.(traits.Indexer).Get(key)) {
			return false
		}
	}
	return true
}

func contains(args ...ref.Val) ref.Val {
	within, ok := args[1].(traits.Iterable)
	if !ok {
		return types.NoSuchOverloadErr()
	}
	for _, item := range items(within) {
		if equal(args[0], item) {
			return types.True
		}
	}
	return types.False
}

func conversion(to ref.Type) function {
	return func(args ...ref.Val) ref.Val { return args[0].ConvertToType(to) }
}

func sum(args ...ref.Val) ref.Val {
	list, ok := args[0].(traits.Lister)
	if !ok {
		return types.NoSuchOverloadErr()
	}
	var total ref.Val = types.IntZero
	for _, item := range items(list) {
		a, b := widen(total, item)
		if total = a.(traits.Adder).Add(b); types.IsError(total) {
			break
		}
	}
	return total
}
