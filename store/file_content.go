package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
)

// chunkBytes is the size of every row of a file in PostgreSQL but its last. Stored files depend on it.
const chunkBytes = 1 << 20

func (f File) key() string { return "files/" + f.ID }

func (f *Files) write(ctx context.Context, file File, content io.Reader) error {
	if file.inBlob {
		return f.upload(ctx, file.key(), opaqueType, content)
	}
	var chunk bytes.Buffer
	for n := 0; ; n++ {
		chunk.Reset()
		if size, err := chunk.ReadFrom(io.LimitReader(content, chunkBytes)); size == 0 || err != nil {
			return err
		}
		// A cancelled insert could still commit, after its upload has been cleared.
		_, err := f.store.planned.Exec(context.WithoutCancel(ctx), "insert into file_chunk values ($1, $2, $3)", file.ID, n, chunk.Bytes())
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
	}
}

// Open returns the content of a file that the caller has already been given.
func (f *Files) Open(ctx context.Context, file File) (io.ReadSeekCloser, error) {
	if file.inBlob {
		return f.openBlob(ctx, file)
	}
	return chunkReader{io.NewSectionReader(&chunks{ctx: ctx, store: f.store, id: file.ID}, 0, file.Size)}, nil
}

type chunkReader struct{ *io.SectionReader }

func (chunkReader) Close() error { return nil }

// chunks reads a file from PostgreSQL. It keeps one chunk, and no connection.
type chunks struct {
	ctx   context.Context
	store *Store
	id    string
	n     int64
	chunk []byte
}

func (c *chunks) ReadAt(p []byte, offset int64) (read int, _ error) {
	for read < len(p) {
		at := offset + int64(read)
		if n := at / chunkBytes; c.chunk == nil || n != c.n {
			c.n, c.chunk = n, nil
			if err := c.store.planned.QueryRow(c.ctx, "select content from file_chunk where file_id = $1 and n = $2", c.id, n).Scan(&c.chunk); err != nil {
				return read, fmt.Errorf("chunk %d of file %s: %w", n, c.id, err)
			}
		}
		if int(at%chunkBytes) >= len(c.chunk) {
			return read, io.ErrUnexpectedEOF
		}
		read += copy(p[read:], c.chunk[at%chunkBytes:])
	}
	return read, nil
}
