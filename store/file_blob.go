package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"gocloud.dev/blob"
	"gocloud.dev/blob/fileblob"
	"gocloud.dev/blob/s3blob"
	"gocloud.dev/gcerrors"

	"github.com/routeslip/routeslip/engine/fault"
)

const (
	// opaqueType stands in for the uploader's content type, in case the bucket is ever served.
	opaqueType = "application/octet-stream"
	// blobSilence bounds each of the SDK's three attempts, which would otherwise wait for ever.
	blobSilence = 30 * time.Second
	// abortWait is how long a cancelled upload may go on, to have S3 drop its parts.
	abortWait = 10 * time.Second
	// partBytes is the least that S3 allows. An upload holds three parts.
	partBytes = 5 << 20
)

var (
	errNoBucket = fault.New(fault.Unavailable, "the file is in the blob store, and this node has no --blob-url")
	errBlobAway = fault.New(fault.Unavailable, "the blob store has failed; the server's log has the cause")
	errBlobLost = fault.New(fault.Unavailable, "the blob store lacks the content of the file, or part of it")
)

func openBucket(ctx context.Context, address string) (*blob.Bucket, error) {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Scheme != "s3" && (u.Scheme != "file" || u.Host != "" && u.Host != "."):
		return nil, errors.New("the blob store must be file:///FOLDER or s3://BUCKET")
	case u.Scheme == "file": // the first of a repeated option counts, so the URL's own stand
		u.RawQuery += fmt.Sprintf("&create_dir=true&no_tmp_dir=true&metadata=skip&dir_file_mode=%d", 0o700)
	case u.User != nil || len(u.Path) > 1: // the driver would pass over both
		return nil, errors.New("an s3:// URL names only the bucket: give a folder as ?prefix=NAME/, and credentials as AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}
	var drivers blob.URLMux
	drivers.RegisterBucket(fileblob.Scheme, &fileblob.URLOpener{})
	drivers.RegisterBucket(s3blob.Scheme, &s3blob.URLOpener{})
	drivers.SetOptions(&blob.URLOpenerOptions{ConfigureHTTPTransport: func(_ string, t *http.Transport) { t.ResponseHeaderTimeout = blobSilence }})
	bucket, err := drivers.OpenBucketURL(ctx, u)
	if err != nil {
		return nil, fmt.Errorf("the blob store: %w", err)
	}
	if err := probe(ctx, bucket, u); err != nil {
		return nil, errors.Join(err, bucket.Close())
	}
	return bucket, nil
}

func probe(ctx context.Context, bucket *blob.Bucket, u *url.URL) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if u.Scheme == "file" { // whose listing hides every error
		key := "probe-" + rand.Text()
		if err := bucket.WriteAll(ctx, key, nil, nil); err != nil {
			return fmt.Errorf("the blob store cannot be written: %w", err)
		}
		return bucket.Delete(ctx, key)
	}
	exists, err := bucket.IsAccessible(ctx)
	if err != nil {
		return fmt.Errorf("the blob store cannot be listed: %w", err)
	} else if !exists {
		return fmt.Errorf("the blob store has no bucket %s in that region", u.Host)
	}
	return nil
}

// blobFailure logs a cause, which may name the store's address, and returns what a caller may hear.
func blobFailure(ctx context.Context, told *fault.Error, key string, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	slog.Error("the blob store failed", "key", key, "error", cause.Error()) // its own format is a stack trace
	return told
}

// upload writes a blob whole and durably, or not at all. It returns an error of the content as it is.
func (f *Files) upload(ctx context.Context, key, contentType string, content io.Reader) error {
	// The SDK aborts a multipart upload under the upload's own context, so that must outlive the caller's.
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(abortWait, cancel) })()
	var local *os.File
	var broken error
	watched := readerFunc(func(p []byte) (n int, err error) {
		if err = ctx.Err(); err == nil {
			n, err = content.Read(p)
		}
		if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is content that was cut off
			if broken = err; local != nil {
				cancel() // or the driver for folders keeps what has come
			}
		}
		return n, err
	})
	err := f.bucket.Upload(lasting, key, watched, &blob.WriterOptions{ContentType: contentType, BufferSize: partBytes, MaxConcurrency: 2, BeforeWrite: func(as func(any) bool) error {
		as(&local)
		return nil
	}})
	if err == nil && local != nil {
		err = flush(filepath.Dir(local.Name()), path.Base(key))
	}
	if broken != nil || err == nil {
		return broken
	}
	return blobFailure(ctx, errBlobAway, key, err)
}

type readerFunc func([]byte) (int, error)

func (read readerFunc) Read(p []byte) (int, error) { return read(p) }

// flush waits for the disk, which the driver for folders does not.
func flush(folder, name string) error {
	err := syncPath(filepath.Join(folder, name), os.O_WRONLY)
	if err != nil || runtime.GOOS == "windows" { // which cannot flush a folder
		return err
	}
	return syncPath(folder, os.O_RDONLY)
}

func syncPath(name string, mode int) error {
	file, err := os.OpenFile(name, mode, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

func (f *Files) openBlob(ctx context.Context, file File) (io.ReadSeekCloser, error) {
	if f.bucket == nil {
		return nil, errNoBucket
	}
	content, err := f.bucket.NewReader(ctx, file.key(), &blob.ReaderOptions{BeforeRead: quietly})
	switch {
	case gcerrors.Code(err) == gcerrors.NotFound:
		return nil, blobFailure(ctx, errBlobLost, file.key(), err)
	case err != nil:
		return nil, blobFailure(ctx, errBlobAway, file.key(), err)
	case content.Size() != file.Size:
		_ = content.Close()
		return nil, blobFailure(ctx, errBlobLost, file.key(), fmt.Errorf("it has %d bytes, not %d", content.Size(), file.Size))
	}
	return content, nil
}

// quietly keeps the SDK from writing a line to standard error for each range, which has no checksum.
func quietly(as func(any) bool) error {
	var options *[]func(*s3.Options)
	if as(&options) {
		*options = append(*options, func(o *s3.Options) { o.DisableLogOutputChecksumValidationSkipped = true })
	}
	return nil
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
