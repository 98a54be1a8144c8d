package definition

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/routeslip/routeslip/engine/definition/format"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/outbound"
	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/script"
	"github.com/routeslip/routeslip/engine/value"
)

// Bounds of an http event's retry.
const (
	defaultRetry = 5
	maxRetry     = 1000
)

var (
	eventKinds  = kindsOf[format.Event]("event")
	policyKinds = kindsOf[format.PolicyStep]("event")

	emailKeys      = keysOf[format.Email]("email")
	httpKeys       = keysOf[format.Request]("http")
	subprocessKeys = keysOf[format.Subprocess]("subprocess")
	startKeys      = keysOf[format.Start]("start")
	raiseKeys      = keysOf[format.Raise]("raise")

	anyJSON = &value.Field{Name: "the value", Type: value.Type{Kind: value.JSON}}
)

// events reads a list of events. The names of after apply from its first client event on.
func (r *processReader) events(at, after place, list *node) (events []Event) {
	for i, n := range r.list(list) {
		here := at.in(strconv.Itoa(i))
		var e Event
		switch kind := r.kindOfEvent(n); {
		case kind == "":
			continue
		case kind == "client" && after.activity == nil:
			r.Add(n.pos, "only server events can stand in a do list")
			continue
		case kind == "client":
			e, at = r.clientEvent(here.scope.env(), at.activity, r.object(n, clientKeys)), after
		default:
			r.object(n, r.eventKinds().keys[kind])
			each := r.flag(n.get("each"), false)
			if each && (at.activity == nil || len(at.activity.Destinations) == 0) {
				r.Add(n.get("each").pos, "each needs an activity with destinations")
			} else if each {
				here.scope = here.scope.with(slotOf("slot", at.activity))
			}
			e = r.serverEvent(here, kind, n)
			base := e.Base()
			if base.Pos, base.Each = n.pos, each; base.Title == "" {
				base.Title = kind
			}
		}
		e.Base().OnError, events = r.handler(here, n.get("onError")), append(events, e)
	}
	return events
}

func (r *processReader) eventKinds() kinds {
	if r.inPolicy {
		return policyKinds
	}
	return eventKinds
}

func (r *processReader) kindOfEvent(n *node) string {
	kinds := r.eventKinds().names
	for _, key := range n.keys {
		if slices.Contains(kinds, key.Text) {
			if n.get(key.Text) == nil {
				r.Add(key.pos, "%s has no value", key.Text)
				return ""
			}
			return key.Text
		}
	}
	if len(n.keys) == 0 {
		r.Add(n.pos, `an event is written like "client: Name" or "set: { field: value }"`)
	} else {
		r.unknown(n.keys[0], "event", kinds)
	}
	return ""
}

// sequence reads a do list. It returns nil for none.
func (r *processReader) sequence(at place, list *node) *Sequence {
	if list == nil {
		return nil
	}
	s := &Sequence{Path: at.path, Events: r.events(at, place{}, list)}
	r.sequences[s.Path] = s
	return s
}

func (r *processReader) serverEvent(at place, kind string, n *node) Event {
	env, spec := at.scope.env(), n.get(kind)
	switch kind {
	case "set":
		set := &SetEvent{}
		for key, item := range r.entries(spec) {
			if f := r.writable(key); f != nil {
				set.Assignments = append(set.Assignments, Assignment{f, r.formula(env, item, &f.Field)})
			}
		}
		return set
	case "script":
		return r.scriptEvent(at, spec, r.edit(n.get("edit")))
	case "email":
		return r.emailEvent(env, r.object(spec, emailKeys))
	case "http":
		e := r.httpEvent(at, r.object(spec, httpKeys))
		e.Retry = r.count(n.get("retry"), 0, maxRetry, e.Retry)
		if r.inPolicy {
			if e.Retry = 0; spec.get("retry") != nil {
				r.Add(spec.get("retry").pos, "give the policy its retry")
			}
		}
		return e
	case "call":
		return r.callEvent(at, r.object(spec, callKeys))
	case "subprocess":
		return r.subprocessEvent(at, r.object(spec, subprocessKeys))
	case "start":
		return r.startEvent(at, r.object(spec, startKeys))
	case "raise":
		return r.raiseEvent(at, r.object(spec, raiseKeys))
	case "wait":
		if spec.get("event") != nil {
			return r.listenEvent(at, spec)
		}
		e := &WaitEvent{Deadline: *r.deadline(env, spec, timerKeys)}
		e.Calendar = r.calendarName(n.get("calendar"), e.Calendar)
		return e
	}
	e := &AsyncEvent{EventBase: EventBase{Title: r.text(spec)}, Do: r.sequence(at.in("do", serialName), n.get("do")), Edit: r.edit(n.get("edit"))}
	for _, item := range r.list(n.get("by")) {
		e.By = append(e.By, r.checked(item, directory.Principal))
	}
	r.finishers = append(r.finishers, e.By...)
	return e
}

