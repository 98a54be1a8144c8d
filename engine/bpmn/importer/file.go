package importer

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/k3a/html2text"

	"github.com/routeslip/routeslip/engine/bpmn"
	"github.com/routeslip/routeslip/engine/bpmn/outline"
	"github.com/routeslip/routeslip/engine/bpmn/xmltree"
	"github.com/routeslip/routeslip/engine/definition"
)

// Limits on one file, beside those of xmltree.
const (
	maxFlowNodes = 1000
	maxFlows     = 2000
	maxProcesses = 50
	// These bound what a model can make the definitions repeat: bytes of a name, and fields and lines of a process.
	maxNameBytes = 1000
	maxFields    = 1000
	maxLines     = 5000
	// maxEmbedded bounds the forms and the YAML inside it, together.
	maxEmbedded = 1 << 20
)

type element = xmltree.Element

// file is a model that is being imported.
type file struct {
	Options
	root *element
	// native is set for an export of Routeslip, kogito for a model of Kogito or jBPM, and engine for one of Camunda 7 or Flowable.
	native, kogito, engine bool

	byID               map[string]*element
	outgoing, incoming map[*element][]*element
	source, target     map[*element]*element
	// attached holds the boundary events of each activity, and pools the participant of each process.
	attached map[*element][]*element
	pools    map[*element]*element
	// remarks holds the text annotations of each element, and bounds its shape.
	remarks map[*element][]*element
	bounds  map[*element]*element

	processes []*process
	// types names the processes and the custom events.
	types          namer
	events         map[string]*outline.Node
	eventDocuments []*outline.Node
	// calls join the data of processes, once each knows its own.
	calls []func()
	// These are counted against the limits.
	embedded, drawnLanes int

	refusals, notes definition.Faults
}

// prefixOf gives one prefix to all the engines that descend from Activiti, since they share their extensions.
func prefixOf(space string) string {
	switch {
	case space == "" || space == "http://schema.omg.org/spec/BPMN/2.0" || strings.Contains(space, "omg.org/spec/BPMN/") && strings.HasSuffix(strings.TrimSuffix(space, "/"), "/MODEL"):
		return ""
	case space == bpmn.ExtensionSpace:
		return "routeslip:"
	case strings.Contains(space, "omg.org/spec/") || strings.Contains(space, "w3.org/") || strings.Contains(space, "bpmn.io/schema/bpmn/") ||
		strings.Contains(space, "/schema/modeler/"):
		return "drawing:"
	case strings.Contains(space, "/zeebe/"):
		return "zeebe:"
	case strings.HasSuffix(space, "/drools"):
		return "drools:"
	}
	for _, engine := range []string{"camunda.org", "operaton.org", "flowable.org", "activiti.org", "cibseven.org", "fluxnova"} {
		if strings.Contains(space, engine) && strings.HasSuffix(space, "/bpmn") {
			return "engine:"
		}
	}
	return "other:"
}

func isFlowNode(el *element) bool {
	return !strings.Contains(el.Name, ":") && !strings.HasPrefix(el.Name, "global") &&
		(el.Is("task", "subProcess", "adHocSubProcess", "transaction", "callActivity") ||
			strings.HasSuffix(el.Name, "Task") || strings.HasSuffix(el.Name, "Event") || strings.HasSuffix(el.Name, "Gateway")) &&
		el.Parent.Is("process", "subProcess", "adHocSubProcess", "transaction")
}

func (f *file) index(root *element) {
	if f.root = root; !root.Is("definitions") {
		f.refusals.Add(f.at(root.Line), "this is no BPMN 2.0 model: it must be a <definitions> of %s", bpmn.ModelSpace)
		return
	}
	f.byID, f.source, f.target = map[string]*element{}, map[*element]*element{}, map[*element]*element{}
	f.outgoing, f.incoming, f.attached, f.remarks = lists(), lists(), lists(), lists()
	f.pools, f.bounds = map[*element]*element{}, map[*element]*element{}
	nodes, flows := 0, 0
	for el := range root.Walk() {
		f.native, f.kogito = f.native || el.Space == bpmn.ExtensionSpace, f.kogito || hasPrefix(el, "drools:")
		if f.engine = f.engine || hasPrefix(el, "engine:"); isFlowNode(el) {
			nodes++
		} else if el.Is("sequenceFlow") {
			flows++
		}
		id := el.Get("id")
		if !strings.Contains(el.Name, ":") && max(len(id), len(el.Get("name")), len(el.Get("errorCode"))) > maxNameBytes {
			f.refuse(el, "has a name, an id or a code of more than %d bytes", maxNameBytes)
		}
		switch first := f.byID[id]; {
		case id == "" || strings.Contains(el.Name, ":"):
		case first == nil || isFlowNode(el) && !isFlowNode(first):
			f.byID[id] = el
		case isFlowNode(el) && nodes <= maxFlowNodes:
			f.refuse(el, "has the same id as the %s on line %d", first.Name, first.Line)
		}
	}
	if nodes > maxFlowNodes || flows > maxFlows {
		f.refuse(root, "is too large: a file may have %d flow nodes and %d sequence flows", maxFlowNodes, maxFlows)
		return
	}
	f.link()
}

func lists() map[*element][]*element { return map[*element][]*element{} }

