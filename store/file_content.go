package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"time"

	"gocloud.dev/blob"
	_ "gocloud.dev/blob/fileblob" // file://
	_ "gocloud.dev/blob/s3blob"   // s3://
	"gocloud.dev/gcerrors"

	"github.com/routeslip/routeslip/engine/fault"
)

// chunkBytes is the size of every row of a file in PostgreSQL but its last. Stored files depend on it.
const chunkBytes = 1 << 20

// opaqueType stands in for the uploader's content type, in case the bucket is ever served.
const opaqueType = "application/octet-stream"

var errNoBucket = fault.New(fault.Unavailable, "the file is in the blob store, and this node has no --blob-url")

func openBucket(ctx context.Context, address string) (*blob.Bucket, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "s3" && (u.Scheme != "file" || u.Host != "" && u.Host != ".") {
		return nil, errors.New("the blob store must be file:///FOLDER or s3://BUCKET")
	}
	if u.Scheme == "file" { // the first of a repeated option counts, so the URL's own stand
		u.RawQuery += fmt.Sprintf("&create_dir=true&no_tmp_dir=true&metadata=skip&dir_file_mode=%d", 0o700)
	}
	bucket, err := blob.OpenBucket(ctx, u.String())
	if err != nil {
		return nil, fmt.Errorf("the blob store: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if exists, err := bucket.IsAccessible(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("the blob store cannot be listed: %w", err), bucket.Close())
	} else if !exists {
		return nil, errors.Join(fmt.Errorf("the blob store has no bucket %s", u.Host), bucket.Close())
	}
	return bucket, nil
}

func (f File) key() string { return "files/" + f.ID }

// upload writes a blob whole and durably, or not at all.
func (f *Files) upload(ctx context.Context, key, contentType string, content io.Reader) error {
	var local *os.File
	err := f.bucket.Upload(ctx, key, content, &blob.WriterOptions{ContentType: contentType, MaxConcurrency: 2, BeforeWrite: func(as func(any) bool) error {
		as(&local)
		return nil
	}})
	if err != nil || local == nil {
		return err
	}
	folder := filepath.Dir(local.Name()) // the driver for folders does not wait for the disk
	return errors.Join(flush(filepath.Join(folder, path.Base(key))), flush(folder))
}

func flush(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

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

func (f *Files) deleteBlob(ctx context.Context, file File) error {
	if f.bucket == nil {
		return errNoBucket
	}
	if err := f.bucket.Delete(ctx, file.key()); gcerrors.Code(err) != gcerrors.NotFound {
		return err
	}
	return nil
}

// Open returns the content of a file that the caller has already been given.
func (f *Files) Open(ctx context.Context, file File) (io.ReadSeekCloser, error) {
	switch {
	case !file.inBlob:
		return chunkReader{io.NewSectionReader(&chunks{ctx: ctx, store: f.store, id: file.ID}, 0, file.Size)}, nil
	case f.bucket == nil:
		return nil, errNoBucket
	}
	return f.bucket.NewReader(ctx, file.key(), nil)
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
