package graph

import (
	"crypto/rand"
	_ "embed"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/graph/apierror"
)

// inputPrefix keeps datafields apart from the form's own values.
const inputPrefix = "data."

//go:embed link_page.html
var linkPageText string

var linkTemplate = template.Must(template.New("link").Funcs(template.FuncMap{
	"words":  words,
	"nameOf": func(i machine.Input) string { return inputPrefix + i.Name },
	"choices": func(i machine.Input) []string {
		if i.Kind == value.Boolean {
			return []string{"true", "false"}
		}
		return i.Values
	},
}).Parse(linkPageText))

var (
	plainName = regexp.MustCompile(`^[a-z][a-zA-Z\d_]*$`)
	wordGap   = regexp.MustCompile(`([a-z\d])(?:([A-Z])|_+)`)
)

// words makes "Needed by" of a name such as neededBy, and leaves a label as it is.
func words(label string) string {
	if !plainName.MatchString(label) {
		return label
	}
	return definition.UpperFirst(strings.ToLower(wordGap.ReplaceAllString(label, "$1 $2")))
}

// linkPage is what a link in a mail shows: a Message, or a Proposal to confirm.
type linkPage struct {
	status                  int
	Title, Message, Problem string
	User, Task, Nonce       string
	Unsubscribe             bool
	Typed                   url.Values
	*machine.Proposal
}

func (p *linkPage) write(w http.ResponseWriter) {
	p.Nonce = rand.Text()
	guardPage(w, "default-src 'none'; img-src 'self'; style-src 'nonce-"+p.Nonce+"'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'")
	w.WriteHeader(p.status)
	_ = linkTemplate.Execute(w, p) // the client may have gone
}

// explain returns the status of an error, and a sentence that its user may read.
func explain(err error) (status int, sentence string) {
	if errors.Is(err, world.ErrSignedOut) {
		return http.StatusForbidden, "This link no longer works, because its user is disabled."
	}
	shown := apierror.Present(err)
	code, _ := shown.Extensions["code"].(string)
	if sentence = strings.TrimSuffix(shown.Message, ".") + "."; shown.Extensions["field"] == nil && fault.Code(code) != fault.BadInput {
		sentence = definition.UpperFirst(sentence)
	}
	if fault.Code(code) == fault.Conflict { // the link is used up
		return http.StatusGone, sentence
	}
	return apierror.Status(shown), sentence
}

func refusalPage(err error) *linkPage {
	p := &linkPage{Title: "This link cannot be used"}
	p.status, p.Message = explain(err)
	return p
}
