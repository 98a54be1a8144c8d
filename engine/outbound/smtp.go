package outbound

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/textproto"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/wneessen/go-mail/smtp"
)

const smtpTimeout = 30 * time.Second

var smtpPorts = map[string]string{"smtp": "25", "smtps": "465"}

// relay is a Mailer that hands each mail to a server, on a connection of its
// own. It speaks the commands itself, because go-mail's Client gives up a mail
// as soon as one recipient is refused.
type relay struct {
	host, port     string
	implicitTLS    bool
	tls            *tls.Config
	user, password string
	from           *netmail.Address
}

// NewSMTP returns a Mailer for smtp://[user:pass@]host:port or smtps://….
// The first uses STARTTLS when it is offered, and demands it before it sends a
// password to another machine. No error holds the password.
func NewSMTP(rawURL, from string) (Mailer, error) {
	u, err := url.Parse(rawURL)
	// A path or query is most often the rest of a password that was not escaped.
	if err != nil || smtpPorts[u.Scheme] == "" || u.Hostname() == "" || len(u.Path) > 1 || u.RawQuery != "" || u.Fragment != "" {
		return nil, errors.New("the mail server must be smtp://[user:password@]host:port or smtps://…, with the password percent-encoded")
	}
	sender, err := netmail.ParseAddress(from)
	if err != nil {
		return nil, errors.New("the sender must be a mail address, such as routeslip@example.com")
	}
	password, _ := u.User.Password()
	return &relay{
		host: u.Hostname(), port: cmp.Or(u.Port(), smtpPorts[u.Scheme]),
		implicitTLS: u.Scheme == "smtps", tls: &tls.Config{ServerName: u.Hostname()},
		user: u.User.Username(), password: password, from: sender,
	}, nil
}

// Send delivers to every recipient whom the server accepts. It succeeds though
// some are refused for good. If one is only put off it fails, and the next
// attempt repeats the mail to the others under the same Message-ID.
func (r *relay) Send(ctx context.Context, m Mail) error {
	to := recipients(m.To)
	if len(to) == 0 {
		return &Permanent{errors.New("the mail has no recipient with a valid address")}
	}
	message, err := compose(m, r.from, to)
	if err != nil {
		return &Permanent{fmt.Errorf("writing the mail: %w", err)}
	}
	ctx, cancel := context.WithTimeout(ctx, smtpTimeout)
	defer cancel()
	if err = r.converse(ctx, to, message); err != nil && ctx.Err() != nil {
		return fmt.Errorf("waiting for the mail server: %w", ctx.Err())
	}
	return err
}

func (r *relay) converse(ctx context.Context, to []*netmail.Address, message []byte) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(r.host, r.port))
	if err != nil {
		return r.failure("reaching the mail server", err)
	}
	hangUp := func() { _ = conn.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()

	client, err := r.greet(conn)
	if err != nil {
		return r.failure("greeting the mail server", err)
	}
	defer func() { _ = client.Quit() }() // the mail's fate is known by then
	if err := r.signIn(client); err != nil {
		return r.failure("signing in to the mail server", err)
	}
	return r.deliver(client, to, message)
}

func (r *relay) greet(conn net.Conn) (*smtp.Client, error) {
	if r.implicitTLS {
		conn = tls.Client(conn, r.tls)
	}
	client, err := smtp.NewClient(conn, r.host)
	if err != nil {
		return nil, err
	}
	name, _ := os.Hostname()
	if err := client.Hello(cmp.Or(name, "localhost")); err != nil {
		return nil, err
	}
	if offered, _ := client.Extension("STARTTLS"); offered && !r.implicitTLS {
		return client, client.StartTLS(r.tls)
	}
	return client, nil
}

func (r *relay) signIn(client *smtp.Client) error {
	if r.user == "" && r.password == "" {
		return nil
	}
	if _, encrypted := client.TLSConnectionState(); !encrypted && !isLoopback(r.host) {
		return errors.New("it offers no STARTTLS, and a password is never sent in the clear")
	}
	_, offered := client.Extension("AUTH")
	var auth smtp.Auth
	switch mechanisms := strings.Fields(strings.ToUpper(offered)); {
	case slices.Contains(mechanisms, "PLAIN"):
		auth = smtp.PlainAuth("", r.user, r.password, r.host, true)
	case slices.Contains(mechanisms, "LOGIN"):
		auth = smtp.LoginAuth(r.user, r.password, r.host, true)
	case slices.Contains(mechanisms, "CRAM-MD5"):
		auth = smtp.CRAMMD5Auth(r.user, r.password)
	default:
		return errors.New("it offers none of PLAIN, LOGIN and CRAM-MD5")
	}
	err := client.Auth(auth)
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		return fmt.Errorf("it answered %d", reply.Code) // its words may echo what was sent
	}
	return err
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

func (r *relay) deliver(client *smtp.Client, to []*netmail.Address, message []byte) error {
	if err := client.Mail(envelope(r.from)); err != nil {
		return r.refusal("naming the sender", err)
	}
	var accepted bool
	var refused, putOff error
	for _, address := range to {
		switch err := client.Rcpt(envelope(address)); {
		case err == nil:
			accepted = true
		case isFinal(err):
			refused = r.refusal("naming the recipients", err)
		default:
			putOff = r.failure("naming a recipient", err)
		}
	}
	if !accepted {
		return cmp.Or(putOff, refused)
	}
	if err := transmit(client, message); err != nil {
		return r.refusal("sending the mail", err)
	}
	return putOff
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

// isFinal reports a 5xx reply. The 53x replies ask for authentication, which an
// administrator can still put right.
func isFinal(err error) bool {
	reply, ok := errors.AsType[*textproto.Error](err)
	return ok && reply.Code/100 == 5 && reply.Code/10 != 53
}

// refusal is a failure that is Permanent if the server's reply is final.
func (r *relay) refusal(doing string, err error) error {
	if isFinal(err) {
		return &Permanent{r.failure(doing, err)}
	}
	return r.failure(doing, err)
}

// failure keeps only the words of its cause, without the password.
func (r *relay) failure(doing string, err error) error {
	cause := err.Error()
	if r.password != "" {
		cause = strings.ReplaceAll(cause, r.password, "…")
	}
	return fmt.Errorf("%s: %s", doing, cause)
}
