// Package exporter writes a process as BPMN 2.0 or as a Mermaid flow chart.
//
// In BPMN each event is a flow node, and lines, joins, people and deadlines are
// gateways, lanes and boundary events. Each key that is drawn is taken out of the
// definition, and only what is left goes into extension elements.
package exporter

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/routeslip/routeslip/engine/bpmn"
	"github.com/routeslip/routeslip/engine/bpmn/outline"
	"github.com/routeslip/routeslip/engine/bpmn/xmltree"
	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/value"
)

type element = xmltree.Element

// model is a process that is being drawn.
type model struct {
	*definition.Process
	root   *element
	main   *plane
	planes []*plane
	// lanes holds each different list of destinations.
	lanes []*outline.Node
	// entries holds the first node of each activity, and pending the flows that must wait for those.
	entries map[string]*node
	pending []func()
	// shared holds the ids of the signals and types that the file declares.
	shared map[string]bool
	count  map[string]int
}

// BPMN returns the process as a BPMN 2.0 file with a layout.
func BPMN(p *definition.Process) ([]byte, error) {
	document, err := outline.Parse(p.Source)
	if err != nil {
		return nil, err
	}
	m := &model{Process: p, entries: map[string]*node{}, shared: map[string]bool{}, count: map[string]int{}}
	m.root = xmltree.New("definitions", "xmlns", bpmn.ModelSpace,
		"xmlns:bpmndi", "http://www.omg.org/spec/BPMN/20100524/DI", "xmlns:dc", "http://www.omg.org/spec/DD/20100524/DC",
		"xmlns:di", "http://www.omg.org/spec/DD/20100524/DI", "xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance",
		"xmlns:xsd", "http://www.w3.org/2001/XMLSchema", "xmlns:routeslip", bpmn.ExtensionSpace,
		"id", m.id("definitions"), "targetNamespace", "urn:routeslip:process", "expressionLanguage", bpmn.CEL, "exporter", "Routeslip")
	pool := m.root.Add("collaboration", "id", m.id("collaboration")).Add("participant", "id", m.id("pool"), "name", cmp.Or(p.Label, p.Name), "processRef", p.Name)
	m.main = m.newPlane(m.root.Add("process", "id", p.Name, "isExecutable", "false"))
	m.main.pool = pool
	m.draw(document)
	for _, plane := range m.planes {
		m.diagram(plane)
	}
	for el := range m.root.Walk() {
		slices.SortStableFunc(el.Children, func(a, b *element) int { return schemaOrder[a.Name] - schemaOrder[b.Name] })
	}
	return m.root.Bytes(), nil
}

// schemaOrder gives the children that the schema wants before or after the others.
var schemaOrder = map[string]int{
	"documentation": -6, "extensionElements": -5, "incoming": -4, "outgoing": -3, "property": -2, "laneSet": -1, "bpmndi:BPMNDiagram": 1,
}

// id returns a new one. It has a hyphen, so that it is not the name of the process.
func (m *model) id(kind string) string {
	m.count[kind]++
	return fmt.Sprint(kind, "-", m.count[kind])
}

// extend adds an extension element that holds the keys, unless they are nil.
func extend(el *element, name string, keys *outline.Node) *element {
	holder := el.Child("extensionElements")
	if holder == nil {
		holder = el.Add("extensionElements")
	}
	added := holder.Add(name)
	if keys != nil {
		added.Text = keys.Flat()
	}
	return added
}

// keep puts into an element the keys that are not drawn, if there are any.
func keep(el *element, keys *outline.Node) {
	if !keys.Empty() {
		extend(el, bpmn.Keys, keys)
	}
}

func document(el *element, text *outline.Node) {
	if text.String() != "" {
		el.Add("documentation").Text = text.String()
	}
}

func (m *model) draw(keys *outline.Node) {
	process := m.main.el
	document(process, keys.Take("description"))
	for name, spec := range keys.Take("data").Entries() {
		m.property(m.Fields.Get(name), spec)
	}
	start := m.main.add("startEvent", "", 0)
	m.leadTo(start, names(m.Start), "", "")
	activities, parallel := keys.Take("activities"), m.parallelJoins()
	for _, a := range m.Activities {
		drawing := &activity{model: m, Activity: a, keys: outline.Map().Merge(activities.Get(a.Name))}
		drawing.draw(parallel[a])
	}
	for i, e := range keys.Get("escalations").Items() {
		m.link(timerName(e), outline.Map().Set("escalation", outline.Bare(fmt.Sprint(i))), e.Get("goTo"))
	}
	m.link("On any error", outline.Map().Set("onError", outline.Bare("true")), keys.Get("onError").Get("then").Get("goTo"))
	for _, connect := range m.pending {
		connect()
	}
	keep(process, keys.Set("process", nil).Set("label", nil).Set("start", nil))
}

// link draws where an escalation or the handler of the whole process leads.
func (m *model) link(name string, keys, to *outline.Node) {
	if to == nil {
		return
	}
	link := m.main.add("intermediateCatchEvent", name, m.entries[to.String()].Lane)
	link.el.Add("linkEventDefinition", "name", link.id)
	keep(link.el, keys)
	m.leadTo(link, []string{to.String()}, "", "")
}

func (m *model) property(f *definition.Field, spec *outline.Node) {
	property, keys := m.main.el.Add("property", "id", m.id("field"), "name", f.Name), outline.Map().Merge(spec)
	document(property, keys.Take("description"))
	structure := bpmn.SchemaTypes[f.Kind]
	if keys.Set("list", nil).Set("type", nil); structure == "" {
		structure = map[bool]string{true: "string", false: "anyType"}[f.Kind.Textual() && f.Kind != value.XML]
		keys.Put("type", string(f.Kind)).Lead("type")
	}
	id, collection := "type-"+structure, ""
	if f.List {
		id, collection = id+"-list", "true"
	}
	m.declare("itemDefinition", id, "structureRef", "xsd:"+structure, "isCollection", collection)
	keep(property.Set("itemSubjectRef", id), keys)
}

// declare adds an element to the file, unless it is there.
func (m *model) declare(name, id string, attrs ...string) string {
	if !m.shared[id] {
		m.shared[id] = true
		m.root.Add(name, "id", id).Set(attrs...)
	}
	return id
}

// laneOf returns the lane of a list of destinations.
func (m *model) laneOf(destinations *outline.Node) int {
	list := outline.List(destinations.Items()...)
	lane := slices.IndexFunc(m.lanes, func(other *outline.Node) bool { return other.Flat() == list.Flat() })
	if lane < 0 {
		lane, m.lanes = len(m.lanes), append(m.lanes, list)
	}
	return lane
}

func names(activities []*definition.Activity) (all []string) {
	for _, a := range activities {
		all = append(all, a.Name)
	}
	return all
}
