// Package format describes definition files as Go types: a struct for each
// kind of map, and a field for each of its keys. The reader takes the keys and
// words that it allows from here, and so does the JSON Schema for editors.
//
// No value of these types is ever made. A field's tags are:
//
//	key    its name, and ",required" if a file must give it
//	words  the only words that it takes
//	help   what an editor shows for it
package format

import (
	"reflect"
	"strings"
)

// The kinds of scalar. Each may be typed with or without quotes.
type (
	// Text is any text, such as a label, or one with ${…}.
	Text string
	// Name becomes part of the API.
	Name string
	// Rule is a bare CEL expression.
	Rule string
	// Flag is true or false.
	Flag string
	// Count is a whole number.
	Count string
	// Type is that of a datafield.
	Type string
)

// List is a list, or one item that stands alone.
type List[T any] []T

// Either is written in one of two ways.
type Either[A, B any] struct {
	First  A `key:"-"`
	Second B `key:"-"`
}

// Document is what a file holds. Like every struct whose keys are "-", it is one of
// its fields. Policy comes first, since process and event name its trigger.
type Document struct {
	Policy      Policy      `key:"-"`
	Scenario    Scenario    `key:"-"`
	Process     Process     `key:"-"`
	Directory   Directory   `key:"-"`
	Settings    Settings    `key:"-"`
	Calendar    Calendar    `key:"-"`
	SmartObject SmartObject `key:"-"`
	CustomEvent CustomEvent `key:"-"`
	Schedule    Schedule    `key:"-"`
}

// Key is one that a map may hold.
type Key struct {
	Name, Help string
	Required   bool
	Words      []string
	Type       reflect.Type
}

// Keys returns the keys of a struct, with those of the structs that it embeds. Other types have none.
func Keys(t reflect.Type) (keys []Key) {
	if t.Kind() != reflect.Struct {
		return nil
	}
	for _, f := range reflect.VisibleFields(t) {
		if name, required := strings.CutSuffix(f.Tag.Get("key"), ",required"); !f.Anonymous && name != "-" {
			keys = append(keys, Key{name, f.Tag.Get("help"), required, strings.Fields(f.Tag.Get("words")), f.Type})
		}
	}
	return keys
}

// Forms returns the types of which t is one, or nil. Maps among them are told apart by their first key.
func Forms(t reflect.Type) (forms []reflect.Type) {
	if t.Kind() != reflect.Struct || len(Keys(t)) > 0 {
		return nil
	}
	for _, f := range reflect.VisibleFields(t) {
		forms = append(forms, f.Type)
	}
	return forms
}
