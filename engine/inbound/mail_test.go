package inbound_test

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/inbound"
	"github.com/routeslip/routeslip/engine/value"
)

// read gives each attachment its content for an id.
func read(text string) (*inbound.Mail, error) {
	m, err := inbound.ReadMail(strings.NewReader(strings.ReplaceAll(text, "\n", "\r\n")), "envelope@example.com", time.Time{})
	if err != nil {
		return nil, err
	}
	return m, m.ReadBody(func(name, contentType string, content io.Reader) (value.FileInfo, error) {
		whole, err := io.ReadAll(content)
		return value.FileInfo{ID: string(whole), Name: name, ContentType: contentType}, err
	})
}

func multipart(kind string, parts ...string) string {
	return "Content-Type: multipart/" + kind + "; boundary=" + kind + "\n\n--" + kind + "\n" + strings.Join(parts, "\n--"+kind+"\n") + "\n--" + kind + "--\n"
}

func TestTextArrivesAsUTF8(t *testing.T) {
	const html = "Content-Type: text/html\n\n<html><head><style>p {}</style></head><body><p>Gr&uuml;&szlig;e</p><script>x()</script></body></html>"
	for mail, want := range map[string]string{
		"Content-Type: text/plain; charset=iso-8859-15\nContent-Transfer-Encoding: quoted-printable\n\n5 =A4\nnet": "5 €\nnet",
		"Content-Type: text/plain; charset=Shift_JIS\nContent-Transfer-Encoding: base64\n\nk/qWew==":               "日本",
		"Content-Type: text/plain; charset=unheard-of\n\nna\xefve\x00":                                             "naïve",
		html: "Grüße",
		multipart("alternative", html, "\nplain"): "plain",
		multipart("alternative", "\n ", html):     "Grüße",
		multipart("mixed", "\none", "\ntwo"):      "one\ntwo",
	} {
		m, err := read("From: =?koi8-r?B?6dfBzg==?= <ivan@example.com>\nSubject: =?koi8-r?B?896j1A==?=\n =?utf-8?Q?_n=C2=BA_1?=\n" + mail)
		require.NoError(t, err, mail)
		require.Equal(t, []string{"ivan@example.com", "Счёт nº 1", want}, []string{m.From, m.Subject, m.Text})
	}
}

func TestAttachmentsKeepTheirBytesAndGetSafeNames(t *testing.T) {
	m, err := read(multipart("mixed",
		"Content-Type: text/csv; charset=iso-8859-1; name=\"=?utf-8?Q?gr=C3=BCn.csv?=\"\n\ngr\xfcn",
		"Content-Disposition: attachment; filename*=utf-8''..%2F..%2Fa%E2%80%AEb.txt\n\nb",
		"Content-Type: message/rfc822\n\nc",
		"Content-Type: application/pdf; name=one; name=two\n\n%PDF",
		"Content-Type: nonsense; name="+strings.Repeat("n", 300)+".pdf\n\nd"))
	require.NoError(t, err)
	require.Equal(t, []value.FileInfo{
		{ID: "gr\xfcn", Name: "grün.csv", ContentType: "text/csv; charset=iso-8859-1"},
		{ID: "b", Name: "a b.txt", ContentType: "text/plain"},
		{ID: "c", Name: "attachment.eml", ContentType: "message/rfc822"},
		{ID: "%PDF", Name: "attachment.pdf", ContentType: "application/pdf"},
		{ID: "d", Name: strings.Repeat("n", 251) + ".pdf", ContentType: "application/octet-stream"},
	}, m.Attachments)
	require.Equal(t, "envelope@example.com", m.From)
}

func TestAMailThatIsBrokenOrPastALimitIsRefused(t *testing.T) {
	for want, mail := range map[string]string{
		"malformed MIME header":   "no header\n\n",
		"illegal base64":          "Content-Type: image/png\nContent-Transfer-Encoding: base64\n\n!!!!",
		"unhandled encoding":      "Content-Type: image/png\nContent-Transfer-Encoding: x-uuencode\n\nbegin 644 a",
		"unexpected EOF":          strings.TrimSuffix(multipart("mixed", "Content-Type: image/png\n\nhalf"), "\n--mixed--\n"),
		"at most 1 MB":            "\n" + strings.Repeat("x", inbound.MaxTextBytes+1),
		"at most 100 attachments": multipart("mixed", strings.Split(strings.Repeat("Content-Type: image/png\n\nx|", 101), "|")...),
		"at most 500 parts":       multipart("mixed", strings.Split(strings.Repeat("\nx|", 501), "|")...),
	} {
		_, err := read(mail)
		require.ErrorContains(t, err, want)
	}
}
