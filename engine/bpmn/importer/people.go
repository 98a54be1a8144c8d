package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/routeslip/routeslip/engine/bpmn/outline"
	"github.com/routeslip/routeslip/engine/bpmn/translate"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/value"
)

// party is a user or a group as the model names it: by text, or by an expression.
type party struct{ prefix, text string }

// splitList splits at the commas that are outside an expression.
func splitList(text string) (items []string) {
	if strings.HasPrefix(text, "=") {
		return []string{text}
	}
	depth := 0
	for item := range strings.FieldsFuncSeq(text, func(c rune) bool {
		depth += map[rune]int{'{': 1, '(': 1, '}': -1, ')': -1}[c]
		return c == ',' && depth == 0
	}) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func parties(prefix string, lists ...string) (found []party) {
	for _, list := range lists {
		for _, text := range splitList(list) {
			found = append(found, party{prefix, text})
		}
	}
	return found
}

var qualified = regexp.MustCompile(`^(user|group)\((.*)\)$`)

// roles reads the standard's own way to name people.
func (p *process) roles(el *element, prefix string, names ...string) (found []party) {
	for _, role := range el.All(names...) {
		named := parties(prefix, role.Child("resourceAssignmentExpression").Child("formalExpression", "expression").Content())
		for i, one := range named {
			if m := qualified.FindStringSubmatch(one.text); m != nil {
				named[i] = party{map[string]string{"group": directory.GroupPrefix}[m[1]], strings.TrimSpace(m[2])}
			}
		}
		if resource := nameOf(p.find(role.Child("resourceRef").Content())); resource != "" {
			named = append(named, party{directory.GroupPrefix, resource})
		}
		found = append(found, named...)
	}
	return found
}

// performers returns whom the model gives a task to. An assignee has it alone, whoever the candidates are.
func (p *process) performers(el *element) []party {
	zeebe := extension(el, "zeebe:assignmentDefinition")
	found := parties("", el.Get("engine:assignee"), zeebe.Get("assignee"))
	if len(found) == 0 {
		found = p.roles(el, "", "humanPerformer")
	}
	if len(found) > 0 {
		return found
	}
	owners := directory.GroupPrefix
	if p.kogito {
		owners = ""
	}
	found = slices.Concat(
		parties("", el.Get("engine:candidateUsers"), zeebe.Get("candidateUsers"), p.input(el, "ActorId")),
		parties(directory.GroupPrefix, el.Get("engine:candidateGroups"), zeebe.Get("candidateGroups"), p.input(el, "GroupId")))
	if len(found) == 0 || p.kogito {
		found = append(found, p.roles(el, owners, "potentialOwner", "performer")...)
	}
	return found
}

// assign gives a task its destinations: its performers, its lane, or the originator.
func (p *process) assign(s *step) {
	named := p.performers(s.from)
	if p.shareOut(s, named) {
		return
	}
	var destinations []*outline.Node
	for _, one := range named {
		destinations = append(destinations, p.principal(s, one))
	}
	if s.keys.Set("destinations", outline.List(destinations...)); len(named) == 0 {
		s.keys.Set("destinations", p.laneDestinations(s.from))
	}
	for _, one := range parties("", p.input(s.from, "ExcludedOwnerId")) {
		s.keys.Append("exclude", p.principal(s, one))
	}
}

var plural = regexp.MustCompile(`(?:[^su]s|List)$`)

func (p *process) principal(s *step, one party) *outline.Node {
	if !translate.Marked(one.text) {
		return outline.Text(one.prefix + escape(one.text))
	}
	want := value.Type{Kind: value.User}
	if one.prefix != "" {
		want.Kind = value.String
	}
	expr, err := translate.Parse(one.text)
	if _, constant := expr.Literal(); err == nil && !constant {
		want.List = plural.MatchString(expr.Variable())
		cel, t := expr.CEL(want, p.resolver(s, toBegin))
		return outline.Text(principalsOf(one.prefix, cel, t))
	}
	text, err := translate.Template(one.text, want, p.resolver(s, toBegin))
	if err == nil {
		return outline.Text(one.prefix + text)
	}
	// It calls code that is not in the file, so another system must name them first.
	finder, f := p.step(s.from), p.newField(cmp.Or(camel(s.label), "task")+"By", want)
	finder.label = "Find who does: " + s.label
	finder.await("the expression " + oneLine(one.text))
	p.note(s.from, "gets an async step before it, which must give %s in place of %.200s", f.name, oneLine(one.text))
	finder.edit(f)
	s.ahead = append(s.ahead, finder)
	return outline.Text(principalsOf(one.prefix, "data."+f.name, f.t))
}

func principalsOf(prefix, cel string, t value.Type) string {
	if prefix != "" && t.List {
		return "${" + cel + ".map(g, " + strconv.Quote(prefix) + " + g)}"
	}
	return prefix + "${" + cel + "}"
}

// starters returns who may start the process, or nil for everyone.
func (p *process) starters() *outline.Node {
	named := append(parties("", p.el.Get("engine:candidateStarterUsers")), parties(directory.GroupPrefix, p.el.Get("engine:candidateStarterGroups"))...)
	named = append(named, p.roles(p.el.Child("extensionElements"), directory.GroupPrefix, "engine:potentialStarter")...)
	var principals []string
	for _, one := range named {
		principals = append(principals, one.prefix+one.text)
	}
	return outline.Texts(principals...)
}

// notePeople lists the users and groups that the tasks name.
func (p *process) notePeople() {
	var named []string
	for _, s := range p.steps {
		for _, d := range s.keys.Get("destinations").Items() {
			if !translate.Marked(d.String()) && !slices.Contains(named, d.String()) {
				named = append(named, d.String())
			}
		}
	}
	if len(named) > 0 {
		p.note(p.el, "needs these in the directory: %s", strings.Join(named, ", "))
	}
}