func hasPrefix(el *element, prefix string) bool {
	for _, a := range el.Attrs {
		if strings.HasPrefix(a.Name, prefix) {
			return true
		}
	}
	return strings.HasPrefix(el.Name, prefix)
}

// link follows the references between elements.
func (f *file) link() {
	var flows []*element
	for el := range f.root.Walk() {
		switch el.Name {
		case "sequenceFlow":
			flows = append(flows, el)
		case "outgoing":
			f.source[f.find(el.Content())] = el.Parent
		case "incoming":
			f.target[f.find(el.Content())] = el.Parent
		case "boundaryEvent":
			host := f.find(el.Get("attachedToRef"))
			if host == nil || host.Parent != el.Parent || !isFlowNode(host) || strings.HasSuffix(host.Name, "Event") || strings.HasSuffix(host.Name, "Gateway") {
				f.refuse(el, "is attached to no activity beside it")
			}
			f.attached[host] = append(f.attached[host], el)
		case "participant":
			f.pools[f.find(el.Get("processRef"))] = el
		case "drawing:BPMNShape":
			f.bounds[f.find(el.Get("bpmnElement"))] = el.Child("drawing:Bounds")
		case "association":
			about, remark := f.find(el.Get("sourceRef")), f.find(el.Get("targetRef"))
			if about.Is("textAnnotation") {
				about, remark = remark, about
			}
			if remark.Is("textAnnotation") {
				f.remarks[about] = append(f.remarks[about], remark)
			}
		}
	}
	for _, flow := range flows {
		from, to := cmp.Or(f.find(flow.Get("sourceRef")), f.source[flow]), cmp.Or(f.find(flow.Get("targetRef")), f.target[flow])
		if f.source[flow], f.target[flow] = from, to; from == nil || to == nil || !isFlowNode(from) || !isFlowNode(to) {
			f.refuse(flow, "does not lead from one flow node to another")
		} else if to.Parent != from.Parent || to.Is("startEvent", "boundaryEvent") || to.Flag("triggeredByEvent", false) || from.Is("endEvent") {
			f.refuse(flow, "leads from %s to %s, as no flow can", describe(from), describe(to))
		}
		f.outgoing[from], f.incoming[to] = append(f.outgoing[from], flow), append(f.incoming[to], flow)
	}
}

// find returns the element that a reference names, with or without a prefix, or nil.
func (f *file) find(reference string) *element {
	return cmp.Or(f.byID[reference], f.byID[reference[strings.LastIndexAny(reference, ":#")+1:]])
}

func (f *file) at(line int) definition.Position {
	return definition.Position{File: f.Name, Line: line, Column: 1}
}

func nameOf(el *element) string { return bpmn.OneLine(el.Get("name")) }

// describe names an element by its kind, id and name.
func describe(el *element) string {
	text := strings.TrimSpace(fmt.Sprintf("%s %.200s", el.Name, bpmn.OneLine(el.Get("id"))))
	if nameOf(el) != "" {
		text += fmt.Sprintf(" %.200q", nameOf(el))
	}
	return text
}

func (f *file) refuse(el *element, format string, args ...any) {
	f.refusals.Add(f.at(el.Line), "%s %s", describe(el), fmt.Sprintf(format, args...))
}

func (f *file) note(el *element, format string, args ...any) {
	f.notes.Add(f.at(el.Line), "%s %s", describe(el), fmt.Sprintf(format, args...))
}

// extensions returns an element's extension elements with one of the names.
func extensions(el *element, names ...string) []*element {
	return el.Child("extensionElements").All(names...)
}

func extension(el *element, name string) *element { return el.Child("extensionElements").Child(name) }

// within reports whether an element is the scope, or inside it.
func within(el, scope *element) bool {
	for el != nil && el != scope {
		el = el.Parent
	}
	return el != nil
}

// mayEmbed counts an element's text against maxEmbedded.
func (f *file) mayEmbed(el *element) bool {
	before := f.embedded
	if f.embedded += len(el.Text); before <= maxEmbedded && f.embedded > maxEmbedded {
		f.refuse(f.root, "is too large: its forms and definitions may be %d MB together", maxEmbedded>>20)
	}
	return f.embedded <= maxEmbedded
}

// documentation returns an element's, as plain text.
func (f *file) documentation(el *element) string {
	var texts []string
	for _, d := range el.All("documentation") {
		if f.native {
			return d.Text
		}
		var text strings.Builder
		for part := range d.Walk() {
			part.Seen = true
			text.WriteString(part.Text + "\n")
		}
		plain := text.String()
		if strings.Contains(plain, "</") {
			plain = plainText(plain)
		}
		for line := range strings.Lines(plain) {
			if line = bpmn.OneLine(line); line != "" {
				texts = append(texts, line)
			}
		}
	}
	return strings.Join(texts, "\n")
}

func plainText(html string) string {
	return html2text.HTML2TextWithOptions(html, html2text.WithUnixLineBreaks(), html2text.WithLinksInnerText())
}

// annotations returns the texts that are drawn beside an element.
func (f *file) annotations(el *element) (texts []string) {
	for _, remark := range f.remarks[el] {
		if text := remark.Child("text").Content(); text != "" && !remark.Seen {
			texts = append(texts, text)
		}
		skip(remark)
	}
	return texts
}
