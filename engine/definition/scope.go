package definition

import (
	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/value"
)

// The names that rules may use. The state machine gives their values.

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

func processNames(p *Process) []*value.Field {
	activities := objectOf("activities")
	for _, a := range p.Activities {
		activities.Fields = append(activities.Fields, objectOf(a.Name, listOf(scalar("actors", value.User))))
	}
	return []*value.Field{
		{Name: "data", Type: p.Fields.Type()}, person("originator"), person("actor"), activities,
		objectOf("instance", scalar("id", value.String), scalar("folio", value.String)),
	}
}

// activityEnv adds what an activity's people did to the names of its process.
func activityEnv(names []*value.Field, a *Activity, outcomes []string) *rule.Env {
	outcome := func(name string) *value.Field {
		return &value.Field{Name: name, Type: value.Type{Kind: value.Enum, Values: outcomes}}
	}
	slots := objectOf("slots", scalar("user", value.User), scalar("action", value.String),
		scalar("comment", value.String), &value.Field{Name: "data", Type: a.Fields.Type()})
	return rule.NewEnv(append([]*value.Field{outcome("outcome"), listOf(slots)}, names...)...)
}
