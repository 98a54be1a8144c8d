package graph_test

import (
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store"
)

// fakeS3 returns the URL of a bucket, and counts its objects. The SDK is kept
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
	server := httptest.NewServer(gofakes3.New(backend).Server())
	t.Cleanup(server.Close)
	return "s3://slips?region=us-east-1&use_path_style=true&endpoint=" + server.URL, func() int {
		objects, err := backend.ListBucket("slips", nil, gofakes3.ListBucketPage{})
		require.NoError(t, err)
		return len(objects.Contents)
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

func TestEachStoreKeepsWhatIsAttachedAndNothingElse(t *testing.T) {
	const limit = 12 << 20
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
			require.Contains(t, over.body, "the file is larger than 12 MB")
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
	for url, want := range map[string]string{"/tmp/files": "must be file:///FOLDER or s3://BUCKET", strings.Replace(s3, "slips", "typo", 1): "no bucket typo"} {
		_, err := graph.Open(t.Context(), database, graph.Options{Outside: store.Outside{BlobURL: url}})
		require.ErrorContains(t, err, want)
	}
}