func (r *processReader) edit(list *node) (names []string) {
	for _, item := range r.list(list) {
		if f := r.writable(item); f != nil {
			names = append(names, f.Name)
		}
	}
	return names
}

func (r *processReader) scriptEvent(at place, code *node, edit []string) *ScriptEvent {
	e := &ScriptEvent{Edit: edit}
	for _, name := range at.scope.with(secretsName) {
		if name.Name != "data" {
			e.Names = append(e.Names, name.Name)
		}
	}
	var err error
	if e.Script, err = script.Compile(r.text(code), r.modules); err == nil {
		maps.Copy(r.required, e.Script.Modules())
	} else if wrong, ok := errors.AsType[*script.SyntaxError](err); ok && wrong.Module == "" {
		r.Add(code.pos, "line %d of the script, column %d: %s", wrong.Line, wrong.Column, wrong.Message)
	} else {
		r.Add(code.pos, "%v", err)
	}
	return e
}

func expressionAt(n *node, text string) *node {
	return &node{kind: scalarNode, pos: n.pos, Literal: value.Literal{Text: "${" + text + "}"}}
}

func (r *processReader) httpEvent(at place, n *node) *HTTPEvent {
	env := at.scope.with(secretsName).env()
	e := &HTTPEvent{
		Method: "GET", URL: r.template(env, r.needs(n, "an http event", "url")), Headers: map[string]*rule.Template{},
		Sign: r.template(env, n.get("sign")),
		Into: r.into(at, n.get("into")), Retry: r.count(n.get("retry"), 0, maxRetry, defaultRetry),
	}
	if body := n.get("body"); body != nil {
		e.Method, e.Body = "POST", r.part(env, body, anyJSON.Type)
	}
	if method := n.get("method"); r.isText(method) {
		method.Text = strings.ToUpper(method.Text)
		e.Method = r.choice(method, "method", httpKeys.words("method")...)
	}
	for name, item := range r.entries(n.get("headers")) {
		e.Headers[name.Text] = r.template(env, item)
	}
	if e.URL == nil {
		return e
	}
	prefix := e.URL.Prefix()
	if _, whole := e.URL.Constant(); whole || rule.PastHost(prefix) {
		scheme, rest, _ := strings.Cut(prefix, "://")
		host := outbound.HostOf(scheme + "://" + rest[:strings.IndexAny(rest+"/", "/?#")])
		if r.Hosts = append(r.Hosts, host); host == "" {
			r.Add(n.get("url").pos, "the url must begin with http:// or https:// and a host")
		}
	}
	return e
}

// into reads where a result goes: into one field, or as a map from fields to
// ${…}, or to a path in the result such as booking.code.
func (r *processReader) into(at place, n *node) (assignments []Assignment) {
	env := at.scope.with(resultNames...).env()
	assign := func(name, source *node) {
		if f := r.writable(name); f != nil {
			assignments = append(assignments, Assignment{f, r.formula(env, source, &f.Field)})
		}
	}
	if n != nil && n.kind == scalarNode {
		assign(n, expressionAt(n, "result"))
		return assignments
	}
	for name, source := range r.entries(n) {
		if source.kind == scalarNode && !strings.Contains(source.Text, "${") {
			source = expressionAt(source, "result."+source.Text)
		}
		assign(name, source)
	}
	return assignments
}

func (r *processReader) subprocessEvent(at place, n *node) *SubprocessEvent {
	e := &SubprocessEvent{
		Process: r.name(r.needs(n, "a subprocess", "process"), "a process"), With: r.with(at, n.get("with")),
		Into: r.into(at, n.get("into")), Wait: r.flag(n.get("wait"), true),
	}
	if e.Title = e.Process; len(e.Into) > 0 && !e.Wait {
		r.Add(n.get("into").pos, "into needs a subprocess that is waited for")
	}
	r.calls, r.subprocesses = append(r.calls, call{e.Process, n, at.scope}), append(r.subprocesses, e)
	return e
}

// call is a subprocess event, to be checked once all processes are read.
type call struct {
	process string
	node    *node
	scope   scope
}

// checkSubprocesses holds each `with` to its process, if that is in this deployment.
func (r *reader) checkSubprocesses(processes []*Process) {
	for _, c := range r.calls {
		i := slices.IndexFunc(processes, func(p *Process) bool { return p.Name == c.process })
		if i < 0 {
			continue
		}
		r.checkWith(c, processes[i].Fields)
	}
}

func (r *reader) checkWith(c call, fields Fields) {
	with := c.node.get("with")
	if with != nil && with.kind == mapNode {
		r.part(c.scope.env(), with, fields.Type())
	}
	for _, f := range fields {
		if f.Required && f.Initial == nil && f.Computed == nil && (with == nil || with.get(f.Name) == nil) {
			r.Add(c.node.pos, "%s requires %s, so with must give it", c.process, f.Name)
		}
	}
}
