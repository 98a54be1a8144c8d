package definition

import (
	"reflect"
	"slices"

	"github.com/routeslip/routeslip/engine/definition/format"
)

// keys are what a map may hold. They come from package format alone, so that
// the reader takes no key that the JSON Schema lacks.
type keys struct {
	of    string
	known []format.Key
	// misplaced are keys that only a process's own datafields take.
	misplaced []string
}

func keysOf[T any](what string, misplaced ...string) keys {
	return keys{what, format.Keys(reflect.TypeFor[T]()), misplaced}
}

// get returns nil for an unknown key.
func (k keys) get(name string) *format.Key {
	if i := slices.IndexFunc(k.known, func(key format.Key) bool { return key.Name == name }); i >= 0 {
		return &k.known[i]
	}
	return nil
}

func (k keys) words(name string) []string { return k.get(name).Words }

func (k keys) names() (names []string) {
	for _, key := range k.known {
		names = append(names, key.Name)
	}
	return names
}

// kinds are the forms of a map, each known by its first key.
type kinds struct {
	names []string
	keys  map[string]keys
}

func kindsOf[T any](what string) kinds {
	k := kinds{keys: map[string]keys{}}
	for todo := []reflect.Type{reflect.TypeFor[T]()}; len(todo) > 0; todo = slices.Concat(format.Forms(todo[0]), todo[1:]) {
		if known := format.Keys(todo[0]); known != nil {
			name := known[0].Name
			k.names, k.keys[name] = append(k.names, name), keys{of: name + " " + what, known: known}
		}
	}
	return k
}
