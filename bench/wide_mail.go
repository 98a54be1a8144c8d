package main

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"mime/quotedprintable"
	"net"
	"net/http"
	"net/mail"
	plainsmtp "net/smtp"
	"regexp"
	"slices"
	"strings"

	"github.com/emersion/go-smtp"
)

// mailbox is a mail server's session that passes on each mail's text.
type mailbox chan string

func (mailbox) Reset()                               {}
func (mailbox) Logout() error                        { return nil }
func (mailbox) Mail(string, *smtp.MailOptions) error { return nil }
func (mailbox) Rcpt(string, *smtp.RcptOptions) error { return nil }

func (m mailbox) Data(r io.Reader) error {
	message, err := mail.ReadMessage(r)
	if err != nil {
		return err
	}
	text, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	m <- string(text)
	return err
}

var actionLink = regexp.MustCompile(`/links/\S+`)

func (t *trial) mails() {
	received := make(mailbox, t.size)
	outgoing, err := net.Listen("tcp", "127.0.0.1:0")
	if !t.must(err) {
		return
	}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return received, nil }))
	go func() { _ = server.Serve(outgoing) }()
	defer func() { _ = server.Close() }()
	incoming, err := net.Listen("tcp", "127.0.0.1:0") // to find a free port
	if !t.must(err) || !t.must(incoming.Close()) {
		return
	}
	t.flags = []string{"--smtp-url", "smtp://" + outgoing.Addr().String(), "--smtp-listen", incoming.Addr().String()}
	t.open(`event: Mailed
mail: { to: invoices@example.com }
---
policy: Open
event: Mailed
do: [{ start: { process: Invoice, as: u0, with: { scans: "${event.data.attachments}" } } }]
---
process: Invoice
data: { scans: { type: File, list: true } }
activities: { Done: {} }
---
process: Notice
data: { number: Int }
activities:
  Check: { destinations: [u0], events: [{ client: Read, actions: [seen], notify: true }] }
`)
	sent := 0
	send := func(message []byte) {
		sent++
		message = append(fmt.Appendf(nil, "Subject: Invoice %d\r\n", sent), message...)
		t.must(plainsmtp.SendMail(incoming.Addr().String(), nil, "shop@example.com", []string{"invoices@example.com"}, message))
	}
	small, large := withAttachment(10_000), withAttachment(t.size*50_000)
	t.once("inbound, each a start", func() {
		for range t.size {
			send(small)
		}
		t.reaches("invoice", sent)
	})
	t.each("one with 50 KB for each", 3, func() { send(large) })
	t.equal(t.sql("select count(*) from routeslip.file"), sent)
	var links []string
	t.once("notices", func() {
		t.many(t.size, "noticeStart(input: {number: $n})")
		for t.must(t.ctx.Err()) && len(links) < t.size {
			select {
			case text := <-received:
				links = append(links, actionLink.FindString(text))
			case <-t.ctx.Done():
			}
		}
	})
	t.once("their links, opened and pressed", func() {
		for _, link := range links {
			t.fetch(io.Discard, http.MethodGet, link, nil)
			t.fetch(io.Discard, http.MethodPost, link, strings.NewReader("revision=0"), "Content-Type", "application/x-www-form-urlencoded")
		}
	})
	t.equal(t.sql("select count(*) from reporting.notice where _state = 'COMPLETED'"), t.size)
}

func withAttachment(size int) []byte {
	lines := slices.Collect(slices.Chunk(base64.StdEncoding.AppendEncode(nil, noise(size)), 76))
	return fmt.Appendf(nil, "From: shop@example.com\r\nContent-Type: multipart/mixed; boundary=part\r\n\r\n--part\r\n\r\nPlease pay.\r\n--part\r\n"+
		"Content-Disposition: attachment; filename=scan.pdf\r\nContent-Type: application/pdf\r\nContent-Transfer-Encoding: base64\r\n\r\n%s\r\n--part--\r\n",
		bytes.Join(lines, []byte("\r\n")))
}
