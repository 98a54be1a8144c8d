package outbound

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/outbound/smtptest"
	"github.com/routeslip/routeslip/engine/value"
)

func TestEachOfManyRecipientsGetsOneMail(t *testing.T) {
	server := smtptest.Start(t)
	r, m := mailer(t, server.URL), Mail{Subject: "All hands"}
	for i := range 250 {
		m.To = append(m.To, fmt.Sprintf("user%d@example.com", i))
	}
	server.Busy(m.To[120], true)
	partial, ok := errors.AsType[*Partial](r.Send(t.Context(), m))
	require.True(t, ok)
	m.Settled = partial.Settled
	require.ErrorContains(t, r.Send(t.Context(), m), "450")
	server.Busy(m.To[120], false)
	require.NoError(t, r.Send(t.Context(), m))

	var reached []string
	for len(server.Received) > 0 {
		reached = append(reached, (<-server.Received).To...)
	}
	require.ElementsMatch(t, m.To, reached)
}

func TestLongTextsFitTheLinesOfAMail(t *testing.T) {
	server := smtptest.Start(t)
	long := strings.Repeat("x", 3000)
	file := Attachment{value.FileInfo{Name: strings.Repeat("é", 127), ContentType: "application/" + long[:240]}, []byte(long)}
	m := Mail{To: []string{long + " <ann@example.com>", long + "@example.com"}, Subject: "a   " + long, Body: long, Attachments: []Attachment{file}}
	require.NoError(t, mailer(t, server.URL).Send(t.Context(), m))
	got := <-server.Received
	require.Equal(t, []string{"ann@example.com"}, got.To)
	require.Equal(t, "a "+long[:496]+"… (cut short)", got.Subject)
	require.Equal(t, long, got.Body)
	require.Equal(t, map[string]string{file.Name: long}, got.Files)

	m.Subject = long[:400] + long[:100]
	require.NoError(t, mailer(t, server.URL).Send(t.Context(), m))
	require.Equal(t, m.Subject, (<-server.Received).Subject)
}

func TestOnlyAnAddressThatNeedsItAsksForSMTPUTF8(t *testing.T) {
	server := smtptest.Start(t)
	for to, want := range map[string]smtptest.Message{
		"Zoë <zoe@bücher.example>": {To: []string{"zoe@xn--bcher-kva.example"}, Subject: "é", Body: "é"},
		"zoë@example.com":          {To: []string{"zoë@example.com"}, Subject: "é", Body: "é", UTF8: true},
	} {
		require.NoError(t, mailer(t, server.URL).Send(t.Context(), Mail{To: []string{to}, Subject: "é", Body: "é"}))
		require.Equal(t, want, <-server.Received)
	}
}

func TestAMailPastTheServersSizeIsGivenUp(t *testing.T) {
	r := mailer(t, smtptest.Start(t).URL)
	err := r.converse(t.Context(), newDelivery(r, make([]byte, smtptest.MaxBytes+1), recipients([]string{"ann@example.com"}), nil))
	require.ErrorContains(t, err, "the mail server takes 41943040")
	require.True(t, IsPermanent(err))
}
