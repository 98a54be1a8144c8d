package exporter

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/routeslip/routeslip/engine/bpmn"
	"github.com/routeslip/routeslip/engine/bpmn/layout"
	"github.com/routeslip/routeslip/engine/bpmn/outline"
)

// anyLane is the lane of a node that nobody does: it stays in that of the node before it.
const anyLane = -1

// plane is a process or a subprocess, with its diagram.
type plane struct {
	m        *model
	el, pool *element
	nodes    []*node
	flows    []*flow
}

type node struct {
	layout.Node
	plane *plane
	el    *element
	id    string
}

type flow struct {
	layout.Edge
	el *element
}

func (m *model) newPlane(el *element) *plane {
	p := &plane{m: m, el: el}
	m.planes = append(m.planes, p)
	return p
}

func (p *plane) add(kind, name string, lane int) *node {
	n := &node{plane: p, id: p.m.id(kind)}
	n.el, n.Lane, n.Width, n.Height = p.el.Add(kind, "id", n.id, "name", name), lane, 100, 80
	if strings.HasSuffix(kind, "Event") {
		n.Width, n.Height = 36, 36
	} else if n.Forks = strings.HasSuffix(kind, "Gateway"); n.Forks {
		n.Width, n.Height = 50, 50
	}
	p.nodes = append(p.nodes, n)
	return n
}

// then adds a node after this one, in its lane.
func (n *node) then(kind, name string) *node {
	next := n.plane.add(kind, name, anyLane)
	n.flowTo(next, "", "")
	return next
}

// flowTo adds a sequence flow. The condition "default" makes it that of its gateway.
func (n *node) flowTo(to *node, name, condition string) {
	id := n.plane.m.id("flow")
	f := &flow{layout.Edge{From: &n.Node, To: &to.Node, Labelled: name != ""}, n.plane.el.Add("sequenceFlow", "id", id, "name", name, "sourceRef", n.id, "targetRef", to.id)}
	if condition == "default" {
		n.el.Set("default", id)
	} else if condition != "" {
		expression(f.el, "conditionExpression", condition)
	}
	n.el.Add("outgoing").Text, to.el.Add("incoming").Text = id, id
	n.plane.flows = append(n.plane.flows, f)
}

func expression(el *element, name, text string) {
	el.Add(name, "xsi:type", "tFormalExpression").Text = text
}

// Sizes of what the layout does not place.
const (
	heading    = 30
	labelWidth = 90
	lineHeight = 14
)

// diagram arranges a plane, and writes its shapes.
func (m *model) diagram(p *plane) {
	chart, lanes := p.chart(), 1
	owner := p.el
	if p.pool != nil {
		owner, lanes = p.pool.Parent, max(len(m.lanes), 1)
	}
	boxes := chart.Arrange(layout.Point{X: 160 + 2*heading, Y: 80}, lanes)
	canvas := m.root.Add("bpmndi:BPMNDiagram", "id", m.id("diagram")).Add("bpmndi:BPMNPlane", "id", m.id("plane"), "bpmnElement", owner.Get("id"))
	if p.pool != nil {
		m.drawLanes(canvas, boxes)
	}
	for _, n := range p.nodes {
		shape := shapeOf(canvas, n.el, n.Box)
		label := labelBox(n.el)
		label.X, label.Y = n.X+(n.Width-label.Width)/2, n.Y+n.Height+4
		switch {
		case n.el.Is("subProcess"):
			shape.Set("isExpanded", "false")
		case n.el.Is("exclusiveGateway"):
			shape.Set("isMarkerVisible", "true")
		case n.Host != nil: // beside its flow
			label.X, label.Y = n.X+n.Width/2+3, n.Y+n.Height
		}
		if n.Height < 80 && label.Width > 0 {
			bounds(shape.Add("bpmndi:BPMNLabel"), label)
		}
	}
	for _, f := range p.flows {
		edge := canvas.Add("bpmndi:BPMNEdge", "id", f.el.Get("id")+"-edge", "bpmnElement", f.el.Get("id"))
		for _, point := range f.Points {
			edge.Add("di:waypoint", "x", strconv.Itoa(point.X), "y", strconv.Itoa(point.Y))
		}
		if label := labelBox(f.el); f.Labelled {
			label.X, label.Y = f.Label.X, f.Label.Y-label.Height
			bounds(edge.Add("bpmndi:BPMNLabel"), label)
		}
	}
}

// chart gives every node a lane, and returns what is to be arranged.
func (p *plane) chart() *layout.Chart {
	chart, after := &layout.Chart{}, map[*layout.Node][]*layout.Node{}
	for _, f := range p.flows {
		chart.Edges, after[f.From] = append(chart.Edges, &f.Edge), append(after[f.From], f.To)
	}
	for _, n := range p.nodes {
		chart.Nodes, after[n.Host] = append(chart.Nodes, &n.Node), append(after[n.Host], &n.Node)
	}
	var spread func(*layout.Node)
	spread = func(n *layout.Node) {
		for _, next := range after[n] {
			if next.Lane == anyLane {
				next.Lane = n.Lane
				spread(next)
			}
		}
	}
	for _, n := range chart.Nodes {
		if n.Lane != anyLane {
			spread(n)
		}
	}
	for _, n := range chart.Nodes {
		n.Lane = max(n.Lane, 0)
	}
	return chart
}

func (m *model) drawLanes(canvas *element, boxes []layout.Box) {
	whole, last := boxes[0], boxes[len(boxes)-1]
	whole.X, whole.Width, whole.Height = whole.X-2*heading, whole.Width+2*heading, last.Y+last.Height-whole.Y
	shapeOf(canvas, m.main.pool, whole).Set("isHorizontal", "true")
	if len(m.lanes) == 0 {
		return
	}
	set := m.main.el.Add("laneSet", "id", m.id("lanes"))
	for i, destinations := range m.lanes {
		lane, box := set.Add("lane", "id", m.id("lane"), "name", bpmn.LaneName(destinations)), boxes[i]
		keep(lane, outline.Map().Set("destinations", destinations))
		box.X, box.Width = box.X-heading, box.Width+heading
		shapeOf(canvas, lane, box).Set("isHorizontal", "true")
	}
	for _, n := range m.main.nodes {
		set.Children[n.Lane].Add("flowNodeRef").Text = n.id
	}
}

func shapeOf(canvas, el *element, box layout.Box) *element {
	shape := canvas.Add("bpmndi:BPMNShape", "id", el.Get("id")+"-shape", "bpmnElement", el.Get("id"))
	bounds(shape, box)
	return shape
}

func bounds(el *element, b layout.Box) {
	el.Add("dc:Bounds", "x", strconv.Itoa(b.X), "y", strconv.Itoa(b.Y), "width", strconv.Itoa(b.Width), "height", strconv.Itoa(b.Height))
}

// labelBox estimates the size of an element's name.
func labelBox(el *element) layout.Box {
	width := 6 * utf8.RuneCountInString(el.Get("name"))
	lines := 1
	if width > labelWidth { // lines are seldom full
		lines = width*4/3/labelWidth + 1
	}
	return layout.Box{Width: min(width*5/4, labelWidth), Height: lines * lineHeight}
}
