// Package value defines the types of datafields: how each is read from input,
// checked, and written as JSON.
//
// A value is nil (empty), or the Go type that its Kind names. A list is []any,
// and an Object is map[string]any without its empty fields.
package value

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/routeslip/routeslip/engine/fault"
)

// Kind is a datafield type, under the name that definitions use.
type Kind string

// The kinds, each with the Go type of its values.
const (
	String   Kind = "String"   // string
	Int      Kind = "Int"      // int64
	Long     Kind = "Long"     // int64
	Decimal  Kind = "Decimal"  // *apd.Decimal
	Float    Kind = "Float"    // float64
	Boolean  Kind = "Boolean"  // bool
	Date     Kind = "Date"     // Day
	DateTime Kind = "DateTime" // time.Time in UTC, to the microsecond
	Enum     Kind = "Enum"     // string
	User     Kind = "User"     // string, a folded name
	JSON     Kind = "JSON"     // Document
	XML      Kind = "XML"      // string
	File     Kind = "File"     // map[string]any, with FileFields
	Object   Kind = "Object"   // map[string]any
)

// Kinds lists every kind.
var Kinds = []Kind{String, Int, Long, Decimal, Float, Boolean, Date, DateTime, Enum, User, JSON, XML, File, Object}

// readers turn input into a value of each kind that needs no further description.
var readers = map[Kind]func(raw any) (any, error){
	String: readString, Enum: readString, User: readUser, XML: readXML, Boolean: readBoolean,
	Int: readInt, Long: readLong, Decimal: readDecimal, Float: readFloat,
	Date: readDate, DateTime: readDateTime, JSON: readDocument, File: readFile,
}

// Numeric reports whether values of the kind can be added up.
func (k Kind) Numeric() bool { return k == Int || k == Long || k == Decimal || k == Float }

// Temporal reports whether values of the kind are days or moments.
func (k Kind) Temporal() bool { return k == Date || k == DateTime }

// Textual reports whether values of the kind are Go strings.
func (k Kind) Textual() bool { return k == String || k == Enum || k == User || k == XML }

// Read converts input, which is decoded JSON with json.Number, a Literal or
// another value, to the kind. It is not for Object.
func (k Kind) Read(raw any) (any, error) {
	if raw == nil {
		return nil, nil
	}
	return readers[k](raw)
}

// Literal is a scalar as typed in a definition file. The field that receives
// it decides its type, so that 010 is ten in an Int and "010" in a String.
type Literal struct {
	Text string
	// Bare marks a number or boolean without quotes. Only JSON fields care.
	Bare bool
}

// Type is a kind with what completes it.
type Type struct {
	Kind   Kind
	List   bool
	Values []string // of an Enum
	Fields []*Field // of an Object or a File
}

// Item returns the type of a list's items.
func (t Type) Item() Type {
	t.List = false
	return t
}

// Field returns an Object's field, or nil.
func (t Type) Field(name string) *Field {
	for _, f := range t.Fields {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// Scalar reports whether the type can be filtered and sorted on.
func (t Type) Scalar() bool { return !t.List && t.Kind != Object && t.Kind != File && t.Kind != JSON }

func (t Type) String() string {
	if t.List {
		return "list of " + string(t.Kind)
	}
	return string(t.Kind)
}

// Read converts input to the type, and fills in the defaults of an Object's
// fields. Errors say what was expected but never repeat the value, which the
// reader of the error may have no right to see.
func (t Type) Read(raw any) (any, error) { return t.read(raw, true) }

// Stored converts a value that Append wrote and Unmarshal decoded.
func (t Type) Stored(raw any) (any, error) { return t.read(raw, false) }

func (t Type) read(raw any, defaults bool) (any, error) {
	if doc, ok := raw.(Document); ok && (t.List || t.Kind != JSON) {
		raw = doc.Decode()
	}
	switch {
	case raw == nil:
		return nil, nil
	case t.List:
		return t.readList(raw, defaults)
	case t.Kind == Object || t.Kind == File && !defaults:
		return t.readObject(raw, defaults)
	}
	return t.Kind.Read(raw)
}

func (t Type) readList(raw any, defaults bool) (any, error) {
	items, ok := raw.([]any)
	if !ok {
		return nil, errors.New("must be a list")
	}
	list := make([]any, len(items))
	for i, item := range items {
		v, err := t.Item().read(item, defaults)
		if err == nil && v == nil {
			err = errors.New("must not be null")
		}
		if err != nil {
			return nil, fault.Within(fmt.Sprintf("[%d]", i), err)
		}
		list[i] = v
	}
	return list, nil
}

func (t Type) readObject(raw any, defaults bool) (any, error) {
	given, ok := raw.(map[string]any)
	if !ok {
		return nil, errors.New("must be an object")
	}
	object, known := make(map[string]any, len(given)), 0
	for _, f := range t.Fields {
		item, ok := given[f.Name]
		if ok {
			known++
		} else if defaults {
			item = f.Default
		}
		v, err := f.read(item, defaults)
		if err != nil {
			return nil, fault.Within(f.Name, err)
		}
		if v != nil {
			object[f.Name] = v
		}
	}
	if known < len(given) {
		for _, name := range slices.Sorted(maps.Keys(given)) {
			if t.Field(name) == nil {
				return nil, fault.Input(name, "there is no such field")
			}
		}
	}
	return object, nil
}
