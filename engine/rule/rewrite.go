package rule

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/parser"

	"github.com/routeslip/routeslip/engine/value"
)

var factory = ast.NewExprFactory()

// simplifyNumbers prepares a tree for the checker: every number becomes an
// int, and null becomes comparable with everything.
func simplifyNumbers(tree *ast.AST) {
	spare := ast.MaxID(tree)
	ast.PostOrderVisit(tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		switch e.AsLiteral().(type) {
		case types.Double:
			e.SetKindCase(factory.NewLiteral(e.ID(), types.IntZero))
		case types.Null:
			spare++
			e.SetKindCase(factory.NewCall(e.ID(), "dyn", factory.NewLiteral(spare, types.NullValue)))
		}
		if name := e.AsCall().FunctionName(); name == "double" || name == "decimal" {
			e.SetKindCase(factory.NewCall(e.ID(), "int", e.AsCall().Args()...))
		}
	}))
}

// rewriter turns a parsed tree into the one that runs, guided by the types
// that the checker gave to its twin.
type rewriter struct {
	env     *Env
	source  []rune
	info    *ast.SourceInfo
	checked *ast.AST
	lastID  int64
	// items holds the declared type of each loop variable, or nil.
	items map[string]*value.Type

	reads, names []string
	usesNow      bool
	faults       []*Error
}

func newRewriter(env *Env, source string, parsed, checked *ast.AST) *rewriter {
	return &rewriter{env: env, source: []rune(source), info: parsed.SourceInfo(), checked: checked, lastID: ast.MaxID(parsed), items: map[string]*value.Type{}}
}

func (r *rewriter) id() int64 {
	r.lastID++
	return r.lastID
}

func (r *rewriter) call(function string, args ...ast.Expr) ast.Expr {
	return factory.NewCall(r.id(), function, args...)
}

func (r *rewriter) offset(e ast.Expr) int {
	span, _ := r.info.GetOffsetRange(e.ID())
	return min(int(span.Start), len(r.source))
}

func (r *rewriter) fail(e ast.Expr, err error) {
	r.faults = append(r.faults, &Error{Offset: r.offset(e), Message: err.Error()})
}

func (r *rewriter) read(field string) {
	if !slices.Contains(r.reads, field) {
		r.reads = append(r.reads, field)
	}
}

// rewrite returns the runnable form of e. Unless mayBeEmpty, a null there
// becomes an error that names it.
func (r *rewriter) rewrite(e ast.Expr, mayBeEmpty bool) ast.Expr {
	var out ast.Expr
	switch e.Kind() {
	case ast.LiteralKind:
		return r.literal(e)
	case ast.IdentKind:
		out = r.ident(e)
	case ast.SelectKind:
		out = r.selection(e)
	case ast.CallKind:
		out = r.operation(e, mayBeEmpty)
		mayBeEmpty = mayBeEmpty || e.AsCall().FunctionName() != operators.Index
	case ast.ListKind:
		return factory.NewList(e.ID(), r.rewriteAll(e.AsList().Elements(), false), nil)
	case ast.MapKind:
		var entries []ast.EntryExpr
		for _, entry := range e.AsMap().Entries() {
			pair := entry.AsMapEntry()
			entries = append(entries, factory.NewMapEntry(entry.ID(), r.rewrite(pair.Key(), false), r.rewrite(pair.Value(), true), false))
		}
		return factory.NewMap(e.ID(), entries)
	case ast.ComprehensionKind:
		return r.loop(e)
	default:
		r.fail(e, fmt.Errorf("rules cannot build a %s", e.AsStruct().TypeName()))
		return e
	}
	if mayBeEmpty || strings.HasPrefix(e.AsIdent(), "@") {
		return out
	}
	name, err := parser.Unparse(e, r.info)
	if err != nil {
		name = "a value"
	}
	return r.call(opPresent, out, factory.NewLiteral(r.id(), types.String(name)))
}

func (r *rewriter) loop(e ast.Expr) ast.Expr {
	c := e.AsComprehension()
	over, outer := r.spending(r.rewrite(c.IterRange(), false)), maps.Clone(r.items)
	defer func() { r.items = outer }()
	if list := r.declared(c.IterRange()); list != nil && list.List {
		r.items[c.IterVar()] = new(list.Item())
	} else {
		r.items[c.IterVar()] = nil
	}
	return factory.NewComprehension(e.ID(), over, c.IterVar(), c.AccuVar(), c.AccuInit(), c.LoopCondition(), r.rewrite(c.LoopStep(), false), c.Result())
}

// spending counts the items of a list against the evaluation's budget.
func (r *rewriter) spending(list ast.Expr) ast.Expr {
	return r.call(opSpend, factory.NewIdent(r.id(), budgetName), list)
}

