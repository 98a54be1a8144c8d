package schema

import (
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/graph/exec"
)

// This file resolves `processes`: what a form needs to know of the definitions.

func processes(c *exec.Call, _ any) (any, error) {
	all := caller(c).World().Catalog.Sorted()
	if name, given := c.Args()["name"].(string); given {
		all = slices.DeleteFunc(all, func(l *definition.Lineage) bool { return l.Name != name })
	}
	return exec.List(all, func(l *definition.Lineage) *definition.Version { return l.Newest }), nil
}

func same[T any](items []T) []any { return exec.List(items, func(item T) T { return item }) }

// allows resolves whether the caller has a right.
func allows[P any](right func(P, *directory.User) bool) exec.Resolve {
	return func(c *exec.Call, parent any) (any, error) { return right(parent.(P), caller(c).User()), nil }
}

var definitionResolvers = map[string]exec.Resolvers{
	"RouteslipProcess": {
		"label":       text(func(v *definition.Version) string { return v.Label }),
		"name":        text(func(v *definition.Version) string { return v.Name }),
		"version":     exec.Get(func(v *definition.Version) int { return v.Number }),
		"description": text(func(v *definition.Version) string { return v.Description }),
		"canStart":    allows(func(v *definition.Version, u *directory.User) bool { return v.Access.MayStart(u) }),
		"canManage":   allows(func(v *definition.Version, u *directory.User) bool { return v.Access.Manages(u) }),
		"objects":     exec.Get(func(v *definition.Version) any { return v.Objects }),
		"fields":      exec.Get(func(v *definition.Version) []any { return same(v.Fields) }),
		"activities":  exec.Get(func(v *definition.Version) []any { return same(v.Activities) }),
		"diagram":     exec.Resolve(processDiagram),
	},
	"RouteslipField": {
		"name":         text(func(f *definition.Field) string { return f.Name }),
		"label":        text(func(f *definition.Field) string { return f.Label }),
		"description":  text(func(f *definition.Field) string { return f.Description }),
		"type":         text(func(f *definition.Field) string { return string(f.Kind) }),
		"list":         exec.Get(func(f *definition.Field) bool { return f.List }),
		"required":     exec.Get(func(f *definition.Field) bool { return f.Required }),
		"input":        exec.Get(func(f *definition.Field) bool { return f.Input }),
		"indexed":      exec.Get(func(f *definition.Field) bool { return f.Indexed }),
		"onDemand":     exec.Get(func(f *definition.Field) bool { return f.OnDemand }),
		"visible":      allows((*definition.Field).Shows),
		"min":          text(func(f *definition.Field) string { return value.Text(f.Min) }),
		"max":          text(func(f *definition.Field) string { return value.Text(f.Max) }),
		"values":       exec.Get(func(f *definition.Field) []string { return f.Values }),
		"default":      exec.Write(defaultValue),
		"computed":     text(func(f *definition.Field) string { return sourceOf(f.Computed) }),
		"requiredWhen": text(func(f *definition.Field) string { return sourceOf(f.RequiredWhen) }),
		"hiddenWhen":   text(func(f *definition.Field) string { return sourceOf(f.HiddenWhen) }),
		"pattern":      text(pattern),
		"fields":       exec.Get(nestedFields),
		"references":   exec.Resolve(referenceOf),
	},
	"RouteslipObjects": {
		"process":      exec.Get(func(o definition.Objects) bool { return o.Process }),
		"clientEvents": exec.Get(func(o definition.Objects) bool { return o.ClientEvents }),
		"reporting":    exec.Get(func(o definition.Objects) bool { return o.Reporting }),
	},
	"RouteslipReference": {
		"object": text(func(r referenced) string { return r.Name }),
		"as":     text(func(r referenced) string { return r.as }),
		"key":    exec.Get(func(r referenced) []any { return exec.List(r.Key, func(c *definition.Column) string { return c.Name }) }),
		"columns": exec.Get(func(r referenced) []any {
			return exec.List(r.Columns, func(c *definition.Column) *definition.Field { return &c.Field })
		}),
		"listed": exec.Get(func(r referenced) bool { return r.Has(definition.ListRows) }),
	},
	"RouteslipActivity": {
		"label":        text(func(a *definition.Activity) string { return a.Label }),
		"name":         text(func(a *definition.Activity) string { return a.Name }),
		"description":  text(func(a *definition.Activity) string { return a.Description }),
		"fields":       exec.Get(func(a *definition.Activity) []any { return same(a.Fields) }),
		"clientEvents": exec.Get(func(a *definition.Activity) []any { return same(a.ClientEvents()) }),
	},
	"RouteslipClientEvent": {
		"label":       text((*definition.ClientEvent).Caption),
		"name":        text(func(e *definition.ClientEvent) string { return e.Name }),
		"description": text(func(e *definition.ClientEvent) string { return e.Description }),
		"actions":     exec.Get(func(e *definition.ClientEvent) []any { return same(e.Actions) }),
		"edit":        texts(func(e *definition.ClientEvent) []string { return e.Edit }),
		"platforms":   texts(platformLabels),
	},
	"RouteslipAction": {
		"name":    text(func(a *definition.Action) string { return a.Name }),
		"label":   text(func(a *definition.Action) string { return a.Label }),
		"require": texts(func(a *definition.Action) []string { return a.Require }),
	},
}

type referenced struct {
	*definition.SmartObject
	as string
}

func referenceOf(c *exec.Call, parent any) (any, error) {
	if r := parent.(*definition.Field).References; r != nil {
		if o := caller(c).World().Shared.Objects[r.Object]; o != nil {
			return referenced{o, r.As}, nil
		}
	}
	return nil, nil
}

func defaultValue(dst []byte, c *exec.Call, parent any) []byte {
	if f := parent.(*definition.Field); f.Shows(caller(c).User()) {
		return f.Append(dst, f.Default)
	}
	return dst
}

func pattern(f *definition.Field) string {
	if f.Pattern == nil {
		return ""
	}
	return f.Pattern.String()
}

func nestedFields(f *definition.Field) any {
	if f.Kind != value.Object {
		return nil
	}
	return exec.List(f.Fields, func(sub *value.Field) *definition.Field {
		return &definition.Field{Field: *sub, Input: f.Input, VisibleTo: f.VisibleTo}
	})
}

func sourceOf(x *rule.Expr) string {
	if x == nil {
		return ""
	}
	return x.Source
}
