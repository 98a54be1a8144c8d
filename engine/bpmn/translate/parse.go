// Package translate turns the simple expressions of BPMN engines into CEL. One
// grammar reads JUEL, FEEL, XPath and Java, which agree on what it accepts.
package translate

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Limits on one expression.
const (
	maxBytes   = 4000
	maxNesting = 50
)

// The operators of an Expr that are not CEL's own.
const (
	opVariable = "variable"
	opNumber   = "number"
	opString   = "string"
	opBool     = "bool"
	opNull     = "null"
	opList     = "list"
	opMember   = "member"
	opEmpty    = "empty"
	opNegate   = "negate"
	opChoose   = "choose"
)

// Expr is a parsed expression.
type Expr struct {
	op, text string
	args     []*Expr
}

func apply(op string, args ...*Expr) *Expr { return &Expr{op: op, args: args} }

var (
	wrapped = regexp.MustCompile(`(?s)^[$#]\{(.*)\}$`)
	java    = regexp.MustCompile(`(?s)^return\b(.*?);?$`)
	token   = regexp.MustCompile(`(?s)^(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]+`" +
		`|\d+(?:\.\d+)?|(?:bpmn\d?:|\$)?[\pL_][\pL\pM\d_]*|===?|!==?|<=|>=|<>|&&|\|\||\.\.|[-+*/%<>=!?:.,()\[\]])`)
	name = regexp.MustCompile("^(?:[$`]|[\\pL_])")

	synonyms = map[string]string{
		"or": "||", "and": "&&", "=": "==", "===": "==", "eq": "==", "ne": "!=", "!==": "!=", "<>": "!=",
		"lt": "<", "gt": ">", "le": "<=", "ge": ">=", "div": "/", "mod": "%",
	}
	keywords = strings.Fields("in between satisfies then else instance return")
	levels   = [][]string{{"||"}, {"&&"}, {"==", "!="}, {"<", ">", "<=", ">=", "in", "between"}, {"+", "-"}, {"*", "/", "%"}}
)

// Marked reports whether a text shows by its form that it is an expression, and no prose.
func Marked(text string) bool {
	return strings.HasPrefix(text, "=") || strings.Contains(text, "${") || strings.Contains(text, "#{") || java.MatchString(text) && strings.HasSuffix(text, ";")
}

// Parse reads ${JUEL}, #{JUEL}, =FEEL, return Java; or any of them bare.
func Parse(text string) (*Expr, error) {
	if text = strings.TrimSpace(text); len(text) > maxBytes {
		return nil, fmt.Errorf("it is longer than %d bytes", maxBytes)
	}
	p := &parser{}
	if m := wrapped.FindStringSubmatch(text); m != nil {
		text = m[1]
	} else if m := java.FindStringSubmatch(text); m != nil {
		text = m[1]
	} else {
		text, p.spacedNames = strings.TrimPrefix(text, "="), true
	}
	for text = strings.TrimSpace(text); text != ""; {
		next := token.FindString(text)
		if next == "" {
			return nil, fmt.Errorf("%.1q is not understood", text)
		}
		p.tokens, text = append(p.tokens, next), strings.TrimSpace(text[len(next):])
	}
	x := p.expression()
	if len(p.tokens) > 0 {
		p.unexpected()
	}
	if p.err != nil {
		return nil, p.err
	}
	return x, nil
}

// parser keeps its first error, after which it has no more tokens.
type parser struct {
	tokens []string
	// spacedNames is set for FEEL, whose names may have several words.
	spacedNames bool
	depth       int
	err         error
}

func (p *parser) fail(err error) *Expr {
	if p.tokens = nil; p.err == nil {
		p.err = err
	}
	return apply(opNull)
}

func (p *parser) unexpected() *Expr {
	if len(p.tokens) == 0 {
		return p.fail(errors.New("it ends too soon"))
	}
	return p.fail(fmt.Errorf("%q is not understood there", p.tokens[0]))
}

func (p *parser) peek() string {
	if len(p.tokens) == 0 {
		return ""
	}
	if same := synonyms[p.tokens[0]]; same != "" {
		return same
	}
	return p.tokens[0]
}

func (p *parser) next() string {
	next := p.peek()
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	return next
}

func (p *parser) accept(tokens ...string) bool {
	return slices.Contains(tokens, p.peek()) && p.next() != ""
}

