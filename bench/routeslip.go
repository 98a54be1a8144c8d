package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

const (
	userCount  = 2000
	groupCount = 100
)

// groupsOf returns the three groups of a user. Users and groups count from 0.
func groupsOf(user int) []int { return rand.New(rand.NewPCG(uint64(user), 1)).Perm(groupCount)[:3] }

func managerOf(user int) int { return user % 100 }

// node is a running Routeslip with a key for each user. None of them is an administrator.
type node struct {
	address, admin string
	pid            int
	tokens         []string
}

func (n *node) deploy(paths ...string) error {
	_, err := command(append([]string{"deploy", "--project", "bench", "--url", "http://" + n.address, "--token", n.admin}, paths...)...)
	return err
}

// megabytes reads a size from the node's status: VmRSS for its memory now, or VmHWM for the peak.
func (n *node) megabytes(field string) (size float64, _ error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", n.pid))
	if _, after, _ := strings.Cut(string(status), field+":"); err == nil {
		_, err = fmt.Sscan(after, &size)
	}
	return size / 1024, err
}

func command(args ...string) (string, error) {
	cmd := exec.Command("out/bin/routeslip", args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}

// routeslip starts a node, and deploys the paths with the users.
func (l *lab) routeslip(database string, paths ...string) (_ *node, err error) {
	n := &node{}
	if n.admin, err = command("token", "root", "--admin", "--database-url", l.url(database)); err != nil {
		return nil, err
	}
	if n.address, err = l.serve(nil, "out/bin/routeslip", "serve", "--database-url", l.url(database), "--listen", "127.0.0.1:PORT"); err != nil {
		return nil, err
	}
	directory, file := "directory:\n  users:\n", filepath.Join(l.dir, "directory.yaml")
	for user := range userCount {
		g := groupsOf(user)
		directory += fmt.Sprintf("    u%d: { manager: u%d, groups: [g%d, g%d, g%d] }\n", user, managerOf(user), g[0], g[1], g[2])
	}
	if err := os.WriteFile(file, []byte(directory), 0o600); err != nil {
		return nil, err
	}
	n.pid = l.servers[len(l.servers)-1].Process.Pid
	if err := n.deploy(append(paths, file)...); err != nil {
		return nil, err
	}
	return n, n.addKeys(userCount)
}

// addKeys gives a key to each of the first users who has none.
func (n *node) addKeys(users int) error {
	const clients = 16
	known := len(n.tokens)
	n.tokens = append(n.tokens, make([]string, max(users-known, 0))...)
	var adding errgroup.Group
	for first := range clients {
		adding.Go(func() error {
			c, err := dial(n.address)
			if err != nil {
				return err
			}
			defer func() { _ = c.Close() }()
			c.path = "/admin/graphql"
			for user := known + first; err == nil && user < users; user += clients {
				var body []byte
				body, err = c.post(n.admin, document(`mutation($u: ID!) { keyCreate(user: $u) { token } }`), `{"u":"u%d"}`, user)
				n.tokens[user] = gjson.GetBytes(body, "data.keyCreate.token").String()
			}
			return err
		})
	}
	return adding.Wait()
}
