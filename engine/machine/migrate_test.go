package machine_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
)

// Each walk moves to its own process with every activity renamed, which must
// change nothing else, and then to an unrelated one, which must leave it sound.
func TestMigrationsInRandomWalks(t *testing.T) {
	moved := 0
	for seed := range uint64(200) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			d := dice{rand.New(rand.NewPCG(seed, 2))}
			source := randomProcess(d, seed%3 == 0)
			w := &walk{dice: d, t: t, env: envOf(t, source), starts: map[string]int{}, listed: map[string][]ident.ID{}}
			w.in = machine.New(w.env.Catalog["P"], 1)
			w.do("u0", machine.Start{})
			wander := func() {
				for i := 0; i < 12 && len(w.in.Tasks) < 100 && len(w.in.Flow.Branches) < 100; i++ {
					w.checkTasks()
					w.checkWaits()
					_, err := machine.Slip(w.env, w.in)
					require.NoError(t, err)
					w.do(w.command())
				}
			}
			migrate := func(source string, target func(index int, to []*definition.Activity) *definition.Activity) {
				t.Log(source)
				old, next := w.env.Catalog["P"].Newest, envOf(t, source).Catalog["P"].Newest.Process
				var err error
				w.env.Catalog, _, err = w.env.Catalog.With([]*definition.Process{next}, func(string, int) bool { return true })
				require.NoError(t, err)
				command := machine.Migrate{Activities: map[string]string{}}
				for i, a := range old.Activities {
					command.Activities[a.Name] = target(i, next.Activities).Name
				}
				w.do("root", command)
			}
			rename := func(text string) string { return regexp.MustCompile(`\bA(\d)`).ReplaceAllString(text, "B$1") }

			wander()
			before := string(encode([]any{w.in.State, w.in.Flow.Timers, w.in.Flow.Actors, w.in.Flow.Missed, w.in.Flow.LastID, w.listed}))
			migrate(rename(source), func(i int, to []*definition.Activity) *definition.Activity { return to[i] })
			require.Equal(t, 2, w.in.Version)
			require.Equal(t, rename(before), string(encode([]any{w.in.State, w.in.Flow.Timers, w.in.Flow.Actors, w.in.Flow.Missed, w.in.Flow.LastID, w.listed})))
			wander()
			migrate(randomProcess(d, true), func(i int, to []*definition.Activity) *definition.Activity { return to[i%len(to)] })
			if w.in.Version == 3 && !w.in.Finished() {
				moved++
			}
			wander()
		})
	}
	require.Greater(t, moved, 50, "the walks are too tame")
}
