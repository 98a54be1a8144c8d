package importer

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/routeslip/routeslip/engine/definition"
)

// maxName is the length after which a name takes no more words.
const maxName = 40

var (
	identifier = regexp.MustCompile(`^[A-Za-z]\w{0,79}$`)
	latinWord  = regexp.MustCompile(`[A-Za-z0-9]+`)
	// generatedID matches the ids that tools make up.
	generatedID = regexp.MustCompile(`\d.*\d|_\d|^_|^\d`)
	bpmnSuffix  = regexp.MustCompile(`(?i)(\.(bpmn\d*|xml))+$`)
	ligatures   = strings.NewReplacer("ß", "ss", "æ", "ae", "Æ", "Ae", "œ", "oe", "ø", "o", "Ø", "O", "ł", "l", "Ł", "L", "đ", "d", "Đ", "D", "ı", "i", "'", "", "’", "")
)

// pascal makes a name of the Latin words in a text, or returns "" if those are not most of it.
func pascal(text string) string {
	latin, other := 0, 0
	plain := strings.Map(func(c rune) rune {
		switch {
		case unicode.Is(unicode.Mn, c):
			return -1
		case unicode.IsLetter(c) && c > unicode.MaxASCII:
			other++
		case unicode.IsLetter(c):
			latin++
		}
		return c
	}, norm.NFD.String(ligatures.Replace(text)))
	name := ""
	for _, word := range latinWord.FindAllString(plain, maxName) {
		if name != "" && len(name)+len(word) > maxName {
			break
		}
		name += definition.UpperFirst(word[:min(len(word), maxName)])
	}
	if latin <= other {
		return ""
	}
	if name[0] <= '9' {
		return "N" + name
	}
	return name
}

// camel is pascal for the names of fields and actions.
func camel(text string) string {
	if text == strings.ToUpper(text) {
		text = strings.ToLower(text)
	}
	if name := pascal(text); name != "" {
		return definition.LowerFirst(name)
	}
	return ""
}

// nameFor makes a name of a label or, failing that, of an id that a person chose.
func nameFor(label string, el *element, otherwise string) string {
	id := el.Get("id")
	if generatedID.MatchString(id) {
		id = ""
	}
	return cmp.Or(pascal(label), pascal(id), otherwise)
}

// namer hands out names that differ in more than their letter case.
type namer map[string]bool

func namerWithout(taken string) namer {
	n := namer{}
	for name := range strings.FieldsSeq(taken) {
		n[strings.ToLower(name)] = true
	}
	return n
}

func (n namer) take(wanted string) string {
	name, gap := wanted, ""
	if unicode.IsDigit(rune(wanted[len(wanted)-1])) {
		gap = "_"
	}
	for i := 2; n[strings.ToLower(name)]; i++ {
		name = fmt.Sprint(wanted, gap, i)
	}
	n[strings.ToLower(name)] = true
	return name
}

// Names that the API or CEL keeps for itself.
const (
	reservedClients = `Task Event Filter Order Connection Edge TaskFilter TaskOrder TaskConnection TaskEdge Start Create Update
		StartInput CreateInput UpdateInput GroupBy ReportRow ReportKey ReportSum ReportAvg ReportMin ReportMax`
	reservedFields = `id true false null in as break const continue else for function if import let loop package namespace return var void while`
)

func (f *file) processName(p *process) string {
	if id := p.el.Get("id"); f.native && identifier.MatchString(id) {
		return f.types.take(id)
	}
	file := bpmnSuffix.ReplaceAllString(filepath.Base(f.Name), "")
	return f.typeName(nameFor(p.label, p.el, cmp.Or(pascal(nameOf(f.root)), pascal(file), "Imported")), "process: %s\nactivities: { A: {} }", "Process")
}

// typeName takes a name for a kind of document, with a suffix if the API has that name already.
func (f *file) typeName(name, document, suffix string) string {
	if f.Check(fmt.Sprintf(document, name)) != nil {
		name = strings.TrimPrefix(name, "Routeslip") + suffix
	}
	return f.types.take(name)
}
