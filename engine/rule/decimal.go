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

func (x decimal) apply(other ref.Val, op value.Operation) ref.Val {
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

func (x decimal) Add(y ref.Val) ref.Val      { return x.apply(y, value.Exactly.Add) }
func (x decimal) Subtract(y ref.Val) ref.Val { return x.apply(y, value.Exactly.Sub) }
func (x decimal) Multiply(y ref.Val) ref.Val { return x.apply(y, value.Exactly.Mul) }
func (x decimal) Divide(y ref.Val) ref.Val   { return x.apply(y, value.Divide) }
func (x decimal) Modulo(y ref.Val) ref.Val   { return x.apply(y, value.Exactly.Rem) }
func (x decimal) Negate() ref.Val            { return decimal{new(apd.Decimal).Neg(x.d)} }

// round is round(number, places).
func round(args ...ref.Val) ref.Val {
	places, ok := args[1].(types.Int)
	if !ok {
		return types.NewErr("round() takes a whole number of places")
	}
	x, ok := args[0].(decimal)
	if !ok {
		converted := toDecimal(args[0])
		if x, ok = converted.(decimal); !ok {
			return converted
		}
	}
	rounded, err := value.Round(x.d, int64(places))
	if err != nil {
		return types.WrapErr(err)
	}
	return decimal{rounded}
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
