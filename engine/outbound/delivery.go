package outbound

import (
	"errors"
	"fmt"
	"log/slog"
	netmail "net/mail"
	"net/textproto"
	"slices"
	"strconv"

	"github.com/wneessen/go-mail/smtp"
)

// delivery is one attempt to hand a message over, in as many transactions as the server needs.
type delivery struct {
	*relay
	message []byte
	// waiting have yet to be named to the server. settled is as in Mail.
	waiting []*netmail.Address
	settled []string
	// The last reply of each kind to a recipient.
	refused, putOff error
	delivered       bool
}

func newDelivery(r *relay, message []byte, to []*netmail.Address, settled []string) *delivery {
	d := &delivery{relay: r, message: message, settled: slices.Clone(settled)}
	done := map[string]bool{}
	for _, address := range settled {
		done[address] = true
	}
	d.waiting = slices.DeleteFunc(to, func(a *netmail.Address) bool { return done[a.Address] })
	return d
}

func (d *delivery) run(client *smtp.Client) error {
	_, size := client.Extension("SIZE")
	if most, _ := strconv.Atoi(size); most > 0 && len(d.message) > most { // some servers hang up rather than say so
		return &Permanent{fmt.Errorf("the mail has %d bytes, and the mail server takes %d", len(d.message), most)}
	}
	// go-mail asks for SMTPUTF8 whenever it is offered, and a relay may then bounce what the next server would take.
	client.SkipSMTPUTF8(isASCII(string(d.message)) && !slices.ContainsFunc(d.waiting, func(a *netmail.Address) bool { return !isASCII(a.Address) }))
	for len(d.waiting) > 0 {
		if err := d.transact(client); err != nil {
			return err
		}
	}
	if d.putOff == nil && d.refused != nil && !d.delivered {
		return &Permanent{d.refused}
	}
	if d.refused != nil {
		slog.Warn("a mail was refused for some of its recipients", "error", d.refused)
	}
	return d.putOff
}

func (d *delivery) transact(client *smtp.Client) error {
	// A refused sender is the fault of a setting, which an administrator can still put right.
	if err := client.Mail(envelope(d.from)); err != nil {
		return d.failure("naming the sender", err)
	}
	accepted, err := d.nameRecipients(client)
	if accepted == nil || err != nil {
		return err
	}
	if err := transmit(client, d.message); isFinal(err) {
		return &Permanent{d.failure("sending the mail", err)}
	} else if err != nil {
		return d.failure("sending the mail", err)
	}
	d.settled, d.delivered = append(d.settled, accepted...), true
	return nil
}

// nameRecipients goes on until none waits, or the server has had enough for one transaction.
func (d *delivery) nameRecipients(client *smtp.Client) (accepted []string, _ error) {
	for ; len(d.waiting) > 0; d.waiting = d.waiting[1:] {
		address := d.waiting[0]
		err := client.Rcpt(envelope(address))
		switch code := replyCode(err); {
		case err == nil:
			accepted = append(accepted, address.Address)
		case code == 0 || code == 421: // the connection has ended
			return nil, d.failure("naming a recipient", err)
		case (code == 452 || code == 552) && accepted != nil: // too many, by RFC 5321, 4.5.3.1.10
			return accepted, nil
		case isFinal(err):
			d.settled, d.refused = append(d.settled, address.Address), d.failure("naming a recipient", err)
		default:
			d.putOff = d.failure("naming a recipient", err)
		}
	}
	return accepted, nil
}

func transmit(client *smtp.Client, message []byte) error {
	w, err := client.Data()
	if err != nil {
		return err
	}
	if _, err := w.Write(message); err != nil {
		return err
	}
	return w.Close()
}

// replyCode returns 0 for an error that is no reply.
func replyCode(err error) int {
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		return reply.Code
	}
	return 0
}

// isFinal reports a 5xx reply. The 53x replies ask for authentication, which an
// administrator can still put right.
func isFinal(err error) bool {
	code := replyCode(err)
	return code/100 == 5 && code/10 != 53
}
