package value

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/cockroachdb/apd/v3"
)

// MaxDigits is how many digits a Decimal may have on each side of its point.
const MaxDigits = 100

var (
	errNumber = errors.New("must be a number, such as 1234.50")
	errDigits = fmt.Errorf("must have at most %d digits before the point and %[1]d after it", MaxDigits)
)

// ParseDecimal reads a finite number exactly.
func ParseDecimal(text string) (*apd.Decimal, error) {
	if len(text) > 10*MaxDigits { // parsing is quadratic in the digits
		return nil, errDigits
	}
	d, _, err := apd.NewFromString(text)
	if err != nil || d.Form != apd.Finite {
		return nil, errNumber
	}
	return d, nil
}

// Exact reads any form of number. JSON strings count, because clients send
// Decimal and Long that way to keep their digits.
func Exact(raw any) (*apd.Decimal, error) {
	switch raw := raw.(type) {
	case *apd.Decimal:
		return raw, nil
	case int64:
		return apd.New(raw, 0), nil
	case float64:
		return ParseDecimal(strconv.FormatFloat(raw, 'g', -1, 64))
	case json.Number:
		return ParseDecimal(string(raw))
	case string:
		return ParseDecimal(raw)
	case Literal:
		return ParseDecimal(raw.Text)
	}
	return nil, errNumber
}

func readDecimal(raw any) (any, error) {
	d, err := Exact(raw)
	if err != nil {
		return nil, err
	}
	if -d.Exponent > MaxDigits || d.NumDigits()+int64(d.Exponent) > MaxDigits {
		return nil, errDigits
	}
	if d.IsZero() {
		return apd.New(0, min(d.Exponent, 0)), nil // neither -0 nor 0E+3
	}
	return d, nil
}

func readWhole(raw any, least, most int64) (any, error) {
	n, ok := raw.(int64)
	if !ok {
		d, err := readDecimal(raw)
		if err == nil {
			n, err = d.(*apd.Decimal).Int64()
		}
		ok = err == nil
	}
	if !ok || n < least || n > most {
		return nil, fmt.Errorf("must be a whole number from %d to %d", least, most)
	}
	return n, nil
}

func readLong(raw any) (any, error) { return readWhole(raw, math.MinInt64, math.MaxInt64) }

func readInt(raw any) (any, error) {
	if _, isText := raw.(string); isText {
		return nil, errors.New("must be a whole number, not text")
	}
	return readWhole(raw, math.MinInt32, math.MaxInt32)
}

func readFloat(raw any) (any, error) {
	if _, isText := raw.(string); isText {
		return nil, errors.New("must be a number, not text")
	}
	d, err := Exact(raw)
	if err != nil {
		return nil, err
	}
	f, err := d.Float64()
	if err != nil {
		return nil, errors.New("is too large for a Float")
	}
	return f + 0, nil // adding zero turns -0 into 0
}
