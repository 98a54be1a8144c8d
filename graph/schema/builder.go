// Package schema generates the GraphQL schema of /graphql from the deployed
// processes, with the resolvers that tie it to package smartobjects.
package schema

import (
	_ "embed"
	"fmt"
	"maps"
	"strings"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/graph/exec"
)

//go:embed base.graphqls
var base string

// Schema is one generation of the API.
type Schema struct {
	*exec.Schema
	// SDL is empty if it has taken over parts of an earlier schema.
	SDL string

	catalog definition.Catalog
	objects definition.SmartObjects
	parts   map[string]*part // by process
	// types holds the object type of each process, client event and event.
	types map[typeKey]*exec.Object
}

type typeKey struct {
	process string
	// sort is "" for the instance, eventSort for its events, or a client event's name.
	sort string
}

const eventSort = "_event"

// field is a member of a type: a field, an input field, or (with no typ) an enum value.
type field struct {
	name, args, typ, doc string
	deprecated           bool
	resolver             exec.Resolver
	// from is what generated it, if not its type.
	from *origin
	// parsed is set for a root field that an earlier schema has.
	parsed *ast.FieldDefinition
}

// builder collects types and their resolvers.
type builder struct {
	names
	// catalog gives that of the schema that serves, since a resolver may outlive its own.
	catalog func() definition.Catalog
	objects definition.SmartObjects
	// asked holds the types that are defined when they are first needed.
	asked      map[string]bool
	sdl        strings.Builder
	resolvers  map[string]exec.Resolvers
	roots      map[string][]field
	types      map[typeKey]string
	valueTypes map[*value.Field]valueType
	// from is what is being generated, and part the process's that it belongs to, or nil.
	from *origin
	part *part
	// fresh holds the parts that were generated, and kept those that were taken over.
	fresh, kept []*part
}

// Build generates the schema for a catalog. If generated names clash, the error
// is definition.Faults. newest gives the schema that serves now, whose types
// show instances, tasks and events. It may be nil if this one will not run.
// It takes over what it can from earlier, which may be nil.
func Build(catalog definition.Catalog, shared *definition.Shared, earlier *Schema, newest func() *Schema) (*Schema, error) {
	var parts map[string]*part
	if earlier != nil && earlier.objects.Equal(shared.Objects) {
		parts = earlier.parts
	}
	serving := func() definition.Catalog { return newest().catalog }
	b := &builder{
		names: newNames(catalog, shared.Objects), catalog: serving, objects: shared.Objects, asked: map[string]bool{},
		from: builtIn, types: map[typeKey]string{}, roots: map[string][]field{}, valueTypes: map[*value.Field]valueType{},
		resolvers: map[string]exec.Resolvers{
			"User": userResolvers, "PageInfo": pageInfoResolvers, "InstanceError": failureResolvers,
			"WorklistChange": changeResolvers(serving),
		},
	}
	maps.Copy(b.resolvers, definitionResolvers)
	maps.Copy(b.resolvers, routingResolvers)
	b.sdl.WriteString(base)
	b.generic()
	b.activityReport()
	b.tables()
	for _, process := range catalog.Sorted() {
		b.addProcess(process, parts[process.Name])
	}
	b.customEvents(shared.Events)
	b.notifications()
	b.principals()
	b.forms()
	b.from = builtIn
	for _, root := range []string{"Query", "Mutation", "Subscription"} {
		b.define("type", root, "", "", b.roots[root])
	}
	if err := b.faults.Err(); err != nil {
		return nil, err
	}
	return b.load(catalog, newest)
}

func (b *builder) load(catalog definition.Catalog, newest func() *Schema) (*Schema, error) {
	s := &Schema{SDL: b.sdl.String(), catalog: catalog, objects: b.objects, types: map[typeKey]*exec.Object{}}
	tree, err := gqlparser.LoadSchema(&ast.Source{Name: "schema", Input: s.SDL})
	if err != nil {
		return nil, fmt.Errorf("the generated schema is invalid: %w", err)
	}
	if s.parts = b.graft(tree); b.kept != nil {
		s.SDL = ""
	}
	delete(tree.Directives, "defer") // the parser declares it, but the executor has none
	s.Schema = &exec.Schema{AST: tree, Objects: map[string]*exec.Object{}, Scalars: scalars}
	for name, resolvers := range exec.Introspection(tree) {
		maps.Copy(resolvers, b.resolvers[name])
		b.resolvers[name] = resolvers
	}
	for name, resolvers := range b.resolvers {
		s.Objects[name] = &exec.Object{Schema: s.Schema, Definition: tree.Types[name], Resolvers: resolvers}
	}
	for key, name := range b.types {
		s.types[key], s.Objects[name].Evolving = s.Objects[name], true
	}
	s.TypeOf = func(v any) *exec.Object {
		now := newest()
		// Only an event can be of something that has no type: a SmartObject, or what has been pruned.
		if object := now.types[v.(interface{ typeKey() typeKey }).typeKey()]; object != nil {
			return object
		}
		return now.Objects[untypedEvent]
	}
	return s, nil
}

// define writes a type, interface, input or enum.
func (b *builder) define(keyword, name, implements, doc string, fields []field) {
	b.claim(name, b.from)
	b.sdl.WriteString("\n" + description("", doc) + keyword + " " + name)
	if implements != "" {
		b.sdl.WriteString(" implements " + implements)
	}
	b.sdl.WriteString(" {\n")
	resolvers := make(exec.Resolvers, len(fields))
	for _, f := range fields {
		if f.from != nil {
			b.claim(name+"."+f.name, f.from)
		}
		if resolvers[f.name] = f.resolver; f.parsed != nil {
			continue
		}
		b.sdl.WriteString(description("  ", f.doc) + "  " + f.name)
		if f.args != "" {
			b.sdl.WriteString("(" + f.args + ")")
		}
		if f.typ != "" {
			b.sdl.WriteString(": " + f.typ)
		}
		if f.deprecated {
			b.sdl.WriteString(` @deprecated(reason: "Only instances of older versions have it.")`)
		}
		b.sdl.WriteString("\n")
	}
	if b.sdl.WriteString("}\n"); keyword == "type" {
		b.resolvers[name] = resolvers
	}
	if b.part != nil {
		b.part.types[name] = &partType{from: b.from, resolvers: b.resolvers[name]}
	}
}

func description(indent, text string) string {
	if text == "" {
		return ""
	}
	return indent + string(value.AppendString(nil, text)) + "\n"
}

// root adds a field to Query, Mutation or Subscription.
func (b *builder) root(name string, f field) {
	f.from = b.from
	if b.roots[name] = append(b.roots[name], f); b.part != nil {
		b.part.roots[name] = append(b.part.roots[name], f)
	}
}
