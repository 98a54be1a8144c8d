package rule

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/routeslip/routeslip/engine/value"
)

// Template is text in which ${expression} is filled in. $${ stands for ${.
type Template struct {
	Source string
	// Reads lists the fields of `data` that it uses.
	Reads []string

	texts []string // one more than exprs, which stand between them
	exprs []*Expr
}

// Template checks a template. It returns every fault that it finds.
func (e *Env) Template(source string) (*Template, []*Error) {
	t := &Template{Source: source}
	var faults []*Error
	var literal strings.Builder
	for rest, offset := source, 0; ; {
		text, after, found := strings.Cut(rest, "${")
		literal.WriteString(text)
		if rest, offset = after, offset+utf8.RuneCountInString(text)+2; !found {
			break
		}
		if strings.HasSuffix(text, "$") {
			literal.WriteByte('{')
			continue
		}
		end := closingBrace(rest)
		if end < 0 {
			return nil, append(faults, &Error{Offset: offset - 2, Message: "${ is not closed by }"})
		}
		x, inner := e.Compile(rest[:end])
		for _, f := range inner {
			faults = append(faults, &Error{Offset: offset + f.Offset, Message: f.Message})
		}
		if x != nil {
			t.exprs, t.texts, t.Reads = append(t.exprs, x), append(t.texts, literal.String()), append(t.Reads, x.Reads...)
			literal.Reset()
		}
		rest, offset = rest[end+1:], offset+utf8.RuneCountInString(rest[:end+1])
	}
	t.texts = append(t.texts, literal.String())
	if faults != nil {
		return nil, faults
	}
	return t, nil
}

// closingBrace finds the } that ends an expression, passing over its own
// braces and strings. It returns -1 if there is none.
func closingBrace(text string) int {
	depth, quote := 0, byte(0)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '{':
			depth++
		case c == '}':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}

// Constant returns the text of a template that has no expression.
func (t *Template) Constant() (text string, ok bool) { return t.texts[0], len(t.exprs) == 0 }

// Sole returns the expression of a template that is one ${…} and nothing else, or nil.
func (t *Template) Sole() *Expr {
	if len(t.exprs) == 1 && t.texts[0] == "" && t.texts[1] == "" {
		return t.exprs[0]
	}
	return nil
}

// Text fills in the template. An empty value shows as nothing.
func (t *Template) Text(scope Scope) (string, error) {
	return t.fill(scope, func(_ *Expr, v any) (string, error) { return value.Text(v), nil })
}

// Complete fills in a template that has no meaning with a part missing.
func (t *Template) Complete(scope Scope) (string, error) {
	return t.fill(scope, func(x *Expr, v any) (string, error) {
		if v == nil {
			return "", fmt.Errorf("%s is empty", x.Source)
		}
		return value.Text(v), nil
	})
}

// URL fills in an address. Values are percent-encoded, so that they cannot
// change its structure; a sole expression is the whole address.
func (t *Template) URL(scope Scope) (string, error) {
	if t.Sole() == nil {
		return t.fill(scope, func(_ *Expr, v any) (string, error) {
			return escape(v), nil
		})
	}
	text, err := t.Text(scope)
	if err != nil || text == "" {
		return "", err
	}
	if u, err := url.Parse(text); err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return "", errors.New(t.Source + " is not an http or https address")
	}
	return text, nil
}

func escape(v any) string {
	text := value.Text(v)
	if strings.Trim(text, ".") == "" { // which would climb a path
		return strings.ReplaceAll(text, ".", "%2E")
	}
	return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
}

// Prefix returns the text before the first expression.
func (t *Template) Prefix() string { return t.texts[0] }

// Address fills in the address of a request. Values are percent-encoded, but
// for one that begins it, and for trusted ones within its host. fixed reports
// that only the text and the trusted names have chosen the host.
func (t *Template) Address(scope Scope, trusted ...string) (address string, fixed bool, err error) {
	address, fixed = t.texts[0], true
	for i, x := range t.exprs {
		v, err := x.Eval(scope)
		if err == nil && v == nil {
			err = fmt.Errorf("%s is empty", x.Source)
		}
		if err != nil {
			return "", false, err
		}
		text, inHost := escape(v), !PastHost(address)
		trust := !slices.ContainsFunc(x.Names, func(name string) bool { return !slices.Contains(trusted, name) })
		if address == "" || inHost && trust {
			text = value.Text(v)
		}
		address, fixed = address+text+t.texts[i+1], fixed && (trust || !inHost)
	}
	return address, fixed, nil
}

// PastHost reports whether nothing that is added to an address can change its host.
func PastHost(address string) bool {
	_, rest, _ := strings.Cut(address, "://")
	return strings.ContainsAny(rest, "/?#")
}

func (t *Template) fill(scope Scope, show func(*Expr, any) (string, error)) (string, error) {
	out := t.texts[0]
	for i, x := range t.exprs {
		v, err := x.Eval(scope)
		if err != nil {
			return "", err
		}
		shown, err := show(x, v)
		if err != nil {
			return "", err
		}
		out += shown + t.texts[i+1]
	}
	return out, value.CheckText(out)
}
