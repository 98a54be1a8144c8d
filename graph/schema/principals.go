package schema

import (
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/graph/exec"
)

// maxPrincipalsFound bounds a search, which is for choosing one.
const maxPrincipalsFound = 20

// principals adds the search for someone to give work to.
func (b *builder) principals() {
	b.from = builtIn
	b.resolvers["RouteslipPrincipal"] = exec.Resolvers{
		"id":    exec.Get(func(e directory.Entry) string { return e.Principal }),
		"name":  exec.Get(func(e directory.Entry) string { return e.Name }),
		"title": text(func(e directory.Entry) string { return e.Title }),
	}
	b.root("Query", field{
		name: "routeslipPrincipals", args: "search: String, usersOnly: Boolean, ids: [ID!]", typ: "[RouteslipPrincipal!]!",
		doc: "The first 20 users, groups and job titles that match a search or, with ids, the names of those.", resolver: exec.Resolve(findPrincipals),
	})
}

func findPrincipals(c *exec.Call, _ any) (any, error) {
	args, people := c.Args(), caller(c).World().Directory
	if args["ids"] == nil {
		return same(people.Search(word(args, "search"), exec.Arg[bool](args, "usersOnly"), maxPrincipalsFound)), nil
	}
	ids := words[string](args, "ids")
	if len(ids) > query.MaxPageSize {
		return nil, fault.Within("ids", fault.New(fault.LimitExceeded, "may have at most %d items", query.MaxPageSize))
	}
	return exec.List(ids, func(id string) directory.Entry { return people.Entry(directory.Fold(id)) }), nil
}
