package value

import (
	"fmt"

	"github.com/cockroachdb/apd/v3"
)

// Operation is a step of the decimal arithmetic that rules and scripts share.
type Operation func(result, a, b *apd.Decimal) (apd.Condition, error)

var (
	// Exactly has room for any product of two stored decimals, and fails rather than round.
	Exactly = apd.Context{
		Precision: 10 * MaxDigits, MaxExponent: 10 * MaxDigits, MinExponent: -10 * MaxDigits,
		Traps: apd.DefaultTraps | apd.Inexact,
	}
	quotients = apd.BaseContext.WithPrecision(34)
	rounding  = apd.BaseContext.WithPrecision(10 * MaxDigits)
)

// Divide is an Operation. It cuts a quotient that does not end at 34 digits, as in IEEE decimal128.
func Divide(result, a, b *apd.Decimal) (apd.Condition, error) {
	condition, err := Exactly.Quo(result, a, b)
	if condition.Inexact() {
		condition, err = quotients.Quo(result, a, b)
	}
	result.Reduce(result)
	return condition, err
}

// Round keeps a number of places. Halves go away from zero.
func Round(d *apd.Decimal, places int64) (*apd.Decimal, error) {
	if places < 0 || places > MaxDigits {
		return nil, fmt.Errorf("round() takes 0 to %d places", MaxDigits)
	}
	result := new(apd.Decimal)
	_, err := rounding.Quantize(result, d, -int32(places))
	return result, err
}
