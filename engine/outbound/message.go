package outbound

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	netmail "net/mail"
	"strings"
	"unicode"

	"github.com/wneessen/go-mail"
	"golang.org/x/net/idna"
)

// These keep each header within what servers take: lines of 998 bytes, which
// go-mail folds only at spaces, and some 100 KB together.
const (
	maxAddressBytes = 254
	maxNameLetters  = 200
	maxNamed        = 100
)

// parseAddress writes a domain in ASCII, which every server takes.
func parseAddress(text string) (*netmail.Address, error) {
	a, err := netmail.ParseAddress(strings.TrimSpace(text))
	if err != nil {
		return nil, err
	}
	if at := strings.LastIndexByte(a.Address, '@') + 1; !isASCII(a.Address[at:]) {
		domain, err := idna.Lookup.ToASCII(a.Address[at:])
		if err != nil {
			return nil, err
		}
		a.Address = a.Address[:at] + domain
	}
	if a.Name = Clip(a.Name, maxNameLetters); len(a.Address) > maxAddressBytes {
		return nil, errors.New("the address is too long")
	}
	return a, nil
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

// recipients returns each well-formed address once. The others count as refused.
func recipients(list []string) (to []*netmail.Address) {
	seen := map[string]bool{}
	for _, text := range list {
		if address, err := parseAddress(text); err == nil && !seen[address.Address] {
			seen[address.Address], to = true, append(to, address)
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
	if len(to) <= maxNamed {
		msg.ToMailAddress(to...)
	} else {
		msg.SetGenHeader("To", "undisclosed-recipients:;")
	}
	msg.Subject(strings.Join(strings.Fields(Line(m.Subject)), " ")) // a run of spaces could be folded into a blank line
	msg.SetGenHeader("Auto-Submitted", "auto-generated")            // no out-of-office replies
	if m.ID != "" {
		// Hashing makes any ID fit the header.
		hash := sha256.Sum256([]byte(m.ID))
		domain := from.Address[strings.LastIndexByte(from.Address, '@')+1:]
		msg.SetMessageIDWithValue(fmt.Sprintf("%x@%s", hash[:16], domain))
	}
	msg.SetBodyString(mail.TypeTextPlain, m.Body)
	for _, a := range m.Attachments {
		msg.AttachReadSeeker(a.Name, bytes.NewReader(a.Content), func(f *mail.File) {
			f.Header.Set("Content-Type", attachedType(a.ContentType)) // go-mail would add the name, on the same line
		})
	}
	var out bytes.Buffer
	_, err := msg.WriteTo(&out)
	return out.Bytes(), err
}

// attachedType keeps out the types that would give the mail another structure, and may not be sent as base64.
func attachedType(contentType string) string {
	if contentType == "" || strings.HasPrefix(contentType, "multipart/") || strings.HasPrefix(contentType, "message/") {
		return string(mail.TypeAppOctetStream)
	}
	return contentType
}
