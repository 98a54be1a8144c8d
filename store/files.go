package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"gocloud.dev/blob"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/value"
)

const (
	// DefaultMaxFileBytes bounds an upload unless Outside says otherwise.
	DefaultMaxFileBytes = 100 << 20
	// unusedLife is how long an upload waits to be attached.
	unusedLife = 24 * time.Hour
)

// ErrNoFile refuses a file that does not exist, or is not for the caller to see.
var ErrNoFile = fault.New(fault.NotFound, "there is no such file")

// Files keeps uploads and archives, and removes what has had its time.
type Files struct {
	// MaxBytes bounds an upload.
	MaxBytes int64

	store  *Store
	bucket *blob.Bucket // or nil
}

// File is an upload that someone may read.
type File struct {
	value.FileInfo
	inBlob bool
}

// OpenFiles connects to the blob store, if there is one.
func (s *Store) OpenFiles(ctx context.Context, outside Outside) (_ *Files, err error) {
	f := &Files{store: s, MaxBytes: cmp.Or(outside.MaxFileBytes, DefaultMaxFileBytes)}
	if outside.BlobURL != "" {
		f.bucket, err = openBucket(ctx, outside.BlobURL)
	}
	return f, err
}

// Close disconnects from the blob store.
func (f *Files) Close() {
	if f.bucket != nil {
		_ = f.bucket.Close() // it holds nothing unwritten
	}
}

// TooLarge is the refusal of an upload past the limit.
func (f *Files) TooLarge() error {
	return fault.New(fault.LimitExceeded, "the file is larger than %g MB", float64(f.MaxBytes)/(1<<20))
}

// Put stores an upload. It holds no connection while it waits for the content,
// and returns an error of the content as it is.
func (f *Files) Put(ctx context.Context, uploader, name, contentType string, content io.Reader) (value.FileInfo, error) {
	ctx, cancel := context.WithTimeout(ctx, unusedLife/2) // so that no sweep meets an upload under way
	defer cancel()
	file, db := File{value.FileInfo{ID: rand.Text(), Name: name, ContentType: contentType}, f.bucket != nil}, f.store.planned
	var litter int64
	err := db.QueryRow(ctx, "insert into litter (file_id, in_blob, due) values ($1, $2, $3) returning id",
		file.ID, file.inBlob, time.Now().Add(unusedLife)).Scan(&litter)
	if err != nil {
		return file.FileInfo, err
	}
	counted := &countedReader{Reader: content, files: f}
	err = f.write(ctx, file, counted)
	if file.Size, err = counted.size, cmp.Or(counted.err, err); err == nil {
		_, err = db.Exec(ctx, "insert into file (file_id, uploader, name, content_type, size, in_blob) values ($1, $2, $3, $4, $5, $6)",
			file.ID, uploader, name, contentType, file.Size, file.inBlob)
	}
	if err != nil {
		f.clearNow(ctx, []int64{litter})
	}
	return file.FileInfo, err
}

// countedReader fails once the content is past the limit.
type countedReader struct {
	io.Reader
	files *Files
	size  int64
	err   error
}

func (r *countedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if r.size += int64(n); r.size > r.files.MaxBytes {
		n, err = 0, r.files.TooLarge()
	}
	if err != nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
	return n, err
}

// read returns the content of a file, whoever asks.
func (f *Files) read(ctx context.Context, id string) ([]byte, error) {
	rows, _ := f.store.planned.Query(ctx, "select "+fileColumns+" from file f where file_id = $1", id)
	file, err := pgx.CollectOneRow(rows, scanFile)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, ErrNoFile
	} else if err != nil {
		return nil, err
	}
	content, err := f.Open(ctx, file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	whole := make([]byte, file.Size)
	_, err = io.ReadFull(content, whole)
	return whole, err
}

const fileColumns = "f.file_id, f.name, f.content_type, f.size, f.in_blob"

func (f *File) columns() []any { return []any{&f.ID, &f.Name, &f.ContentType, &f.Size, &f.inBlob} }

func scanFile(row pgx.CollectableRow) (f File, _ error) {
	err := row.Scan(f.columns()...)
	return f, err
}

// dropUnheld puts the files of some litter out of reach, unless an instance holds
// them. Locking first lets the delete see a link that was committed meanwhile.
func dropUnheld(batch *pgx.Batch, litter []int64) {
	const named = "file_id = any(array(select file_id from litter where id = any($1)))"
	batch.Queue("select from file where "+named+" order by file_id for update", litter)
	batch.Queue("delete from file f where "+named+" and not exists (select from file_link l where l.file_id = f.file_id)", litter)
}

// clear settles litter: the content of each file goes, unless an instance holds it.
func (f *Files) clear(ctx context.Context, litter []int64) error {
	var settled []int64
	var inBlob []File
	batch := &pgx.Batch{}
	dropUnheld(batch, litter)
	batch.Queue(`select id, file_id, in_blob and not exists (select from file f where f.file_id = l.file_id)
		from litter l where id = any($1)`, litter).Query(func(rows pgx.Rows) error {
		var id int64
		var file File
		_, err := pgx.ForEachRow(rows, []any{&id, &file.ID, &file.inBlob}, func() error {
			settled, inBlob = append(settled, id), append(inBlob, file)
			return nil
		})
		return err
	})
	if err := f.store.planned.SendBatch(ctx, batch).Close(); err != nil {
		return err
	}
	var failures []error
	for i, file := range inBlob {
		if !file.inBlob {
			continue
		}
		if err := f.deleteBlob(ctx, file); err != nil {
			settled[i], failures = 0, append(failures, fmt.Errorf("file %s: %w", file.ID, err))
		}
	}
	_, err := f.store.planned.Exec(ctx, `with settled as (delete from litter where id = any($1) returning file_id)
		delete from file_chunk where file_id = any(array(select file_id from settled except select file_id from settled join file using (file_id)))`, settled)
	return errors.Join(append(failures, err)...)
}

// clearNow is clear for a request, which may have been cancelled. What it cannot clear, a sweep will.
func (f *Files) clearNow(ctx context.Context, litter []int64) {
	if len(litter) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), StatementTimeout)
	defer cancel()
	if err := f.clear(ctx, litter); err != nil {
		slog.Warn("the content of a file waits for a later sweep", "error", err)
	}
}
