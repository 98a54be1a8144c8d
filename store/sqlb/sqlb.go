// Package sqlb builds statements. SQL text has a type of its own, so that a
// string from outside cannot become part of a statement by accident.
package sqlb

import (
	"strconv"
	"strings"
)

// SQL is trusted text. Only constants and this package should make it.
type SQL string

// Ident quotes a name.
func Ident(name string) SQL { return SQL(`"` + strings.ReplaceAll(name, `"`, `""`) + `"`) }

var literalEscapes = strings.NewReplacer(`\`, `\\`, `'`, `''`)

// Literal quotes text from a definition. A caller's values go through Args.
func Literal(text string) SQL {
	return SQL("E'" + literalEscapes.Replace(text) + "'")
}

// Int writes a number.
func Int(n int) SQL { return SQL(strconv.Itoa(n)) }

// Join puts a separator between parts.
func Join(parts []SQL, separator SQL) SQL {
	if len(parts) == 1 {
		return parts[0]
	}
	return Enclose("", parts, separator, "")
}

// Enclose is head + Join + tail, and copies the parts only once.
func Enclose(head SQL, parts []SQL, separator, tail SQL) SQL {
	size := len(head) + len(parts)*len(separator) + len(tail)
	for _, part := range parts {
		size += len(part)
	}
	var out strings.Builder
	out.Grow(size)
	out.WriteString(string(head))
	for i, part := range parts {
		if i > 0 {
			out.WriteString(string(separator))
		}
		out.WriteString(string(part))
	}
	out.WriteString(string(tail))
	return SQL(out.String())
}

// Args are the values of a statement's parameters.
type Args []any

// Bind adds a value and returns its parameter. A string may stand for any type.
func (a *Args) Bind(v any, as SQL) SQL {
	if *a == nil {
		*a = make(Args, 0, 8)
	}
	*a = append(*a, v)
	return "$" + Int(len(*a)) + "::" + as
}

var arrayEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// Array writes items as the text of a PostgreSQL array of any type.
func Array(items []string) string {
	out := append(make([]byte, 0, 64), '{')
	for i, item := range items {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, '"'), arrayEscapes.Replace(item)...), '"')
	}
	return string(append(out, '}'))
}

// Numbers writes numbers as the text of a PostgreSQL array.
func Numbers[T ~int64](numbers []T) string {
	out := append(make([]byte, 0, 2+20*len(numbers)), '{')
	for i, n := range numbers {
		if i > 0 {
			out = append(out, ',')
		}
		out = strconv.AppendInt(out, int64(n), 10)
	}
	return string(append(out, '}'))
}
