package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Each page is followed from the top, as its reader would: files are saved,
// commands are pasted into one shell, and a text block is what the command
// before it prints, with … for anything.
func TestTheManualsFirstStepsCanBeFollowed(t *testing.T) {
	for _, program := range []string{"bash", "curl", "jq"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%s is not installed", program)
		}
	}
	for _, name := range []string{"README.md", "docs/tutorial.md"} {
		t.Run(name, func(t *testing.T) {
			sh := openShell(t)
			var dev *process
			var printed string
			compared := 0
			for _, b := range readPage(t, name).blocks {
				switch {
				case b.file != "":
					write(t, sh.folder(), b.file, b.text)
					if dev != nil {
						dev.await(`^Deployed `)
					}
				case strings.HasPrefix(b.text, "go "): // these are the tests, and they run dev with the examples
				case strings.HasPrefix(b.text, "routeslip dev"): // in a terminal of its own, and on a free port
					t.Chdir(sh.folder())
					dev = launch(t, strings.Fields(b.text)[1:]...)
				case b.language == "sh":
					if dev != nil {
						b.text = strings.ReplaceAll(b.text, "http://127.0.0.1:4000", dev.url)
					}
					printed = sh.paste(b.text)
				case b.language == "text":
					require.Regexp(t, "(?s)^"+strings.ReplaceAll(regexp.QuoteMeta(b.text), "…", ".*")+"$", printed)
					compared++
				}
			}
			require.Positive(t, compared)
		})
	}
}

// shell is a terminal in an empty folder, with the built program on its path. It ends at the first command that fails.
type shell struct {
	t      *testing.T
	input  io.Writer
	output *bufio.Reader
}

func openShell(t *testing.T) shell {
	t.Helper()
	cmd := exec.Command("bash", "-euo", "pipefail")
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"))
	input, err := cmd.StdinPipe()
	require.NoError(t, err)
	output, err := cmd.StdoutPipe()
	require.NoError(t, err)
	cmd.Stderr = cmd.Stdout
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		_ = input.Close()
		_ = cmd.Wait() // paste has reported a failure
	})
	return shell{t, input, bufio.NewReader(output)}
}

func (s shell) paste(commands string) string {
	s.t.Helper()
	_, err := fmt.Fprintf(s.input, "{\n%s\n} </dev/null; printf '\\0'\n", commands)
	require.NoError(s.t, err)
	printed, err := s.output.ReadString(0)
	require.NoError(s.t, err, "%s\n%s", commands, printed)
	return strings.TrimSuffix(printed, "\x00")
}

func (s shell) folder() string { return strings.TrimSpace(s.paste("pwd")) }
