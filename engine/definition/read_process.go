package definition

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/routeslip/routeslip/engine/calendar"
	"github.com/routeslip/routeslip/engine/definition/format"
	"github.com/routeslip/routeslip/engine/rule"
)

var (
	processKeys = keysOf[format.Process]("process")
	checkKeys   = keysOf[format.Check]("check")
	objectKeys  = keysOf[format.Objects]("smartobjects")
	accessKeys  = keysOf[format.ProcessAccess]("access")
)

// processReader reads the parts of one process, which refer to each other.
type processReader struct {
	*reader
	*Process
	// scope has the names that every rule of the process may use.
	scope scope
	env   *rule.Env
	// written holds the fields that a set, into or edit names.
	written map[*Field]bool
	// required holds the code modules that its scripts use.
	required map[string]string
	// lostTarget reports that an activity was named which does not exist.
	lostTarget bool
	// inPolicy is set for the process behind a policy, and readOnly if its data is an instance's.
	inPolicy, readOnly bool
}

func (r *reader) process(doc *node) *Process {
	r.object(doc, processKeys)
	reading := r.newProcess(doc, r.name(doc.get("process"), "a process"), doc.pos)
	p := reading.Process
	p.Label = r.text(doc.get("label"))
	if name := doc.get("process"); name != nil {
		p.Pos = name.pos
	} else {
		r.Add(doc.pos, "the process needs a name")
	}
	objects := r.object(doc.get("smartobjects"), objectKeys)
	p.Objects = Objects{r.flag(objects.get("process"), true), r.flag(objects.get("clientEvents"), true), r.flag(objects.get("reporting"), true)}
	if retain := doc.get("retain"); r.isText(retain) {
		length, err := calendar.ParseDuration(retain.Text)
		if p.Retain = &length; err != nil {
			r.Add(retain.pos, "retain %v", err)
		}
	}
	reading.read(doc)
	reading.seal()
	return p
}

func (r *reader) newProcess(doc *node, name string, at Position) *processReader {
	return &processReader{reader: r, written: map[*Field]bool{}, required: map[string]string{}, Process: &Process{
		Name: name, Description: r.text(doc.get("description")), Pos: at, Source: string(doc.canonical(nil)),
		activities: map[string]*Activity{}, clientEvents: map[string]*ClientEvent{}, sequences: map[string]*Sequence{},
	}}
}

// seal adds the code modules to the source, so that a version keeps those that it was deployed with.
func (r *processReader) seal() {
	for _, name := range slices.Sorted(maps.Keys(r.required)) {
		if !strings.Contains(r.Source, "\n") {
			r.Source += "\n---"
		}
		r.Source += "\n? " + strconv.QuoteToASCII(name) + "\n: " + strconv.QuoteToASCII(r.required[name])
	}
	for _, match := range secretName.FindAllStringSubmatch(r.Source, -1) {
		r.Secrets = append(r.Secrets, match[1])
	}
}

var secretName = regexp.MustCompile(`secrets(?:\.|\[\\?["'])(\w+)`)

func (r *processReader) read(doc *node) {
	var fieldNodes, activityNodes []*node
	r.Fields, fieldNodes = r.datafields(doc.get("data"), processFieldKeys)
	for key, n := range r.entries(doc.get("activities")) {
		r.declareActivity(key)
		activityNodes = append(activityNodes, n)
	}
	r.scope = processScope(r.Process, r.shared)
	r.env = r.scope.env()
	r.defaults(r.env, r.Fields, fieldNodes)
	r.fieldRules(r.env, r.Fields, fieldNodes)
	r.readComputed(fieldNodes)
	r.readAccess(r.object(doc.get("access"), accessKeys))
	r.readChecks(doc.get("checks"))
	r.Folio = r.shown(r.env, doc.get("folio"), "a folio")
	r.readIndexes(doc.get("indexes"))
	for i, a := range r.Activities {
		r.readActivity(a, activityNodes[i])
	}
	r.Escalations = r.escalations(place{scope: r.scope}, doc.get("escalations"))
	r.OnError = r.handler(place{scope: r.scope}, doc.get("onError"))
	for i, f := range r.Fields {
		switch {
		case f.Computed != nil:
			f.Input = false
		case fieldNodes[i].get("input") == nil:
			f.Input = f.Required || !r.written[f]
		case f.Required && !f.Input && f.Initial == nil:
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
	r.connect()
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
	if len(items) == 0 {
		r.Add(n.pos, "%s must name an activity", key)
	}
	for _, item := range items {
		if a := r.activities[r.text(item)]; a != nil && slices.Contains(targets, a) {
			r.Add(item.pos, "%s is listed twice", a.Name)
		} else if a != nil {
			targets = append(targets, a)
		} else if ends := key == "to" && len(items) == 1 && (item.Text == "end" || item.Text == "stop"); !ends && item.kind == scalarNode {
			r.target(item)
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

// target returns the one activity that n names, or nil.
func (r *processReader) target(n *node) *Activity {
	if !r.isText(n) {
		return nil
	}
	if r.activities[n.Text] == nil {
		r.lostTarget = true
		r.unknown(n, "activity", slices.Sorted(maps.Keys(r.activities)))
	}
	return r.activities[n.Text]
}

// writable returns the process field that n names for a set, into or edit, or nil.
func (r *processReader) writable(n *node) *Field {
	f := r.fieldNamed(n)
	if f != nil && f.Computed != nil {
		r.Add(n.pos, "%s is computed, so nothing can write it", f.Name)
	}
	if f != nil && r.readOnly {
		r.Add(n.pos, "a policy cannot write the data of an instance")
	}
	r.written[f] = true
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
	r.shows = append(r.shows, reads...)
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
