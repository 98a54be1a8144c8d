package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/routeslip/routeslip/engine/bpmn/outline"
	"github.com/routeslip/routeslip/engine/bpmn/translate"
	"github.com/routeslip/routeslip/engine/value"
)

func (p *process) humanTask(s *step) {
	el := s.from
	extension(el, "zeebe:userTask")
	s.worker, s.open = outline.Map().Put("client", "?").Set("actions", outline.Texts(done)), !p.kogito
	s.events = append(s.events, s.worker)
	if plain := oneLine(translate.Strip(s.label)); plain != s.label {
		p.note(el, "has an expression in its name, which a label cannot have")
		s.label = plain
	}
	p.assign(s)
	instructions := cmp.Or(p.documentation(el), p.input(el, "Description"), p.input(el, "Comment"))
	if translated, err := translate.Template(" "+instructions, value.Type{}, p.resolver(s, toShow)); err == nil {
		s.worker.Put("instructions", translated[1:])
	} else {
		p.note(el, "has an expression in its documentation that is shown as it is written: %v", err)
		s.worker.Put("instructions", escape(instructions))
	}
	p.schedule(s)
	if form := p.forms[el]; form != nil {
		s.open = false
		for _, f := range form.edit {
			s.edit(f)
		}
		for _, f := range form.required {
			s.demand(f)
		}
	}
	p.outputs(s)
}

var fromNow = regexp.MustCompile(`^[$#]\{\s*dateTime\(\)\.plus(Week|Day|Hour|Minute)s\((\d+)\)(?:\.toDate\(\))?\s*\}$|^=\s*now\(\)\s*\+\s*(?:duration\(|@)"(P\w+)"\)?$`)

// schedule reads when a task is due, and its priority. Neither changes a route, so what cannot be translated is only noted.
func (p *process) schedule(s *step) {
	el := s.from
	due := cmp.Or(el.Get("engine:dueDate"), extension(el, "zeebe:taskSchedule").Get("dueDate"))
	if m := fromNow.FindStringSubmatch(due); m != nil && m[3] == "" {
		due = m[2] + strings.ToLower(m[1][:1])
	} else if m != nil {
		due = m[3]
	}
	if when, err := p.timeOf(s, toShow, due, value.DateTime); err == nil {
		s.worker.Put("due", when)
	} else if due != "" {
		p.note(el, "has the due date %.200q, which is not carried over: %v", due, err)
	}
	if later := extension(el, "zeebe:taskSchedule").Get("followUpDate"); later != "" {
		p.note(el, "has a follow-up date, which is not carried over")
	}
	priority := cmp.Or(el.Get("engine:priority"), extension(el, "zeebe:priorityDefinition").Get("priority"), p.input(el, "Priority"))
	if n, err := strconv.ParseInt(priority, 10, 32); err == nil {
		s.worker.Set("priority", outline.Bare(fmt.Sprint(n)))
	} else if priority != "" {
		p.note(el, "has the priority %.200q, which is not carried over", priority)
	}
}

// automaticTask makes an event of a task that the file describes in full, and otherwise an async step.
func (p *process) automaticTask(s *step) {
	el := s.from
	script := extension(el, "zeebe:script")
	result := cmp.Or(el.Get("engine:resultVariable", "engine:resultVariableName"), script.Get("resultVariable"),
		extension(el, "zeebe:calledDecision").Get("resultVariable"))
	if expr, err := translate.Parse(cmp.Or(el.Get("engine:expression"), script.Get("expression"))); err == nil && result != "" {
		p.assignResult(s, result, expr)
		p.outputs(s)
		return
	}
	if el.Get("engine:type") == "mail" && p.mail(s) {
		return
	}
	p.async(s, p.implementation(el))
	if result != "" {
		f := p.field(result, value.Type{List: el.Get("engine:mapDecisionResult") == "collectEntries"})
		f.opaque, s.open = true, false
		s.edit(f)
	}
	p.outputs(s)
}

func (p *process) assignResult(s *step, variable string, expr *translate.Expr) {
	f := p.field(variable, value.Type{})
	cel, t := expr.CEL(f.t, p.resolver(s, toFinish))
	if p.field(variable, t); f.t.Kind == "" {
		f.opaque = true
	}
	if text, constant := expr.Literal(); constant {
		s.set(f, literal(escape(text), f.t))
	} else {
		s.set(f, outline.Text("${"+cel+"}"))
	}
}

// implementation says what does the work of a task or an event, or returns "".
func (p *process) implementation(el *element) string {
	for _, named := range [][2]string{
		{"the class", el.Get("engine:class")},
		{"the expression", el.Get("engine:delegateExpression", "engine:expression")},
		{"the decision", cmp.Or(el.Get("engine:decisionRef"), extension(el, "zeebe:calledDecision").Get("decisionId"))},
		{"the topic", el.Get("engine:topic")},
		{"the job type", extension(el, "zeebe:taskDefinition").Get("type")},
		{"the connector", extension(el, "engine:connector").Child("engine:connectorId").Content()},
		{"the service", el.Get("drools:serviceinterface", "drools:taskName", "engine:type")},
		{"the operation", nameOf(p.find(el.Get("operationRef")))},
		{"the script", cmp.Or(el.Child("script").Content(), el.Get("engine:resource"), extension(el, "zeebe:script").Get("expression"))},
		{"the message", nameOf(p.find(el.Get("messageRef")))},
	} {
		if named[1] != "" {
			return fmt.Sprintf("%s %.200s", named[0], oneLine(named[1]))
		}
	}
	return ""
}

// async makes a step wait for another system, which must do what the file only names.
func (p *process) async(s *step, what string) {
	s.await(what)
	if s.open = !p.kogito; what != "" {
		what = ", in place of " + what
	}
	p.note(s.from, "becomes an async step%s", what)
}

func (s *step) await(what string) {
	s.worker = outline.Map().Put("async", "?")
	if s.events = append(s.events, s.worker); what != "" {
		s.comments = append(s.comments, "Stands for "+what)
	}
}

// mail reads a mail task of Flowable, and reports whether it has what a mail needs.
func (p *process) mail(s *step) bool {
	given := map[string]string{}
	for _, f := range extensions(s.from, "engine:field") {
		given[f.Get("name")] = cmp.Or(f.Get("stringValue", "expression"), f.Child("engine:string", "engine:expression").Content())
	}
	if given["to"] == "" || given["subject"] == "" {
		return false
	}
	mail := outline.Map()
	for _, to := range splitList(given["to"]) {
		mail.Append("to", outline.Text(p.template(s, toBegin, to, translate.Text)))
	}
	mail.Put("subject", p.template(s, toShow, given["subject"], translate.Text))
	mail.Put("body", p.template(s, toShow, cmp.Or(given["text"], plainText(given["html"])), translate.Text))
	for name := range given {
		if name != "to" && name != "subject" && name != "text" && name != "html" {
			p.note(s.from, "has the field %.200q, which is not carried over", name)
		}
	}
	s.events = append(s.events, outline.Map().Set("email", mail))
	return true
}
