package transport

import (
	"bytes"
	"sync"
)

// maxKept bounds the memory that one request leaves for the next.
const maxKept = 1 << 20

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// Buffer returns an empty buffer.
func Buffer() *bytes.Buffer { return buffers.Get().(*bytes.Buffer) }

// Release lets another request use a buffer's memory.
func Release(b *bytes.Buffer) {
	if b.Reset(); b.Cap() <= maxKept {
		buffers.Put(b)
	}
}
