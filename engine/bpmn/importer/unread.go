package importer

import (
	"fmt"
	"slices"
	"strings"
)

// harmless are the elements of BPMN that mean nothing until something refers to them, or that only concern the drawing.
var harmless = strings.Fields(`incoming outgoing itemDefinition message error signal escalation resource interface import category
	association group inputSet outputSet relationship globalTask globalUserTask globalManualTask dataStore flowNodeRef
	messageEventDefinition timerEventDefinition signalEventDefinition terminateEventDefinition errorEventDefinition
	drools:import drools:dockerinfo drools:boundaryca drools:dtype drools:packageName`)

// containers are the elements that say nothing but through their children.
var containers = strings.Fields(`extensionElements collaboration participant laneSet childLaneSet ioSpecification`)

// skip keeps an element, and all in it, from being listed as unread.
func skip(el *element) {
	for part := range el.Walk() {
		part.Seen = true
		for i := range part.Attrs {
			part.Attrs[i].Seen = true
		}
	}
}

// unread collects what nothing has asked for, by kind.
type unread struct {
	kinds  []string
	owners map[string][]*element
}

// noteUnread lists all that the import has passed over, so that nothing is dropped in silence.
func (f *file) noteUnread() {
	u := &unread{owners: map[string][]*element{}}
	u.visit(f.root, f.root)
	for _, kind := range u.kinds {
		owners := u.owners[kind]
		f.notes.Add(f.at(owners[0].Line), "not carried over: %s (%s)", kind, describeAll(owners))
	}
}

// describeAll names the first few of some elements.
func describeAll(elements []*element) string {
	var places []string
	for _, el := range elements[:min(len(elements), 10)] {
		places = append(places, describe(el))
	}
	if more := len(elements) - len(places); more > 0 {
		places = append(places, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(places, ", ")
}

func (u *unread) visit(el, owner *element) {
	if isFlowNode(el) || el.Is("process", "sequenceFlow", "participant", "lane") {
		owner = el
	}
	for _, a := range el.Attrs {
		if !a.Seen && a.Space != "" && strings.TrimSpace(a.Value) != "" {
			u.add(a.Name, a.Space, owner)
		}
	}
	for _, child := range el.Children {
		switch {
		case child.Seen || slices.Contains(containers, child.Name):
			u.visit(child, owner)
		case slices.Contains(harmless, child.Name), len(child.Children) == 0 && child.Content() == "" && child.Is("documentation", "conditionExpression"):
		case child.Is("drools:metaData") && (child.Get("name") == "elementname" || strings.HasPrefix(child.Get("name"), "isAutoConnection")):
		case child.Is("property") && child.Get("name") == placeholder:
		case child.Is("lane"):
			if u.visit(child, child); nameOf(child) != "" && child.Child("childLaneSet").Child("lane") == nil {
				u.add(child.Name, child.Space, child)
			}
		case child.Is("messageFlow", "dataStoreReference", "textAnnotation", "dataInput", "dataOutput"):
			u.add(child.Name, child.Space, child)
		default:
			u.add(child.Name, child.Space, owner)
		}
	}
}

func (u *unread) add(name, space string, owner *element) {
	switch prefix, local, _ := strings.Cut(name, ":"); {
	case prefix == "drawing" || slices.Contains(harmless, name) && prefix == "drools":
		return
	case prefix == "other":
		name = fmt.Sprintf("the extensions of %.200q", space)
		for owner.Parent != nil && !owner.Is("process") { // some tools put theirs on every element
			owner = owner.Parent
		}
	case prefix == "engine":
		name = local
	}
	if u.owners[name] == nil {
		u.kinds = append(u.kinds, name)
	}
	if owners := u.owners[name]; !slices.Contains(owners[max(len(owners)-maxProcesses, 0):], owner) {
		u.owners[name] = append(owners, owner)
	}
}
