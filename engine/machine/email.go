package machine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/outbound"
)

func (s *step) email(b *Branch, e *definition.EmailEvent) (err error) {
	mail := &outbound.Mail{ID: s.serial(s.NewID())}
	for _, template := range e.To {
		texts, err := s.texts(b, template, false)
		if err != nil {
			return err
		}
		for _, text := range texts {
			addresses := s.addresses(text)
			if addresses == nil {
				return fmt.Errorf("%s is no e-mail address, and no user or group with one", template.Source)
			}
			mail.To = append(mail.To, addresses...)
		}
	}
	if mail.To = slices.Compact(slices.Sorted(slices.Values(mail.To))); mail.To == nil {
		return errors.New("the mail has nobody to go to")
	}
	if mail.Subject, err = s.text(b, e.Subject); err != nil {
		return err
	}
	if mail.Attachments, err = s.enclosures(b, e.Attach); err != nil {
		return err
	}
	if mail.Body, err = s.text(b, e.Body); err == nil {
		s.Effects = append(s.Effects, Effect{Mail: mail, Summary: e.Summary})
	}
	return err
}

// addresses returns an address itself, or those of a principal's people.
func (s *step) addresses(text string) (addresses []string) {
	if address, err := directory.Email(text); err == nil && address != "" {
		return []string{address}
	}
	principal, _ := directory.Principal(text)
	for _, u := range s.Directory.Members(principal) {
		if u.Email != "" {
			addresses = append(addresses, u.Email)
		}
	}
	return addresses
}
