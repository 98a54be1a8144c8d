package schema

import (
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/store"
)

func (b *builder) versionMutations() {
	b.define("input", "RouteslipActivityMapping", "", "Where an instance at an activity of its old version goes.",
		[]field{{name: "from", typ: "String!"}, {name: "to", typ: "String!"}})
	b.root("Mutation", field{
		name: "instanceMigrate", typ: "[Instance!]!", resolver: exec.Resolve(migrate),
		args: "id: ID, ids: [ID!], process: String, fromVersion: Int, includeFinished: Boolean, " +
			"activities: [RouteslipActivityMapping!], data: JSON, comment: String, dryRun: Boolean",
		doc: "Moves instances to the newest version, if all can be mapped. Give id, ids, or process with fromVersion. The result lists the first 1,000.",
	})
	b.root("Mutation", field{
		name: "instanceErase", args: "id: ID!", typ: "Instance!",
		doc: "Removes an instance for good, with its history and files. A running one is cancelled first.",
		resolver: exec.Resolve(func(c *exec.Call, _ any) (any, error) {
			return written[instance](caller(c).Erase(c.Context, word(c.Args(), "id")))
		}),
	})
}

func migrate(c *exec.Call, _ any) (any, error) {
	args := c.Args()
	command, err := migration(args)
	if err != nil {
		return nil, err
	}
	// A null counts as given, so that a missing id never leaves the wider choice to stand.
	_, one := args["id"]
	_, many := args["ids"]
	whole := args["process"] != nil || args["fromVersion"] != nil || args["includeFinished"] != nil
	var records []*store.Record
	switch dryRun := exec.Arg[bool](args, "dryRun"); {
	case args["id"] != nil && args["ids"] == nil && !whole:
		records, err = caller(c).Migrate(c.Context, []string{word(args, "id")}, command, dryRun)
	case args["ids"] != nil && args["id"] == nil && !whole:
		records, err = caller(c).Migrate(c.Context, words[string](args, "ids"), command, dryRun)
	case args["process"] != nil && args["fromVersion"] != nil && !one && !many:
		records, err = caller(c).MigrateVersion(c.Context, word(args, "process"), exec.Arg[int64](args, "fromVersion"), exec.Arg[bool](args, "includeFinished"), command, dryRun)
	default:
		err = fault.Input("id", "give one of id, ids, and process with fromVersion, and leave the others out")
	}
	return exec.List(records, func(r *store.Record) instance { return instance{r} }), err
}

func migration(args exec.Args) (command machine.Migrate, err error) {
	command = machine.Migrate{Activities: map[string]string{}, Comment: word(args, "comment")}
	for _, item := range exec.Arg[[]any](args, "activities") {
		pair := exec.Args(item.(map[string]any))
		if _, twice := command.Activities[word(pair, "from")]; twice {
			return command, fault.Input("activities", "%s is mapped twice", fault.Quote(word(pair, "from")))
		}
		command.Activities[word(pair, "from")] = word(pair, "to")
	}
	command.Data, err = values(args, "data")
	return command, err
}
