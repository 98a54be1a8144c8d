package script

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

// SyntaxError is a fault that shows without running the code.
type SyntaxError struct {
	// Module is "" for the script itself.
	Module string
	// Line and Column count from 1, in the text as given.
	Line, Column int
	Message      string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s, column %d: %s", place(e.Module, e.Line), e.Column, e.Message)
}

func place(module string, line int) string {
	return strings.TrimSpace(fmt.Sprintf("%s line %d", module, line))
}

// Code is compiled as the body of a function. The heading has a line of its
// own, so goja's lines are one too high and its columns are right.
const (
	scriptHeading = "(function () {\n"
	moduleHeading = "(function (exports, require, module) {\n"
	ending        = "\n})"

	// scriptFile stands for the script in stack frames, where "" is code made by eval.
	scriptFile = "<script>"
)

// Limits of code. The parser bounds brackets, but not a chain such as a+a+a…,
// on which the compiler would overflow the stack and end the process.
const (
	maxSourceBytes = 2 << 20
	maxDepth       = 10_000
)

// unit is a compiled script or module.
type unit struct {
	name, heading, source string
	program               *goja.Program
	requires              []requirement
	// computed marks a use of require that does not spell out its module.
	computed bool
}

func compile(name, source string) (*unit, error) {
	u, file := &unit{name: name, heading: moduleHeading, source: source}, name
	if name == "" {
		u.heading, file = scriptHeading, scriptFile
	}
	if len(source) > maxSourceBytes {
		return nil, u.errorAt(0, fmt.Sprintf("too large: a script or module may have %d MB", maxSourceBytes>>20))
	}
	tree, err := parser.ParseFile(nil, file, u.heading+source+ending, 0, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, u.syntaxError(err)
	}
	if !walk(tree.Body[0], func(ast.Node) bool { return true }) {
		return nil, u.errorAt(0, fmt.Sprintf("too deep: an expression may chain %d operations", maxDepth))
	}
	body := firstFunction(tree).Body
	if end := int(body.RightBrace) - 1; end < len(u.heading)+len(source) {
		return nil, u.errorAt(end, "Unexpected token }") // the source closed our function
	}
	if u.program, err = goja.CompileAST(tree, true); err != nil {
		return nil, u.syntaxError(err)
	}
	u.findRequires(body)
	return u, nil
}

// firstFunction returns the function that the heading opens.
func firstFunction(tree *ast.Program) (first *ast.FunctionLiteral) {
	walk(tree.Body[0], func(node ast.Node) bool {
		if f, ok := node.(*ast.FunctionLiteral); ok && (first == nil || f.Function < first.Function) {
			first = f
		}
		return node != first
	})
	return first
}

func (u *unit) syntaxError(err error) error {
	if list, ok := errors.AsType[parser.ErrorList](err); ok && len(list) > 0 {
		offset := list[0].Offset
		if offset > len(u.heading)+len(u.source) {
			return u.errorAt(offset, "Unexpected end of input, or a bracket without its partner")
		}
		return u.errorAt(offset, list[0].Message)
	}
	if e, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok {
		return u.errorAt(e.Offset, e.Message)
	}
	if e, ok := errors.AsType[*goja.CompilerReferenceError](err); ok {
		return u.errorAt(e.Offset, e.Message)
	}
	return u.errorAt(0, err.Error())
}

// errorAt places a message in the source, given a byte offset in the compiled text.
func (u *unit) errorAt(offset int, message string) error {
	before := u.source[:min(max(offset-len(u.heading), 0), len(u.source))]
	return &SyntaxError{
		Module:  u.name,
		Line:    1 + strings.Count(before, "\n"),
		Column:  1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]),
		Message: message,
	}
}
