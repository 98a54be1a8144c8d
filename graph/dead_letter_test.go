package graph_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

const noting = `
{ event: Go }
---
{ event: Noted, data: { text: String } }
---
directory: { users: { root: { admin: true } } }`

// notingPolicy makes each word a step that raises it. A URL is a request, and ! fails.
func notingPolicy(words string) string {
	var steps []string
	for word := range strings.FieldsSeq(words) {
		switch {
		case strings.HasPrefix(word, "http"):
			word = fmt.Sprintf(`{ http: { url: %q } }`, word)
		case word == "!":
			word = `{ raise: { event: Noted, with: { text: "${string(1 / (size(event.name) - 2))}" } } }`
		default:
			word = `{ raise: { event: Noted, with: { text: ` + word + ` } } }`
		}
		steps = append(steps, word)
	}
	return `{ policy: Note, event: Go, retry: 0, do: [` + strings.Join(steps, ", ") + `] }`
}

// noted returns what has been raised, once no run is left.
func noted(t *testing.T, root *client) string {
	t.Helper()
	require.Eventually(t, func() bool {
		return root.Admin().Get(`{ policies { waiting deadLetters } }`).Get("0.@values").Raw == "[0,0]"
	}, 20*time.Second, 20*time.Millisecond)
	events := root.Get(`{ events { nodes { name data actor { id } } } }`).Get(`nodes.#(name=="Noted")#`)
	require.Empty(t, events.Get("#.actor.id").Array(), "it is the policy's doing")
	return strings.Join(list(events.Get("#.data.text")), " ")
}

func TestADeadLetterFindsItsPlaceInAMendedPolicy(t *testing.T) {
	for mended, want := range map[string]string{"a b mended c": "a b mended c", "b mended c": "a b mended c", "new a b c": "a b c", "a b c": "a b c", "c": "a b c", "b a edited c d": "a b edited c d"} {
		t.Run(mended, func(t *testing.T) {
			node := graphtest.Start(t, noting, notingPolicy("a b ! c"))
			root := node.As("root")
			root.Get(`mutation { goRaise { cursor } }`)
			id := deadLetter(t, root).Get("id").Str
			require.NoError(t, node.TryDeploy(notingPolicy(mended)))
			root.Admin().Get(`mutation { deadLetterRetry(id: "` + id + `") }`)
			require.Equal(t, want, noted(t, root))
		})
	}
}

func TestARunGoesOnIfItsStepIsRemovedWhileItWaitsForAResponse(t *testing.T) {
	arrived, answer := make(chan bool, 1), make(chan bool)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		arrived <- true
		select {
		case <-answer:
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(receiver.Close)
	node := graphtest.Start(t, noting, notingPolicy("a "+receiver.URL+" b c"))
	root := node.As("root")
	root.Get(`mutation { goRaise { cursor } }`)
	receive(t, arrived)
	require.NoError(t, node.TryDeploy(notingPolicy("a b c")))
	close(answer)
	require.Equal(t, "a b c", noted(t, root))
}

func TestALaterTryThatCannotBeStoredIsADeadLetter(t *testing.T) {
	node := graphtest.Start(t, noting, `{ policy: Note, event: Go, do: [
		{ script: "if (now() - event.at < 1000) throw 1" }, { raise: { event: Noted, with: { text: poison } } }] }`)
	_, err := graphtest.Connect(t, node.Database).Exec(t.Context(), "alter table routeslip.event add check (data not like '%poison%')")
	require.NoError(t, err)
	root := node.As("root")
	root.Get(`mutation { goRaise { cursor } }`)
	require.Contains(t, deadLetter(t, root).Get("error").Str, "could not be stored")
}

func TestAPolicyThatIsGivenAnotherEventDoesNotRunForItsBacklog(t *testing.T) {
	node := graphtest.Start(t, noting, "{ event: Stop }", notingPolicy("old"))
	root, db := node.As("root"), graphtest.Connect(t, node.Database)
	_, err := db.Exec(t.Context(), "alter table routeslip.pending alter due set default 'infinity'")
	require.NoError(t, err)
	root.Get(`mutation { goRaise { cursor } }`)
	require.NoError(t, node.TryDeploy(strings.Replace(notingPolicy("new"), "event: Go", "event: Stop", 1)))
	_, err = db.Exec(t.Context(), "update routeslip.pending set due = '-infinity'")
	require.NoError(t, err)
	require.Eventually(t, func() bool { return root.Admin().Get(`{ policies { waiting } }`).Get("0.waiting").Int() == 0 }, 20*time.Second, 20*time.Millisecond)
	require.Equal(t, []string{"Go"}, list(root.Get(`{ events { nodes { name } } }`).Get("nodes.#.name")))

	letter := deadLetter(t, root)
	require.Equal(t, "the policy no longer reacts to this event", letter.Get("error").Str)
	require.NoError(t, node.TryDeploy(notingPolicy("old")))
	root.Admin().Get(`mutation { deadLetterRetry(id: "` + letter.Get("id").Str + `") }`)
	require.Equal(t, "old", noted(t, root))
}
