package graph

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/emersion/go-smtp"
	"golang.org/x/net/netutil"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/inbound"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/graph/apierror"
	"github.com/routeslip/routeslip/graph/telemetry"
	"github.com/routeslip/routeslip/smartobjects"
)

const (
	maxMailBytes       = 25 << 20
	maxMailConnections = 100
	// mailTimeout bounds each command, and the whole content of a mail.
	mailTimeout = 5 * time.Minute
)

// takeMail raises events for the mail that arrives on a listener, which may be nil.
func (s *Server) takeMail(listener net.Listener) (stop func()) {
	if listener == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(context.Background())
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) {
		return &mailSession{ctx: ctx, gateway: s.gateway}, nil
	}))
	server.Domain, _ = os.Hostname()
	server.MaxMessageBytes, server.MaxLineLength, server.MaxRecipients = min(maxMailBytes, s.gateway.Files.MaxBytes), inbound.MaxTextBytes, 100
	server.ReadTimeout, server.WriteTimeout, server.EnableSMTPUTF8 = mailTimeout, mailTimeout, true
	server.ErrorLog = telemetry.Reports("a connection that brought mail failed")
	if s.certificate != nil {
		server.TLSConfig = s.certificate.Config() // for STARTTLS
	}
	listener = netutil.LimitListener(listener, maxMailConnections)
	s.following.Go(func() {
		if err := server.Serve(listener); err != nil && !errors.Is(err, net.ErrClosed) {
			slog.Error("no more mail is taken", "error", err)
		}
	})
	return func() {
		_ = listener.Close() // the server may not know of it yet
		_ = server.Close()
		cancel()
	}
}

// mailSession is one connection. Nothing that it is told signs anyone in, and it sends nothing on.
type mailSession struct {
	ctx     context.Context
	gateway smartobjects.Gateway

	mu     sync.Mutex // a chunked mail is read while commands go on
	sender string
	events []*definition.EventType
}

func (m *mailSession) Reset()        { _ = m.Mail("", nil) }
func (m *mailSession) Logout() error { return nil }

func (m *mailSession) Mail(from string, _ *smtp.MailOptions) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sender, m.events = from, nil
	return nil
}

func (m *mailSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	event, err := m.gateway.Store.FindEvent(m.ctx, func(b *definition.Bus) *definition.EventType { return b.EventAt(to) })
	if event == nil {
		return mailReply(cmp.Or(err, error(fault.New(fault.NotFound, "there is no such recipient here"))))
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if !slices.ContainsFunc(m.events, func(e *definition.EventType) bool { return e.Title == event.Title }) {
		m.events = append(m.events, event)
	}
	return nil
}

// Data answers only once each event has committed. Those that did are not raised again if the mail is.
func (m *mailSession) Data(r io.Reader) error {
	m.mu.Lock()
	sender, events := m.sender, slices.Clone(m.events)
	m.mu.Unlock()
	source := &mailSource{Reader: r}
	mail, err := inbound.ReadMail(source, sender, time.Now())
	if err != nil {
		return source.finish(err)
	}
	events = slices.DeleteFunc(events, func(e *definition.EventType) bool { return mail.Reply || mail.Automatic && !e.Inbound.Automatic })
	if len(events) == 0 { // a refusal would be answered in turn
		slog.Info("an automatic mail raises no event", "from", mail.From)
		return source.finish(nil)
	}
	var ids []string
	defer func() { m.gateway.Files.DiscardUnheld(m.ctx, ids) }()
	err = source.finish(mail.ReadBody(func(name, contentType string, content io.Reader) (value.FileInfo, error) {
		file, err := m.gateway.Files.Put(m.ctx, "", name, contentType, content)
		ids = append(ids, file.ID)
		return file, err
	}))
	if err != nil {
		return err
	}
	return m.raise(events, mail)
}

// raise checks every event first, so that a mail which one refuses raises none.
func (m *mailSession) raise(events []*definition.EventType, mail *inbound.Mail) error {
	for _, event := range events {
		if err := m.gateway.Store.CheckRaise(event.Title, raising(event, mail)); err != nil {
			return mailReply(err)
		}
	}
	for _, event := range events {
		_, err := m.gateway.Store.Raise(m.ctx, world.Session{}, event.Title, raising(event, mail), "mail:"+event.Title+":"+mail.Digest())
		if err != nil && fault.CodeOf(err) != fault.Conflict { // a conflict is a repeat, whose attachments have new ids
			return mailReply(err)
		}
	}
	return nil
}

func raising(event *definition.EventType, mail *inbound.Mail) machine.Raise {
	files, ids := machine.Files{}, []any{}
	for _, file := range mail.Attachments {
		files[file.ID], ids = file, append(ids, file.ID)
	}
	return machine.Raise{Files: files, Data: map[string]any{"from": mail.From, "to": event.Inbound.Address, "subject": mail.Subject, "text": mail.Text, "attachments": ids}}
}

// mailSource keeps the error of the transfer, which the parser would pass off as one of the mail.
type mailSource struct {
	io.Reader
	err error
}

func (s *mailSource) Read(p []byte) (n int, _ error) {
	if s.err == nil {
		n, s.err = s.Reader.Read(p)
	}
	return n, s.err
}

// finish reads to the end, before which a mail may still be cut off or prove too large, and returns the reply.
func (s *mailSource) finish(err error) error {
	switch _, broken := io.Copy(io.Discard, s); {
	case errors.Is(broken, smtp.ErrDataTooLarge):
		return smtp.ErrDataTooLarge
	case errors.Is(broken, smtp.ErrTooLongLine):
		return mailReply(fault.New(fault.LimitExceeded, "a line of the mail is too long"))
	case broken != nil:
		return mailReply(fault.New(fault.Unavailable, "the mail did not arrive whole"))
	case err != nil:
		return mailReply(err)
	}
	return nil
}

// mailReply refuses for good only what is the mail's own fault.
func mailReply(err error) *smtp.SMTPError {
	cause := strconv.QuoteToASCII(apierror.Present(err).Message) // a reply is one short line of ASCII
	reply := &smtp.SMTPError{Code: 451, EnhancedCode: smtp.EnhancedCode{4, 3, 0}, Message: strings.ReplaceAll(cause[1:min(len(cause)-1, 400)], `\"`, `"`)}
	switch fault.CodeOf(err) {
	case fault.NotFound:
		reply.Code, reply.EnhancedCode = 550, smtp.EnhancedCode{5, 1, 1}
	case fault.LimitExceeded:
		reply.Code, reply.EnhancedCode = 552, smtp.EnhancedCode{5, 3, 4}
	case fault.BadInput:
		reply.Code, reply.EnhancedCode = 554, smtp.EnhancedCode{5, 6, 0}
	}
	return reply
}
