package translate

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/routeslip/routeslip/engine/value"
)

// Variable is what a name stands for.
type Variable struct {
	CEL string
	// Type has no Kind if it is unknown.
	Type value.Type
	// Optional is set if it is often empty. It is then neither above nor below anything, as in JUEL and FEEL.
	Optional bool
}

// Resolver finds a variable. One that has no type yet may take the wanted one.
type Resolver func(name string, want value.Type) Variable

// The types that operators ask of their operands.
var (
	Boolean = value.Type{Kind: value.Boolean}
	Number  = value.Type{Kind: value.Decimal}
	Text    = value.Type{Kind: value.String}
	unknown = value.Type{}
	dynamic = value.Type{Kind: value.JSON}
)

// code is CEL, with its type and how tightly it binds.
type code struct {
	text  string
	t     value.Type
	level int
}

// The levels that are not those of a binary operator.
const (
	loosest  = 0
	relation = 3
	prefix   = 6
	atom     = 7
)

var binding = map[string]int{"||": 1, "&&": 2, "+": 4, "-": 4, "*": 5, "/": 5, "%": 5}

func (c code) at(level int) string {
	if c.level < level {
		return "(" + c.text + ")"
	}
	return c.text
}

// CEL returns the expression in CEL, and its type.
func (x *Expr) CEL(want value.Type, resolve Resolver) (string, value.Type) {
	c := x.emit(want, resolve)
	return c.text, c.t
}

// Variable returns the name that is the whole expression, or "".
func (x *Expr) Variable() string {
	if x == nil || x.op != opVariable {
		return ""
	}
	return x.text
}

// Literal returns the string, number or boolean that is the whole expression.
func (x *Expr) Literal() (text string, ok bool) {
	if x == nil || x.op != opString && x.op != opNumber && x.op != opBool {
		return "", false
	}
	return x.text, true
}

func (x *Expr) emit(want value.Type, resolve Resolver) code {
	arg := func(i int, want value.Type) code { return x.args[i].emit(want, resolve) }
	switch x.op {
	case opVariable:
		v := resolve(x.text, want)
		if want.Kind == value.Boolean && v.Type.Kind == value.String && !v.Type.List { // as JUEL takes it
			return code{v.CEL + ` == "true"`, Boolean, relation}
		}
		return code{v.CEL, v.Type, atom}
	case opString, opNumber, opBool:
		return x.literal(want)
	case opNull:
		return code{"null", unknown, atom}
	case opList:
		items, t := make([]string, len(x.args)), want.Item()
		for i := range x.args {
			item := arg(i, t)
			items[i], t = item.text, item.t
		}
		t.List = true
		return code{"[" + strings.Join(items, ", ") + "]", t, atom}
	case opMember:
		return code{arg(0, dynamic).at(atom) + "." + x.text, dynamic, atom}
	case "!":
		return code{"!" + arg(0, Boolean).at(atom), Boolean, prefix}
	case opNegate:
		return code{"-" + arg(0, Number).at(atom), Number, prefix}
	case opChoose:
		then := arg(1, want)
		return code{arg(0, Boolean).at(1) + " ? " + then.at(1) + " : " + arg(2, then.t).text, then.t, loosest}
	case "&&", "||":
		return infix(arg(0, Boolean), x.op, arg(1, Boolean), Boolean)
	case "+", "-", "*", "/", "%":
		return x.arithmetic(want, resolve)
	case "exists", "all":
		return x.loop(resolve)
	case "==", "!=", "<", "<=", ">", ">=", "in":
		return x.comparison(resolve)
	}
	return x.call(resolve)
}

func infix(left code, op string, right code, t value.Type) code {
	level := binding[op]
	if level == 0 {
		return code{left.at(relation+1) + " " + op + " " + right.at(relation+1), t, relation}
	}
	return code{left.at(level) + " " + op + " " + right.at(level+1), t, level}
}

var numeral = regexp.MustCompile(`^-?\d+(\.\d+)?$`)

// literal takes the type of what it is compared with, as it does in JUEL.
func (x *Expr) literal(want value.Type) code {
	switch {
	case x.op == opString && want.Kind == value.Boolean && (x.text == "true" || x.text == "false"), x.op == opBool && !want.Kind.Textual():
		return code{x.text, Boolean, atom}
	case x.op == opString && want.Kind.Numeric() && numeral.MatchString(x.text), x.op == opNumber:
		return code{x.text, Number, atom}
	}
	return code{strconv.Quote(x.text), Text, atom}
}

// pair emits two operands, of which a variable with no type takes that of the other.
func (x *Expr) pair(otherwise value.Type, resolve Resolver) (left, right code) {
	first := 0
	if _, constant := x.args[0].Literal(); constant || x.args[0].op == opVariable && x.args[0].emit(unknown, resolve).t.Kind == "" {
		first = 1
	}
	var sides [2]code
	sides[first] = x.args[first].emit(unknown, resolve)
	if sides[first].t.Kind == "" && x.args[first].op == opVariable {
		if _, constant := x.args[1-first].Literal(); constant {
			otherwise = x.args[1-first].literal(unknown).t
		}
		sides[first] = x.args[first].emit(otherwise, resolve)
	}
	sides[1-first] = x.args[1-first].emit(sides[first].t, resolve)
	return sides[0], sides[1]
}

func asNumber(c code) code {
	if c.t.Kind == value.String {
		return code{"decimal(" + c.text + ")", Number, atom}
	}
	return c
}

