package definition

import (
	"maps"
	"net/mail"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition/format"
)

const mailData = `
from: { type: String, description: "The address in the mail's From, which anyone can forge." }
to: String
subject: String
text: String
attachments: { type: File, list: true }`

// Inbound is how an event can arrive from outside. Empty texts stand for ways that are closed.
type Inbound struct {
	// Secret names the one that signs its webhooks.
	Secret string
	// Address is where its mail is sent, in lower case.
	Address string
	// Automatic lets in mail that says it is from a program, if it is no reply.
	Automatic bool

	addressAt Position
}

// EventAt returns the event that mail to an address raises, or nil.
func (b *Bus) EventAt(address string) *EventType {
	for _, e := range b.Events {
		if address != "" && e.Inbound.Address == strings.ToLower(address) {
			return e
		}
	}
	return nil
}

func (r *reader) inbound(doc *node, e *EventType) (in Inbound) {
	r.valued(doc, "webhook", "mail")
	if n := doc.get("webhook"); n != nil {
		secret := r.needs(r.object(n, keysOf[format.Webhook]("webhook")), "a webhook", "secret")
		if in.Secret = r.text(secret); r.isText(secret) && (!identifier.MatchString(in.Secret) || strings.HasPrefix(in.Secret, "whsec_")) {
			r.Add(secret.pos, "secret must be a name, such as erp for the node's variable ROUTESLIP_SECRET_ERP, and not the secret itself")
		}
	}
	if n := doc.get("mail"); n != nil {
		if to := r.needs(r.object(n, keysOf[format.Mailbox]("mail")), "mail", "to"); r.isText(to) {
			if parsed, err := mail.ParseAddress(to.Text); err != nil || parsed.Address != to.Text {
				r.Add(to.pos, "%q must be a bare address, such as invoices@example.com", to.Text)
			}
			in.Address, in.addressAt = strings.ToLower(to.Text), to.pos
		}
		in.Automatic = r.flag(n.get("automatic"), false)
		r.addMailData(e, n.pos)
	}
	return in
}

// addMailData leaves the fields that the event declares itself, to check them.
func (r *reader) addMailData(e *EventType, at Position) {
	ofMail, _ := r.fields(builtIn(mailData, at), eventFieldKeys)
	for _, f := range e.Fields() {
		if given := ofMail.Get(f.Name); given != nil && (given.Kind != f.Kind || given.List != f.List) {
			r.Add(f.Pos, "with mail, %s must be %s", f.Name, given.Type)
		} else if given == nil && f.Required && f.Initial == nil {
			r.Add(f.Pos, "no mail has %s, so it cannot be required without a default", f.Name)
		}
	}
	for _, f := range ofMail {
		if e.Fields().Get(f.Name) == nil {
			e.Newest.Fields = append(e.Newest.Fields, f)
		}
	}
	e.Lineage = NewLineage(e.Versions)
}

func (r *reader) checkInbound(b *Bus) {
	taken := map[string]*EventType{}
	for _, name := range slices.Sorted(maps.Keys(b.Events)) {
		in := b.Events[name].Inbound
		if other := taken[in.Address]; other != nil && in.Address != "" {
			r.Add(in.addressAt, "mail to %s already raises %s, at %s", in.Address, other.Title, other.Inbound.addressAt)
		}
		taken[in.Address] = b.Events[name]
	}
}
