package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"math/big"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

// issue makes a certificate for this machine, and adds it to those that are trusted.
func issue(t *testing.T, serial int64, trusted *x509.CertPool) (cert, key []byte) {
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	template := &x509.Certificate{SerialNumber: big.NewInt(serial), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Unix(4e9, 0)}
	cert, err = x509.CreateCertificate(rand.Reader, template, template, public, private)
	require.NoError(t, err)
	key, err = x509.MarshalPKCS8PrivateKey(private)
	require.NoError(t, err)
	cert = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert})
	require.True(t, trusted.AppendCertsFromPEM(cert))
	return cert, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})
}

func TestACertificateIsRenewedWithNoRestart(t *testing.T) {
	dir, trusted, database := t.TempDir(), x509.NewCertPool(), graphtest.Database(t)
	put := func(name string, content []byte) string {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
		return filepath.Join(dir, name)
	}
	cert, key := issue(t, 1, trusted)
	nextCert, nextKey := issue(t, 2, trusted)
	serve := []string{"serve", "--database-url", database, "--tls-cert", put("cert", cert), "--tls-key", put("key", nextKey)}
	_, said, err := try(serve...)
	require.Error(t, err)
	require.Contains(t, said, "private key does not match")

	put("key", key)
	node := launch(t, serve...)
	require.True(t, strings.HasPrefix(node.url, "https://"), node.url)
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}, DisableKeepAlives: true}}
	served := func() int64 {
		response, err := client.Get(node.url + "/metrics")
		require.NoError(t, err)
		defer func() { _ = response.Body.Close() }()
		body, _ := io.ReadAll(response.Body)
		require.Contains(t, string(body), "routeslip_certificate_expiry_timestamp_seconds 4e+09")
		return response.TLS.PeerCertificates[0].SerialNumber.Int64()
	}
	socket, _, err := websocket.Dial(t.Context(), node.url+"/graphql", &websocket.DialOptions{ //nolint:bodyclose // the library closes it
		HTTPClient: client, Subprotocols: []string{"graphql-transport-ws"}, HTTPHeader: http.Header{"Origin": {node.url}},
	})
	require.NoError(t, err)
	require.NoError(t, socket.CloseNow())

	put("cert", nextCert) // whose key has yet to come
	for warned := false; !warned; {
		require.EqualValues(t, 1, served())
		select {
		case line := <-node.lines:
			warned = strings.Contains(line, "the last good one stays")
		case <-time.After(100 * time.Millisecond):
		}
	}
	put("key", nextKey)
	require.Eventually(t, func() bool { return served() == 2 }, time.Minute, 100*time.Millisecond)
}
