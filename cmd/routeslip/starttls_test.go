package main

import (
	"crypto/tls"
	"crypto/x509"
	"path/filepath"
	"strings"
	"testing"

	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

func TestMailArrivesOverSTARTTLS(t *testing.T) {
	dir, trusted, database := t.TempDir(), x509.NewCertPool(), graphtest.Database(t)
	cert, key := issue(t, 1, trusted)
	write(t, dir, "cert.pem", string(cert))
	write(t, dir, "key.pem", string(key))
	plain := graphtest.Join(t, database)
	require.NoError(t, plain.TryDeploy(`{ event: Mailed, mail: { to: in@example.com }, access: { view: [ann] } }`, `directory: { users: { ann: {} } }`))
	node := launch(t, "serve", "--database-url", database, "--smtp-listen", "127.0.0.1:0", "--tls-cert", filepath.Join(dir, "cert.pem"), "--tls-key", filepath.Join(dir, "key.pem"))

	client, err := smtp.DialStartTLS(node.smtp, &tls.Config{RootCAs: trusted})
	require.NoError(t, err)
	require.NoError(t, client.SendMail("bob@example.com", []string{"in@example.com"}, strings.NewReader("Subject: Sealed\r\n\r\nHello\r\n")))
	require.NoError(t, client.Quit())
	require.Equal(t, "Sealed", plain.As("ann").Get(`{ events { nodes { data } } }`).Get("nodes.0.data.subject").String())
}
