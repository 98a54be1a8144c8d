// Package smtptest runs a real SMTP server on loopback, for tests.
package smtptest

import (
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"
)

// MaxBytes is the size of the largest mail that a Server takes.
const MaxBytes = 40 << 20

// Message is a mail as received, decoded.
type Message struct {
	// To holds the recipients whom the server accepted.
	To []string
	// Body has \n between its lines, and no line break after the last.
	Subject, Body string
	// Files holds the content of each attachment, by its name.
	Files map[string]string
	// UTF8 is set if the sender asked for SMTPUTF8.
	UTF8 bool
}

// Server accepts every mail, without a password. It holds senders to the least that
// RFC 5321 asks of a server: 100 recipients at a time, and lines of 1,000 bytes.
type Server struct {
	URL string
	// Received has each mail before its sender hears of success. While 1,000
	// are unread, the server answers 452.
	Received chan Message

	down atomic.Bool
	busy sync.Map
}

// Start runs a server until the test ends.
func Start(t testing.TB) *Server {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	s := &Server{URL: "smtp://" + listener.Addr().String(), Received: make(chan Message, 1000)}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &session{server: s}, nil }))
	server.MaxRecipients, server.MaxLineLength, server.MaxMessageBytes, server.EnableSMTPUTF8 = 100, 1000, MaxBytes, true
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		_ = server.Serve(listener)
	}()
	t.Cleanup(func() {
		_ = server.Close()
		_ = listener.Close() // Serve may not have taken it over yet
		<-stopped
	})
	return s
}

// Down makes the server answer 421 to every mail, until it is called with false.
func (s *Server) Down(down bool) { s.down.Store(down) }

// Busy makes the server answer 450 to a recipient, until it is called with false.
func (s *Server) Busy(address string, busy bool) { s.busy.Store(address, busy) }

type session struct {
	utf8   bool
	server *Server
	to     []string
}

func (s *session) Reset()      { s.to = nil }
func (*session) Logout() error { return nil }

func (s *session) Mail(_ string, options *smtp.MailOptions) error {
	s.utf8 = options.UTF8
	if s.server.down.Load() {
		return &smtp.SMTPError{Code: 421, Message: "service not available"}
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	if busy, _ := s.server.busy.Load(to); busy == true {
		return &smtp.SMTPError{Code: 450, Message: "try later"}
	}
	s.to = append(s.to, to)
	return nil
}

func (s *session) Data(r io.Reader) error {
	m, err := decode(r)
	if err != nil {
		return err
	}
	m.To, m.UTF8 = s.to, s.utf8
	select {
	case s.server.Received <- m:
		return nil
	default:
		return &smtp.SMTPError{Code: 452, Message: "too many unread mails"}
	}
}

func decode(r io.Reader) (Message, error) {
	raw, err := mail.ReadMessage(r)
	if err != nil {
		return Message{}, err
	}
	subject, err := new(mime.WordDecoder).DecodeHeader(raw.Header.Get("Subject"))
	if err != nil {
		return Message{}, err
	}
	if _, params, _ := mime.ParseMediaType(raw.Header.Get("Content-Type")); params["boundary"] != "" {
		return decodeParts(subject, multipart.NewReader(raw.Body, params["boundary"]))
	}
	if strings.EqualFold(raw.Header.Get("Content-Transfer-Encoding"), "quoted-printable") {
		raw.Body = quotedprintable.NewReader(raw.Body)
	}
	body, err := io.ReadAll(raw.Body)
	return Message{Subject: subject, Body: lines(body)}, err
}

func lines(body []byte) string {
	return strings.TrimSuffix(strings.ReplaceAll(string(body), "\r\n", "\n"), "\n")
}

func decodeParts(subject string, parts *multipart.Reader) (Message, error) {
	m := Message{Subject: subject, Files: map[string]string{}}
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return m, nil
		} else if err != nil {
			return m, err
		}
		name, _ := new(mime.WordDecoder).DecodeHeader(part.FileName())
		var content []byte
		if name == "" {
			content, err = io.ReadAll(part)
			m.Body = lines(content)
		} else {
			content, err = io.ReadAll(base64.NewDecoder(base64.StdEncoding, part))
			m.Files[name] = string(content)
		}
		if err != nil {
			return m, err
		}
	}
}
