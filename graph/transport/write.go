package transport

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"
)

// PieceBytes is how much a client must take within each WriteTimeout.
const PieceBytes = 1 << 20

// outgoing is a message in the parts that are to be sent in turn. Large data is
// a part of its own, and is never copied.
type outgoing struct {
	head        *bytes.Buffer
	large, tail []byte
}

// encode puts a response after what head holds, and end after that. The data
// stays as it is, where encoding/json would parse it again.
func encode(head *bytes.Buffer, response *graphql.Response, end string) outgoing {
	head.WriteByte('{')
	if len(response.Errors) > 0 {
		errs, _ := json.Marshal(response.Errors)
		head.WriteString(`"errors":`)
		if head.Write(errs); response.Data != nil {
			head.WriteByte(',')
		}
	}
	if response.Data != nil {
		head.WriteString(`"data":`)
	}
	if len(response.Data) > PieceBytes {
		return outgoing{head, response.Data, []byte("}" + end)}
	}
	head.Write(response.Data)
	head.WriteByte('}')
	head.WriteString(end)
	return outgoing{head: head}
}

func (o outgoing) size() int { return o.head.Len() + len(o.large) + len(o.tail) }

// writeTo calls extend before each piece.
func (o outgoing) writeTo(w io.Writer, extend func()) error {
	for _, part := range [...][]byte{o.head.Bytes(), o.large, o.tail} {
		for piece := range slices.Chunk(part, PieceBytes) {
			extend()
			if _, err := w.Write(piece); err != nil {
				return err
			}
		}
	}
	return nil
}

// allowWrite gives the client time to take what is written next.
func allowWrite(w http.ResponseWriter) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(WriteTimeout)) // all servers' writers can
}

// idle tells whether nothing is being written. A heartbeat need not queue behind what is.
func idle(writing *sync.Mutex) bool {
	free := writing.TryLock()
	if free {
		writing.Unlock()
	}
	return free
}
