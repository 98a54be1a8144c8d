package rule

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"github.com/cockroachdb/apd/v3"

	"github.com/routeslip/routeslip/engine/value"
)

// adapter converts the items of a list or map as a rule reaches them.
type adapter func(any) ref.Val

func (a adapter) NativeToValue(v any) ref.Val { return a(v) }

func toCEL(v any) ref.Val {
	switch v := v.(type) {
	case *apd.Decimal:
		return decimal{v}
	case value.Day:
		return types.Timestamp{Time: v.Time()}
	case value.Document:
		return jsonToCEL(v.Decode())
	case []any:
		return types.NewDynamicList(adapter(toCEL), v)
	case map[string]any:
		return &record{fields: v}
	}
	return types.DefaultTypeAdapter.NativeToValue(v)
}

func jsonToCEL(v any) ref.Val {
	switch v := v.(type) {
	case json.Number:
		if n, err := v.Int64(); err == nil {
			return types.Int(n)
		}
		return toDecimal(types.String(v))
	case []any:
		return types.NewDynamicList(adapter(jsonToCEL), v)
	case map[string]any:
		return types.NewStringInterfaceMap(adapter(jsonToCEL), v)
	}
	return toCEL(v)
}

func fromCEL(v ref.Val) (_ any, err error) {
	switch v := v.(type) {
	case types.Null:
		return nil, nil
	case types.Bool, types.Int, types.Double, types.String, types.Timestamp, decimal, *record:
		return v.Value(), nil
	case types.Duration:
		return v.ConvertToType(types.StringType).Value(), nil
	case traits.Lister:
		all := items(v)
		list := make([]any, len(all))
		for i, item := range all {
			if list[i], err = fromCEL(item); err != nil {
				return nil, err
			}
		}
		return list, nil
	case traits.Mapper:
		object := map[string]any{}
		for _, key := range items(v) {
			name, ok := key.(types.String)
			if !ok {
				return nil, errors.New("the keys of a map must be text")
			}
			if object[string(name)], err = fromCEL(v.Get(key)); err != nil {
				return nil, err
			}
		}
		return object, nil
	}
	return nil, fmt.Errorf("a result cannot be of type %s", v.Type().TypeName())
}

var recordType = types.NewObjectType("object")

// record is an Object in a running rule. Unlike a map, it gives null for a
// field that it lacks.
type record struct {
	fields map[string]any
	// documents keeps decoded JSON, which a loop may ask for many times.
	documents map[ref.Val]ref.Val
}

func (r *record) field(name ref.Val) any {
	key, _ := name.(types.String)
	return r.fields[string(key)]
}

func (r *record) Get(name ref.Val) ref.Val {
	v := r.field(name)
	if _, isDocument := v.(value.Document); !isDocument {
		return toCEL(v)
	}
	if r.documents == nil {
		r.documents = map[ref.Val]ref.Val{}
	}
	if r.documents[name] == nil {
		r.documents[name] = toCEL(v)
	}
	return r.documents[name]
}

func (r *record) IsSet(name ref.Val) ref.Val { return types.Bool(r.field(name) != nil) }

func (r *record) Equal(other ref.Val) ref.Val {
	o, ok := other.(*record)
	return types.Bool(ok && equal(
		types.NewStringInterfaceMap(adapter(toCEL), r.fields), types.NewStringInterfaceMap(adapter(toCEL), o.fields)))
}

func (*record) ConvertToNative(reflect.Type) (any, error) { return nil, errNoNative }
func (*record) ConvertToType(ref.Type) ref.Val            { return types.WrapErr(errNoNative) }
func (*record) Type() ref.Type                            { return recordType }
func (r *record) Value() any                              { return r.fields }
