package exporter

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/routeslip/routeslip/engine/bpmn"
	"github.com/routeslip/routeslip/engine/bpmn/outline"
	"github.com/routeslip/routeslip/engine/definition"
)

// flowchart is a Mermaid chart that is being written.
type flowchart struct {
	strings.Builder
	ids  map[string]string
	ends int
}

// Mermaid returns the process as a Mermaid flow chart, with a node for each activity.
func Mermaid(p *definition.Process) ([]byte, error) {
	document, err := outline.Parse(p.Source)
	if err != nil {
		return nil, err
	}
	c, activities := &flowchart{ids: map[string]string{}}, document.Get("activities")
	fmt.Fprintf(&c.Builder, "flowchart TD\n  start([%s])\n", quoted(cmp.Or(p.Label, p.Name)))
	for i, a := range p.Activities {
		c.ids[a.Name] = fmt.Sprint("a", i+1)
		c.node(a, activities.Get(a.Name))
	}
	for _, a := range p.Start {
		c.arrow("start", "-->", "", c.ids[a.Name])
	}
	for _, a := range p.Activities {
		c.lines(a)
		c.jumps(c.ids[a.Name], activities.Get(a.Name))
	}
	c.jumps("start", document)
	return []byte(c.String()), nil
}

// quoted writes texts as the lines of one label. Each character that Mermaid could take for markup becomes a code.
func quoted(texts ...string) string {
	var lines []string
	for _, text := range texts {
		var line strings.Builder
		for _, c := range bpmn.OneLine(text) {
			if strings.ContainsRune("\"#&<>`\\%|$*", c) || c < ' ' {
				fmt.Fprintf(&line, "#%d;", c)
			} else {
				line.WriteRune(c)
			}
		}
		if line.Len() > 0 {
			lines = append(lines, line.String())
		}
	}
	return `"` + strings.Join(lines, "<br>") + ` "`[min(len(lines), 1):]
}

func (c *flowchart) node(a *definition.Activity, keys *outline.Node) {
	shape, texts := "[%s]", []string{cmp.Or(a.Label, a.Name)}
	if a.Join != "" {
		texts = append(texts, "(joins "+string(a.Join)+")")
	}
	for _, event := range keys.Get("events").Items() {
		if event.Get("client") == nil && len(a.ClientEvents()) == 0 {
			texts = append(texts, bpmn.Title(event))
		}
	}
	if len(a.ClientEvents()) > 0 {
		who := bpmn.LaneName(keys.Get("destinations"))
		if a.Slots != 1 {
			who += " (" + keys.Get("slots").String() + map[bool]string{true: ", in turn"}[a.Serial] + ")"
		}
		shape, texts = "(%s)", append(texts, who)
	}
	fmt.Fprintf(&c.Builder, "  %s"+shape+"\n", c.ids[a.Name], quoted(texts...))
}

func (c *flowchart) arrow(from, style, label, to string) {
	if label != "" {
		style += "|" + quoted(label) + "|"
	}
	fmt.Fprintf(&c.Builder, "  %s %s %s\n", from, style, to)
}

func (c *flowchart) lines(a *definition.Activity) {
	from, lines := c.ids[a.Name], a.Lines
	if len(lines) == 0 {
		lines = []definition.Line{{}}
	}
	for i, line := range lines {
		label, style := lineName(a, line), "-->"
		if label == "" && i > 0 && !a.SplitAll {
			label = "otherwise"
		}
		if len(line.To) > 1 || a.SplitAll {
			style = "==>"
		}
		for _, to := range line.To {
			c.arrow(from, style, label, c.ids[to.Name])
		}
		if len(line.To) == 0 {
			c.ends++
			c.arrow(from, style, label, fmt.Sprintf("e%d((%s))", c.ends, quoted(map[bool]string{true: "stop", false: "end"}[line.Stop])))
		}
	}
}

// jumps draws where the escalations and handlers of an activity or a process lead.
func (c *flowchart) jumps(from string, keys *outline.Node) {
	for _, e := range keys.Get("escalations").Items() {
		if to := e.Get("goTo"); to != nil {
			c.arrow(from, "-.->", timerName(e), c.ids[to.String()])
		} else if does := cmp.Or(effect(e), e.Get("outcome").String()); does != "" {
			c.arrow(from, "-.->", timerName(e)+": "+does, from)
		}
	}
	for _, owner := range append([]*outline.Node{keys}, keys.Get("events").Items()...) {
		if to := owner.Get("onError").Get("then").Get("goTo"); to != nil {
			c.arrow(from, "-.->", "On error", c.ids[to.String()])
		}
	}
}
