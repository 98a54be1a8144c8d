package dial

import (
	"bufio"
	"encoding/binary"
	"net"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgproto3"
)

// The types of the protocol's messages that matter here.
const (
	simpleQuery = 'Q'
	parse       = 'P'

	commandComplete = 'C'
	errorResponse   = 'E'
	readyForQuery   = 'Z'
	// unasked are a notice, a notification and a changed setting, which may come at any time.
	unasked = "NAS"

	// headerBytes are a message's type, and its length without the type.
	headerBytes = 5
)

// readCommitted must come before any query, and ends with its transaction even without "local".
const readCommitted = "set transaction_isolation = 'read committed'"

var (
	// standsAlone matches statements that PostgreSQL runs only outside a transaction.
	// They get no preamble, so they must give the schema of each name.
	standsAlone = regexp.MustCompile(`(?i)^(create|drop|reindex) index concurrently `)
	// choosesIsolation matches a statement that takes the place of readCommitted.
	choosesIsolation = regexp.MustCompile(`(?i)^begin isolation level [a-z ]+$`)
)

// preambled is a connection that sends some statements at the start of each
// transaction, in the same round trip, and keeps their answers to itself. It
// works below pgx, so that they also precede what River and goose send.
//
// It relies on pgx to write whole messages, and to read up to the end of one
// transaction before it begins the next.
type preambled struct {
	net.Conn
	statements []string
	// extended is the statements, after readCommitted, as messages with no Sync.
	extended []byte

	// pgx may have a Read waiting while it writes.
	idle    atomic.Bool  // no transaction is open
	awaited atomic.Int32 // statements whose answers are still to be passed over

	in *bufio.Reader
	// rest is how much of the current message is unread, and hidden whether it is passed over.
	rest   int
	hidden bool
}

func withPreamble(conn net.Conn, statements []string) *preambled {
	p := &preambled{Conn: conn, statements: statements, in: bufio.NewReaderSize(conn, 16<<10)}
	for _, statement := range append([]string{readCommitted}, statements...) {
		for _, message := range []pgproto3.Message{&pgproto3.Parse{Query: statement}, &pgproto3.Bind{}, &pgproto3.Execute{}} {
			p.extended, _ = message.Encode(p.extended) // fails only for a gigabyte
		}
	}
	return p
}

func (p *preambled) Write(messages []byte) (int, error) {
	if len(messages) == 0 || !p.idle.Swap(false) {
		return p.Conn.Write(messages)
	}
	whole, hidden, err := p.begin(messages)
	if p.awaited.Store(int32(hidden)); err == nil {
		_, err = p.Conn.Write(whole)
	}
	if err != nil {
		return 1, err // for a write of nothing, pgx would say that it is safe to retry
	}
	return len(messages), nil
}

// begin returns the first messages of a transaction with the preamble, and how many answers that adds.
func (p *preambled) begin(messages []byte) (_ []byte, added int, err error) {
	added = len(p.statements) + 1
	switch messages[0] {
	case parse:
		return slices.Concat(p.extended, messages), added, nil
	case simpleQuery:
		query := string(messages[headerBytes : len(messages)-1])
		if standsAlone.MatchString(query) {
			break
		}
		all := slices.Concat([]string{readCommitted}, p.statements, []string{query})
		if choosesIsolation.MatchString(query) { // whose caller gets the preamble's last answer for its own
			all, added = append([]string{query}, p.statements...), added-1
		}
		messages, err = (&pgproto3.Query{String: strings.Join(all, ";\n")}).Encode(nil)
		return messages, added, err
	}
	return messages, 0, nil
}

// Read can be called again after a timeout, at any point of a message.
func (p *preambled) Read(into []byte) (n int, err error) {
	for p.rest == 0 || p.hidden {
		if p.rest == 0 {
			err = p.nextMessage()
		} else {
			n, err = p.in.Discard(p.rest)
			p.rest -= n
		}
		if err != nil {
			return 0, err
		}
	}
	n, err = p.in.Read(into[:min(len(into), p.rest)])
	p.rest -= n
	return n, err
}

func (p *preambled) nextMessage() error {
	header, err := p.in.Peek(headerBytes)
	if err == nil && header[0] == readyForQuery {
		header, err = p.in.Peek(headerBytes + 1)
	}
	if err != nil {
		return err
	}
	p.rest, p.hidden = 1+int(binary.BigEndian.Uint32(header[1:])), false
	switch kind := header[0]; {
	case kind == readyForQuery:
		p.idle.Store(header[headerBytes] == 'I')
	case kind == errorResponse: // after which the server runs no more of what it was sent
		p.awaited.Store(0)
	case p.awaited.Load() > 0 && strings.IndexByte(unasked, kind) < 0:
		if p.hidden = true; kind == commandComplete {
			p.awaited.Add(-1)
		}
	}
	return nil
}
