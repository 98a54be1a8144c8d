package rule

import (
	"errors"
	"reflect"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"github.com/cockroachdb/apd/v3"

	"github.com/routeslip/routeslip/engine/value"
)

var (
	decimalType = types.NewObjectType("decimal", traits.NegatorType)
	// exactly has room for any product of two stored decimals, and fails
	// rather than round.
	exactly = apd.Context{
		Precision: 10 * value.MaxDigits, MaxExponent: 10 * value.MaxDigits, MinExponent: -10 * value.MaxDigits,
		Traps: apd.DefaultTraps | apd.Inexact,
	}
	// quotients that do not end are cut at 34 digits, as in IEEE decimal128.
	quotients = apd.BaseContext.WithPrecision(34)
	rounding  = apd.BaseContext.WithPrecision(10 * value.MaxDigits)

	errNoNative = errors.New("this value cannot be converted")
)

// decimal is an exact number in a running rule.
type decimal struct{ d *apd.Decimal }

func toDecimal(v ref.Val) ref.Val {
	d, err := value.Decimal.Read(v.Value())
	if err != nil {
		return types.NewErr("the argument of decimal() %v", err)
	}
	return decimal{d.(*apd.Decimal)}
}

// widen gives two numbers one type: Float if either is, or else Decimal if either is.
func widen(a, b ref.Val) (ref.Val, ref.Val) {
	to := func(v, other ref.Val) ref.Val {
		n, isInt := v.(types.Int)
		switch {
		case other.Type() == types.DoubleType && (isInt || v.Type() == decimalType):
			return v.ConvertToType(types.DoubleType)
		case other.Type() == decimalType && isInt:
			return decimal{apd.New(int64(n), 0)}
		}
		return v
	}
	return to(a, b), to(b, a)
}

func (x decimal) apply(other ref.Val, op func(result, a, b *apd.Decimal) (apd.Condition, error)) ref.Val {
	y, ok := other.(decimal)
	if !ok {
		return types.MaybeNoSuchOverloadErr(other)
	}
	result := new(apd.Decimal)
	if _, err := op(result, x.d, y.d); err != nil {
		return types.WrapErr(err)
	}
	return decimal{result}
}

func (x decimal) Add(y ref.Val) ref.Val      { return x.apply(y, exactly.Add) }
func (x decimal) Subtract(y ref.Val) ref.Val { return x.apply(y, exactly.Sub) }
func (x decimal) Multiply(y ref.Val) ref.Val { return x.apply(y, exactly.Mul) }
func (x decimal) Modulo(y ref.Val) ref.Val   { return x.apply(y, exactly.Rem) }
func (x decimal) Negate() ref.Val            { return decimal{new(apd.Decimal).Neg(x.d)} }

func (x decimal) Divide(y ref.Val) ref.Val {
	return x.apply(y, func(result, a, b *apd.Decimal) (apd.Condition, error) {
		condition, err := exactly.Quo(result, a, b)
		if condition.Inexact() {
			condition, err = quotients.Quo(result, a, b)
		}
		result.Reduce(result)
		return condition, err
	})
}

// round is round(number, places), with halves going away from zero.
func round(args ...ref.Val) ref.Val {
	places, ok := args[1].(types.Int)
	if !ok || places < 0 || places > value.MaxDigits {
		return types.NewErr("round() takes 0 to %d places", value.MaxDigits)
	}
	x, ok := args[0].(decimal)
	if !ok {
		converted := toDecimal(args[0])
		if x, ok = converted.(decimal); !ok {
			return converted
		}
	}
	return x.apply(x, func(result, a, _ *apd.Decimal) (apd.Condition, error) {
		return rounding.Quantize(result, a, -int32(places))
	})
}

func (x decimal) Compare(other ref.Val) ref.Val {
	if y, ok := other.(decimal); ok {
		return types.Int(x.d.Cmp(y.d))
	}
	return types.MaybeNoSuchOverloadErr(other)
}

func (x decimal) ConvertToType(to ref.Type) ref.Val {
	switch to {
	case types.StringType:
		return types.String(value.Text(x.d))
	case types.DoubleType:
		if f, err := x.d.Float64(); err == nil {
			return types.Double(f)
		}
	case types.IntType:
		var whole apd.Decimal
		x.d.Modf(&whole, nil)
		if n, err := whole.Int64(); err == nil {
			return types.Int(n)
		}
	}
	return types.NewErr("the decimal does not fit in %s", to.TypeName())
}

func (x decimal) Equal(other ref.Val) ref.Val             { return types.Bool(x.Compare(other) == types.IntZero) }
func (decimal) ConvertToNative(reflect.Type) (any, error) { return nil, errNoNative }
func (decimal) Type() ref.Type                            { return decimalType }
func (x decimal) Value() any                              { return x.d }
