package definition

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/value"
)

var (
	processKeys = keysOf("process", "process description folio data start access indexes activities",
		"checks smartobjects escalations onError retain")
	accessKeys = keysOf("access", "start view manage", "")
)

// processReader reads the parts of one process, which refer to each other.
type processReader struct {
	*reader
	*Process
	names []*value.Field
	env   *rule.Env
	// written holds the fields that a set or edit names.
	written map[*Field]bool
}

func (r *reader) process(doc *node) *Process {
	r.object(doc, processKeys)
	p := &Process{
		Name: r.name(doc.get("process"), "a process"), Description: r.text(doc.get("description")),
		Pos: doc.pos, Source: string(doc.canonical(nil)),
		activities: map[string]*Activity{}, clientEvents: map[string]*ClientEvent{},
	}
	if name := doc.get("process"); name != nil {
		p.Pos = name.pos
	} else {
		r.Add(doc.pos, "the process needs a name")
	}
	access := r.object(doc.get("access"), accessKeys)
	p.Access = Access{Start: r.right(access, "start"), View: r.principals(access.get("view")), Manage: r.principals(access.get("manage"))}
	(&processReader{reader: r, Process: p, written: map[*Field]bool{}}).read(doc)
	return p
}

func (r *processReader) read(doc *node) {
	var fieldNodes, activityNodes []*node
	r.Fields, fieldNodes = r.datafields(doc.get("data"), processFieldKeys)
	for key, n := range r.entries(doc.get("activities")) {
		r.declareActivity(key)
		activityNodes = append(activityNodes, n)
	}
	r.names = processNames(r.Process)
	r.env = rule.NewEnv(r.names...)
	r.defaults(r.env, r.Fields, fieldNodes)
	r.Folio = r.shown(r.env, doc.get("folio"), "a folio")
	r.readIndexes(doc.get("indexes"))
	for i, a := range r.Activities {
		r.readActivity(a, activityNodes[i])
	}
	for i, f := range r.Fields {
		if fieldNodes[i].get("input") == nil {
			f.Input = f.Required || !r.written[f]
		} else if f.Required && !f.Input && f.Initial == nil {
			r.Add(f.Pos, "%s is required but not input, so it needs a default", f.Name)
		}
	}
	if len(r.Activities) == 0 {
		r.Add(r.Pos, "the process needs activities")
		return
	}
	r.Start = r.Activities[:1]
	if start := doc.get("start"); start != nil {
		r.Start = r.targets(start, "start")
	}
}

func (r *processReader) datafields(n *node, allowed keys) (Fields, []*node) {
	fields, nodes := r.fields(n, allowed)
	if f := fields.Get("id"); f != nil {
		r.Add(f.Pos, `a datafield cannot be named "id"`)
	}
	return fields, nodes
}

func (r *processReader) declareActivity(key *node) {
	name := key.Text
	if name == "end" || name == "stop" || name == "" || len(name) > 200 || strings.ContainsFunc(name, unicode.IsControl) {
		r.Add(key.pos, "%q cannot name an activity", name)
	}
	a := &Activity{Name: name, Pos: key.pos}
	r.activities[name], r.Activities = a, append(r.Activities, a)
}

// targets reads the activities that a start or a line leads to.
func (r *processReader) targets(n *node, key string) (targets []*Activity) {
	items := r.list(n)
	if len(items) > 1 {
		r.unbuilt(n, "a list of several activities in \""+key+"\"")
	} else if len(items) == 0 {
		r.Add(n.pos, "%s must name an activity", key)
	}
	for _, item := range items {
		if a := r.activities[r.text(item)]; a != nil {
			targets = append(targets, a)
		} else if ends := key == "to" && (item.Text == "end" || item.Text == "stop"); !ends && item.kind == scalarNode {
			r.unknown(item, "activity", slices.Sorted(maps.Keys(r.activities)))
		}
	}
	return targets
}

// fieldNamed returns the process field that n names, or nil.
func (r *processReader) fieldNamed(n *node) *Field {
	f := r.Fields.Get(r.text(n))
	if f == nil && n.kind == scalarNode {
		r.unknown(n, "datafield", fieldNames(r.Fields.Type()))
	}
	return f
}

// shown reads text that everyone who views the instance can read.
func (r *processReader) shown(env *rule.Env, n *node, what string) *rule.Template {
	template := r.template(env, n)
	if template != nil {
		r.checkShown(template.Reads, n, what)
	}
	return template
}

func (r *processReader) checkShown(reads []string, n *node, what string) {
	for _, name := range reads {
		if r.Fields.Get(name).VisibleTo != nil {
			r.Add(n.pos, "%s has visibleTo, so %s cannot show it", name, what)
		}
	}
}

func (r *processReader) readIndexes(n *node) {
	for _, combination := range r.list(n) {
		if combination.kind != listNode || len(combination.items) == 0 || len(combination.items) > maxCombination {
			r.Add(combination.pos, "an index is a list of 1 to %d fields, as in indexes: [[region, amount]]", maxCombination)
			continue
		}
		var names []string
		for _, item := range combination.items {
			if f := r.fieldNamed(item); f != nil {
				if slices.Contains(names, f.Name) {
					r.Add(item.pos, "%s is listed twice", f.Name)
				}
				r.checkIndexable(f, item)
				f.Indexed, names = true, append(names, f.Name)
			}
		}
		r.Indexes = append(r.Indexes, names)
	}
	count := len(r.Indexes)
	for _, f := range r.Fields {
		if f.Indexed {
			count++
		}
	}
	if count > maxIndexedFields {
		r.Add(r.Pos, "a process may have at most %d indexed fields and indexes together", maxIndexedFields)
	}
}
