package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/store"
)

func TestCompletion(t *testing.T) {
	const files, noFiles = ":0", ":4"
	for typed, want := range map[string][]string{
		"dep":                 {"deploy", noFiles},
		"he":                  {noFiles},
		"deploy here --dry":   {"--dry-run", noFiles},
		"serve --oidc-issu":   {"--oidc-issuer", noFiles},
		"export --format ":    {"bpmn", "mermaid", noFiles},
		"completion ":         {"bash", "zsh", "fish", "powershell", noFiles},
		"check one.yaml ":     {files},
		"dev --data ":         {files},
		"dev --listen ":       {noFiles},
		"deploy --prune some": {files},
	} {
		offered := run(t, append([]string{"__completeNoDesc"}, strings.Split(typed, " ")...)...)
		require.Equal(t, want, strings.Fields(offered), typed)
	}
	registered, err := exec.Command("bash", "-c", run(t, "completion", "bash")+"\ncomplete -p routeslip").Output()
	require.NoError(t, err)
	require.Contains(t, string(registered), "-F __start_routeslip routeslip")
}

func TestVersion(t *testing.T) {
	require.Regexp(t, `^routeslip (v\d\S+|\(devel\)) \(database format `+store.KnownFormat().String()+`, go`, run(t, "version"))
}
