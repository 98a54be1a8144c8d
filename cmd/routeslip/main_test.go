package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

// binary is the built program, which these tests use as its users do.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "routeslip-build-")
	if err != nil {
		panic(err)
	}
	binary = filepath.Join(dir, "routeslip")
	code := 1
	if err := build(binary); err != nil {
		fmt.Fprintln(os.Stderr, err)
	} else {
		code = graphtest.Run(m)
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

func build(program string, flags ...string) error {
	if out, err := exec.Command("go", slices.Concat([]string{"build"}, flags, []string{"-o", program, "."})...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s%w", out, err)
	}
	return nil
}

type vars = graphtest.Vars

// try runs a command to its end.
func try(args ...string) (stdout, stderr string, err error) {
	var out, errs bytes.Buffer
	cmd := exec.Command(binary, args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	err = cmd.Run()
	return out.String(), errs.String(), err
}

func run(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, err := try(args...)
	require.NoError(t, err, stderr)
	return stdout
}

// process is a running dev or serve.
type process struct {
	t     *testing.T
	cmd   *exec.Cmd
	lines chan string
	url   string
	smtp  string
	ended sync.Once
}

func launch(t *testing.T, args ...string) *process {
	t.Helper()
	return launchProgram(t, binary, args...)
}

func launchProgram(t *testing.T, program string, args ...string) *process {
	t.Helper()
	p := &process{t: t, cmd: exec.Command(program, append(args, "--listen", "127.0.0.1:0")...), lines: make(chan string, 10_000)}
	output, err := p.cmd.StdoutPipe()
	require.NoError(t, err)
	p.cmd.Stderr = p.cmd.Stdout
	require.NoError(t, p.cmd.Start())
	go p.read(output)
	t.Cleanup(func() { p.end(os.Interrupt) })
	if slices.Contains(args, "--smtp-listen") {
		p.smtp = strings.TrimPrefix(p.await(`smtp=\S+`), "smtp=")
	}
	p.url = p.await(`https?://[\d.:]+`)
	return p
}

func (p *process) read(output io.Reader) {
	defer close(p.lines)
	for lines := bufio.NewScanner(output); lines.Scan(); {
		p.lines <- lines.Text()
	}
}

// await returns the next match in the program's output.
func (p *process) await(pattern string) string {
	p.t.Helper()
	var passed []string
	for timeout := time.After(time.Minute); ; {
		select {
		case line, ok := <-p.lines:
			require.True(p.t, ok, "it ended before %s:\n%s", pattern, strings.Join(passed, "\n"))
			if match := regexp.MustCompile(pattern).FindString(line); match != "" {
				return match
			}
			passed = append(passed, line)
		case <-timeout:
			require.FailNow(p.t, "no output matched "+pattern, strings.Join(passed, "\n"))
		}
	}
}

func (p *process) end(signal os.Signal) {
	p.ended.Do(func() {
		require.NoError(p.t, p.cmd.Process.Signal(signal))
		var said []string
		for line := range p.lines {
			said = append(said, line)
		}
		if err := p.cmd.Wait(); signal != os.Kill {
			require.NoError(p.t, err, strings.Join(said, "\n"))
		}
	})
}

// as returns a client with a key from the token command, which gets the arguments.
func (p *process) as(args ...string) *graphtest.Client {
	p.t.Helper()
	out := run(p.t, append([]string{"token"}, args...)...)
	require.Regexp(p.t, `^\S+\n$`, out)
	return graphtest.NewClient(p.t, p.url, strings.TrimSpace(out))
}
