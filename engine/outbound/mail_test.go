package outbound

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http/httptest"
	netmail "net/mail"
	"strconv"
	"strings"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/outbound/smtptest"
)

func mailer(t *testing.T, rawURL string) *relay {
	t.Helper()
	m, err := NewSMTP(rawURL, "Routeslip <slip@example.com>")
	require.NoError(t, err)
	return m.(*relay)
}

// picky is a session that demands a password, and answers a recipient such as
// 550@example.com with that code. It reports the header of what it accepts.
type picky struct {
	signedIn bool
	headers  chan netmail.Header
}

func (*picky) Reset()                   {}
func (*picky) Logout() error            { return nil }
func (*picky) AuthMechanisms() []string { return []string{sasl.Plain} }

func (p *picky) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, _, password string) error {
		if p.signedIn = password == "right"; !p.signedIn {
			return &smtp.SMTPError{Code: 535, Message: "not " + password}
		}
		return nil
	}), nil
}

func (p *picky) Mail(from string, _ *smtp.MailOptions) error {
	if !p.signedIn {
		return &smtp.SMTPError{Code: 530, Message: "sign in first"}
	}
	return p.Rcpt(from, nil)
}

func (*picky) Rcpt(to string, _ *smtp.RcptOptions) error {
	if code, _ := strconv.Atoi(to[:3]); code != 0 {
		return &smtp.SMTPError{Code: code, Message: "no"}
	}
	return nil
}

func (p *picky) Data(r io.Reader) error {
	m, err := netmail.ReadMessage(r)
	if err != nil || m.Header.Get("Subject") == "spam" {
		return &smtp.SMTPError{Code: 554, Message: "no"}
	}
	p.headers <- m.Header
	return nil
}

// startPicky returns a mailer for a server that takes passwords only over TLS.
func startPicky(t *testing.T, scheme string) (*relay, chan netmail.Header) {
	t.Helper()
	certified := httptest.NewTLSServer(nil)
	certified.Close()
	headers := make(chan netmail.Header, 10)
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &picky{headers: headers}, nil }))
	server.TLSConfig = &tls.Config{Certificates: certified.TLS.Certificates}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	if scheme == "smtps" {
		listener = tls.NewListener(listener, server.TLSConfig)
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	r := mailer(t, scheme+"://me:right@"+listener.Addr().String())
	r.tls.RootCAs = x509.NewCertPool()
	r.tls.RootCAs.AddCert(certified.Certificate())
	return r, headers
}

func TestTextStaysText(t *testing.T) {
	server := smtptest.Start(t)
	r := mailer(t, server.URL)
	m := Mail{
		To:      []string{"Zoë <zoe@example.com>", "bob@example.com\r\nBcc: eve@example.com", "zoe@example.com"},
		Subject: "€ 5\r\nBcc: eve@example.com", Body: "één\n.\n" + strings.Repeat("a=b", 500),
	}
	server.Down(true)
	err := r.Send(t.Context(), m)
	require.ErrorContains(t, err, "421")
	require.False(t, isPermanent(err))

	server.Down(false)
	require.NoError(t, r.Send(t.Context(), m))
	require.Equal(t, smtptest.Message{To: []string{"zoe@example.com"}, Subject: "€ 5 Bcc: eve@example.com", Body: m.Body}, <-server.Received)
}

func TestRefusals(t *testing.T) {
	const good, gone, busy = "bob@example.com", "550@example.com", "450@example.com"
	for _, scheme := range []string{"smtp", "smtps"} {
		r, headers := startPicky(t, scheme)
		send := func(subject string, to ...string) error {
			return r.Send(t.Context(), Mail{ID: "mail 1", To: to, Subject: subject})
		}
		require.NoError(t, send("hello", gone, good))
		require.True(t, isPermanent(send("hello", gone)))
		require.True(t, isPermanent(send("hello", "no address")))
		require.True(t, isPermanent(send("spam", good)))
		passing := []error{send("hello", busy, good), send("hello", gone, busy)}
		r.from.Address = gone
		passing = append(passing, send("hello", good))
		r.from.Address = good
		require.Len(t, headers, 2)
		require.Equal(t, (<-headers).Get("Message-ID"), (<-headers).Get("Message-ID"))

		r.password = "hunter2"
		passing = append(passing, send("hello", good))
		r.user, r.password = "", ""
		passing = append(passing, send("hello", good))
		for _, err := range passing {
			require.Error(t, err)
			require.False(t, isPermanent(err), err)
		}
		require.NotContains(t, errors.Join(passing...).Error(), "hunter2")
	}
}

func TestAPasswordForAnotherMachineNeedsTLS(t *testing.T) {
	conn, err := net.Dial("tcp", strings.TrimPrefix(smtptest.Start(t).URL, "smtp://"))
	require.NoError(t, err)
	defer func() { _ = conn.Close() }()
	r := mailer(t, "smtp://me:hunter2@mail.example") // only a name: the connection is to our own server
	client, err := r.greet(conn)
	require.NoError(t, err)
	require.ErrorContains(t, r.signIn(client), "STARTTLS")
}

func TestBadSettingsAreRefusedWithoutThePassword(t *testing.T) {
	for _, rawURL := range []string{"http://me:hunter2@mail.example", "smtp://me:hunter2%@mail.example", "smtp://me:1/hunter2@mail.example"} {
		_, err := NewSMTP(rawURL, "slip@example.com")
		require.Error(t, err)
		require.NotContains(t, err.Error(), "hunter2")
	}
	_, err := NewSMTP("smtp://mail.example", "slip")
	require.Error(t, err)
}

func TestCatcherKeepsTheNewest(t *testing.T) {
	shown := 0
	c := Catcher{Show: func(Mail) { shown++ }}
	for i := range 1001 {
		require.NoError(t, c.Send(t.Context(), Mail{ID: strconv.Itoa(i)}))
	}
	caught := c.Caught()
	require.Equal(t, 1001, shown)
	require.Len(t, caught, 1000)
	require.Equal(t, []string{"1000", "1"}, []string{caught[0].ID, caught[999].ID})
}
