package importer

import (
	"strconv"

	"github.com/routeslip/routeslip/engine/bpmn"
	"github.com/routeslip/routeslip/engine/bpmn/outline"
	"github.com/routeslip/routeslip/engine/directory"
)

// readLanes finds the innermost named lane of each node. Some tools list no nodes in a lane, and only draw them there.
func (p *process) readLanes() {
	var nodes []*element
	for el := range p.el.Walk() {
		if isFlowNode(el) {
			nodes = append(nodes, el)
		}
	}
	listed := map[*element]*element{}
	for lane := range p.el.Walk() {
		if !lane.Is("lane") || nameOf(lane) == "" {
			continue
		}
		for _, ref := range lane.All("flowNodeRef") {
			listed[p.find(ref.Content())] = lane
		}
		if area, drawn := p.box(lane); drawn && lane.Child("flowNodeRef") == nil && p.drawnLanes < maxFlowNodes {
			p.drawnLanes++
			for _, el := range nodes {
				if b, ok := p.box(el); ok && el.Parent == p.el && area.holds(b) {
					p.lanes[el] = lane
				}
			}
		}
	}
	for el, lane := range listed {
		if !within(p.lanes[el], lane) {
			p.lanes[el] = lane
		}
	}
}

// box is a shape's x, y, width and height.
type box [4]float64

func (p *process) box(el *element) (b box, drawn bool) {
	for i, name := range []string{"x", "y", "width", "height"} {
		b[i], _ = strconv.ParseFloat(p.bounds[el].Get(name), 64)
	}
	return b, p.bounds[el] != nil
}

// holds reports whether the middle of another box is in this one.
func (b box) holds(other box) bool {
	x, y := other[0]+other[2]/2-b[0], other[1]+other[3]/2-b[1]
	return x >= 0 && x < b[2] && y >= 0 && y < b[3]
}

func (p *process) laneDestinations(el *element) *outline.Node {
	for ; el != nil; el = el.Parent {
		lane := p.lanes[el]
		if lane == nil {
			continue
		}
		lane.Seen = true
		if own := p.keysOf(lane, bpmn.Keys); own != nil && bpmn.LaneName(own.Get("destinations")) == nameOf(lane) {
			return own.Get("destinations")
		}
		return outline.Texts(directory.GroupPrefix + escape(nameOf(lane)))
	}
	return outline.Texts("${originator.id}")
}
