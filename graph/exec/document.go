package exec

import (
	"slices"
	"strings"
	"sync"

	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/rules"

	"github.com/routeslip/routeslip/graph/apierror"
)

// suggestionBytes is the size of document above which errors suggest no
// names: each suggestion is compared with a whole type.
const suggestionBytes = 4096

// maxMessageBytes bounds an error of gqlparser, which may quote a whole value.
const maxMessageBytes = 2000

// parse reads a document, and refuses one that is past a limit.
func parse(text string) (_ *ast.QueryDocument, fields int, _ gqlerror.List) {
	doc, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: text}, MaxTokens)
	switch {
	case err != nil && strings.Contains(err.Error(), "exceeded token limit"):
		return nil, 0, apierror.List(exceeded("the document has more than %d tokens; send large values as variables", MaxTokens))
	case err != nil && strings.Contains(err.Error(), "exceeded maximum nesting depth"):
		return nil, 0, apierror.List(exceeded("the document is nested too deep: fields may be %d deep, and inputs %d", MaxDepth, MaxInputDepth))
	case err != nil:
		return nil, 0, coded(errcode.ParseFailed, gqlerror.WrapIfUnwrapped(err))
	}
	if fields, err = checkSize(doc); err != nil {
		return nil, 0, apierror.List(err)
	}
	return doc, fields, nil
}

func coded(code string, errs ...*gqlerror.Error) gqlerror.List {
	errs = errs[:min(len(errs), MaxErrors)]
	for _, err := range errs {
		if errcode.Set(err, code); len(err.Message) > maxMessageBytes {
			err.Message = strings.ToValidUTF8(err.Message[:maxMessageBytes], "") + "…"
		}
	}
	return errs
}

// Document is a valid document. It can be run by many requests at once.
type Document struct {
	schema     *Schema
	operations []*operation
	fields     int
	// Bytes is about what it can come to hold, with its plans.
	Bytes int
}

// textBytes returns about what parsing and validating a document takes.
func textBytes(text string) int { return len(text) + 48*min(len(text), 5*MaxTokens) }

// fieldBytes is what a field takes in a plan.
const fieldBytes = 400

// operation is what is known of an operation without its variables.
type operation struct {
	*ast.OperationDefinition
	// withArguments holds the fields that have or take arguments.
	withArguments []*ast.Field
	// switches names the variables of @skip and @include. There is a plan for each mix of their values.
	switches []string
	cost     cost
	repeats  map[string]int

	mu    sync.Mutex
	plans map[string]*plan
}

// Compile parses and validates a document.
func (s *Schema) Compile(text string) (*Document, gqlerror.List) {
	doc, fields, errs := parse(text)
	if errs != nil {
		return nil, errs
	}
	checks := rules.NewDefaultRules()
	if len(text) > suggestionBytes {
		checks.ReplaceRule(rules.FieldsOnCorrectTypeRule.Name, rules.FieldsOnCorrectTypeRuleWithoutSuggestions.RuleFunc)
		checks.ReplaceRule(rules.KnownArgumentNamesRule.Name, rules.KnownArgumentNamesRuleWithoutSuggestions.RuleFunc)
		checks.ReplaceRule(rules.KnownTypeNamesRule.Name, rules.KnownTypeNamesRuleWithoutSuggestions.RuleFunc)
		checks.ReplaceRule(rules.ValuesOfCorrectTypeRule.Name, rules.ValuesOfCorrectTypeRuleWithoutSuggestions.RuleFunc)
	}
	if errs := validator.ValidateWithRules(s.AST, doc, checks); len(errs) > 0 {
		return nil, coded(errcode.ValidationFailed, errs...)
	}
	d, switches := &Document{schema: s, fields: fields}, 0
	for _, definition := range doc.Operations {
		op := &operation{OperationDefinition: definition, plans: map[string]*plan{}}
		op.survey(op.SelectionSet, map[*ast.Field]bool{})
		op.cost.add(op.SelectionSet, 1)
		op.repeats, switches = repeats(op.withArguments), max(switches, len(op.switches))
		d.operations = append(d.operations, op)
	}
	d.Bytes = textBytes(text) + fields*fieldBytes*min(1<<min(switches, 8), maxPlans)
	return d, nil
}

func (op *operation) survey(set ast.SelectionSet, seen map[*ast.Field]bool) {
	note := func(directives ast.DirectiveList) bool {
		for _, d := range directives {
			if v := d.Arguments.ForName("if").Value; v.Kind == ast.Variable && !slices.Contains(op.switches, v.Raw) {
				op.switches = append(op.switches, v.Raw)
			}
		}
		return true
	}
	eachField(set, nil, note, func(f *ast.Field) {
		if !seen[f] {
			if seen[f] = true; len(f.Definition.Arguments) > 0 {
				op.withArguments = append(op.withArguments, f)
			}
			op.survey(f.SelectionSet, seen)
		}
	})
}

func (d *Document) operation(name string) (*operation, gqlerror.List) {
	if name == "" && len(d.operations) == 1 {
		return d.operations[0], nil
	}
	if i := slices.IndexFunc(d.operations, func(op *operation) bool { return op.Name == name }); i >= 0 {
		return d.operations[i], nil
	}
	if len(d.operations) == 0 {
		return nil, coded(errcode.ValidationFailed, gqlerror.Errorf("the document has no operation"))
	}
	return nil, coded(errcode.ValidationFailed, gqlerror.Errorf("operationName must name one of the document's operations"))
}

// eachField visits the fields of a selection through its fragments: those for
// the object, or all if it is nil, and those that included lets in, or all if it is nil.
func eachField(set ast.SelectionSet, object *Object, included func(ast.DirectiveList) bool, visit func(*ast.Field)) {
	enter := func(directives ast.DirectiveList, condition string) bool {
		return (included == nil || included(directives)) && (object == nil || object.is(condition))
	}
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			if enter(s.Directives, "") {
				visit(s)
			}
		case *ast.InlineFragment:
			if enter(s.Directives, s.TypeCondition) {
				eachField(s.SelectionSet, object, included, visit)
			}
		case *ast.FragmentSpread:
			if enter(s.Directives, s.Definition.TypeCondition) {
				eachField(s.Definition.SelectionSet, object, included, visit)
			}
		}
	}
}
