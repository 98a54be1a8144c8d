package schema

import (
	"cmp"
	"maps"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/graph/exec"
)

// part is what one process adds to a schema. It depends only on its lineage, the
// SmartObjects and the names that it found taken, so a later schema in which those
// are the same takes it over as it is. It never changes once its schema is built.
type part struct {
	lineage *definition.Lineage
	// taken holds what it found of the names that are not its own.
	taken map[string]bool
	// lists names the types of others by whose lists it filters.
	lists []string

	types map[string]*partType
	keys  map[typeKey]string
	roots map[string][]field
}

type partType struct {
	from       *origin
	definition *ast.Definition
	resolvers  exec.Resolvers // nil unless it is an object type
}

// addProcess generates a process's part, unless the earlier one still holds.
func (b *builder) addProcess(l *definition.Lineage, earlier *part) {
	if b.holds(earlier, l) {
		b.takeOver(earlier)
		return
	}
	p := &part{lineage: l, taken: map[string]bool{}, types: map[string]*partType{}, keys: map[typeKey]string{}, roots: map[string][]field{}}
	all := b.types
	b.part, b.types = p, p.keys
	b.process(l)
	b.part, b.types, b.fresh = nil, all, append(b.fresh, p)
	maps.Copy(all, p.keys)
}

func (b *builder) holds(p *part, l *definition.Lineage) bool {
	if p == nil || p.lineage != l {
		return false
	}
	for name, taken := range p.taken {
		if b.isTaken(name) != taken {
			return false
		}
	}
	for name := range p.types {
		if b.owners[name] != nil { // a clash, which generating it reports
			return false
		}
	}
	return true
}

func (b *builder) takeOver(p *part) {
	b.kept = append(b.kept, p)
	for name, t := range p.types {
		if b.claim(name, t.from); t.resolvers != nil {
			b.resolvers[name] = t.resolvers
		}
	}
	for _, item := range p.lists {
		b.listFilter(item)
	}
	for root, fields := range p.roots {
		b.roots[root] = append(b.roots[root], fields...)
	}
	maps.Copy(b.types, p.keys)
}

// isTaken reports whether a type has the name, or will.
func (b *builder) isTaken(name string) bool {
	taken := b.fixed[name] || b.owners[name] != nil
	if b.part != nil && b.part.types[name] == nil {
		b.part.taken[name] = taken
	}
	return taken
}

// graft adds the parts that were taken over to the tree of all else, and gives the others their pieces of it.
func (b *builder) graft(tree *ast.Schema) map[string]*part {
	parsed := map[string]map[string]*ast.FieldDefinition{}
	for root, fields := range b.roots {
		own := tree.Types[root]
		rest, all := own.Fields, make(ast.FieldList, len(fields))
		parsed[root] = membersByName(own)
		for i, f := range fields {
			if all[i] = f.parsed; f.parsed == nil {
				all[i], rest = rest[0], rest[1:]
			}
		}
		own.Fields = slices.Concat(all, rest)
	}
	parts := map[string]*part{}
	for _, p := range b.fresh {
		parts[p.lineage.Name] = p
		for name, t := range p.types {
			t.definition = tree.Types[name]
		}
		for root, fields := range p.roots {
			for i := range fields {
				fields[i].parsed = parsed[root][fields[i].name]
			}
		}
	}
	for _, p := range b.kept {
		parts[p.lineage.Name] = p
		for name, t := range p.types {
			tree.Types[name] = t.definition
		}
		for name, t := range p.types {
			for _, implemented := range t.definition.Interfaces {
				tree.AddPossibleType(implemented, t.definition)
				tree.AddImplements(name, tree.Types[implemented])
			}
			if t.definition.Kind == ast.Object || t.definition.Kind == ast.InputObject {
				tree.AddPossibleType(name, t.definition)
			}
		}
	}
	for _, types := range tree.PossibleTypes {
		slices.SortFunc(types, func(a, b *ast.Definition) int { return cmp.Compare(a.Name, b.Name) })
	}
	return parts
}
