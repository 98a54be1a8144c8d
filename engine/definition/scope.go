package definition

import (
	"maps"
	"slices"

	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/value"
)

// scope is the names that rules may use in some place. The state machine gives their values.
type scope []*value.Field

func (s scope) with(names ...*value.Field) scope {
	outer := slices.DeleteFunc(slices.Clone(s), func(f *value.Field) bool { return (value.Type{Fields: names}).Field(f.Name) != nil })
	return append(outer, names...)
}

func (s scope) env() *rule.Env { return rule.NewEnv(s...) }

func scalar(name string, kind value.Kind) *value.Field {
	return &value.Field{Name: name, Type: value.Type{Kind: kind}}
}

func objectOf(name string, fields ...*value.Field) *value.Field {
	return &value.Field{Name: name, Type: value.Type{Kind: value.Object, Fields: fields}}
}

func listOf(f *value.Field) *value.Field {
	f.List = true
	return f
}

func person(name string) *value.Field {
	// Names are of the kind User, which makes rules match them in any case.
	return objectOf(name, scalar("id", value.User), scalar("name", value.String), scalar("email", value.String),
		scalar("title", value.String), scalar("manager", value.User), listOf(scalar("groups", value.User)))
}

func processScope(p *Process, shared *Shared) scope {
	activities := objectOf("activities")
	for _, a := range p.Activities {
		activities.Fields = append(activities.Fields, objectOf(a.Name, listOf(scalar("actors", value.User))))
	}
	return scope{
		{Name: "data", Type: p.Fields.Type()}, person("originator"), person("actor"), activities, settingsName(shared),
		objectOf("instance", scalar("id", value.String), scalar("folio", value.String)),
	}
}

func slotOf(name string, a *Activity) *value.Field {
	return objectOf(name, scalar("user", value.User), scalar("action", value.String),
		scalar("comment", value.String), &value.Field{Name: "data", Type: a.Fields.Type()})
}

func outcomeOf(words []string) *value.Field {
	return &value.Field{Name: "outcome", Type: value.Type{Kind: value.Enum, Values: words}}
}

// roundNames tell what an activity's people did.
func roundNames(a *Activity, actions, outcomes []string) []*value.Field {
	votes, weights := objectOf("votes"), objectOf("weights")
	for _, name := range append(slices.Clip(actions), "total") {
		votes.Fields, weights.Fields = append(votes.Fields, scalar(name, value.Int)), append(weights.Fields, scalar(name, value.Long))
	}
	return []*value.Field{outcomeOf(outcomes), votes, weights, scalar("pending", value.Int), listOf(slotOf("slots", a))}
}

var (
	errorName   = objectOf("error", scalar("message", value.String), scalar("activity", value.String), scalar("event", value.String))
	secretsName = scalar("secrets", value.JSON)
	serialName  = scalar("serialNumber", value.String)
	// resultNames are for `into`: the body of a response or the data of a subprocess, and the response itself.
	resultNames = []*value.Field{scalar("result", value.JSON), objectOf("response", scalar("status", value.Int), scalar("body", value.JSON))}
)

// place is where in a process something is being read.
type place struct {
	scope    scope
	activity *Activity // nil for the process itself
	path     string
}

func (p place) in(part string, names ...*value.Field) place {
	return place{p.scope.with(names...), p.activity, p.path + "/" + part}
}

// settingsName is untyped for a stored definition, which was checked when it was deployed.
func settingsName(shared *Shared) *value.Field {
	if shared == nil {
		return scalar("settings", value.JSON)
	}
	settings := objectOf("settings")
	for _, name := range slices.Sorted(maps.Keys(shared.Settings)) {
		settings.Fields = append(settings.Fields, &value.Field{Name: name, Type: shared.Settings[name].Type()})
	}
	return settings
}
