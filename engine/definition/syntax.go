package definition

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

const oddSpace = "%U looks like a space, but is none to YAML: type a space in its place"

// lineCauses are what a line that cannot be parsed often shows. The group marks the place.
var lineCauses = []struct {
	pattern *regexp.Regexp
	message string
}{
	{regexp.MustCompile(`^ *(?:- *)?(\t)`), "a tab cannot indent YAML: use spaces"},
	{regexp.MustCompile(`^(<{7}|={7}|>{7})`), "this is left from a merge conflict"},
	{regexp.MustCompile(`^(?:[^$]*?[\[{][^$]*?,|[^$]*?[\[{])[^"'#$]*?(\$\{)`), "inside [ ] or { }, a value with ${…} needs quotes"},
	{regexp.MustCompile(`^\s*(?:- +)?\w+(:)[^\s:][^:]*$`), "put a space after the colon"},
}

// remedies are added to the parser's messages that hold these words.
var remedies = [][2]string{
	{"mapping values are not allowed", `a value with ": " in it needs quotes, and keys of one level need the same indentation`},
	{"cannot start any token", "put a value that begins with @, ` or % in quotes"},
	{"escape", `within "…" a backslash is written \\, so use '…'`},
	{"hexadecimal", `within "…" a backslash is written \\, so use '…'`},
	{"unknown anchor", "an anchor must come earlier in the same document, and text that begins with * needs quotes"},
	{"alphabetic or numeric", "put a value that begins with * or & in quotes"},
	{"expected key", "check the indentation, and that nothing follows a closing quote or bracket"},
	{"expected '-'", "check the indentation, and that nothing follows a closing quote or bracket"},
	{"block sequence entries", "begin a list on a new line, and put a value that begins with - in quotes"},
}

// syntaxFault turns the parser's error into one that names the usual cause.
func (r *reader) syntaxFault(file File, err error) {
	wrong, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		wrong = &yaml.LoadError{Message: err.Error()}
	}
	at := Position{file.Name, max(wrong.Mark.Line, 1), max(wrong.Mark.Column, 1)}
	begun := Position{file.Name, wrong.ContextMark.Line, wrong.ContextMark.Column}
	switch control := bytes.IndexFunc(file.Content, isForbidden); {
	case strings.Contains(wrong.Message, "max depth"):
		r.Add(at, "%s", tooDeep)
		return
	case wrong.Stage == yaml.ReaderStage && control >= 0:
		c, _ := utf8.DecodeRune(file.Content[control:])
		r.Add(newCursor(file).position(control), "YAML cannot hold the control character %U: remove it", c)
		return
	case strings.Contains(wrong.ContextMsg, "quoted scalar") && strings.Contains(wrong.Message, "unexpected"):
		r.Add(begun, "this quote is not closed")
		return
	case strings.Contains(wrong.ContextMsg, "simple key"): // which is noticed on a later line
		at = begun
	}
	lines := []int{at.Line}
	if strings.Contains(wrong.Message, "mapping values") { // the line before may have been taken for text
		lines = append(lines, at.Line-1)
	}
	for _, line := range lines {
		if f, found := lineCause(file, line); found {
			r.Faults = append(r.Faults, f)
			return
		}
	}
	message := "invalid YAML: " + wrong.Message
	if strings.Contains(wrong.ContextMsg, "flow") && begun.Line > 0 && begun != at {
		message += fmt.Sprintf(" for the bracket at %d:%d", begun.Line, begun.Column)
	}
	for _, remedy := range remedies {
		if strings.Contains(wrong.Message, remedy[0]) {
			message += "; " + remedy[1]
			break
		}
	}
	r.Add(at, "%s", message)
}

func isForbidden(c rune) bool {
	return unicode.IsControl(c) && c != '\t' && c != '\n' && c != 0x85 || c == 0xfffe || c == 0xffff
}

// nearSpace finds one that is not ASCII where YAML needs one: in the indentation, or after a key.
var nearSpace = regexp.MustCompile(`^(?:[ -]*|[^"'#:]*:)([^\PZ ])`)

func lineCause(file File, number int) (_ Fault, found bool) {
	const longest = 10_000 // of what is searched
	text := newCursor(file).from(Position{file.Name, number, 1})
	line, _, _ := bytes.Cut(text[:min(len(text), longest)], []byte("\n"))
	at := func(offset int) Position { return Position{file.Name, number, utf8.RuneCount(line[:offset]) + 1} }
	if m := nearSpace.FindSubmatchIndex(line); m != nil {
		c, _ := utf8.DecodeRune(line[m[2]:])
		return Fault{at(m[2]), fmt.Sprintf(oddSpace, c)}, true
	}
	for _, cause := range lineCauses {
		if m := cause.pattern.FindSubmatchIndex(line); m != nil {
			return Fault{at(m[2]), cause.message}, true
		}
	}
	return Fault{}, false
}
