package schema

import (
	"encoding/json"
	"time"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/smartobjects"
)

var scalars = map[string]func(any) (any, error){
	"String": value.String.Read, "Int": value.Int.Read, "Float": value.Float.Read, "Boolean": value.Boolean.Read,
	"Long": value.Long.Read, "Decimal": value.Decimal.Read, "Date": value.Date.Read, "DateTime": value.DateTime.Read,
	// These two are checked by the field that receives them.
	"XML":  value.String.Read,
	"JSON": func(raw any) (any, error) { return raw, nil },
	"ID": func(raw any) (any, error) {
		if number, ok := raw.(json.Number); ok {
			raw = string(number)
		}
		return value.String.Read(raw)
	},
}

func caller(c *exec.Call) *smartobjects.Caller { return c.State.(*smartobjects.Caller) }

// write makes a resolver for a scalar that needs nothing but its parent.
func write[P any](appendTo func(dst []byte, parent P) []byte) exec.Write {
	return func(dst []byte, _ *exec.Call, parent any) []byte { return appendTo(dst, parent.(P)) }
}

// text makes a resolver for a string. An empty one is null.
func text[P any](get func(P) string) exec.Write {
	return write(func(dst []byte, parent P) []byte {
		if s := get(parent); s != "" {
			return value.AppendString(dst, s)
		}
		return dst
	})
}

func texts[P any](get func(P) []string) exec.Write {
	return write(func(dst []byte, parent P) []byte { return value.AppendStrings(dst, get(parent)) })
}

func moment[P any](get func(P) time.Time) exec.Write {
	return write(func(dst []byte, parent P) []byte {
		if at := get(parent); !at.IsZero() {
			return value.AppendTime(dst, at)
		}
		return dst
	})
}

// later makes a resolver's value from a load.
func later[V any](load smartobjects.Later[V], then func(V) (any, error)) exec.Thunk {
	return func() (any, error) {
		v, err := load()
		if err != nil {
			return nil, err
		}
		return then(v)
	}
}

// user returns the user with the id, or nil for "". Every node holds the
// directory, so this needs no statement.
func user(c *exec.Call, id string) any {
	if id == "" {
		return nil
	}
	return caller(c).World().Directory.Describe(id)
}

// unquote returns the text of a JSON string, or "" for anything else.
func unquote(cell []byte) (s string) {
	_ = json.Unmarshal(cell, &s)
	return s
}

var userResolvers = exec.Resolvers{
	"id":      text(func(u *directory.User) string { return u.ID }),
	"name":    text((*directory.User).DisplayName),
	"email":   text(func(u *directory.User) string { return u.Email }),
	"title":   text(func(u *directory.User) string { return u.Title }),
	"groups":  texts(func(u *directory.User) []string { return u.Groups }),
	"admin":   exec.Get(func(u *directory.User) bool { return u.Admin }),
	"manager": userAt(func(u *directory.User) string { return u.Manager }),
	"outOfOffice": exec.Get(func(u *directory.User) any {
		if u.Absence == nil || u.Absence.Until.Before(time.Now()) {
			return nil
		}
		return u.Absence
	}),
}
