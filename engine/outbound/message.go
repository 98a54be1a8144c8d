package outbound

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	netmail "net/mail"
	"slices"
	"strings"

	"github.com/wneessen/go-mail"
)

// recipients returns each well-formed address once. The others count as refused.
func recipients(list []string) []*netmail.Address {
	var to []*netmail.Address
	for _, text := range list {
		address, err := netmail.ParseAddress(strings.TrimSpace(text))
		if err == nil && !slices.ContainsFunc(to, func(a *netmail.Address) bool { return a.Address == address.Address }) {
			to = append(to, address)
		}
	}
	return to
}

// envelope writes an address as SMTP commands take it: in angle brackets, with no name.
func envelope(a *netmail.Address) string { return (&netmail.Address{Address: a.Address}).String() }

// compose writes a mail with its headers.
func compose(m Mail, from *netmail.Address, to []*netmail.Address) ([]byte, error) {
	msg := mail.NewMsg(mail.WithNoDefaultUserAgent())
	msg.FromMailAddress(from)
	msg.ToMailAddress(to...)
	msg.Subject(oneLine(m.Subject))
	msg.SetGenHeader("Auto-Submitted", "auto-generated") // no out-of-office replies
	if m.ID != "" {
		// Hashing makes any ID fit the header.
		hash := sha256.Sum256([]byte(m.ID))
		domain := from.Address[strings.LastIndexByte(from.Address, '@')+1:]
		msg.SetMessageIDWithValue(fmt.Sprintf("%x@%s", hash[:16], domain))
	}
	msg.SetBodyString(mail.TypeTextPlain, m.Body)
	for _, a := range m.Attachments {
		msg.AttachReadSeeker(a.Name, bytes.NewReader(a.Content), mail.WithFileContentType(attachedType(a.ContentType)))
	}
	var out bytes.Buffer
	_, err := msg.WriteTo(&out)
	return out.Bytes(), err
}

// attachedType keeps out the types that would give the mail another structure, and may not be sent as base64.
func attachedType(contentType string) mail.ContentType {
	if strings.HasPrefix(contentType, "multipart/") || strings.HasPrefix(contentType, "message/") {
		return mail.TypeAppOctetStream
	}
	return mail.ContentType(contentType)
}
