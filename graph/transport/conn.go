package transport

import (
	"context"
	"net"
	"net/http"
)

// httpBuffer is the size of net/http's write buffer. It sends a longer response
// in two parts, and each costs both sides a system call and a wake-up.
const httpBuffer = 4096

type connKey struct{}

// Serve is server.Serve with the limits on slow clients, on connections that send a long answer in one piece.
func Serve(server *http.Server, listener net.Listener) error {
	server.MaxHeaderBytes = MaxHeaderBytes
	server.ReadHeaderTimeout, server.ReadTimeout, server.IdleTimeout = HeaderTimeout, ReadTimeout, IdleTimeout
	server.ConnContext = func(ctx context.Context, c net.Conn) context.Context { return context.WithValue(ctx, connKey{}, c) }
	return server.Serve(joiningListener{listener})
}

type joiningListener struct{ net.Listener }

func (l joiningListener) Accept() (net.Conn, error) {
	c, err := l.Listener.Accept()
	if tcp, ok := c.(*net.TCPConn); ok {
		return &joiningConn{TCPConn: tcp}, err
	}
	return c, err
}

// joiningConn can hold a write back, to send it with the next.
type joiningConn struct {
	*net.TCPConn
	// held is nil unless a write may be held back. Only a handler's goroutine uses it.
	held []byte
}

func (c *joiningConn) Write(p []byte) (int, error) {
	switch {
	case len(c.held) > 0:
		both, first := net.Buffers{c.held, p}, len(c.held)
		c.held = nil
		n, err := both.WriteTo(c.TCPConn)
		return max(int(n)-first, 0), err
	case len(p) <= cap(c.held):
		c.held = append(c.held, p...)
		return len(p), nil
	}
	return c.TCPConn.Write(p)
}

// writeWhole writes all of a response's body. The client may have gone.
func writeWhole(w http.ResponseWriter, r *http.Request, body []byte) {
	c, _ := r.Context().Value(connKey{}).(*joiningConn)
	if c == nil || len(body) <= httpBuffer {
		_, _ = w.Write(body)
		return
	}
	room := Buffer()
	defer Release(room)
	room.Grow(httpBuffer)
	c.held = room.AvailableBuffer()[:0:httpBuffer]
	_, _ = w.Write(body)
	_ = http.NewResponseController(w).Flush()
	if len(c.held) > 0 {
		_, _ = c.TCPConn.Write(c.held)
	}
	c.held = nil
}