func (x *Expr) comparison(resolve Resolver) code {
	if x.op == "in" {
		if x.args[1].op == opList && x.args[0].op == opVariable {
			list := x.args[1].emit(x.args[0].emit(unknown, resolve).t, resolve)
			return infix(x.args[0].emit(list.t.Item(), resolve), "in", list, Boolean)
		}
		item := x.args[0].emit(Text, resolve)
		return infix(item, "in", x.args[1].emit(value.Type{Kind: item.t.Kind, List: true}, resolve), Boolean)
	}
	otherwise := Number
	if x.op == "==" || x.op == "!=" {
		otherwise = unknown
	}
	left, right := x.pair(otherwise, resolve)
	if left.t.Kind.Numeric() || right.t.Kind.Numeric() {
		left, right = asNumber(left), asNumber(right)
	}
	test := infix(left, x.op, right, Boolean)
	for _, arg := range slices.Backward(x.args) {
		if arg.op != opVariable || otherwise.Kind == "" {
			continue
		}
		if v := resolve(arg.text, unknown); v.Optional {
			test = code{v.CEL + " != null && " + test.text, Boolean, binding["&&"]}
		}
	}
	return test
}

func (x *Expr) arithmetic(want value.Type, resolve Resolver) code {
	otherwise := Number
	if x.op == "+" && want.Kind.Textual() {
		otherwise = Text
	}
	left, right := x.pair(otherwise, resolve)
	if x.op == "+" && left.t.Kind.Textual() && right.t.Kind.Textual() {
		return infix(left, "+", right, Text)
	}
	// Two integers divide to an integer in CEL, and in no other of these languages.
	if x.op == "/" && (x.args[0].op != opVariable || left.t.Kind != value.Decimal) {
		left = code{"decimal(" + left.text + ")", Number, atom}
	}
	return infix(asNumber(left), x.op, asNumber(right), Number)
}

func (x *Expr) loop(resolve Resolver) code {
	list, item := x.args[0].emit(value.Type{Kind: value.JSON, List: true}, resolve), x.text
	if !identifier.MatchString(item) || item == "data" {
		item = "item"
	}
	body := x.args[1].emit(Boolean, func(name string, want value.Type) Variable {
		if name == x.text {
			return Variable{CEL: item, Type: list.t.Item()}
		}
		return resolve(name, want)
	})
	return code{list.at(atom) + "." + x.op + "(" + item + ", " + body.text + ")", Boolean, atom}
}

func (x *Expr) call(resolve Resolver) code {
	want := Text
	if x.op == "size" {
		want = value.Type{Kind: value.JSON, List: true}
	}
	of := x.args[0].emit(want, resolve)
	switch {
	case x.op == "size" || x.op == "length":
		return code{"size(" + of.text + ")", Number, atom}
	case x.op == opEmpty && (of.t.List || of.t.Kind.Textual() || of.t.Kind == value.JSON):
		return code{of.text + " == null || size(" + of.text + ") == 0", Boolean, binding["||"]}
	case x.op == opEmpty:
		return code{of.text + " == null", Boolean, relation}
	case x.op == "contains" && of.t.List:
		return infix(x.args[1].emit(of.t.Item(), resolve), "in", of, Boolean)
	}
	return code{of.at(atom) + "." + x.op + "(" + x.args[1].emit(Text, resolve).text + ")", Boolean, atom}
}

func (x *Expr) equal(y *Expr) bool {
	return x.op == y.op && x.text == y.text && slices.EqualFunc(x.args, y.args, (*Expr).equal)
}

// outcomes gives the results of a comparison for which each operator holds.
var outcomes = map[string]string{"<": "<", "<=": "<=", "==": "=", "!=": "<>", ">=": ">=", ">": ">"}

// Excludes reports whether it is plain that two conditions never both hold.
func (x *Expr) Excludes(y *Expr) bool {
	switch {
	case x.op == "!" && x.args[0].equal(y), y.op == "!" && y.args[0].equal(x):
		return true
	case outcomes[x.op] == "" || outcomes[y.op] == "" || !x.args[0].equal(y.args[0]):
		return false
	case x.args[1].equal(y.args[1]):
		return !strings.ContainsAny(outcomes[x.op], outcomes[y.op])
	}
	return x.op == "==" && y.op == "==" && x.args[1].op == y.args[1].op && (x.args[1].op == opString || x.args[1].op == opBool)
}

var placeholder = regexp.MustCompile(`[$#]\{[^{}]*\}`)

// Escape keeps a text from being read as a template.
func Escape(text string) string { return strings.ReplaceAll(text, "${", "$${") }

// Strip returns a text without its ${…}.
func Strip(text string) string { return placeholder.ReplaceAllString(text, "") }

// Template translates =FEEL, or a text with ${…} or #{…} in it. A sole expression is asked for the wanted type.
func Template(text string, want value.Type, resolve Resolver) (string, error) {
	spans := placeholder.FindAllStringIndex(text, -1)
	if strings.HasPrefix(text, "=") {
		spans = [][]int{{0, len(text)}}
	}
	exprs := make([]*Expr, len(spans))
	for i, span := range spans {
		var err error
		if exprs[i], err = Parse(text[span[0]:span[1]]); err != nil {
			return "", err
		}
	}
	var out strings.Builder
	from := 0
	for i, span := range spans {
		if span[1]-span[0] < len(text) {
			want = unknown
		}
		literal, _ := exprs[i].Literal()
		out.WriteString(Escape(text[from:span[0]]) + cmp.Or(Escape(literal), "${"+exprs[i].emit(want, resolve).text+"}"))
		from = span[1]
	}
	return out.String() + Escape(text[from:]), nil
}