// after reads an expression that the token must precede.
func (p *parser) after(token string) *Expr {
	p.expect(token)
	return p.expression()
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.unexpected()
	}
}

func (p *parser) expression() *Expr {
	if p.accept("if") {
		return apply(opChoose, p.binary(0), p.after("then"), p.after("else"))
	}
	if loop := map[string]string{"some": "exists", "every": "all"}[p.peek()]; loop != "" && len(p.tokens) > 2 && p.tokens[2] == "in" {
		p.next()
		return &Expr{loop, p.next(), []*Expr{p.after("in"), p.after("satisfies")}}
	}
	x := p.binary(0)
	if p.peek() == "?" {
		return apply(opChoose, x, p.after("?"), p.after(":"))
	}
	return x
}

func (p *parser) binary(level int) *Expr {
	if level == len(levels) {
		return p.unary()
	}
	x := p.binary(level + 1)
	for slices.Contains(levels[level], p.peek()) {
		switch op := p.next(); op {
		case "between":
			low := p.binary(level + 1)
			p.expect("&&")
			x = p.within(x, low, p.binary(level+1))
		case "in":
			x = p.membership(x, level+1)
		default:
			x = apply(op, x, p.binary(level+1))
		}
	}
	return x
}

// simple refuses an operand that is more than a name, where CEL must repeat it.
func (p *parser) simple(x *Expr) *Expr {
	base := x
	for base.op == opMember {
		base = base.args[0]
	}
	if len(base.args) > 0 {
		return p.fail(errors.New("only a variable can be tested for a range, or for being empty"))
	}
	return x
}

func (p *parser) within(x, low, high *Expr) *Expr {
	return apply("&&", apply(">=", p.simple(x), low), apply("<=", x, high))
}

// membership reads what follows FEEL's in: a list, (a, b) or [low..high].
func (p *parser) membership(x *Expr, level int) *Expr {
	if p.accept("(") {
		return apply("in", x, apply(opList, p.items(")")...))
	}
	if len(p.tokens) > 2 && p.tokens[0] == "[" && p.tokens[2] == ".." {
		x = p.within(x, p.after("["), p.after(".."))
		p.expect("]")
		return x
	}
	return apply("in", x, p.binary(level))
}

func (p *parser) items(closer string) (items []*Expr) {
	for p.err == nil && !p.accept(closer) {
		if len(items) > 0 {
			p.expect(",")
		}
		items = append(items, p.expression())
	}
	return items
}

func (p *parser) unary() *Expr {
	if p.depth++; p.depth > maxNesting {
		return p.fail(errors.New("it is nested too deep"))
	}
	defer func() { p.depth-- }()
	switch {
	case p.accept("!", "not"):
		return apply("!", p.unary())
	case p.accept("-"):
		return apply(opNegate, p.unary())
	case p.accept("empty"):
		return apply(opEmpty, p.simple(p.unary()))
	}
	x := p.primary()
	for p.accept(".") {
		member := p.next()
		if !identifier.MatchString(member) {
			return p.fail(fmt.Errorf("%q cannot name a property", member))
		}
		if p.accept("(") {
			x = p.method(x, member, p.items(")"))
		} else {
			x = &Expr{opMember, member, []*Expr{x}}
		}
	}
	return x
}

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	escapes    = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`, `\n`, "\n", `\t`, "\t")
)

func (p *parser) atName() bool {
	return name.MatchString(p.peek()) && !slices.Contains(keywords, p.peek())
}

func (p *parser) primary() *Expr {
	switch next := p.peek(); {
	case p.accept("("):
		x := p.expression()
		p.expect(")")
		return x
	case p.accept("["):
		return apply(opList, p.items("]")...)
	case p.accept("null"):
		return apply(opNull)
	case p.accept("true", "false"):
		if p.accept("(") { // as in XPath
			p.expect(")")
		}
		return &Expr{op: opBool, text: next}
	case next == "":
	case next[0] == '"' || next[0] == '\'':
		return &Expr{op: opString, text: escapes.Replace(p.next()[1 : len(next)-1])}
	case next[0] >= '0' && next[0] <= '9':
		return &Expr{op: opNumber, text: p.next()}
	case p.atName():
		words := p.next()
		for p.spacedNames && p.atName() {
			words += " " + p.next()
		}
		if p.accept("(") {
			return p.function(words, p.items(")"))
		}
		return &Expr{op: opVariable, text: strings.Trim(words, "$`")}
	}
	return p.unexpected()
}
