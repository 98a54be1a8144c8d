package inbound

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"mime"
	"strings"
	"time"

	"github.com/emersion/go-message"
	"github.com/k3a/html2text"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/value"
)

// Limits on one mail, beside that on its size.
const (
	MaxTextBytes   = 1 << 20
	MaxAttachments = 100
	maxParts       = 500
	maxDepth       = 20
)

// Mail is one whose header has been read.
type Mail struct {
	From, Subject string
	// Reply marks a bounce or an automatic answer, and Automatic any mail that says it is from a program.
	Reply, Automatic bool
	// ReadBody sets these.
	Text        string
	Attachments []value.FileInfo

	root             *message.Entity
	digest           hash.Hash
	parts, textBytes int
}

// Keep stores an attachment, and returns an error of its content as it is.
type Keep func(name, contentType string, content io.Reader) (value.FileInfo, error)

// ReadMail reads the header of a mail. The sender is that of its envelope, which is "" for a bounce.
func ReadMail(r io.Reader, sender string, now time.Time) (*Mail, error) {
	root, err := message.Read(r)
	if err := malformed(err); err != nil {
		return nil, err
	}
	h := root.Header
	word := func(key string) string { return firstWord(h.Get(key)) }
	m := &Mail{From: cmp.Or(address(h.Get("From")), clean(sender)), Subject: headerText(h.Get("Subject")), root: root, digest: sha256.New()}
	m.Reply = sender == "" || word("Auto-Submitted") == "auto-replied" || word("Content-Type") == "multipart/report" ||
		word("Precedence") == "auto_reply" || h.Has("X-Autoreply") || h.Has("X-Autorespond")
	m.Automatic = m.Reply || cmp.Or(word("Auto-Submitted"), "no") != "no"
	m.sum(cmp.Or(h.Get("Message-Id"), h.Get("Date"), now.UTC().Format(time.DateOnly)), m.From, m.Subject)
	return m, nil
}

func firstWord(header string) string {
	first, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(header), ";", " "), " ")
	return strings.ToLower(first)
}

func (m *Mail) sum(texts ...string) { _, _ = fmt.Fprintf(m.digest, "%q", texts) }

// Digest is the same for a mail that is sent again, by whatever route. It covers
// the content, so that one mail cannot suppress another by taking its Message-ID.
func (m *Mail) Digest() string { return fmt.Sprintf("%x", m.digest.Sum(nil)) }

// ReadBody hands each attachment to keep as it arrives. Attachments lists those that were kept, even after an error.
func (m *Mail) ReadBody(keep Keep) error {
	text, _, err := m.read(m.root, 0, keep)
	m.Text = strings.TrimSpace(text)
	m.sum(m.Text)
	return err
}

// read returns the text of a part, and whether that was written as plain text.
func (m *Mail) read(e *message.Entity, depth int, keep Keep) (text string, plain bool, _ error) {
	if m.parts++; m.parts > maxParts || depth > maxDepth {
		return "", false, fault.New(fault.LimitExceeded, "a mail may have at most %d parts, nested %d deep", maxParts, maxDepth)
	}
	// A repeated parameter makes the parser give up the type too, which would turn a file into text.
	mediaType, disposition := cmp.Or(firstWord(e.Header.Get("Content-Type")), "text/plain"), firstWord(e.Header.Get("Content-Disposition"))
	_, params, _ := mime.ParseMediaType(e.Header.Get("Content-Type"))
	_, details, _ := mime.ParseMediaType(e.Header.Get("Content-Disposition"))
	name := cmp.Or(details["filename"], params["name"])
	if parts := e.MultipartReader(); parts != nil {
		return m.readParts(parts, mediaType == "multipart/alternative", depth, keep)
	}
	if name != "" || disposition == "attachment" || mediaType != "text/plain" && mediaType != "text/html" {
		return "", false, m.attach(fileName(name, mediaType), contentType(mediaType, params["charset"]), e.Body, keep)
	}
	raw, err := io.ReadAll(io.LimitReader(content{e.Body}, int64(MaxTextBytes-m.textBytes+1)))
	if m.textBytes += len(raw); m.textBytes > MaxTextBytes {
		return "", false, fault.New(fault.LimitExceeded, "the text of a mail must be at most %d MB", MaxTextBytes>>20)
	}
	if decoded, err := io.ReadAll(decoding(params["charset"], bytes.NewReader(raw))); err == nil {
		raw = decoded
	}
	if text = strings.ReplaceAll(clean(string(raw)), "\r\n", "\n"); mediaType == "text/html" {
		text = clean(html2text.HTML2TextWithOptions(text, html2text.WithUnixLineBreaks(), html2text.WithLinksInnerText(), html2text.WithListSupport()))
	}
	return text, mediaType == "text/plain", err
}

// readParts joins their texts or, of alternatives, prefers the plain one.
func (m *Mail) readParts(parts message.MultipartReader, alternatives bool, depth int, keep Keep) (text string, plain bool, _ error) {
	for {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a mail that was cut off
			return text, plain, nil
		} else if err := malformed(err); err != nil {
			return "", false, err
		}
		switch more, isPlain, err := m.read(part, depth+1, keep); {
		case err != nil:
			return "", false, err
		case strings.TrimSpace(more) == "":
		case text == "" || alternatives && isPlain && !plain:
			text, plain = more, isPlain
		case !alternatives:
			text += "\n" + more
		}
	}
}

func (m *Mail) attach(name, contentType string, body io.Reader, keep Keep) error {
	if len(m.Attachments) == MaxAttachments {
		return fault.New(fault.LimitExceeded, "a mail may have at most %d attachments", MaxAttachments)
	}
	m.sum(name)
	file, err := keep(name, contentType, io.TeeReader(content{body}, m.digest))
	if err == nil {
		m.Attachments = append(m.Attachments, file)
	}
	return err
}

// content is the body of a part, whose errors are the sender's.
type content struct{ io.Reader }

func (c content) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	if errors.Is(err, io.EOF) {
		return n, io.EOF
	}
	return n, malformed(err)
}

// malformed passes over charsets. The parser is taught none, so that it leaves the bytes of attached texts alone.
func malformed(err error) error {
	if err == nil || message.IsUnknownCharset(err) {
		return nil
	}
	return fault.New(fault.BadInput, "the mail cannot be read: %v", err)
}
