package privatepg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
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

var (
	usualFolders = []string{
		"/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin", "/usr/libexec/postgresql*", "/usr/local/pgsql/bin",
		"/opt/homebrew/opt/postgresql*/bin", "/usr/local/opt/postgresql*/bin", "/Applications/Postgres.app/Contents/Versions/*/bin",
	}
	downloads    = map[string]embedded.PostgresVersion{"": embedded.V18, "15": embedded.V15, "16": embedded.V16, "17": embedded.V17, "18": embedded.V18}
	majorVersion = regexp.MustCompile(`\) (\d+)`)
)

// findPrograms returns a folder with PostgreSQL of the major version or, for "", of any that will do.
func findPrograms(ctx context.Context, setting, major string) (string, error) {
	wanted := fmt.Sprintf("PostgreSQL %d or later", oldestMajor)
	if major != "" {
		wanted = "PostgreSQL " + major + ", which made this database"
	}
	if setting != "" {
		if !suits(ctx, setting, major) {
			return "", fmt.Errorf("%s does not have %s", setting, wanted)
		}
		return filepath.Abs(setting)
	}
	candidates := filepath.SplitList(os.Getenv("PATH"))
	for _, pattern := range usualFolders {
		matches, _ := filepath.Glob(pattern)
		slices.Reverse(matches) // the newest first
		candidates = append(candidates, matches...)
	}
	for _, dir := range candidates {
		if filepath.IsAbs(dir) && suits(ctx, dir, major) {
			return dir, nil
		}
	}
	dir, err := download(ctx, downloads[major])
	if err != nil {
		return "", fmt.Errorf("install %s; it was not found, and cannot be downloaded: %w", wanted, err)
	}
	return filepath.Join(dir, "bin"), nil
}

// rootCache holds root's downloads, since the server's user cannot enter root's home.
const rootCache = "/var/cache/routeslip"

// download fetches a release whose checksum the library pins, unless it is cached.
func download(ctx context.Context, version embedded.PostgresVersion) (string, error) {
	slog.Info("PostgreSQL is not installed, so a downloaded one is used")
	var provider embedded.DownloadProvider
	if os.Geteuid() == 0 {
		provider.CacheDir = rootCache
	}
	installation, err := provider.Acquire(ctx, embedded.BinaryRequest{Version: version, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH})
	if err != nil {
		return "", err
	}
	if provider.CacheDir != "" {
		err = filepath.WalkDir(rootCache, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.Type() == fs.ModeSymlink {
				return err
			}
			return os.Chmod(path, 0o755)
		})
	}
	return installation.Dir, errors.Join(err, installation.Release())
}

func suits(ctx context.Context, dir, major string) bool {
	if _, err := os.Stat(filepath.Join(dir, "initdb")); err != nil {
		return false
	}
	out, _ := exec.CommandContext(ctx, filepath.Join(dir, "postgres"), "--version").Output()
	match := majorVersion.FindSubmatch(out)
	if match == nil {
		return false
	}
	found, _ := strconv.Atoi(string(match[1]))
	return string(match[1]) == major || major == "" && found >= oldestMajor
}
