package outbound

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/routeslip/routeslip/engine/value"
)

// Mail is a plain-text message.
type Mail struct {
	// ID is the same on every attempt, so that a receiver can drop a duplicate.
	ID            string
	To            []string
	Subject, Body string
	Attachments   []Attachment `json:",omitempty"`
	// Settled are the addresses that earlier attempts have delivered to, or that were refused for good.
	Settled []string `json:",omitempty"`
	// CaughtAt is set by a Catcher.
	CaughtAt time.Time `json:"-"`
}

// ForTerminal quotes the text, so that none of it can steer a terminal.
func (m Mail) ForTerminal() string {
	var shown strings.Builder
	fmt.Fprintf(&shown, "Mail to %s: %q\n", strings.Join(m.To, ", "), m.Subject)
	for line := range strings.Lines(m.Body) {
		quoted := strconv.Quote(strings.TrimSuffix(line, "\n"))
		fmt.Fprintf(&shown, "  | %s\n", quoted[1:len(quoted)-1])
	}
	return shown.String()
}

// Attachment is a file that goes with a mail. Its Content is read only to send it.
type Attachment struct {
	value.FileInfo
	Content []byte `json:"-"`
}

// Partial is a failure that concerns only some recipients. It is returned as a pointer.
type Partial struct {
	// Settled is the mail's for its next attempt.
	Settled []string
	Err     error
}

func (p *Partial) Error() string { return p.Err.Error() }

// Unwrap returns the cause.
func (p *Partial) Unwrap() error { return p.Err }

// Mailer delivers mail. It is safe for concurrent use.
type Mailer interface {
	Send(ctx context.Context, m Mail) error
}

const maxCaught = 1000

// Catcher is a Mailer that delivers nothing, and keeps the last 1,000 mails.
type Catcher struct {
	// Show, if set, is called with each mail, on the sender's goroutine.
	Show func(Mail)

	mu     sync.Mutex
	caught []Mail
}

// Send keeps the mail, without its files' content, and shows it. It never fails.
func (c *Catcher) Send(_ context.Context, m Mail) error {
	m.To, m.Attachments, m.CaughtAt = slices.Clone(m.To), slices.Clone(m.Attachments), time.Now()
	for i := range m.Attachments {
		m.Attachments[i].Content = nil
	}
	c.mu.Lock()
	c.caught = append(c.caught, m)
	if len(c.caught) > maxCaught {
		c.caught = slices.Delete(c.caught, 0, 1)
	}
	c.mu.Unlock()
	if c.Show != nil {
		c.Show(m)
	}
	return nil
}

// Caught returns the mails that are kept, newest first.
func (c *Catcher) Caught() []Mail {
	c.mu.Lock()
	defer c.mu.Unlock()
	caught := slices.Clone(c.caught)
	slices.Reverse(caught)
	return caught
}
