package transport

import (
	"bytes"
	"crypto/tls"
	"log/slog"
	"sync"
	"time"
)

// certificateAge is how long the files are taken to be unchanged.
const certificateAge = time.Second

// Certificate is a TLS certificate and its key, which follow their files.
type Certificate struct {
	certFile, keyFile string

	mu      sync.Mutex
	read    time.Time
	current *tls.Certificate
}

// LoadCertificate reads files in PEM.
func LoadCertificate(certFile, keyFile string) (*Certificate, error) {
	pair, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return nil, err
	}
	return &Certificate{certFile: certFile, keyFile: keyFile, read: time.Now(), current: &pair}, nil
}

// Config returns a server's configuration, by which each handshake gets the newest certificate.
func (c *Certificate) Config() *tls.Config {
	return &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return c.get(), nil }}
}

// Expiry returns that of the certificate in use.
func (c *Certificate) Expiry() time.Time { return c.get().Leaf.NotAfter }

// get keeps the last good pair while the files are not one, as in the middle of a renewal.
func (c *Certificate) get() *tls.Certificate {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.read) < certificateAge {
		return c.current
	}
	c.read = time.Now()
	pair, err := tls.LoadX509KeyPair(c.certFile, c.keyFile)
	if err != nil {
		slog.Warn("the certificate's files cannot be used, so the last good one stays", "error", err)
		return c.current
	}
	if !bytes.Equal(pair.Leaf.Raw, c.current.Leaf.Raw) {
		slog.Info("the certificate was renewed", "expires", pair.Leaf.NotAfter)
	}
	c.current = &pair
	return c.current
}
