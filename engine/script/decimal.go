package script

import (
	"math"
	"reflect"

	"github.com/cockroachdb/apd/v3"
	"github.com/dop251/goja"

	"github.com/routeslip/routeslip/engine/value"
)

const maxSafeInteger = 1<<53 - 1

// sealed backs a decimal object. It has no properties, so a script cannot change it.
type sealed struct{ d *apd.Decimal }

func (sealed) Get(string) goja.Value       { return nil }
func (sealed) Set(string, goja.Value) bool { return false }
func (sealed) Has(string) bool             { return false }
func (sealed) Delete(string) bool          { return true }
func (sealed) Keys() []string              { return nil }

func (r *run) decimal(d *apd.Decimal) goja.Value {
	own := new(apd.Decimal).Set(d)
	own.Negative = own.Sign() < 0 // no -0
	object := r.vm.NewDynamicObject(sealed{own})
	_ = object.SetPrototype(r.decimalPrototype) // a dynamic object takes any
	return object
}

// decimalIn returns the number in a decimal object, or nil for any other value.
func decimalIn(v goja.Value) *apd.Decimal {
	if v.ExportType() != reflect.TypeFor[sealed]() {
		return nil
	}
	return v.Export().(sealed).d
}

// number gives a JavaScript number if that keeps the digits, or else a decimal object.
func (r *run) number(d *apd.Decimal) goja.Value {
	if f, err := d.Float64(); err == nil && math.Abs(f) <= maxSafeInteger && exactNumber(f).Cmp(d) == 0 {
		return r.vm.ToValue(f)
	}
	return r.decimal(d)
}

// exactNumber returns any Go form of a finite number as a decimal, or else nil.
func exactNumber(v any) (d *apd.Decimal) {
	if _, isText := v.(string); !isText {
		d, _ = value.Exact(v)
	}
	return d
}

// exact reads a decimal object, a number or its text, and throws on anything else.
func (r *run) exact(v goja.Value) *apd.Decimal {
	if d := decimalIn(v); d != nil {
		return d
	}
	text := ""
	if _, isObject := v.(*goja.Object); !isObject {
		text = v.String()
	}
	d, err := value.Decimal.Read(text)
	if err != nil {
		r.throw("a decimal " + err.Error())
	}
	return d.(*apd.Decimal)
}

func (r *run) apply(op value.Operation, a, b *apd.Decimal) *apd.Decimal {
	result := new(apd.Decimal)
	if _, err := op(result, a, b); err != nil {
		r.throw("decimal arithmetic failed: " + err.Error())
	}
	return result
}

func (r *run) newDecimalPrototype() *goja.Object {
	prototype := r.vm.NewObject()
	method := func(name string, f func(d *apd.Decimal, argument goja.Value) any) {
		function := r.vm.ToValue(func(call goja.FunctionCall) goja.Value {
			return r.vm.ToValue(f(r.exact(call.This), call.Argument(0)))
		})
		_ = prototype.DefineDataProperty(name, function, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE)
	}
	for name, op := range map[string]value.Operation{"add": value.Exactly.Add, "sub": value.Exactly.Sub, "mul": value.Exactly.Mul, "div": value.Divide} {
		method(name, func(d *apd.Decimal, other goja.Value) any { return r.decimal(r.apply(op, d, r.exact(other))) })
	}
	method("round", r.round)
	method("cmp", func(d *apd.Decimal, other goja.Value) any { return d.Cmp(r.exact(other)) })
	for _, name := range []string{"toString", "toJSON"} {
		method(name, func(d *apd.Decimal, _ goja.Value) any { return d.Text('f') })
	}
	method("valueOf", func(d *apd.Decimal, _ goja.Value) any {
		f, _ := d.Float64() // out of range is Infinity
		return f
	})
	return prototype
}

// round keeps a number of places, none by default.
func (r *run) round(d *apd.Decimal, argument goja.Value) any {
	rounded, err := value.Round(d, argument.ToInteger())
	if err != nil {
		r.throw(err.Error())
	}
	return r.decimal(rounded)
}

// sum adds a list exactly, so that sum([0.1, 0.2]) is 0.3.
func (r *run) sum(call goja.FunctionCall) goja.Value {
	list, ok := call.Argument(0).(*goja.Object)
	if !ok || list.ClassName() != "Array" {
		r.throw("sum() takes a list of numbers")
	}
	total := new(apd.Decimal)
	r.vm.ForOf(list, func(item goja.Value) bool {
		total = r.apply(value.Exactly.Add, total, r.exact(item))
		return !r.expired.Load()
	})
	return r.number(total)
}
