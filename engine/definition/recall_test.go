package definition

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRereadingGivesWhatReadingDoes(t *testing.T) {
	process := func(name, data, event string) string {
		return fmt.Sprintf("process: %s\ndata: { %s }\nactivities: { A: { events: [%s] } }\n", name, data, event)
	}
	// Each file's first text fits the others' first. The rest may break another file.
	texts := map[string][]string{
		"a.yaml": {process("A", "n: Int", `{ set: { n: "${settings.limit}" } }`), process("A", "n: Int", "{ subprocess: { process: B, with: { m: 1 } } }")},
		"b.yaml": {process("B", "m: Int", `{ script: "require('./m')" }`), process("B", "k: Int", "{ raise: { event: E, with: { x: 1 } } }"), process("A", "n: Int", "{ wait: 1d }")},
		"m.js":   {"exports.a = 1", "exports.a = 2"},
		"s.yaml": {"settings: { limit: 1 }", "settings: { limit: 2 }", "settings: { limit: text }", "settings: { limit: 1, more: 1 }"},
		"e.yaml": {"event: E\ndata: { x: Int }", "event: E\ndata: { y: Int }"},
		"u.yaml": {"directory: { users: { ann: { name: Ann, groups: [b, a] } } }", "directory: { users: { ann: { name: Anne }, bob: {} } }"},
		"v.yaml": {"directory: { users: { ann: { groups: [c] } } }", "directory: { users: { ann: { name: Ann } } }", "directory: { users: {} }\n---\n" + process("C", "n: Int", "{ wait: 1d }")},
	}
	names, dice := []string{"a.yaml", "b.yaml", "m.js", "s.yaml", "e.yaml", "u.yaml", "v.yaml"}, rand.New(rand.NewPCG(5, 6))
	chosen, last := map[string]int{}, &Project{}
	var recalled, refused int
	for range 400 {
		changed := names[dice.IntN(len(names))]
		was := chosen[changed]
		chosen[changed] = dice.IntN(len(texts[changed]))
		var files []File
		for _, name := range names {
			if dice.IntN(25) > 0 {
				files = append(files, File{Name: name, Content: []byte(texts[name][chosen[name]]), Origin: Origin{"p", name}})
			}
		}
		want, faults := Read(files, nil)
		got, err := Reread(files, nil, Lock{}.Describe, last.Memory)
		if require.Equal(t, faults, err); err != nil {
			chosen[changed], refused = was, refused+1
			continue
		}
		require.Equal(t, want.Listings, got.Listings)
		require.Equal(t, want.Holdings, got.Holdings)
		require.Len(t, got.Processes, len(want.Processes))
		for i, p := range got.Processes {
			if require.Equal(t, want.Processes[i].Source, p.Source); i < len(last.Processes) && last.Processes[i] == p {
				recalled++
			}
		}
		last = got
	}
	require.Greater(t, recalled, 100)
	require.Greater(t, refused, 30)
}
