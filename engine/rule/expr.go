package rule

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"

	"github.com/routeslip/routeslip/engine/value"
)

// MaxItems bounds the items of lists that one evaluation goes through.
const MaxItems = 1_000_000

// Now is the name under which a Scope gives the time of now().
const Now = "@now"

// Scope gives the value of a name in the Env, or of Now.
type Scope func(name string) any

// Error is a fault in the text of an expression or template.
type Error struct {
	Offset  int // in characters
	Message string
}

func (e *Error) Error() string { return e.Message }

// Expr is a checked expression.
type Expr struct {
	Source string
	// Reads lists the fields of `data` that it uses.
	Reads []string
	// Names lists the names of the Env that it uses.
	Names []string
	// OnlyData reports that nothing but the fields in Reads can change its result.
	OnlyData bool

	program    cel.Program
	result     *types.Type
	known      *value.Type // the declared type of the result, if it is a field
	fractional bool
	words      []string // text literals that may be the result
	objects    *objects
}

// Compile checks an expression. It returns every fault that it finds.
func (e *Env) Compile(source string) (*Expr, []*Error) {
	checker, err := e.checker()
	if err != nil {
		return nil, []*Error{{Message: err.Error()}}
	}
	tree, issues := checker.Parse(source)
	if issues.Err() != nil {
		return nil, describe(source, issues)
	}
	simplifyNumbers(tree.NativeRep())
	checked, issues := checker.Check(tree)
	if issues.Err() != nil {
		return nil, describe(source, issues)
	}
	tree, _ = checker.Parse(source)
	r := newRewriter(e, source, tree.NativeRep(), checked.NativeRep())
	root := tree.NativeRep().Expr()
	x := &Expr{
		Source: source, result: checked.OutputType(), objects: e.objects,
		known: r.declared(root), fractional: r.fractional(root), words: words(root),
	}
	runnable := ast.NewAST(r.rewrite(root, true), ast.NewSourceInfo(nil))
	if len(r.faults) > 0 {
		return nil, r.faults
	}
	x.Reads, x.Names = r.reads, r.names
	x.OnlyData = !r.usesNow && !slices.ContainsFunc(x.Names, func(name string) bool { return name != "data" && e.names.Field(name) != nil })
	if x.program, err = runEnv().PlanProgram(runnable); err != nil {
		return nil, []*Error{{Message: err.Error()}}
	}
	return x, nil
}

var (
	intWord   = regexp.MustCompile(`\bint\b`)
	container = regexp.MustCompile(` \(in container ''\)`)
	overload  = regexp.MustCompile(`found no matching overload for '[_@]?(.*?)_?' applied to '\(?(.*?)\)?'$`)
)

func typeWords(text string) string {
	return strings.NewReplacer("google.protobuf.Timestamp", "timestamp", "google.protobuf.Duration", "duration").Replace(intWord.ReplaceAllString(text, "number"))
}

func describe(source string, issues *cel.Issues) []*Error {
	var faults []*Error
	lines := strings.SplitAfter(source, "\n")
	for _, issue := range issues.Errors() {
		message := container.ReplaceAllString(issue.Message, "")
		if m := overload.FindStringSubmatch(message); m != nil {
			message = fmt.Sprintf("%s cannot be applied to %s", m[1], typeWords(m[2]))
		}
		offset := max(issue.Location.Column(), 0)
		for _, line := range lines[:min(max(issue.Location.Line()-1, 0), len(lines))] {
			offset += len([]rune(line))
		}
		faults = append(faults, &Error{Offset: offset, Message: message})
	}
	return faults
}

// Fits tells why the result cannot be stored in the type.
func (x *Expr) Fits(t value.Type) error {
	if !x.fits(x.result, t) {
		return fmt.Errorf("%s gives %s, but %s is needed", x.Source, typeWords(x.result.String()), t)
	}
	if x.fractional && (t.Kind == value.Int || t.Kind == value.Long) {
		return fmt.Errorf("%s can give a fraction, but %s is needed: use int(…)", x.Source, t)
	}
	if t.Kind == value.Enum {
		for _, word := range x.words {
			if err := checkWord(word, t); err != nil {
				return err
			}
		}
	}
	return nil
}

// GivesDuration reports whether the result is a duration, which Eval gives as text such as "90s".
func (x *Expr) GivesDuration() bool { return x.result.Kind() == types.DurationKind }

func (x *Expr) fits(got *types.Type, t value.Type) bool {
	switch kind := got.Kind(); {
	case kind == types.DynKind || t.Kind == value.JSON && !t.List:
		return true
	case t.List:
		return kind == types.ListKind && x.fits(got.Parameters()[0], t.Item())
	case t.Kind == value.File:
		return x.objects.byName[got.TypeName()].Kind == value.File
	case t.Kind == value.Object:
		_, isObject := x.objects.byName[got.TypeName()]
		return isObject || kind == types.MapKind
	}
	return got.IsExactType(x.objects.declare("", t))
}

// activation converts each name once for an evaluation.
type activation struct {
	scope Scope
	known map[string]ref.Val
}

func (a *activation) ResolveName(name string) (any, bool) {
	if strings.Contains(name, ".") { // CEL tries "data.amount" as one name first
		return nil, false
	}
	if a.known[name] == nil && name == budgetName {
		a.known[name] = &budget{left: MaxItems}
	} else if a.known[name] == nil {
		a.known[name] = toCEL(a.scope(name))
	}
	return a.known[name], true
}

func (*activation) Parent() interpreter.Activation { return nil }

// Eval runs the expression. The result is nil, a value, or a list or map of values.
func (x *Expr) Eval(scope Scope) (any, error) {
	out, _, err := x.program.Eval(&activation{scope, map[string]ref.Val{}})
	var v any
	if err == nil {
		v, err = fromCEL(out)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", x.Source, withoutValues(err))
	}
	if x.known != nil && x.known.Kind == value.Date {
		return asDays(v), nil
	}
	return v, nil
}

// asDays turns the moments that stand for dates in a rule back into dates.
func asDays(v any) any {
	switch v := v.(type) {
	case time.Time:
		return value.DayOf(v)
	case []any:
		for i, item := range v {
			v[i] = asDays(item)
		}
	}
	return v
}

// withoutValues removes the data that some of CEL's errors show: whoever may
// view an instance reads its errors, but not all of its fields.
func withoutValues(err error) error {
	message := err.Error()
	if i := strings.IndexAny(message, ":\"'`"); i >= 0 && !strings.HasSuffix(message, emptySuffix) {
		message = strings.TrimSpace(message[:i])
	}
	return errors.New(message)
}

// Holds runs a condition. A result that is not true or false is an error.
func (x *Expr) Holds(scope Scope) (bool, error) {
	v, err := x.Eval(scope)
	holds, ok := v.(bool)
	switch {
	case err == nil && v == nil:
		err = fmt.Errorf("%s is empty", x.Source)
	case err == nil && !ok:
		err = fmt.Errorf("%s is neither true nor false", x.Source)
	}
	return holds, err
}
