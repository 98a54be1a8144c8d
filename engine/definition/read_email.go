package definition

import (
	"strings"

	"github.com/routeslip/routeslip/engine/rule"
)

func (r *processReader) emailEvent(env *rule.Env, n *node) *EmailEvent {
	e := &EmailEvent{Subject: r.template(env, r.needs(n, "an email", "subject")), Body: r.template(env, n.get("body")), Summary: r.flag(n.get("summary"), false)}
	for _, item := range r.list(r.needs(n, "an email", "to")) {
		if to := r.template(env, item); to != nil {
			r.checkTexts(item, to)
			e.To = append(e.To, to)
		}
	}
	for _, item := range r.list(n.get("attach")) {
		if r.isText(item) {
			e.Attach = append(e.Attach, r.attachment(env, item))
		}
	}
	return e
}

// attachment reads the name of a datafield, or one ${…}.
func (r *processReader) attachment(env *rule.Env, n *node) Formula {
	source := n
	if !strings.Contains(n.Text, "${") {
		if r.fieldNamed(n) == nil {
			return nil
		}
		source = expressionAt(n, "data."+n.Text)
	}
	template := r.template(env, source)
	if template == nil {
		return nil
	}
	if x := template.Sole(); x == nil || x.Fits(AttachField.Type) != nil && x.Fits(AttachField.Item()) != nil {
		r.Add(n.pos, "%s is no File, and no list of them", n.Text)
	}
	return filled{template}
}
