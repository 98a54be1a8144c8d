package script

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/dop251/goja"

	"github.com/routeslip/routeslip/engine/value"
)

// toJS copies a value into the runtime, as plain JavaScript data.
func (r *run) toJS(v any) goja.Value {
	switch v := v.(type) {
	case nil:
		return goja.Null()
	case string, bool, float64:
		return r.vm.ToValue(v)
	case int:
		return r.number(apd.New(int64(v), 0))
	case int64, json.Number, *apd.Decimal:
		return r.number(exactNumber(v))
	case value.Day:
		return r.vm.ToValue(value.Text(v))
	case time.Time:
		return r.date(v)
	case value.Document:
		return r.toJS(v.Decode())
	case []any:
		return listToJS(r, v)
	case []string:
		return listToJS(r, v)
	case map[string]any:
		return objectToJS(r, v)
	case map[string]string:
		return objectToJS(r, v)
	}
	panic(fmt.Sprintf("script: a %T is not a value", v))
}

func listToJS[T any](r *run, list []T) goja.Value {
	items := make([]any, len(list))
	for i, item := range list {
		items[i] = r.toJS(item)
	}
	return r.vm.NewArray(items...)
}

func objectToJS[T any](r *run, members map[string]T) goja.Value {
	object := r.vm.NewObject()
	for _, key := range slices.Sorted(maps.Keys(members)) {
		define(object, key, r.toJS(members[key]))
	}
	return object
}

func (r *run) date(t time.Time) goja.Value {
	date, _ := r.vm.New(r.dateConstructor, r.vm.ToValue(t.UnixMilli())) // any number makes a Date
	r.moments[date] = t.UTC()
	return date
}

// fromJS copies a value out of the runtime. It lies within the objects in around.
func (r *run) fromJS(v goja.Value, around []*goja.Object) (any, error) {
	if r.expired.Load() { // goja interrupts only JavaScript
		return nil, ErrTooLong
	}
	switch v := v.(type) {
	case nil:
		return nil, nil
	case *goja.Symbol:
		return nil, errors.New("cannot hold a symbol")
	case *goja.Object:
		return r.objectFromJS(v, around)
	}
	switch v := v.Export().(type) {
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil, errors.New("cannot hold NaN or Infinity")
		}
		if v == math.Trunc(v) && math.Abs(v) <= maxSafeInteger {
			return int64(v), nil
		}
		return v, nil
	case *big.Int:
		return value.Decimal.Read(v.String())
	default:
		return v, nil
	}
}

func (r *run) objectFromJS(object *goja.Object, around []*goja.Object) (any, error) {
	if d := decimalIn(object); d != nil {
		return new(apd.Decimal).Set(d), nil
	}
	if _, ok := goja.AssertFunction(object); ok {
		return nil, errors.New("cannot hold a function")
	}
	if slices.Contains(around, object) {
		return nil, errors.New("cannot hold a value that contains itself")
	}
	if len(around) > 2*value.MaxNesting { // a JSON value may lie within Objects
		return nil, fmt.Errorf("must be nested at most %d deep", value.MaxNesting)
	}
	class := object.ClassName()
	if tag := object.GetSymbol(goja.SymToStringTag); tag != nil {
		class = tag.String() // a Map or a Promise would pass for an empty object
	}
	switch class {
	case "Date":
		return r.dateFromJS(object)
	case "Array":
		return r.listFromJS(object, append(around, object))
	case "Object":
		return r.membersFromJS(object, append(around, object))
	}
	return nil, fmt.Errorf("cannot hold a value of type %s", class)
}

func (r *run) dateFromJS(date *goja.Object) (any, error) {
	t, ok := date.Export().(time.Time)
	if !ok {
		return nil, errors.New("cannot hold an invalid Date")
	}
	if given, ok := r.moments[date]; ok && given.UnixMilli() == t.UnixMilli() {
		return given, nil
	}
	return t.UTC(), nil
}

func (r *run) listFromJS(array *goja.Object, around []*goja.Object) (any, error) {
	length := array.Get("length")
	if length == nil {
		return r.membersFromJS(array, around)
	}
	list := []any{}
	for i := range length.ToInteger() {
		item, err := r.fromJS(array.Get(strconv.FormatInt(i, 10)), around)
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	return list, nil
}

func (r *run) membersFromJS(object *goja.Object, around []*goja.Object) (any, error) {
	members := map[string]any{}
	for _, key := range object.Keys() {
		member, err := r.fromJS(object.Get(key), around)
		if err != nil {
			return nil, err
		}
		members[key] = member
	}
	return members, nil
}
