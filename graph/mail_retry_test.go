package graph_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/outbound"
	"github.com/routeslip/routeslip/engine/outbound/smtptest"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store"
)

func TestAMailIsRepeatedOnlyToThoseWhoWerePutOff(t *testing.T) {
	server := smtptest.Start(t)
	mailer, err := outbound.NewSMTP(server.URL, "slip@example.com")
	require.NoError(t, err)
	node := graphtest.JoinWith(t, graphtest.Database(t), store.Outside{Mailer: mailer})
	require.NoError(t, node.TryDeploy(`{ process: Memo, activities: { Tell: { events: [{ email: { to: [ann@example.com, bob@example.com], subject: Memo } }] } } }`))
	server.Busy("ann@example.com", true)
	node.As("ann").Get(`mutation { memoStart { id } }`)
	require.Equal(t, []string{"bob@example.com"}, (<-server.Received).To)
	server.Busy("ann@example.com", false)
	require.Equal(t, []string{"ann@example.com"}, (<-server.Received).To)
}
