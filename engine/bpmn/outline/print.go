package outline

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
)

// width is how long a line may grow before its list or map is spread over several.
const width = 110

// Printed is YAML, with the Origin of each line.
type Printed struct {
	lines   []string
	Origins []any
}

// Print writes maps as the documents of one file.
func Print(documents ...*Node) *Printed {
	p := &Printed{}
	for i, document := range documents {
		if i > 0 {
			p.line("---", "", nil)
		}
		p.comments(document.Above, "", document.Origin)
		p.block(document, "", "", document.Origin)
	}
	return p
}

func (p *Printed) String() string { return strings.Join(p.lines, "\n") + "\n" }

func (p *Printed) line(text, comment string, origin any) {
	if comment != "" {
		text += " # " + oneLine(comment)
	}
	p.lines, p.Origins = append(p.lines, text), append(p.Origins, origin)
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(c rune) bool { return c == ' ' || !unicode.IsPrint(c) }), " ")
}

func (p *Printed) comments(texts []string, indent string, origin any) {
	for _, text := range texts {
		p.line(indent+"# "+oneLine(text), "", origin)
	}
}

// block writes each item of a list or map on lines of its own. The first begins with lead, and the others with indent.
func (p *Printed) block(n *Node, lead, indent string, outer any) {
	for i, item := range n.items {
		origin, head := outer, lead+"-"
		if item.Origin != nil {
			origin = item.Origin
		}
		if n.kind == mapping {
			head = lead + scalarText(n.keys[i], false) + ":"
		}
		p.comments(item.Above, indent, origin)
		switch flat, fits := item.short(width - len(head)); {
		case item.isParagraphs():
			p.paragraphs(item, head, indent+"  ", origin)
		case fits:
			p.line(head+" "+flat, item.Beside, origin)
		case n.kind == list && item.kind == mapping:
			if item.Beside != "" {
				p.comments([]string{item.Beside}, indent, origin)
			}
			p.block(item, head+" ", indent+"  ", origin)
		default:
			p.line(head, item.Beside, origin)
			p.block(item, indent+"  ", indent+"  ", origin)
		}
		lead = indent
	}
}

// short returns the node on one line, and whether it should be printed so.
func (n *Node) short(room int) (flat string, fits bool) {
	if n.kind == scalar {
		return n.scalar(false), true
	}
	spread := n.Block
	for _, item := range n.items {
		item.Walk(func(inner *Node) {
			spread = spread || inner.Block || inner.Beside != "" || inner.Above != nil || inner.isParagraphs()
		})
	}
	if spread && len(n.items) > 0 {
		return "", false
	}
	flat = n.Flat()
	return flat, len(flat) <= room || len(n.items) == 0
}

// isParagraphs reports whether the node is text of several lines that a literal block keeps as it is.
func (n *Node) isParagraphs() bool {
	return strings.Contains(n.text, "\n") && !unicode.IsSpace(rune(n.text[0])) && !strings.HasSuffix(n.text, "\n\n") &&
		!strings.Contains(n.text, " \n") && !strings.HasSuffix(n.text, " ") &&
		!strings.ContainsFunc(n.text, func(c rune) bool { return c != '\n' && !unicode.IsPrint(c) })
}

func (p *Printed) paragraphs(n *Node, head, indent string, origin any) {
	text, ends := strings.CutSuffix(n.text, "\n")
	if head += " |"; !ends {
		head += "-"
	}
	p.line(head, n.Beside, origin)
	for line := range strings.SplitSeq(text, "\n") {
		p.line(strings.TrimRight(indent+line, " "), "", origin)
	}
}

// Flat returns the node on one line, without comments.
func (n *Node) Flat() string {
	if n == nil {
		return "null"
	}
	parts := make([]string, len(n.items))
	for i, item := range n.items {
		if parts[i] = item.Flat(); n.kind == mapping {
			parts[i] = scalarText(n.keys[i], true) + ": " + parts[i]
		}
	}
	switch {
	case n.kind == scalar:
		return n.scalar(true)
	case n.kind == list:
		return "[" + strings.Join(parts, ", ") + "]"
	case len(parts) == 0:
		return "{}"
	}
	return "{ " + strings.Join(parts, ", ") + " }"
}

func (n *Node) scalar(inFlow bool) string {
	if n.bare {
		return n.text
	}
	return scalarText(n.text, inFlow)
}

var (
	word = regexp.MustCompile(`^[A-Za-z]\w*$`)
	// keywords are the words that are no text to YAML.
	keywords = []string{"true", "false", "null"}
)

func scalarText(text string, inFlow bool) string {
	switch {
	case strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsPrint(c) }):
		return strconv.Quote(text)
	case word.MatchString(text) && !slices.Contains(keywords, strings.ToLower(text)):
		return text
	case !inFlow || !strings.ContainsAny(text, ",[]{}?"):
		if plain, err := yaml.Marshal(text); err == nil && string(plain) == text+"\n" && text != "<<" {
			return text
		}
	}
	if strings.ContainsAny(text, `"\`) {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return `"` + text + `"`
}
