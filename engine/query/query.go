package query

import (
	"time"

	"github.com/routeslip/routeslip/engine/value"
)

// Filter is All, Any, Not, Some or a Condition. A filter holds or it does not: an
// empty value fails every Condition but IsNull, and so passes its Not.
type Filter interface{ filter() }

// All holds if each of its filters does.
type All []Filter

// Any holds if one of its filters does.
type Any []Filter

// Not holds if its filter does not.
type Not struct{ Filter Filter }

// Some holds if an item of a list passes its filter, whose properties are those of the item.
type Some struct {
	List   Property
	Filter Filter
}

// Operator compares a property with the values of a Condition.
type Operator string

// The operators. In takes any number of values, IsNull none, the others one.
const (
	Eq         Operator = "eq"
	In         Operator = "in"
	Lt         Operator = "lt"
	Lte        Operator = "lte"
	Gt         Operator = "gt"
	Gte        Operator = "gte"
	IsNull     Operator = "isNull"
	Contains   Operator = "contains"
	StartsWith Operator = "startsWith"
)

// Condition tests one property. Its values are of the property's kind, or
// ident.ID for InstanceID and TaskID.
type Condition struct {
	Property Property
	Operator Operator
	Values   []any
}

func (All) filter()       {}
func (Any) filter()       {}
func (Not) filter()       {}
func (Some) filter()      {}
func (Condition) filter() {}

// Order sorts by one property. Empty values come last in both directions.
type Order struct {
	Property   Property
	Descending bool
}

// Limits on a page.
const (
	DefaultPageSize = 50
	MaxPageSize     = 1000
)

// Window picks a page from a sorted list.
type Window struct {
	Size int
	// Open reports that the caller named no size.
	Open bool
	// Backward takes the last Size items and not the first.
	Backward bool
	// After and Before are cursors that bound the list, if not empty.
	After, Before string
}

// Unit is a span by which dates are grouped.
type Unit string

// Units lists the spans. A week begins on Monday.
var Units = []Unit{"DAY", "WEEK", "MONTH", "YEAR"}

// Group is one part of a report's key.
type Group struct {
	Property Property
	Unit     Unit // empty to group by the value itself
}

// Function totals a property over a group.
type Function string

// The functions of a report.
const (
	Sum Function = "sum"
	Avg Function = "avg"
	Min Function = "min"
	Max Function = "max"
)

// Functions lists them.
var Functions = []Function{Sum, Avg, Min, Max}

// Result returns the kind of the function's result over values of a kind, or
// "" if it does not apply to them.
func (f Function) Result(of value.Kind) value.Kind {
	switch {
	case f == Min || f == Max:
		if of.Numeric() || of.Temporal() {
			return of
		}
	case of == value.Float:
		return value.Float
	case of == value.Int && f == Sum:
		return value.Long
	case of.Numeric():
		return value.Decimal
	}
	return ""
}

// Total is one column of a report.
type Total struct {
	Function Function
	Property Property
}

// Report counts and totals the instances that pass a filter, by group.
type Report struct {
	Filter Filter
	Groups []Group
	Totals []Total
	Zone   *time.Location
}
