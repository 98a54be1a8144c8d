package privatepg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"

	embedded "github.com/fergusstrange/embedded-postgres/v2"
)

// oldestMajor is the oldest PostgreSQL that Routeslip runs on.
const oldestMajor = 15

// rootCache holds root's downloads, since the server's user cannot enter root's home.
const rootCache = "/var/cache/routeslip"

var (
	downloads    = map[string]embedded.PostgresVersion{"": embedded.V18, "15": embedded.V15, "16": embedded.V16, "17": embedded.V17, "18": embedded.V18}
	majorVersion = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)
)

// sources are where PostgreSQL's programs may come from, in order.
type sources struct {
	folders  []string
	provider embedded.DownloadProvider
}

func usualSources() sources {
	// The library's own client gives a download two minutes, too few for a slow line.
	s := sources{folders: filepath.SplitList(os.Getenv("PATH")), provider: embedded.DownloadProvider{Client: http.DefaultClient}}
	for _, pattern := range usualFolders {
		matches, _ := filepath.Glob(pattern)
		slices.Reverse(matches) // the newest first
		s.folders = append(s.folders, matches...)
	}
	if os.Geteuid() == 0 {
		s.provider.CacheDir = rootCache
	}
	return s
}

// find returns a folder with PostgreSQL of the major version or, for "", of any that will do.
func (s sources) find(ctx context.Context, setting, major string) (string, error) {
	wanted := "PostgreSQL " + cmp.Or(major, fmt.Sprint(oldestMajor, " or later"))
	if setting != "" {
		dir, err := filepath.Abs(setting)
		if err = cmp.Or(err, check(ctx, dir, major)); err != nil {
			return "", fmt.Errorf("%s does not have %s: %w", setting, wanted, err)
		}
		return dir, nil
	}
	for _, dir := range s.folders {
		if filepath.IsAbs(dir) && check(ctx, dir, major) == nil {
			return dir, nil
		}
	}
	dir, err := s.download(ctx, major)
	if err != nil {
		return "", fmt.Errorf("install %s: it was not found, and cannot be downloaded: %w", wanted, err)
	}
	if err := check(ctx, dir, major); err != nil {
		return "", fmt.Errorf("install %s: it was not found, and the downloaded one does not run here: %w", wanted, err)
	}
	return dir, nil
}

// download fetches a release whose checksum the library pins, unless it is cached.
func (s sources) download(ctx context.Context, major string) (string, error) {
	version, known := downloads[major]
	if !known {
		return "", errors.New("this release knows no download of it")
	}
	slog.Info("PostgreSQL is not installed, so a downloaded one is used", "version", version)
	installation, err := s.provider.Acquire(ctx, embedded.BinaryRequest{Version: version, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH})
	if err != nil {
		return "", err
	}
	if os.Geteuid() == 0 {
		err = filepath.WalkDir(s.provider.CacheDir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.Type() == fs.ModeSymlink {
				return err
			}
			return os.Chmod(path, 0o755)
		})
	}
	return filepath.Join(installation.Dir, "bin"), errors.Join(err, installation.Release())
}

// check says why a folder does not have the programs of a major version.
func check(ctx context.Context, dir, major string) error {
	if _, err := os.Stat(filepath.Join(dir, "initdb"+programSuffix)); err != nil {
		return errors.New("there is no initdb")
	}
	out, err := exec.CommandContext(ctx, filepath.Join(dir, "postgres"), "--version").CombinedOutput()
	match := majorVersion.FindSubmatch(out)
	if match == nil {
		return errors.Join(err, fmt.Errorf("postgres said %q", out))
	}
	if found, _ := strconv.Atoi(string(match[1])); string(match[1]) != major && (major != "" || found < oldestMajor) {
		return fmt.Errorf("its version is %d", found)
	}
	return nil
}
