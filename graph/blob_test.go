package graph_test

import (
	"context"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store"
)

// fakeS3 returns the URL of a bucket, and counts its objects and unfinished uploads. The SDK is kept
// from looking anywhere else for settings or credentials.
func fakeS3(t *testing.T) (url string, count func() int) {
	for name, text := range map[string]string{
		"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_PROFILE": "",
	} {
		t.Setenv(name, text)
	}
	backend := s3mem.New()
	require.NoError(t, backend.CreateBucket("slips"))
	var unfinished atomic.Int32
	s3 := gofakes3.New(backend).Server()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if query := r.URL.Query(); query.Has("uploads") {
			unfinished.Add(1)
		} else if query.Has("uploadId") && r.Method != http.MethodPut {
			unfinished.Add(-1)
		}
		s3.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return "s3://slips?region=us-east-1&use_path_style=true&endpoint=" + server.URL, func() int {
		objects, err := backend.ListBucket("slips", nil, gofakes3.ListBucketPage{})
		require.NoError(t, err)
		return len(objects.Contents) + int(unfinished.Load())
	}
}

func filesBelow(t *testing.T, dir string) (paths []string) {
	t.Helper()
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

type leaving struct{ cancel func() }

func (l leaving) Read([]byte) (int, error) {
	l.cancel()
	return 0, io.ErrUnexpectedEOF
}

func TestEachStoreKeepsWhatIsAttachedAndNothingElse(t *testing.T) {
	const limit = 17 << 20 // the SDK sends parts from 16 MB on
	for _, kind := range []string{"database", "folder", "s3"} {
		t.Run(kind, func(t *testing.T) {
			var node *graphtest.Node
			url, stored := "", func() int { return rowsIn(t, node, "(select distinct file_id from file_chunk) c") }
			switch dir := filepath.Join(t.TempDir(), "new"); kind {
			case "folder":
				url, stored = "file://"+dir, func() int { return len(filesBelow(t, dir)) }
			case "s3":
				url, stored = fakeS3(t)
			}
			node = graphtest.JoinWith(t, graphtest.Database(t), store.Outside{BlobURL: url, MaxFileBytes: limit})
			require.NoError(t, node.TryDeploy(office, receipts))
			alice, content := node.As("alice"), noise(limit)

			// With no length ahead, the limit is met in the stream.
			over := fetch(t, alice, "POST", "/files?name=big", io.MultiReader(strings.NewReader(content), strings.NewReader("x")))
			require.Equal(t, http.StatusRequestEntityTooLarge, over.status)
			require.Contains(t, over.body, "the file is larger than 17 MB")
			require.Zero(t, stored()+rowsIn(t, node, "litter")+rowsIn(t, node, "file"))

			// A client that goes away ends both its content and its context.
			ctx, cancel := context.WithCancel(t.Context())
			_, err := node.Gateway().Files.Put(ctx, "alice", "cut", "", io.MultiReader(strings.NewReader(content), leaving{cancel}))
			require.ErrorIs(t, err, io.ErrUnexpectedEOF)
			require.Zero(t, stored()+rowsIn(t, node, "litter")+rowsIn(t, node, "file"))

			kept, unused, empty := upload(t, alice, "big", content), upload(t, alice, "unused", "x"), upload(t, alice, "empty", "")
			require.Equal(t, http.StatusOK, fetch(t, alice, "GET", "/files/"+empty, nil).status)
			begin(alice, "Receipt", vars{"receipt": kept})
			part := fetch(t, alice, "GET", "/files/"+kept, nil, "Range", "bytes=1048570-1048580")
			require.Equal(t, content[1048570:1048581], part.body)
			sweep(t, node, 23*time.Hour)
			require.Equal(t, "x", download(t, alice, unused))
			sweep(t, node, 25*time.Hour)
			require.Empty(t, download(t, alice, unused))
			require.True(t, content == download(t, alice, kept))
			require.Equal(t, []int{1, 1, 0}, []int{stored(), rowsIn(t, node, "file"), rowsIn(t, node, "litter")})
		})
	}
}

func TestABlobStoreThatCannotWorkStopsTheNode(t *testing.T) {
	s3, _ := fakeS3(t)
	database := graphtest.Database(t)
	for url, want := range map[string]string{
		"/tmp/files":                                        "must be file:///FOLDER or s3://BUCKET",
		strings.Replace(s3, "slips", "typo", 1):             "no bucket typo",
		strings.Replace(s3, "slips", "slips/folder", 1):     "?prefix=NAME/",
		strings.Replace(s3, "slips", "key:secret@slips", 1): "AWS_ACCESS_KEY_ID",
	} {
		_, err := graph.Open(t.Context(), database, graph.Options{Outside: store.Outside{BlobURL: url}})
		require.ErrorContains(t, err, want)
	}
}

func TestAFileThatTheStoreHasLostOrCutIsNotServed(t *testing.T) {
	dir := t.TempDir()
	alice := graphtest.JoinWith(t, graphtest.Database(t), store.Outside{BlobURL: "file://" + dir}).As("alice")
	lost, cut := upload(t, alice, "lost", "whole"), upload(t, alice, "cut", "whole")
	require.NoError(t, os.Remove(filepath.Join(dir, "files", lost)))
	require.NoError(t, os.Truncate(filepath.Join(dir, "files", cut), 2))
	for _, id := range []string{lost, cut} {
		got := fetch(t, alice, "GET", "/files/"+id, nil)
		require.Equal(t, http.StatusServiceUnavailable, got.status)
		require.Contains(t, got.body, "lacks the content")
	}
}
