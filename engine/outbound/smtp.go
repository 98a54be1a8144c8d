package outbound

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/wneessen/go-mail/smtp"
)

const (
	// MailTimeout bounds an attempt. A server may take minutes over a large mail, and one that is left too early gets it twice.
	MailTimeout = 10 * time.Minute
	// greetingTimeout bounds all that comes before the mail.
	greetingTimeout = 30 * time.Second
)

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
	sender, err := parseAddress(from)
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
// some are refused for good. If it fails once some are settled, the error is Partial.
func (r *relay) Send(ctx context.Context, m Mail) error {
	to := recipients(m.To)
	if len(to) == 0 {
		return &Permanent{errors.New("the mail has no recipient with a valid address")}
	}
	message, err := compose(m, r.from, to)
	if err != nil {
		return &Permanent{fmt.Errorf("writing the mail: %w", err)}
	}
	ctx, cancel := context.WithTimeout(ctx, MailTimeout)
	defer cancel()
	d := newDelivery(r, message, to, m.Settled)
	if err = r.converse(ctx, d); err != nil && ctx.Err() != nil {
		err = fmt.Errorf("waiting for the mail server: %w", ctx.Err())
	}
	if err != nil && len(d.settled) > len(m.Settled) {
		return &Partial{d.settled, err}
	}
	return err
}

func (r *relay) converse(ctx context.Context, d *delivery) error {
	ready := time.Now().Add(greetingTimeout)
	conn, err := (&net.Dialer{Deadline: ready}).DialContext(ctx, "tcp", net.JoinHostPort(r.host, r.port))
	if err != nil {
		return r.failure("reaching the mail server", err)
	}
	hangUp := func() { _ = conn.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()

	_ = conn.SetDeadline(ready) // a broken connection fails its next use
	client, err := r.greet(conn)
	if err != nil {
		return r.failure("greeting the mail server", err)
	}
	defer func() { // the mail's fate is known by then
		_ = conn.SetDeadline(time.Now().Add(time.Second))
		_ = client.Quit()
	}()
	if err := r.signIn(client); err != nil {
		return r.failure("signing in to the mail server", err)
	}
	_ = conn.SetDeadline(time.Time{})
	return d.run(client)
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
	if code := replyCode(err); code != 0 {
		return fmt.Errorf("it answered %d", code) // its words may echo what was sent
	}
	return err
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// failure keeps only the words of its cause, without the password.
func (r *relay) failure(doing string, err error) error {
	cause := err.Error()
	if r.password != "" {
		cause = strings.ReplaceAll(cause, r.password, "…")
	}
	return fmt.Errorf("%s: %s", doing, cause)
}