func (r *rewriter) rewriteAll(list []ast.Expr, mayBeEmpty bool) []ast.Expr {
	out := make([]ast.Expr, len(list))
	for i, e := range list {
		out[i] = r.rewrite(e, mayBeEmpty)
	}
	return out
}

var digits = regexp.MustCompile(`[0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?`)

// literal reads a number with a point from its text, since the parser has
// rounded it to a double.
func (r *rewriter) literal(e ast.Expr) ast.Expr {
	rounded, ok := e.AsLiteral().(types.Double)
	if !ok {
		return e
	}
	text := digits.FindString(string(r.source[r.offset(e):]))
	if rounded < 0 {
		text = "-" + text
	}
	d, err := value.ParseDecimal(text)
	if err != nil {
		r.fail(e, err)
		return e
	}
	return factory.NewLiteral(e.ID(), decimal{d})
}

func (r *rewriter) ident(e ast.Expr) ast.Expr {
	r.names = append(r.names, e.AsIdent())
	if r.isData(e) {
		for _, f := range r.env.names.Field("data").Fields {
			r.read(f.Name)
		}
	}
	if r.checked.GetType(e.ID()).Kind() == types.TypeKind {
		r.fail(e, fmt.Errorf("rules cannot use the type name %s as a value", e.AsIdent()))
	}
	return e
}

func (r *rewriter) isData(e ast.Expr) bool { return r.checked.GetType(e.ID()).TypeName() == "{data}" }

func (r *rewriter) selection(e ast.Expr) ast.Expr {
	s := e.AsSelect()
	operand := s.Operand()
	if r.isData(operand) && operand.Kind() == ast.IdentKind {
		r.read(s.FieldName())
		r.names = append(r.names, "data")
	} else {
		operand = r.rewrite(operand, false)
	}
	if s.IsTestOnly() {
		return factory.NewPresenceTest(e.ID(), operand, s.FieldName())
	}
	return factory.NewSelect(e.ID(), operand, s.FieldName())
}

func (r *rewriter) operation(e ast.Expr, mayBeEmpty bool) ast.Expr {
	c := e.AsCall()
	name, args := c.FunctionName(), c.Args()
	truth := func(b bool) ast.Expr { return factory.NewLiteral(r.id(), types.Bool(b)) }
	switch {
	case c.IsMemberFunction():
		return factory.NewMemberCall(e.ID(), name, r.rewrite(c.Target(), false), r.rewriteAll(args, false)...)
	case name == "now":
		r.usesNow = true
		return factory.NewIdent(e.ID(), Now)
	case name == "sum":
		return r.call(ownPrefix+name, r.spending(r.rewrite(args[0], false)))
	case name == "string" && r.declared(args[0]) != nil && r.declared(args[0]).Kind == value.Date:
		return r.call(opDay, r.rewrite(args[0], false))
	case name == operators.Conditional:
		return r.call(name, r.rewrite(args[0], false), r.rewrite(args[1], mayBeEmpty), r.rewrite(args[2], mayBeEmpty))
	// CEL's own && and || drop an error on the left if the right decides.
	case name == operators.LogicalAnd:
		return r.call(operators.Conditional, r.rewrite(args[0], false), r.rewrite(args[1], false), truth(false))
	case name == operators.LogicalOr:
		return r.call(operators.Conditional, r.rewrite(args[0], false), truth(true), r.rewrite(args[1], false))
	case name == operators.Equals || name == operators.NotEquals || name == operators.In:
		return r.comparison(name, args)
	case name == operators.Add && strings.HasPrefix(args[0].AsIdent(), "@"): // a macro grows its list in place
		return r.call(name, r.rewriteAll(args, false)...)
	case replaced[name] != nil:
		name = ownPrefix + name
	}
	return r.call(name, r.rewriteAll(args, false)...)
}

// comparison matches names whatever their case, and refuses a word that an
// Enum cannot hold.
func (r *rewriter) comparison(name string, args []ast.Expr) ast.Expr {
	sides, fold := r.rewriteAll(args, name != operators.In), false
	for i, side := range args {
		t := r.declared(side)
		fold = fold || t != nil && t.Kind == value.User
		if t != nil && t.Kind == value.Enum {
			for _, word := range words(args[1-i]) {
				if err := checkWord(word, *t); err != nil {
					r.fail(args[1-i], err)
				}
			}
		}
	}
	if name == operators.In {
		sides[1] = r.spending(sides[1])
	}
	if fold {
		sides = []ast.Expr{r.call(opFold, sides[0]), r.call(opFold, sides[1])}
	}
	return r.call(ownPrefix+name, sides...)
}
