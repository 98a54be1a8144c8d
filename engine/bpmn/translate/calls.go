package translate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// operators gives what a function or method comes to, by its name and its number of operands.
var operators = map[string]string{
	"count/1": "size", "string length/1": "length", "size/1": "size", "length/1": "length", "isEmpty/1": opEmpty, "is empty/1": opEmpty,
	"contains/2": "contains", "list contains/2": "has", "starts with/2": "startsWith", "startsWith/2": "startsWith",
	"ends with/2": "endsWith", "endsWith/2": "endsWith", "equals/2": "==", "equalsTo/2": "==",
	"greaterThan/2": ">", "greaterOrEqualThan/2": ">=", "lessThan/2": "<", "lessOrEqualThan/2": "<=",
}

var (
	// lookups return the variable that their argument names.
	lookups = regexp.MustCompile(`^(?:bpmn\d?:)?(?:getDataObject|getVariable)$`)
	getter  = regexp.MustCompile(`^(?:get|is)([A-Z])(\w*)$`)
	// contexts are the objects through which an engine's expressions reach variables.
	contexts = []string{"execution", "kcontext", "task", "KieFunctions"}
)

func (p *parser) function(name string, args []*Expr) *Expr {
	op := operators[fmt.Sprint(name, "/", len(args))]
	switch {
	case op == opEmpty:
		return apply(op, p.simple(args[0]))
	case op == "has":
		return apply("in", args[1], args[0])
	case op != "":
		return apply(op, args...)
	case len(args) != 1:
	case lookups.MatchString(name) && args[0].op == opString && args[0].text != "":
		return &Expr{op: opVariable, text: args[0].text}
	case name == "isTrue" || name == "isFalse":
		return apply("==", args[0], &Expr{op: opBool, text: strings.ToLower(name[2:])})
	case name == "isNull":
		return apply("==", args[0], apply(opNull))
	case name == "is defined":
		return apply("!=", args[0], apply(opNull))
	}
	return p.fail(fmt.Errorf("it calls %s, which is not in the file", name))
}

func (p *parser) method(of *Expr, name string, args []*Expr) *Expr {
	if slices.Contains(contexts, of.Variable()) {
		return p.function(name, args)
	}
	if m := getter.FindStringSubmatch(name); m != nil && len(args) == 0 && name != "isEmpty" && !isBean(of) {
		return &Expr{opMember, strings.ToLower(m[1]) + m[2], []*Expr{of}}
	}
	return p.function(name, append([]*Expr{of}, args...))
}

var beanName = regexp.MustCompile(`(?:Service|Bean|Delegate|Helper|Utils?)$`)

// isBean reports whether a name is that of code, whose getters are no data.
func isBean(x *Expr) bool { return beanName.MatchString(x.Variable()) }
